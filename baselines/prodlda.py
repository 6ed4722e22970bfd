"""ProdLDA (Srivastava and Sutton 2017): TAN-NTM's latent layer and decoder, on a bag of words."""

from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

from tan_ntm_tf.config import TrainingConfig, VaeConfig
from tan_ntm_tf.layers import BagOfWordsDecoder, LogisticNormal
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models.base import NeuralTopicModel, reconstruction_loss

TRAINING = TrainingConfig(epochs=200, batch_size=200, max_length=0)


@dataclass(frozen=True)
class ProdLdaConfig(VaeConfig):
    """The authors' code *keeps* 0.4 of the units, which is the inherited dropout rate of 0.6."""

    hidden_width: int = 100


@keras.saving.register_keras_serializable("baselines")
class ProdLda(NeuralTopicModel):
    """A product of experts: topics are mixed as logits, before the softmax over words."""

    config_class: Any = ProdLdaConfig
    decoder_class: Any = BagOfWordsDecoder

    def __init__(
        self, vocabulary_size: int, config: ProdLdaConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        width = self.config.hidden_width
        self.encoder = keras.Sequential(
            [
                keras.Input((vocabulary_size,)),
                keras.layers.Dense(width, "softplus"),
                keras.layers.Dense(width, "softplus"),
                keras.layers.Dropout(self.config.dropout),
            ]
        )
        self.latent = LogisticNormal.from_settings(self.config, width)
        self.decoder = self.decoder_class.from_settings(self.config, vocabulary_size)

    @property
    def topic_word_weights(self) -> Tensor:
        return self.decoder.kernel

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        hidden = self.encoder(inputs["counts"], training=training)
        sample, mean, log_variance = self.latent(hidden, training=training)
        return {
            "latent": mean,
            "log_variance": log_variance,
            "proportions": ops.softmax(mean),
            "word_log_probabilities": self.decoder(sample, training=training),
        }

    def compute_loss(
        self, x: Any = None, y: Any = None, y_pred: Any = None, *args: Any, **kwargs: Any
    ) -> Tensor:
        divergence = self.latent.kl_divergence(y_pred["latent"], y_pred["log_variance"])
        surprise = reconstruction_loss(x["counts"], y_pred["word_log_probabilities"])
        return ops.mean(divergence + surprise)
