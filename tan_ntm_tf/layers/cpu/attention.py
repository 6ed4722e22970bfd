"""Attention scores for real words alone, without the (words, topics, P) tensor in memory.

N counts a batch's real tokens.
"""

from collections.abc import Callable

import tensorflow as tf

PIECE = 64  # tokens scored at a time, so that their hidden layer stays in the processor's cache


def word_scores(
    states: tf.Tensor,
    is_word: tf.Tensor,
    state_kernel: tf.Tensor,
    queries: tf.Tensor,
    score_vector: tf.Tensor,
) -> tf.Tensor:
    """Scores (B, K, L), zero at padding, for queries (K, P) or one query a document, (B, 1, P)."""
    score_vector = tf.convert_to_tensor(score_vector)
    positions = tf.cast(tf.where(is_word), tf.int32)  # (N, 2): document, step
    keys = tf.matmul(tf.gather_nd(states, positions), state_kernel)  # (N, P)

    if queries.shape.rank == 3:
        own_queries = tf.gather_nd(queries[:, 0], positions[:, :1])  # (N, P)
        scores = tf.matmul(tf.tanh(keys + own_queries), score_vector[:, None])  # (N, 1)
    else:
        scores = _score_all_pairs(keys, queries, score_vector)  # (N, K)

    topics = queries.shape[-2]
    padded = tf.scatter_nd(positions, scores, [*tf.unstack(tf.shape(is_word)), topics])
    return tf.transpose(tf.ensure_shape(padded, [*is_word.shape, topics]), (0, 2, 1))


@tf.custom_gradient
def _score_all_pairs(
    keys: tf.Tensor, queries: tf.Tensor, score_vector: tf.Tensor
) -> tuple[tf.Tensor, Callable[..., tuple[tf.Tensor, ...]]]:
    """The backward pass computes each tanh again, which is quicker than fetching it from memory."""
    tokens = tf.shape(keys)[0]
    key_pieces = _in_pieces(keys)

    def gradient(d_scores: tf.Tensor) -> tuple[tf.Tensor, ...]:
        d_keys, d_queries, d_vector = _backward(
            key_pieces, queries, score_vector, _in_pieces(d_scores)
        )
        return d_keys[:tokens], d_queries, d_vector

    return _forward(key_pieces, queries, score_vector)[:tokens], gradient


def _in_pieces(rows: tf.Tensor) -> tf.Tensor:
    """Reshapes (N, C) to (pieces, PIECE, C). The rows of zeros that fill it add no gradient."""
    filled = tf.pad(rows, [[0, PIECE - tf.shape(rows)[0] % PIECE], [0, 0]])
    return tf.reshape(filled, (-1, PIECE, rows.shape[1]))


def _forward(key_pieces: tf.Tensor, queries: tf.Tensor, score_vector: tf.Tensor) -> tf.Tensor:
    scores = tf.map_fn(lambda keys: _score_piece(keys, queries, score_vector), key_pieces)
    return tf.reshape(scores, (-1, queries.shape[0]))


def _backward(
    key_pieces: tf.Tensor, queries: tf.Tensor, score_vector: tf.Tensor, d_score_pieces: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    d_keys, d_queries, d_vector = tf.map_fn(
        lambda piece: _piece_gradients(piece[0], queries, piece[1]),
        (key_pieces, d_score_pieces),
        fn_output_signature=(tf.float32,) * 3,
    )
    return (
        tf.reshape(d_keys, (-1, queries.shape[1])) * score_vector,
        tf.reduce_sum(d_queries, axis=0) * score_vector,
        tf.reduce_sum(d_vector, axis=0),
    )


def _score_piece(keys: tf.Tensor, queries: tf.Tensor, score_vector: tf.Tensor) -> tf.Tensor:
    return tf.tensordot(tf.tanh(keys[:, None] + queries), score_vector, axes=1)


def _piece_gradients(
    keys: tf.Tensor, queries: tf.Tensor, d_scores: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Gradients of keys and queries, both still to be multiplied by v, and of v."""
    hidden = tf.tanh(keys[:, None] + queries)  # (PIECE, K, P)
    d_sum = tf.raw_ops.TanhGrad(y=hidden, dy=tf.broadcast_to(d_scores[:, :, None], hidden.shape))
    d_vector = tf.tensordot(d_scores, hidden, axes=2)
    return tf.reduce_sum(d_sum, axis=1), tf.reduce_sum(d_sum, axis=0), d_vector
