"""NB-NTM (Wu and others 2020): a document's topics are negative-binomial counts."""

from dataclasses import dataclass
from typing import Any

import keras
from keras import ops

from baselines.gamma import gamma_kl, gamma_sample, poisson_sample
from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.layers.common import Tensor, is_jax
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.models.base import reconstruction_loss

LABEL = "NB-NTM"
REPORTED_EPOCH = "best"
TRAINING = TrainingConfig(epochs=600, batch_size=64, max_length=0, learning_rate=5e-4, beta_1=0.9)


@dataclass(frozen=True)
class NbNtmConfig:
    topics: int = 50
    hidden_width: int = 256
    prior_shape: float = 2.0
    prior_rate: float = 0.5


@keras.saving.register_keras_serializable("baselines")
class NbNtm(NeuralTopicModel):
    """λ ~ Gamma(a, s) and n ~ Poisson(λ). The document's feature is the expected λ."""

    config_class = NbNtmConfig
    config: NbNtmConfig

    def __init__(
        self, vocabulary_size: int, config: NbNtmConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        topics, width = self.config.topics, self.config.hidden_width
        self.encoder = torch_dense(vocabulary_size, width, "tanh")
        self.shape_head = torch_dense(width, topics, "softplus")
        self.scale_head = torch_dense(width, topics, "softplus")
        self.decoder = torch_dense(topics, vocabulary_size, "log_softmax")
        self.seed_generator = keras.random.SeedGenerator()
        self.supports_jit = is_jax()  # TensorFlow's Gamma sampler has no XLA kernel

    @property
    def topic_word_weights(self) -> Tensor:
        return self.decoder.kernel

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        hidden = self.encoder(inputs["counts"])
        shape, scale = self.shape_head(hidden), self.scale_head(hidden)
        activity = self.topic_activity(hidden, shape, scale, training)
        mean = shape * scale
        return {
            "latent": mean,
            "proportions": mean / ops.sum(mean, axis=-1, keepdims=True),
            "shape": shape,
            "scale": scale,
            "word_log_probabilities": self.decoder(ops.sigmoid(activity)),
        }

    def topic_activity(
        self, hidden: Tensor, shape: Tensor, scale: Tensor, training: bool
    ) -> Tensor:
        """What the decoder sees. Outside training, its expectation."""
        if not training:
            return shape * scale
        rate = gamma_sample(shape, scale, self.seed_generator)
        return poisson_sample(rate, self.seed_generator)

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        # The released code samples with s as a scale, yet takes the KL with s as a rate. So do we.
        prior = self.config.prior_shape, self.config.prior_rate
        divergence = gamma_kl(outputs["shape"], outputs["scale"], *prior)
        return divergence + reconstruction_loss(inputs["counts"], outputs["word_log_probabilities"])


def torch_dense(inputs: int, units: int, activation: str) -> keras.Layer:
    """A built dense layer that starts as PyTorch's does: uniform within ±1/√inputs."""
    limit = inputs**-0.5
    layer = keras.layers.Dense(
        units,
        activation,
        kernel_initializer=keras.initializers.RandomUniform(-limit, limit),
        bias_initializer=keras.initializers.RandomUniform(-limit, limit),
    )
    layer.build((None, inputs))
    return layer


MODEL = NbNtm
