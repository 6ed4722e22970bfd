"""NVLDA (Srivastava and Sutton 2017): ProdLDA's encoder, with LDA's mixture as the decoder."""

from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

from baselines.prodlda import ProdLdaConfig, bag_of_words_encoder
from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.layers import LogisticNormal
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.models.base import reconstruction_loss

LABEL = "NVLDA"
REPORTED_EPOCH = "last"
TRAINING = TrainingConfig(epochs=300, batch_size=200, max_length=0, learning_rate=0.005)


@dataclass(frozen=True)
class NvLdaConfig(ProdLdaConfig):
    dropout: float = 0.25  # the authors' code keeps 0.75
    shared_noise: bool = True  # their code draws one ε for a whole batch


@keras.saving.register_keras_serializable("baselines")
class NvLda(NeuralTopicModel):
    """Each topic is a distribution over words, and a document is a mixture of them."""

    config_class = NvLdaConfig
    config: NvLdaConfig

    def __init__(
        self, vocabulary_size: int, config: NvLdaConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        self.encoder = bag_of_words_encoder(vocabulary_size, self.config)
        self.latent = LogisticNormal.from_settings(self.config, self.config.hidden_width)
        self.dropout = keras.layers.Dropout(self.config.dropout)
        self.kernel = self.add_weight((self.config.topics, vocabulary_size), "glorot_uniform")
        self.word_offsets = self.add_weight((vocabulary_size,), "zeros")

    @property
    def topic_word_weights(self) -> Tensor:
        return self.kernel

    def topic_distributions(self) -> Tensor:
        """Batch norm whose "batch" is the K topics, so it has no moving averages to keep."""
        mean, variance = ops.moments(ops.convert_to_tensor(self.kernel), axes=[0])
        return ops.softmax((self.kernel - mean) * ops.rsqrt(variance + 0.001) + self.word_offsets)

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        hidden = self.encoder(inputs["counts"], training=training)
        sample, mean, log_variance = self.latent(hidden, training=training)
        if training and self.config.shared_noise:
            noise = keras.random.normal((self.config.topics,), seed=self.latent.seed_generator)
            sample = mean + ops.exp(log_variance / 2) * noise
        # Not normalised again after dropout, as in the original.
        mixture = self.dropout(ops.softmax(sample), training=training)
        probabilities = ops.matmul(mixture, self.topic_distributions())
        return {
            "latent": mean,
            "log_variance": log_variance,
            "proportions": ops.softmax(mean),
            "word_log_probabilities": ops.log(probabilities + 1e-10),
        }

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        divergence = self.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
        return divergence + reconstruction_loss(inputs["counts"], outputs["word_log_probabilities"])


MODEL = NvLda
