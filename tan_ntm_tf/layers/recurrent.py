"""A GRU that reads a padded batch in both directions."""

import keras
from keras import ops

from tan_ntm_tf.layers.common import Tensor, cpu_kernels_apply


def bidirectional(input_width: int, units: int) -> keras.Layer:
    """A built layer, with `units` for each direction."""
    layer = keras.layers.Bidirectional(keras.layers.GRU(units, return_sequences=True))
    for part in (layer, layer.forward_layer, layer.backward_layer):
        part.supports_masking = True  # it does, but Keras 3.16 warns that it does not
    layer.build((None, None, input_width))
    return layer


def read_both_ways(layer: keras.Layer, inputs: Tensor, is_word: Tensor, fast: bool) -> Tensor:
    """The states, (B, L, 2 · units). Those at padding mean nothing."""
    if fast and cpu_kernels_apply():
        from tan_ntm_tf.layers.cpu.gru import bidirectional_gru

        return bidirectional_gru(layer, inputs, ops.count_nonzero(is_word, axis=1))
    return layer(inputs, mask=is_word)
