"""Fitting `WordAttention` to the proportions that texts should have, by L-BFGS.

The symbols and shapes are those of word_attention.py, and E is the width of a word's vector.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.preprocessing import normalize

from tan_ntm_tf.attention.word_attention import Floats, WordAttention, confidence

SHARPNESS = 0.25  # β. Sharper attention hears too few words to tell like topics apart.
# L2 penalties, against a loss that is summed over the texts.
QUERY_PENALTY, OWN_PENALTY = 4.0, 1.0
START_LENGTH = 1.0  # of a query
MAX_EPOCHS = 60
TOLERANCE = 3e-4  # the share of the loss that an epoch must remove


class AttentionFit(NamedTuple):
    attention: WordAttention
    epochs: int
    converged: bool


def fit_attention(
    counts: Any, word_vectors: Floats, targets: Floats, epochs: int | None = None
) -> AttentionFit:
    """`word_vectors` are h, (V, E). Each row of `targets`, (B, K), adds up to 1.

    An epoch is one step of L-BFGS, which reads all the texts. It stops after `epochs`, or
    when no step helps. None stops as soon as the loss settles.
    """
    loss = Loss.of(counts, word_vectors, targets)
    options = {"maxiter": epochs or MAX_EPOCHS, "ftol": 0 if epochs else TOLERANCE, "maxcor": 5}
    found = minimize(loss, np.zeros(loss.size), method="L-BFGS-B", jac=True, options=options)
    return AttentionFit(loss.attention(found.x), found.nit, not epochs and found.nit < MAX_EPOCHS)


@dataclass(frozen=True, eq=False)
class Loss:
    """The cross-entropy with the targets, plus the penalties.

    Its argument is one flat array with K columns: how far each query has moved, (E, K); each
    word's own scores d, (V, K); and the bias. Each row is measured in its own `units`.
    """

    counts: Any
    word_vectors: Floats
    targets: Floats
    rarity: Floats
    first_queries: Floats  # (E, K)
    penalties: Floats  # of each row of the argument
    units: Floats

    @classmethod
    def of(cls, counts: Any, word_vectors: Floats, targets: Floats) -> "Loss":
        counts, (words, width) = counts.astype(np.float32), word_vectors.shape
        spread = np.bincount(counts.indices, minlength=words)
        rarity = (1 + np.log((1 + counts.shape[0]) / (1 + spread))).astype(np.float32)

        # A query starts from the mean word of its topic's texts.
        shares = normalize(counts.multiply(rarity).tocsr(), "l1")  # (B, V)
        means = shares @ word_vectors  # (B, E)
        first_queries = START_LENGTH * normalize((means - means.mean(axis=0)).T @ targets, axis=0)

        # The loss curves far more for a common word than for a rare one. In units that even this
        # out, L-BFGS needs fewer steps.
        penalties = np.repeat([QUERY_PENALTY, OWN_PENALTY, 0.0], [width, words, 1])
        sureness = confidence(np.diff(counts.indptr)) ** 2
        squares = [sureness @ means**2, sureness @ shares.power(2), [counts.shape[0]]]
        units = (np.concatenate(squares) / targets.shape[1] / 2 + penalties) ** -0.5
        arrays = word_vectors, targets, rarity, first_queries, penalties[:, None], units[:, None]
        return cls(counts, *(np.asarray(array, np.float32) for array in arrays))

    @property
    def size(self) -> int:
        return int(len(self.units) * self.targets.shape[1])

    def attention(self, flat: Floats) -> WordAttention:
        moves, own, (bias,) = np.split(self._parameters(flat), [len(self.first_queries), -1])
        scores = self.word_vectors @ (self.first_queries + moves) + own
        return WordAttention(scores, self.rarity, bias, SHARPNESS)

    def __call__(self, flat: Floats) -> tuple[float, Floats]:
        """Its value and its gradient."""
        model, counts, parameters = self.attention(flat), self.counts, self._parameters(flat)
        sureness = confidence(np.diff(counts.indptr).astype(np.float32))[:, None]
        evidence = model.evidence(counts)
        log_proportions = log_softmax(sureness * evidence + model.bias, axis=1)
        value = -np.sum(self.targets * log_proportions, dtype=float)
        value += np.sum(self.penalties * parameters**2, dtype=float) / 2

        errors = np.exp(log_proportions) - self.targets  # (B, K)
        by_word = model.gradient(counts, evidence, errors * sureness)
        gradient = np.vstack([self.word_vectors.T @ by_word, by_word, errors.sum(axis=0)])
        return float(value), ((gradient + self.penalties * parameters) * self.units).ravel().astype(
            float
        )

    def _parameters(self, flat: Floats) -> Floats:
        return flat.astype(np.float32).reshape(len(self.units), -1) * self.units
