"""What several layers share."""

from typing import Any, TypeAlias

import keras

from tan_ntm_tf.config import BatchNorm
from tan_ntm_tf.layers.replicas import is_replicated

# A tensor of whichever backend Keras runs on; the backends have no common class.
Tensor: TypeAlias = Any
Shape: TypeAlias = tuple[Any, ...]


def batch_norm(side: BatchNorm, placement: BatchNorm, scale: bool) -> keras.Layer:
    """Batch norm for one side of a dense layer, or nothing if `placement` puts none there."""
    if placement not in (side, "both"):
        return keras.layers.Identity()
    # Appendix A.3's constants are the defaults of the TensorFlow 1 layer that ProdLDA uses.
    return keras.layers.BatchNormalization(
        epsilon=0.001, momentum=0.999, scale=scale, synchronized=is_replicated()
    )


def cpu_kernels_apply() -> bool:
    """Whether this process computes with TensorFlow on a CPU, which `layers.cpu` is written for."""
    if keras.backend.backend() != "tensorflow":
        return False
    import tensorflow as tf

    return not tf.config.get_visible_devices("GPU")


def is_jax() -> bool:
    """JAX crawls without XLA, so it compiles even what TensorFlow cannot or should not."""
    return bool(keras.backend.backend() == "jax")


def dense(input_width: int, width: int, activation: str | None = None, **kwargs: Any) -> Any:
    """With its weights created, so that they can be loaded before a first call."""
    layer = keras.layers.Dense(width, activation, **kwargs)
    layer.build((None, input_width))
    return layer
