"""Both directions of a GRU layer in one loop, which leaves little but the recurrent product in it.

Arrays are (L, 2, B, ·): step, direction, document.
"""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

Loop = tuple[Any, ...]


def bidirectional_gru(layer: Any, inputs: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
    """The states (B, L, 2H) of a `Bidirectional(GRU)`. Those at padding mean nothing."""
    cells = layer.forward_layer.cell, layer.backward_layer.cell
    kernel, recurrent_kernel, bias = (
        tf.stack([tf.convert_to_tensor(getattr(cell, name)) for cell in cells])
        for name in ("kernel", "recurrent_kernel", "bias")
    )
    # Reversed within its own length, a document has its padding last both ways, and needs no mask.
    both = tf.stack([inputs, tf.reverse_sequence(inputs, lengths, seq_axis=1)])
    gates = tf.einsum("dble,deg->dblg", both, kernel) + bias[:, None, :1]
    states = _recurrence(tf.transpose(gates, (2, 0, 1, 3)), recurrent_kernel, bias[:, 1:])
    forward, backward = tf.unstack(tf.transpose(states, (1, 2, 0, 3)), 2)
    states = tf.concat([forward, tf.reverse_sequence(backward, lengths, seq_axis=1)], axis=-1)
    return tf.ensure_shape(states, [*inputs.shape[:2], 2 * cells[0].units])


@tf.custom_gradient
def _recurrence(
    gates: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor
) -> tuple[tf.Tensor, Callable[..., tuple[tf.Tensor, ...]]]:
    """Autodiff would add to the kernel's gradient at every step; this does so once."""
    steps, zeros = tf.shape(gates)[0], tf.zeros((2, tf.shape(gates)[2], kernel.shape[1]))

    def advance(step: tf.Tensor, state: tf.Tensor, arrays: list[tf.TensorArray]) -> Loop:
        given_keep, given_reset, given = tf.split(gates[step], 3, axis=-1)  # Keras's z, r, h
        own_keep, own_reset, own = tf.split(tf.matmul(state, kernel) + bias, 3, axis=-1)
        keep, reset = tf.sigmoid(given_keep + own_keep), tf.sigmoid(given_reset + own_reset)
        candidate = tf.tanh(given + reset * own)
        gap = state - candidate
        values = (candidate + keep * gap, keep, reset, own, candidate, gap)
        return step + 1, values[0], [a.write(step, v) for a, v in zip(arrays, values, strict=True)]

    arrays = [tf.TensorArray(tf.float32, steps) for _ in range(6)]
    *_, arrays = tf.while_loop(lambda step, *_: step < steps, advance, (0, zeros, arrays))
    states = arrays[0].stack()

    def gradient(d_states: tf.Tensor) -> tuple[tf.Tensor, ...]:
        transposed = tf.transpose(kernel, (0, 2, 1))

        def retreat(step: tf.Tensor, d_state: tf.Tensor, d_given: Any, d_own: Any) -> Loop:
            keep, reset, own, candidate, gap = (array.read(step) for array in arrays[1:])
            d_state += d_states[step]
            d_kept = d_state * keep
            d_candidate = tf.raw_ops.TanhGrad(y=candidate, dy=d_state - d_kept)
            d_gates = [
                tf.raw_ops.SigmoidGrad(y=keep, dy=d_state * gap),
                tf.raw_ops.SigmoidGrad(y=reset, dy=d_candidate * own),
            ]
            given = tf.concat([*d_gates, d_candidate], axis=-1)
            own = tf.concat([*d_gates, d_candidate * reset], axis=-1)
            d_state = d_kept + tf.matmul(own, transposed)
            return step - 1, d_state, d_given.write(step, given), d_own.write(step, own)

        initial = (steps - 1, zeros, *(tf.TensorArray(tf.float32, steps) for _ in range(2)))
        *_, d_given, d_own = tf.while_loop(lambda step, *_: step >= 0, retreat, initial)
        d_own, previous = d_own.stack(), tf.concat([zeros[None], states[:-1]], axis=0)
        d_kernel = tf.einsum("ldbh,ldbg->dhg", previous, d_own)
        return d_given.stack(), d_kernel, tf.reduce_sum(d_own, axis=(0, 2))[:, None]

    return states, gradient
