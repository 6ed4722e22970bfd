"""Comparing some parts of the documents with the rest, within strata such as groups.

A part may be a period. If one group's documents all come late, a comparison of all the documents
mistakes that group's habits for a change, and one within each group does not.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from tan_ntm_tf.metrics.intervals import centred_ranks, fisher

FEWEST_VALUES = 10  # on each side of a test by ranks


class Span(NamedTuple):
    """The parts from `start` up to `end`."""

    start: Any
    end: Any


class Result(NamedTuple):
    """`effect` is how much higher the span's mean is, within the strata."""

    p: float
    effect: float


@dataclass(frozen=True, eq=False)
class Strata:
    """Sums over the documents of each part and stratum, (4, parts, strata).

    They are of 1, the outcome, its score and the score's square. The score of a yes or a no is 1 or
    0, and that of a number is its rank.
    """

    sums: Any
    is_binary: bool

    @classmethod
    def of(cls, outcome: Any, parts: Any, strata: Any, count: int) -> Self:
        """Of `count` parts. It leaves out a document whose part is -1, or whose outcome is NaN."""
        is_in, is_binary = (parts >= 0) & ~np.isnan(outcome), outcome.dtype == bool
        shape, values = (count, strata.max() + 1), outcome[is_in].astype(float)
        scores = values if is_binary else centred_ranks(values) / max(1, len(values))
        cells = np.ravel_multi_index((parts[is_in], strata[is_in]), shape)
        terms = None, values, scores, scores**2
        sums = [np.bincount(cells, own, math.prod(shape)).reshape(shape) for own in terms]
        return cls(np.array(sums, float), is_binary)

    @property
    def sizes(self) -> Any:
        return self.sums[0].sum(axis=1)

    def pooled(self) -> Self:
        """As one stratum."""
        return type(self)(self.sums.sum(axis=2, keepdims=True), self.is_binary)

    def without(self, parts: Any) -> Self:
        sums = self.sums.copy()
        sums[:, parts] = 0
        return type(self)(sums, self.is_binary)

    def strengths(self, spans: Span) -> Any:
        """About the z of each of many spans. It is damped, so that two documents cannot win."""
        surplus, variance, is_testable = self._surplus(*self._sides(spans))
        return is_testable * np.abs(surplus) / np.sqrt(variance + 1)

    def test(self, span: Span) -> Result:
        """Exact for a yes or a no. For numbers it is van Elteren's form of Mann and Whitney's."""
        own, rest = self._sides(span)
        weights = own[0] * rest[0] / np.maximum(own[0] + rest[0], 1)  # Mantel and Haenszel's
        surplus, variance, is_testable = self._surplus(own, rest)
        if not (is_testable and variance > 1e-12):
            return Result(1.0, 0.0)
        effect = float(weights @ (_mean(own, 1) - _mean(rest, 1)) / weights.sum())
        if self.is_binary:
            counts = np.rint([own[1], own[0], rest[1], rest[0]]).astype(np.int64)
            return Result(fisher(*counts[:, weights > 0]), effect)
        # A small span's own spread counts too, or a few low ratings among many high would pass.
        apart = weights**2 @ sum(_spread(side) / np.maximum(side[0], 1) for side in (own, rest))
        z = surplus / math.sqrt(max(variance, apart))
        return Result(math.erfc(abs(z) / 2**0.5) if z * effect > 0 else 1.0, effect)

    def _sides(self, span: Span) -> tuple[Any, Any]:
        totals = np.pad(self.sums.cumsum(axis=1), [(0, 0), (1, 0), (0, 0)])
        own = totals[:, span.end] - totals[:, span.start]
        return own, totals[:, np.full_like(span.end, -1)] - own

    def _surplus(self, own: Any, rest: Any) -> tuple[Any, Any, Any]:
        """Of the span's scores over what chance would give it, and the variance of that."""
        both = own + rest
        surplus = np.sum(own[2] - own[0] * _mean(both, 2), axis=-1)
        variance = np.sum(own[0] * rest[0] / np.maximum(both[0] - 1, 1) * _spread(both), axis=-1)
        fewest = np.minimum(own[0].sum(axis=-1), rest[0].sum(axis=-1))
        return surplus, variance, fewest >= (1 if self.is_binary else FEWEST_VALUES)


def _mean(sums: Any, term: int) -> Any:
    return sums[term] / np.maximum(sums[0], 1)


def _spread(sums: Any) -> Any:
    return np.maximum(_mean(sums, 3) - _mean(sums, 2) ** 2, 0)
