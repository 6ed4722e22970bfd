"""Step C of Figure 1: each topic attends over a document's LSTM states (section 4.1)."""

from typing import Any

import keras
from keras import ops

from tan_ntm_tf.layers.common import Shape, Tensor, cpu_kernels_apply

# Finite, so that the softmax of an empty document is not 0/0.
PADDING_SCORE = -1e9


@keras.saving.register_keras_serializable("tan_ntm_tf")
class TopicAttention(keras.Layer):
    """Additive attention with topic embeddings as its queries.

    Call arguments:
        states: the memory bank, (B, L, H).
        is_word: False at padding, (B, L).
        topic_embeddings: T_E, (K, E), or one query for each document, (B, 1, E), and then K is 1.

    Returns:
        The alignment Aᵀ, (B, K, L), and the topic-wise context matrix C_T, (B, K, H). Padding gets
        no weight, so an empty document's context is zero.

    With `fast`, a CPU scores real words alone and never holds the (B, K, L, P) tensor.
    """

    def __init__(self, width: int, fast: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.width = width  # P
        self.fast = fast

    def build(self, states_shape: Shape, topic_embeddings_shape: Shape) -> None:
        joined_width = topic_embeddings_shape[-1] + states_shape[-1]
        self.kernel = self.add_weight(  # W_Aᵀ
            shape=(joined_width, self.width), initializer="glorot_uniform", name="kernel"
        )
        self.score_vector = self.add_weight(  # v_A
            shape=(self.width,), initializer="glorot_uniform", name="score_vector"
        )

    def call(
        self, states: Tensor, is_word: Tensor, topic_embeddings: Tensor
    ) -> tuple[Tensor, Tensor]:
        scores = self._scores(states, is_word, topic_embeddings)  # (B, K, L)

        is_word = is_word[:, None, :]
        alignment = ops.softmax(ops.where(is_word, scores, PADDING_SCORE), axis=-1)
        alignment = alignment * ops.cast(is_word, alignment.dtype)

        # C_T = Σ_j A_j ⊗ h_j is a matrix product over the positions j.
        return alignment, ops.matmul(alignment, states)

    def _scores(self, states: Tensor, is_word: Tensor, topic_embeddings: Tensor) -> Tensor:
        """score(T_E[k], h_j) = v_Aᵀ tanh(W_A [T_E[k]; h_j]), for every topic k and position j."""
        # W_A [t; h] = W_t t + W_h h, so the K·L concatenations need not be built.
        split = topic_embeddings.shape[-1]
        topic_kernel, state_kernel = self.kernel[:split], self.kernel[split:]
        queries = ops.matmul(topic_embeddings, topic_kernel)  # (K, P)

        if self.fast and cpu_kernels_apply():
            from tan_ntm_tf.layers.cpu.attention import word_scores

            return word_scores(states, is_word, state_kernel, queries, self.score_vector)

        keys = ops.matmul(states, state_kernel)  # (B, L, P)
        hidden = ops.tanh(ops.expand_dims(queries, -2) + keys[:, None])  # (B, K, L, P)
        return ops.einsum("bklp,p->bkl", hidden, self.score_vector)
