"""TAKG's Adam, which clips the generator's gradients and not the topic model's."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

MAX_NORM = 1.0


class PartlyClippedAdam(keras.optimizers.Adam):
    def __init__(self, learning_rate: float, clipped: Sequence[keras.Variable]) -> None:
        super().__init__(learning_rate, epsilon=1e-8)
        self._clipped_ids = {id(variable) for variable in clipped}

    def apply(self, grads: Sequence[Any], trainable_variables: Any = None) -> None:
        # The joint loss does not reach GSM's decoder, of which Keras would warn.
        given = zip(grads, trainable_variables, strict=True)
        pairs = [(ops.convert_to_tensor(g), variable) for g, variable in given if g is not None]
        squares = [ops.sum(ops.square(g)) for g, variable in pairs if self._is_clipped(variable)]
        scale = MAX_NORM / ops.maximum(ops.sqrt(sum(squares, 0.0)), MAX_NORM)
        super().apply(
            [g * scale if self._is_clipped(variable) else g for g, variable in pairs],
            [variable for _, variable in pairs],
        )

    def _is_clipped(self, variable: keras.Variable) -> bool:
        return id(variable) in self._clipped_ids
