"""TAN-NTM (Panwar, Shailabh, Aggarwal and Krishnamurthy, ACL 2021), in the order of section 4.

Shapes:
    B  documents in a batch      V  vocabulary size      E  embedding width
    L  padded document length    K  topics               H  LSTM state width
"""

from typing import Any

import keras
from keras import ops

from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.layers import BagOfWordsDecoder, LogisticNormal, LstmEncoder, TopicAttention
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models.base import NeuralTopicModel, count_tokens, reconstruction_loss


@keras.saving.register_keras_serializable("tan_ntm_tf")
class TanNtm(NeuralTopicModel):
    """A variational topic model whose encoder reads a document through the eyes of its topics.

    Args:
        vocabulary_size: V, including id 0, which is padding.
        config: sizes and the kind of attention. The default is T-TAN at the paper's sizes.
        word_vectors: starting values of E, (V, E), such as GloVe's. A row of NaN, for a word
            without a vector, keeps its random start.
        fast: False computes every equation as it is written. The results are the same.
        bfloat16: on a CPU's fast path, True rounds the LSTM's matrix products. It is not saved.

    Inputs:
        token_ids: x_seq, (B, L), padded on the right with zeros. Padding changes no output.
        counts: x_bow, (B, V).

    Outputs, by name:
        context: c, (B, H).
        attention: each position's share of c, (B, L).
        topic_weights: t_d, (B, K), with topic attention only.
        latent, log_variance: z_μ and z_log σ², (B, K).
        proportions: softmax(z_μ), (B, K), the document's mixture of topics.
        word_log_probabilities: log x_rec, (B, V).

    Example:
        >>> import numpy as np
        >>> model = TanNtm(5, TanNtmConfig(topics=3, embedding_width=4, hidden_width=6))
        >>> batch = {"token_ids": np.array([[3, 1, 3, 0]]), "counts": np.array([[0, 1, 0, 2, 0]])}
        >>> tuple(model(batch)["attention"].shape)
        (1, 4)
    """

    config_class = TanNtmConfig
    config: TanNtmConfig

    def __init__(
        self,
        vocabulary_size: int,
        config: TanNtmConfig | None = None,
        word_vectors: Tensor | None = None,
        fast: bool = True,
        bfloat16: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        self.fast, self.bfloat16 = fast, bfloat16
        config = self.config
        embedding_width, hidden_width = config.embedding_width, config.hidden_width

        self.encoder = self._make_encoder()
        self.encoder.build((None, None))
        if word_vectors is not None:
            self.encoder.start_from(word_vectors)

        if config.attention != "none":
            query_width = hidden_width if config.attention == "vanilla" else embedding_width
            self.attention = TopicAttention(config.attention_width, fast)
            self.attention.build((None, None, hidden_width), (None, query_width))

        self.latent = self._make_latent()
        self.decoder = self._make_decoder()

    @property
    def topic_word_weights(self) -> Tensor:
        """D, (K, V). The decoder's kernel is the topics."""
        return self.decoder.kernel

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        token_ids = inputs["token_ids"]
        is_word = ops.not_equal(token_ids, 0)

        # Figure 1, A and B: embed the tokens and read them into the memory bank M.
        states = self.encoder(token_ids)  # (B, L, H)

        # C: summarise M in one context vector c.
        if self.config.attention in ("top", "weighted"):
            summary = self._attend_by_topic(states, is_word, self._bag_of_words(inputs))
        else:
            summary = self._summarise_without_topics(states, is_word)

        # D: sample z from c, and reconstruct the bag of words from z.
        sample, mean, log_variance = self.latent(summary["context"], training=training)
        return {
            **summary,
            "latent": mean,
            "log_variance": log_variance,
            "proportions": ops.softmax(mean),
            "word_log_probabilities": self.decoder(sample, training=training),
        }

    def topic_embeddings(self) -> Tensor:
        """T_E = softmax(D) E, (K, E): a topic is the average of its words' embeddings.

        D is the decoder's own kernel, so the topics steer the encoder and learn from it.
        """
        topic_words = ops.softmax(self.decoder.kernel, axis=-1)  # T_w, (K, V)
        return ops.matmul(topic_words, self.encoder.word_embeddings)

    def _attend_by_topic(
        self, states: Tensor, is_word: Tensor, counts: Tensor
    ) -> dict[str, Tensor]:
        """Section 4.1: attend once for each topic, then combine by the document's topics."""
        topic_embeddings = self.topic_embeddings()  # T_E, (K, E)
        topic_weights = self._topic_weights(topic_embeddings, counts)  # t_d, (B, K)
        top_topic = ops.argmax(topic_weights, axis=-1)  # m, (B,)

        if self.config.attention == "weighted":  # W-TAN: c = Σ_k t_d[k] C_T[k]
            queries, mixture = topic_embeddings, topic_weights
        elif not self.fast:  # T-TAN: c = C_T[m]
            queries, mixture = topic_embeddings, ops.one_hot(top_topic, self.config.topics)
        else:  # T-TAN again, without computing the K - 1 rows of C_T that it would discard.
            queries = ops.take(topic_embeddings, top_topic[:, None], axis=0)  # (B, 1, E)
            mixture = ops.ones_like(topic_weights[:, :1])

        alignment, contexts = self.attention(states, is_word, queries)  # (B, K, L), (B, K, H)
        return {
            "context": ops.einsum("bk,bkh->bh", mixture, contexts),
            "attention": ops.einsum("bk,bkl->bl", mixture, alignment),
            "topic_weights": topic_weights,
        }

    def _topic_weights(self, topic_embeddings: Tensor, counts: Tensor) -> Tensor:
        """t_d = softmax(T_E x_emb): how near the document's average word lies to each topic."""
        frequencies = ops.divide_no_nan(counts, ops.sum(counts, axis=-1, keepdims=True))  # x_norm
        document_embedding = ops.matmul(frequencies, self.encoder.word_embeddings)  # x_emb, (B, E)
        return ops.softmax(ops.einsum("ke,be->bk", topic_embeddings, document_embedding))

    def _summarise_without_topics(self, states: Tensor, is_word: Tensor) -> dict[str, Tensor]:
        """The ablations of section 5.4, which both start from the last word's state."""
        next_is_word = ops.pad(is_word[:, 1:], [[0, 0], [0, 1]], constant_values=False)
        is_last = ops.cast(ops.logical_and(is_word, ops.logical_not(next_is_word)), states.dtype)
        last_state = ops.einsum("bl,blh->bh", is_last, states)
        if self.config.attention == "none":
            return {"context": last_state, "attention": is_last}

        alignment, contexts = self.attention(states, is_word, last_state[:, None])
        return {"context": contexts[:, 0], "attention": alignment[:, 0]}

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        """The negative evidence lower bound of section 3, (B,). Training lowers its mean."""
        divergence = self.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
        counts = self._bag_of_words(inputs)
        return divergence + reconstruction_loss(counts, outputs["word_log_probabilities"])

    def _bag_of_words(self, inputs: dict[str, Tensor]) -> Tensor:
        """x_bow, (B, V). The paper cuts long sequences, and does not say if it cuts their bags."""
        if self.config.count_whole_document:
            return ops.cast(inputs["counts"], "float32")
        return count_tokens(inputs["token_ids"], self.vocabulary_size)

    def _make_encoder(self) -> keras.Layer:
        config = self.config
        sizes = self.vocabulary_size, config.embedding_width, config.hidden_width
        return LstmEncoder(*sizes, config.embedding_range, self.fast, self.bfloat16)

    def _make_latent(self) -> keras.Layer:
        return LogisticNormal.from_settings(self.config, self.config.hidden_width)

    def _make_decoder(self) -> keras.Layer:
        return BagOfWordsDecoder.from_settings(self.config, self.vocabulary_size)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "fast": self.fast}
