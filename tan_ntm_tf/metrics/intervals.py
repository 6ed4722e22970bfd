"""Intervals and tests for counts of documents. The tests hold them to `scipy.stats`.

Importing that would add half a second to every report, and a small one takes about a second.
"""

import math
from typing import Any

import numpy as np
from scipy.special import gammaln, softmax

Z = 1.959964  # for 95%


def wilson(count: float, total: float) -> tuple[float, float]:
    centre = (count + Z**2 / 2) / (total + Z**2)
    reach = Z * math.sqrt(count * (total - count) / total + Z**2 / 4) / (total + Z**2)
    return max(0, centre - reach), min(1, centre + reach)


def difference_interval(ours: int, of: int, theirs: int, of_theirs: int) -> tuple[float, float]:
    """Of the first share less the second (Newcombe 1998, method 10)."""
    first, second = ours / of, theirs / of_theirs
    (low, high), (their_low, their_high) = wilson(ours, of), wilson(theirs, of_theirs)
    below, above = (
        math.hypot(first - low, their_high - second),
        math.hypot(high - first, second - their_low),
    )
    return first - second - below, first - second + above


def fisher(ours: Any, of: Any, theirs: Any, of_theirs: Any) -> float:
    """Twice the smaller tail of Fisher's exact test.

    With arrays, each place is a stratum, and the test is of our count in all of them (Birch 1964).
    """
    chances, lowest = np.ones(1), 0
    for count, size, other, other_size in np.broadcast(ours, of, theirs, of_theirs):
        both = count + other
        k = np.arange(max(0, both - other_size), min(both, size) + 1)
        cells = np.stack([k, size - k, both - k, other_size - both + k])
        own = softmax(-gammaln(cells + 1).sum(axis=0))
        possible = np.flatnonzero(own > 1e-30)
        chances, lowest = np.convolve(chances, own[possible]), lowest + k[possible[0]]
    k, count = lowest + np.arange(len(chances)), np.sum(ours)
    return float(min(1, 2 * chances[k <= count].sum(), 2 * chances[k >= count].sum()))


def centred_ranks(values: Any) -> Any:
    """Equal values share their mean rank."""
    _, which, ties = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(ties) - ties / 2)[which] - len(values) / 2


def rank_test(values: Any, members: Any) -> Any:
    """Mann and Whitney's z for each column of `members` against the rest, allowing for ties."""
    ranks, sizes = centred_ranks(values), members.sum(axis=0)
    variances = ranks.var() * sizes * (len(values) - sizes) / max(1, len(values) - 1)
    return np.array([ranks[own].sum() for own in members.T]) / np.sqrt(variances + 1e-12)
