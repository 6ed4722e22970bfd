"""W-TAN, changed for users' own documents. None of these changes is the paper's.

The shapes are those of `tan_ntm.py`. docs/method.md gives the reason for each change.
"""

from typing import Any

import keras
from keras import ops

from tan_ntm_tf.config import TanPlusConfig
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models.base import reconstruction_loss
from tan_ntm_tf.models.tan_ntm import TanNtm


@keras.saving.register_keras_serializable("tan_ntm_tf")
class TanPlus(TanNtm):
    """Takes what `TanNtm` takes. It also returns `alignment`, each topic's attention, (B, K, L).

    Assign `idf`, (V,), before training.
    """

    config_class = TanPlusConfig
    config: TanPlusConfig

    def __init__(self, vocabulary_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(vocabulary_size, *args, **kwargs)
        self.idf = self.add_weight((vocabulary_size,), "ones", trainable=False, name="idf")

    @property
    def topic_word_weights(self) -> Tensor:
        """Logits of each topic's words, (K, V). D alone would put the rarest words first."""
        return self._affinities() - self.config.frequency_weight * self.idf

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        token_ids = inputs["token_ids"]
        states = self.encoder(token_ids)  # (B, L, H)

        topic_embeddings = self.topic_embeddings()  # (K, E)
        frequencies = self._bag_of_words(inputs) / self.config.bag_weight
        document_embedding = ops.matmul(frequencies, self.encoder.word_embeddings)  # (B, E)
        topic_weights = ops.softmax(ops.einsum("ke,be->bk", topic_embeddings, document_embedding))

        # Left to itself, the paper's attention is almost the same for every topic. So a topic
        # starts from a preference for its own words, which the LSTM then adjusts in context.
        alignment, _ = self.attention(states, ops.not_equal(token_ids, 0), topic_embeddings)
        affinities = ops.take(ops.stop_gradient(self._affinities()), token_ids, axis=1)  # (K, B, L)
        alignment *= ops.exp(self.config.word_preference * ops.swapaxes(affinities, 0, 1))
        alignment = ops.divide_no_nan(alignment, ops.sum(alignment, axis=-1, keepdims=True))

        attention = ops.matmul(topic_weights[:, None], alignment)  # (B, 1, L)
        context = ops.matmul(attention, states)[:, 0]
        sample, mean, log_variance = self.latent(context, training=training)
        return {
            "context": context,
            "attention": attention[:, 0],
            "alignment": alignment,
            "topic_weights": topic_weights,
            "latent": mean,
            "log_variance": log_variance,
            "proportions": ops.softmax(mean),
            "word_log_probabilities": self.decoder(sample, training=training),
        }

    def topic_embeddings(self) -> Tensor:
        """T_E, (K, E). D's entries are so small that softmax(D) would make all topics alike."""
        averages = ops.matmul(ops.softmax(self._affinities()), self.encoder.word_embeddings)
        return self.config.vector_length * ops.normalize(averages)

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        divergence = self.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
        misfit = reconstruction_loss(self._bag_of_words(inputs), outputs["word_log_probabilities"])
        return self.config.kl_weight * divergence + misfit

    def reorder_topics(self, order: Tensor) -> None:
        """Topic `order[k]` becomes topic k."""
        for weight in self.latent.weights:
            weight.assign(ops.take(weight, order, axis=-1))
        self.decoder.kernel.assign(ops.take(self.decoder.kernel, order, axis=0))

    def _affinities(self) -> Tensor:
        """D in standard deviations from each topic's mean, (K, V)."""
        # Batch norm cancels what a word has in all topics alike, so that part is never learned.
        kernel = self.decoder.kernel - ops.mean(self.decoder.kernel, axis=0)
        centred = kernel - ops.mean(kernel, axis=-1, keepdims=True)
        return centred / ops.std(kernel, axis=-1, keepdims=True)

    def _bag_of_words(self, inputs: dict[str, Tensor]) -> Tensor:
        """Tf-idf, scaled so that a short answer counts for as much as a long one, (B, V)."""
        weights = ops.log1p(ops.cast(inputs["counts"], "float32")) * self.idf
        total = ops.sum(weights, axis=-1, keepdims=True)
        return self.config.bag_weight * ops.divide_no_nan(weights, total)
