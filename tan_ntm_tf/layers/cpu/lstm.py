"""An LSTM that does no work on padding.

N counts a batch's real tokens and U its distinct ones. With the documents sorted longest first,
those still running at step t are the first `widths[t]`, so a step drops rows and needs no mask.
"Packed" arrays have N rows: step 0 of every document, then step 1, and so on.
"""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tan_ntm_tf.layers.cpu.bfloat16 import matmul

Arrays = list[tf.TensorArray]
Loop = tuple[Any, ...]


def packed_lstm(
    token_ids: tf.Tensor,
    embeddings: tf.Tensor,
    kernel: tf.Tensor,
    recurrent_kernel: tf.Tensor,
    bias: tf.Tensor,
    bfloat16: bool = False,
) -> tf.Tensor:
    """The states (B, L, H) of `keras.layers.LSTM` on embedded ids (B, L), zero at padding."""
    weights = (embeddings, kernel, recurrent_kernel, bias)
    embeddings, kernel, recurrent_kernel, bias = map(tf.convert_to_tensor, weights)
    if bfloat16:
        kernel, recurrent_kernel = (tf.cast(k, tf.bfloat16) for k in (kernel, recurrent_kernel))
    positions, widths = _pack(token_ids)

    # The input half of the gates depends on the word alone, so project each word once.
    words, word_of_token = tf.unique(tf.gather_nd(token_ids, positions))
    remedy = 'token_ids must be padded on the right only, as by pad_sequences(padding="post").'
    tf.debugging.Assert(tf.reduce_all(words != 0), [remedy])
    word_gates = _product(tf.gather(embeddings, words), kernel) + bias  # (U, 4H)

    states = _recurrence(word_gates, word_of_token, widths, recurrent_kernel)  # (N, H)
    hidden_width = recurrent_kernel.shape[0]
    padded = tf.scatter_nd(positions, states, [*tf.unstack(tf.shape(token_ids)), hidden_width])
    return tf.ensure_shape(padded, [*token_ids.shape, hidden_width])


def _pack(token_ids: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """Each packed token's (document, step), (N, 2), and the documents running at each step."""
    lengths = tf.math.count_nonzero(token_ids, axis=1, dtype=tf.int32)
    longest_first = tf.argsort(lengths, direction="DESCENDING", stable=True)
    # One step even if every document is empty, which leaves the loops something to concatenate.
    steps = tf.range(tf.maximum(tf.reduce_max(lengths), 1))
    running = steps[:, None] < tf.gather(lengths, longest_first)
    step, rank = tf.unstack(tf.cast(tf.where(running), tf.int32), num=2, axis=1)
    positions = tf.stack([tf.gather(longest_first, rank), step], axis=1)
    return positions, tf.math.count_nonzero(running, axis=1, dtype=tf.int32)


@tf.custom_gradient
def _recurrence(
    word_gates: tf.Tensor, word_of_token: tf.Tensor, widths: tf.Tensor, recurrent_kernel: tf.Tensor
) -> tuple[tf.Tensor, Callable[..., tuple[tf.Tensor | None, ...]]]:
    """Autodiff would add to the recurrent kernel's gradient at every step; this does so once."""
    states, previous_states, saved = _forward(word_gates, word_of_token, widths, recurrent_kernel)

    def gradient(d_states: tf.Tensor) -> tuple[tf.Tensor | None, ...]:
        d_gates = _backward(d_states, widths, recurrent_kernel, saved)  # (N, 4H)
        d_word_gates = tf.math.unsorted_segment_sum(d_gates, word_of_token, tf.shape(word_gates)[0])
        left, right = (tf.cast(rows, recurrent_kernel.dtype) for rows in (previous_states, d_gates))
        return d_word_gates, None, None, matmul(left, right, transpose_a=True)

    return states, gradient


def _forward(
    word_gates: tf.Tensor, word_of_token: tf.Tensor, widths: tf.Tensor, recurrent_kernel: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, Arrays]:
    """Packed h_t and h_(t-1), and each step's intermediate values for the backward pass."""
    hidden_width = recurrent_kernel.shape[0]
    starts = tf.cumsum(widths, exclusive=True)

    def advance(step: tf.Tensor, state: tf.Tensor, cell: tf.Tensor, arrays: Arrays) -> Loop:
        start, width = starts[step], widths[step]
        previous_state, previous_cell = state[:width], cell[:width]
        gates = tf.gather(word_gates, word_of_token[start : start + width])
        gates += _product(previous_state, recurrent_kernel)

        admit, keep, candidate, emit = tf.split(gates, 4, axis=1)  # Keras's order: i, f, c, o
        admit, keep, emit = tf.sigmoid(admit), tf.sigmoid(keep), tf.sigmoid(emit)
        candidate = tf.tanh(candidate)
        cell = keep * previous_cell + admit * candidate
        squashed = tf.tanh(cell)
        state = emit * squashed

        values = (state, previous_state, previous_cell, admit, keep, candidate, emit, squashed)
        arrays = [array.write(step, value) for array, value in zip(arrays, values, strict=True)]
        return step + 1, state, cell, arrays

    zeros = tf.zeros((widths[0], hidden_width))
    arrays = [_per_step(widths, hidden_width) for _ in range(8)]
    *_, arrays = tf.while_loop(
        lambda step, *_: step < tf.size(widths), advance, (0, zeros, zeros, arrays)
    )
    return arrays[0].concat(), arrays[1].concat(), arrays[2:]


def _backward(
    d_states: tf.Tensor, widths: tf.Tensor, recurrent_kernel: tf.Tensor, saved: Arrays
) -> tf.Tensor:
    """Backpropagation through time, as far as the gates before their activations."""
    hidden_width = recurrent_kernel.shape[0]
    starts = tf.cumsum(widths, exclusive=True)
    transposed_kernel = tf.transpose(recurrent_kernel)

    def retreat(step: tf.Tensor, d_state: tf.Tensor, d_cell: tf.Tensor, d_all: Any) -> Loop:
        start, width = starts[step], widths[step]
        previous_cell, admit, keep, candidate, emit, squashed = [a.read(step) for a in saved]

        # Documents that end at this step get nothing from later ones.
        ending = [[0, width - tf.shape(d_state)[0]], [0, 0]]
        d_state = tf.pad(d_state, ending) + d_states[start : start + width]
        d_cell = tf.pad(d_cell, ending) + tf.raw_ops.TanhGrad(y=squashed, dy=d_state * emit)
        d_gates = tf.concat(
            [
                tf.raw_ops.SigmoidGrad(y=admit, dy=d_cell * candidate),
                tf.raw_ops.SigmoidGrad(y=keep, dy=d_cell * previous_cell),
                tf.raw_ops.TanhGrad(y=candidate, dy=d_cell * admit),
                tf.raw_ops.SigmoidGrad(y=emit, dy=d_state * squashed),
            ],
            axis=1,
        )
        d_state = _product(d_gates, transposed_kernel)
        return step - 1, d_state, d_cell * keep, d_all.write(step, d_gates)

    zeros = tf.zeros((widths[-1], hidden_width))
    initial = (tf.size(widths) - 1, zeros, zeros, _per_step(widths, 4 * hidden_width))
    *_, d_all = tf.while_loop(lambda step, *_: step >= 0, retreat, initial)
    return d_all.concat()


def _product(rows: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    """In the kernel's precision. Gates and cells stay in float32, since their errors add up."""
    return tf.cast(matmul(tf.cast(rows, kernel.dtype), kernel), tf.float32)


def _per_step(widths: tf.Tensor, columns: int) -> tf.TensorArray:
    return tf.TensorArray(
        tf.float32, tf.size(widths), infer_shape=False, element_shape=(None, columns)
    )
