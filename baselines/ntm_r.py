"""NTM-R (Ding, Nallapati and Xiang 2018): a Gaussian topic model, rewarded for tight topics.

We found no code by its authors. The settings are those of YongfeiYan/Neural-Document-Modeling.
"""

from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops

from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.layers.common import Tensor
from tan_ntm_tf.layers.latent import gaussian_kl
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.models.base import reconstruction_loss

LABEL = "NTM-R"
VECTOR_WIDTH = 50  # of GloVe, in the paper profile too
# The original group worked in MXNet, whose Adadelta ignores the learning rate: hence 1.
TRAINING = TrainingConfig(
    epochs=1000, batch_size=256, max_length=0, optimizer="adadelta", learning_rate=1.0
)


@dataclass(frozen=True)
class NtmRConfig:
    topics: int = 50
    embedding_width: int = VECTOR_WIDTH
    dropout: float = 0.2
    reward_weight: float = 0.2


@keras.saving.register_keras_serializable("baselines")
class NtmR(NeuralTopicModel):
    """`word_vectors` (V, E) stay frozen. A word whose row is NaN earns no reward."""

    config_class = NtmRConfig
    config: NtmRConfig

    def __init__(
        self,
        vocabulary_size: int,
        config: NtmRConfig | None = None,
        word_vectors: Tensor | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        topics = self.config.topics
        self.encoder = keras.Sequential(
            [
                keras.Input((vocabulary_size,)),
                keras.layers.Dense(150, "sigmoid"),
                keras.layers.Dense(100, "sigmoid"),
                keras.layers.Dropout(self.config.dropout),
            ]
        )
        self.mean_head = keras.layers.Dense(topics)
        self.log_deviation_head = keras.layers.Dense(topics, kernel_initializer="zeros")
        self.decoder = keras.layers.Dense(vocabulary_size, "log_softmax")
        for head in (self.mean_head, self.log_deviation_head):
            head.build(self.encoder.output_shape)
        self.decoder.build((None, topics))
        self.seed_generator = keras.random.SeedGenerator()

        shape = (vocabulary_size, self.config.embedding_width)
        self.unit_vectors = self.add_weight(shape, "zeros", trainable=False)
        if word_vectors is not None:
            self.unit_vectors.assign(ops.normalize(np.nan_to_num(word_vectors)))

    @property
    def topic_word_weights(self) -> Tensor:
        return self.decoder.kernel

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        hidden = self.encoder(inputs["counts"], training=training)
        sample = mean = self.mean_head(hidden)
        log_deviation = self.log_deviation_head(hidden)
        if training:
            noise = keras.random.normal(ops.shape(mean), seed=self.seed_generator)
            sample = mean + ops.exp(log_deviation) * noise
        return {
            "latent": mean,
            "log_variance": 2 * log_deviation,
            "proportions": ops.softmax(mean),
            "word_log_probabilities": self.decoder(ops.relu(sample)),
        }

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        divergence = gaussian_kl(outputs["latent"], outputs["log_variance"], prior_variance=1.0)
        surprise = reconstruction_loss(inputs["counts"], outputs["word_log_probabilities"])
        reward = embedding_coherence(self.decoder.kernel, self.unit_vectors)
        return divergence + surprise - self.config.reward_weight * reward


def embedding_coherence(topic_words: Tensor, unit_vectors: Tensor) -> Tensor:
    """C: each word's cosine with its topic's centre, weighted by its share of the topic, summed."""
    centres = ops.normalize(ops.matmul(topic_words, unit_vectors))  # (K, E)
    return ops.sum(ops.matmul(ops.normalize(topic_words), unit_vectors) * centres)


MODEL = NtmR
