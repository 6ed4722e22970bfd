"""ProdLDA (Srivastava and Sutton 2017): TAN-NTM's latent layer and decoder, on a bag of words."""

from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

from tan_ntm_tf.config import TrainingConfig, VaeConfig
from tan_ntm_tf.layers import BagOfWordsDecoder, LogisticNormal
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.models.base import reconstruction_loss

LABEL = "ProdLDA"
REPORTED_EPOCH = "last"
TRAINING = TrainingConfig(epochs=200, batch_size=200, max_length=0)


@dataclass(frozen=True)
class ProdLdaConfig(VaeConfig):
    """The authors' code *keeps* 0.4 of the units, which is the inherited dropout rate of 0.6."""

    hidden_width: int = 100


@keras.saving.register_keras_serializable("baselines")
class ProdLda(NeuralTopicModel):
    """A product of experts: topics are mixed as logits, before the softmax over words."""

    config_class = ProdLdaConfig
    config: ProdLdaConfig

    def __init__(
        self, vocabulary_size: int, config: ProdLdaConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        self.encoder = bag_of_words_encoder(vocabulary_size, self.config)
        self.latent = LogisticNormal.from_settings(self.config, self.config.hidden_width)
        self.decoder = BagOfWordsDecoder.from_settings(self.config, vocabulary_size)

    @property
    def topic_word_weights(self) -> Tensor:
        return self.decoder.kernel

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        hidden = self.encoder(self._bag_of_words(inputs), training=training)
        sample, mean, log_variance = self.latent(hidden, training=training)
        return {
            "latent": mean,
            "log_variance": log_variance,
            "proportions": ops.softmax(mean),
            "word_log_probabilities": self.decoder(sample, training=training),
        }

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        divergence = self.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
        counts = self._bag_of_words(inputs)
        return divergence + reconstruction_loss(counts, outputs["word_log_probabilities"])

    def _bag_of_words(self, inputs: dict[str, Tensor]) -> Tensor:
        return inputs["counts"]


def bag_of_words_encoder(vocabulary_size: int, config: ProdLdaConfig) -> keras.Sequential:
    """It reads raw counts, not frequencies."""
    return keras.Sequential(
        [
            keras.Input((vocabulary_size,)),
            keras.layers.Dense(config.hidden_width, "softplus"),
            keras.layers.Dense(config.hidden_width, "softplus"),
            keras.layers.Dropout(config.dropout),
        ]
    )


MODEL = ProdLda
