"""Which topics a text mentions. Each attends sharply to its own words, and none rivals another.

    s_jk = a q_k · h_j                       how much word j speaks for topic k
    chance that the text mentions k = sigmoid(e_k + b_k)

The evidence e and the shapes are those of word_attention.py, and E is the width of a word's vector.
One word of a long text can raise a topic, because the attention passes over the others.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.preprocessing import normalize

from tan_ntm_tf.attention.word_attention import Floats, WordAttention

SCALE = 12.0  # a
SHARPNESS = 0.5  # β, which is 6 for a cosine
EVEN = 0.28  # the cosine at which the chance starts out as a half
QUERY_PENALTY, BIAS_PENALTY = 25.0, 0.5  # against a loss that is summed over the texts
MAX_EPOCHS, TOLERANCE = 30, 1e-3

# A name's query moves towards the words that are nearer to it than to the other names.
ROUNDS, NAMES_SHARE, RELATED, COMMONNESS = 3, 0.45, 0.12, 0.2
RIVALRY = 1.0  # what a word's cosine with a name loses, times the lead of the nearest name
# A name gets at most the texts that have a word so near to it, or ten times those with a close one.
NEAR, CLOSE, REACH = 0.24, 0.38, 10
MARGIN = 0.5  # below a half by so much, a logit gives no mention


def widened(counts: Any, word_vectors: Floats, names: Floats) -> Floats:
    """Queries, (K, E), by which "Food" comes to mean these texts' dishes too."""
    spread = np.bincount(counts.indices, minlength=len(word_vectors)).astype(np.float32)
    queries = names = normalize(names)
    for _ in range(ROUNDS):
        cosines = word_vectors @ queries.T  # (V, K)
        is_nearest = cosines == cosines.max(axis=1, keepdims=True)
        weights = is_nearest * np.maximum(cosines - RELATED, 0) * spread[:, None] ** COMMONNESS
        words = normalize(weights.T @ word_vectors)
        queries = normalize(NAMES_SHARE * names + (1 - NAMES_SHARE) * words)
    return np.asarray(queries, np.float32)


def from_names(counts: Any, word_vectors: Floats, names: Floats, even: float) -> WordAttention:
    """With no coded text to learn from. `even` is the cosine at which the chance is a half."""
    cosines = word_vectors @ widened(counts, word_vectors, names).T
    cosines -= RIVALRY * (cosines.max(axis=1, keepdims=True) - cosines)
    model = _attention(cosines, np.zeros(len(names), np.float32))

    # A subject that is rare or absent would otherwise drift to whatever is nearest.
    to_names = word_vectors @ normalize(names).T
    near, close = (np.sum(counts @ (to_names >= least) > 0, axis=0) for least in (NEAR, CLOSE))
    most = np.minimum(np.maximum(near, REACH * close), counts.shape[0] - 1)
    ranked = -np.sort(-model.evidence(counts.sign()), axis=0)
    beyond = ranked[most, range(len(names))] + MARGIN  # the evidence that is too little
    return replace(model, bias=-np.maximum(SCALE * even, beyond).astype(np.float32))


def fit_mentions(counts: Any, word_vectors: Floats, queries: Floats, targets: Any) -> WordAttention:
    """`targets`, (B, K), are true where a text mentions a topic. The `queries` are the start."""
    used = np.unique(counts.indices)  # a hundred coded rows have few of the words
    arguments = counts[:, used].sign().astype(np.float32), word_vectors[used], queries, targets
    start = np.zeros(queries.size + len(queries))
    options = {"maxiter": MAX_EPOCHS, "ftol": TOLERANCE, "maxcor": 5}
    found = minimize(loss, start, arguments, method="L-BFGS-B", jac=True, options=options)
    return _moved(found.x, word_vectors, queries)


def loss(
    flat: Floats, counts: Any, word_vectors: Floats, queries: Floats, targets: Any
) -> tuple[float, Floats]:
    """The cross-entropy plus the penalties, and its gradient.

    `flat` has a row for each topic: how far its query has moved, and then its bias.
    """
    model, moves = _moved(flat, word_vectors, queries), flat.reshape(len(queries), -1)
    penalties = np.append(np.ones(queries.shape[1]), BIAS_PENALTY)
    evidence = model.evidence(counts)
    logits = evidence + model.bias
    value = np.sum(np.logaddexp(0, logits) - targets * logits, dtype=float)
    value += np.sum(penalties * moves**2) / 2

    errors = (expit(logits) - targets).astype(np.float32)  # (B, K)
    by_query = model.gradient(counts, evidence, errors).T @ word_vectors
    gradient = np.column_stack([by_query * SCALE / QUERY_PENALTY**0.5, errors.sum(axis=0)])
    return float(value), (gradient + penalties * moves).ravel()


def _moved(flat: Floats, word_vectors: Floats, queries: Floats) -> WordAttention:
    """A query's move is measured in units that give it a penalty of 1."""
    moves = flat.astype(np.float32).reshape(len(queries), -1)
    moved = queries + moves[:, :-1] / QUERY_PENALTY**0.5
    return _attention(word_vectors @ moved.T, moves[:, -1] - SCALE * EVEN)


def _attention(cosines: Floats, bias: Floats) -> WordAttention:
    return WordAttention(SCALE * cosines, np.ones(len(cosines), cosines.dtype), bias, SHARPNESS)
