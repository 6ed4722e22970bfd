"""Steps A and B of Figure 1: from token ids to the memory bank of LSTM states."""

from typing import Any

import keras
from keras import ops

from tan_ntm_tf.layers.common import Shape, Tensor, cpu_kernels_apply, is_jax


class EmbeddingEncoder(keras.Layer):
    """What every encoder starts with: the matrix E, which the topics' embeddings use too."""

    def __init__(
        self,
        vocabulary_size: int,
        embedding_width: int,
        embedding_range: float = 0.05,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        # TensorFlow's XLA cannot call cuDNN's LSTM, and compiles anew for each shape.
        self.supports_jit = is_jax()
        self.embedding = keras.layers.Embedding(
            vocabulary_size,
            embedding_width,
            embeddings_initializer=keras.initializers.RandomUniform(
                -embedding_range, embedding_range
            ),
        )

    @property
    def word_embeddings(self) -> Tensor:
        """The paper's matrix E, (V, E)."""
        return self.embedding.embeddings

    def start_from(self, word_vectors: Tensor) -> None:
        """Overwrites E with pretrained vectors (V, E), except where they are NaN."""
        if tuple(word_vectors.shape) != tuple(self.word_embeddings.shape):
            raise ValueError(
                f"word_vectors has shape {tuple(word_vectors.shape)}, but vocabulary_size and "
                f"embedding_width ask for {tuple(self.word_embeddings.shape)}. Make them agree."
            )
        vectors = ops.cast(word_vectors, "float32")
        drawn = ops.convert_to_tensor(self.word_embeddings)
        self.word_embeddings.assign(ops.where(ops.isnan(vectors), drawn, vectors))


@keras.saving.register_keras_serializable("tan_ntm_tf")
class LstmEncoder(EmbeddingEncoder):
    """Maps right-padded ids (B, L) to states (B, L, H), which are zero at padding (id 0).

    With `fast`, a CPU runs the same LSTM weights through a kernel that skips padding. A GPU always
    takes the stock layer, which TensorFlow and torch hand to cuDNN.
    """

    def __init__(
        self,
        vocabulary_size: int,
        embedding_width: int,
        hidden_width: int,
        embedding_range: float = 0.05,
        fast: bool = True,
        bfloat16: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocabulary_size, embedding_width, embedding_range, **kwargs)
        self.fast = fast
        self.bfloat16 = bfloat16
        self.lstm = keras.layers.LSTM(hidden_width, return_sequences=True)
        self.lstm.supports_masking = True  # it does, but Keras 3.16 warns that it does not

    def build(self, token_ids_shape: Shape) -> None:
        self.embedding.build(token_ids_shape)
        self.lstm.build((None, None, self.embedding.output_dim))

    def call(self, token_ids: Tensor) -> Tensor:
        if self.fast and cpu_kernels_apply():
            from tan_ntm_tf.layers.cpu.lstm import packed_lstm

            cell = self.lstm.cell
            weights = (self.word_embeddings, cell.kernel, cell.recurrent_kernel, cell.bias)
            return packed_lstm(ops.cast(token_ids, "int32"), *weights, self.bfloat16)

        is_word = ops.not_equal(token_ids, 0)
        # cuDNN refuses a row that is all padding, so even an empty document takes one step.
        is_first = ops.equal(ops.arange(ops.shape(token_ids)[1]), 0)
        # Padding comes last, so the mask changes no state that we keep. It does keep torch and JAX
        # from using cuDNN. We want that for JAX, whose cuDNN LSTM seems to predict wrongly.
        is_torch = keras.backend.backend() == "torch"
        mask = None if is_torch else ops.logical_or(is_word, is_first)
        states = self.lstm(self.embedding(token_ids), mask=mask)
        return states * ops.cast(is_word, states.dtype)[:, :, None]
