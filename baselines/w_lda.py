"""W-LDA (Nan, Ding, Nallapati and Xiang 2019): a Wasserstein autoencoder with a Dirichlet prior."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import keras
from keras import ops

from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.corpus import Dataset
from tan_ntm_tf.layers.common import Tensor, is_jax
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.models.base import reconstruction_loss

LABEL = "W-LDA"
# The authors give no number of epochs; 200 is TAN-NTM's. AG News and Yelp have batches of 200.
TRAINING = TrainingConfig(epochs=200, batch_size=100, max_length=0)


@dataclass(frozen=True)
class WLdaConfig:
    topics: int = 50
    hidden_width: int = 100
    prior_alpha: float = 0.1
    noise: float = 0.2  # ρ
    mean_length: float = 88.0  # of the training documents
    # The authors' code lists both rankings. Its main one includes the bias.
    ranking: Literal["with_bias", "kernel"] = "with_bias"


@keras.saving.register_keras_serializable("baselines")
class WLda(NeuralTopicModel):
    """A deterministic encoder. In place of a KL term, a batch's mixtures must look Dirichlet."""

    config_class = WLdaConfig
    config: WLdaConfig

    def __init__(
        self, vocabulary_size: int, config: WLdaConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(vocabulary_size, config, **kwargs)
        self.encoder = keras.Sequential(
            [
                keras.Input((vocabulary_size,)),
                keras.layers.Dense(self.config.hidden_width, "softplus"),
                keras.layers.Dense(self.config.hidden_width, "softplus"),
                keras.layers.Dense(self.config.topics),
            ]
        )
        self.decoder = keras.layers.Dense(vocabulary_size, "log_softmax")
        self.decoder.build((None, self.config.topics))
        self.seed_generator = keras.random.SeedGenerator()
        self.supports_jit = is_jax()  # TensorFlow's Gamma sampler has no XLA kernel

    @property
    def topic_word_weights(self) -> Tensor:
        if self.config.ranking == "with_bias":
            return self.decoder.kernel + self.decoder.bias
        return self.decoder.kernel

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> dict[str, Tensor]:
        logits = self.encoder(inputs["counts"])
        mixture = proportions = ops.softmax(logits)
        if training:
            noise = self.config.noise
            mixture = (1 - noise) * proportions + noise * self.prior_sample(ops.shape(logits))
        return {
            "latent": logits,
            "proportions": proportions,
            "word_log_probabilities": self.decoder(mixture),
        }

    def document_losses(self, inputs: dict[str, Tensor], outputs: dict[str, Tensor]) -> Tensor:
        surprise = reconstruction_loss(inputs["counts"], outputs["word_log_probabilities"])
        # Scaled by the loss of guessing uniformly, without which it would swamp the MMD.
        surprise /= self.config.mean_length * math.log(self.vocabulary_size)
        proportions = outputs["proportions"]
        return surprise + mmd(proportions, self.prior_sample(ops.shape(proportions)))

    def prior_sample(self, shape: Any) -> Tensor:
        gammas = keras.random.gamma(shape, self.config.prior_alpha, seed=self.seed_generator)
        return ops.divide_no_nan(gammas, ops.sum(gammas, axis=-1, keepdims=True))


def mmd(first: Tensor, second: Tensor) -> Tensor:
    """The unbiased estimate of the squared maximum mean discrepancy of two samples, (n, K) each."""
    size = ops.cast(ops.shape(first)[0], first.dtype)
    within = diffusion_kernel(first, first) + diffusion_kernel(second, second)
    distinct_pairs = ops.sum(within) - ops.trace(within)
    return distinct_pairs / (size * (size - 1)) - 2 * ops.mean(diffusion_kernel(first, second))


def diffusion_kernel(first: Tensor, second: Tensor) -> Tensor:
    """exp(-arccos²(Σ √(u v))) for all pairs. The clips keep both gradients finite."""
    first, second = (ops.sqrt(ops.clip(points, 1e-6, 1.0)) for points in (first, second))
    cosines = ops.clip(ops.matmul(first, ops.transpose(second)), 0.0, 1 - 1e-6)
    return ops.exp(-ops.square(ops.arccos(cosines)))


def changes_for(dataset: Dataset) -> dict[str, Any]:
    return {
        "mean_length": round(float(dataset.train.lengths.mean()), 2),
        "batch_size": 100 if dataset.name.startswith("20ng") else 200,
    }


MODEL = WLda
