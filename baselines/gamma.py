"""The reparameterised samples and the KL term that NB-NTM and GNB-NTM share."""

import math

import keras
from keras import ops

from tan_ntm_tf.layers.common import Tensor

AUGMENTATION = 10
POISSON_TRIALS = 1e6


def gamma_sample(shape: Tensor, scale: Tensor, seed: keras.random.SeedGenerator) -> Tensor:
    """An exact Gamma sample with the authors' gradient, which is not the true one.

    They draw with the shape raised by 10 and shrink the draw by uniforms. No gradient flows
    through the shrinking, so the shape learns far more slowly than with a library's sampler.
    """
    raised = shape + AUGMENTATION
    fixed = ops.stop_gradient(raised)
    draw = keras.random.gamma(ops.shape(shape), fixed, seed=seed)
    # Marsaglia and Tsang's transform, inverted to find the normal variate behind the draw.
    normal = ops.sqrt(9 * fixed - 3) * (ops.power(draw / (fixed - 1 / 3), 1 / 3) - 1)
    sample = (raised - 1 / 3) * ops.power(1 + normal / ops.sqrt(9 * raised - 3), 3)

    uniforms = keras.random.uniform((*ops.shape(shape), AUGMENTATION), seed=seed)
    exponents = 1 / (shape[..., None] + ops.arange(AUGMENTATION, dtype="float32") + 1e-12)
    return sample * ops.stop_gradient(ops.prod(ops.power(uniforms, exponents), axis=-1)) * scale


def poisson_sample(rate: Tensor, seed: keras.random.SeedGenerator) -> Tensor:
    """A Poisson count with the gradient of its normal approximation, λ + ε √λ."""
    # Keras has no Poisson sampler. This binomial is within λ / 10⁶ of it in total variation.
    chance = ops.minimum(ops.stop_gradient(rate) / POISSON_TRIALS, 1.0)
    count = keras.random.binomial(ops.shape(rate), POISSON_TRIALS, chance, seed=seed)
    spread = ops.sqrt(rate + 1e-12)
    return rate + ops.stop_gradient((count - rate) / spread) * spread


def gamma_kl(shape: Tensor, rate: Tensor, prior_shape: float, prior_rate: float) -> Tensor:
    """KL(Gamma(shape, rate) ‖ Gamma(prior_shape, prior_rate)), summed over the last axis."""
    terms = (
        (shape - prior_shape) * digamma(shape)
        - ops.lgamma(shape)
        + math.lgamma(prior_shape)
        + prior_shape * (ops.log(rate) - math.log(prior_rate))
        + shape * (prior_rate - rate) / rate
    )
    return ops.sum(terms, axis=-1)


def digamma(x: Tensor) -> Tensor:
    """ψ(x) for x > 0, which Keras lacks: its asymptotic series at x + 6, then six steps back."""
    far = x + 6
    series = ops.log(far) - 1 / (2 * far) - 1 / (12 * far**2) + 1 / (120 * far**4)
    return series - ops.sum(1 / (x[..., None] + ops.arange(6, dtype="float32")), axis=-1)
