"""Batch norm's statistics, taken afresh from the training set.

With the paper's momentum of 0.999 the moving averages lag by thousands of steps, and after a
short run they are mostly their initial values.
"""

from collections.abc import Iterable
from typing import Any

import keras
import numpy as np

from tan_ntm_tf.corpus.corpus import Batch
from tan_ntm_tf.layers.common import is_jax
from tan_ntm_tf.training.batches import predict


def recompute_batch_norm(model: keras.Model, batches: Iterable[Batch]) -> None:
    """Sets each layer's mean and variance to those of its inputs over all `batches`."""
    norms = _batch_norms(model)
    if not norms:
        return
    probe = BatchMoments(model, norms)
    momenta = [norm.momentum for norm in norms]
    sizes, moments = [], []
    try:
        for norm in norms:
            norm.momentum = 0.0  # a pass then leaves its own batch's moments in the layer
        for batch in batches:
            sizes.append(len(batch["counts"]))
            moments.append(predict(probe, batch))
    finally:
        for norm, momentum in zip(norms, momenta, strict=True):
            norm.momentum = momentum

    for norm, per_batch in zip(norms, zip(*moments, strict=True), strict=True):
        means, variances = map(np.stack, zip(*per_batch, strict=True))
        mean = np.average(means, axis=0, weights=sizes)
        # The law of total variance: the spread within batches plus that between them.
        variance = np.average(variances + (means - mean) ** 2, axis=0, weights=sizes)
        norm.moving_mean.assign(mean)
        norm.moving_variance.assign(variance)


def _batch_norms(layer: keras.Layer) -> list[keras.Layer]:
    if isinstance(layer, keras.layers.BatchNormalization):
        return [layer]
    children = [child for child in vars(layer).values() if isinstance(child, keras.Layer)]
    return [norm for child in children for norm in _batch_norms(child)]


class BatchMoments(keras.Model):
    """A training-mode pass, wrapped as a model so that any backend compiles it."""

    def __init__(self, model: keras.Model, norms: list[keras.Layer]) -> None:
        super().__init__()
        self.model = model
        self.norms = norms
        self.built = True
        self.jit_compile = is_jax()

    def call(self, batch: Batch) -> list[tuple[Any, Any]]:
        self.model(batch, training=True)
        return [(norm.moving_mean + 0, norm.moving_variance + 0) for norm in self.norms]
