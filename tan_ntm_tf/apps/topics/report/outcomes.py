"""What the findings compare between sets of documents: each topic's share, and the mean value."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.correction import Correction
from tan_ntm_tf.apps.topics.report.wording import number_format, percent, points
from tan_ntm_tf.metrics.intervals import difference_interval


class Difference(NamedTuple):
    """One set's share or mean less another's, with its 95% interval, and the two in words."""

    change: float
    low: float
    high: float
    ours: str
    theirs: str
    is_visible: bool  # whether it survives rounding
    size: float  # to rank by


@dataclass(frozen=True, eq=False)
class Outcome:
    """`values` says whether each document has the topic in `column`, or is its value or NaN."""

    column: int | None
    values: Any
    correction: Correction | None = None

    def difference(self, is_ours: Any, is_theirs: Any) -> Difference:
        return (self._of_means if self.column is None else self._of_shares)(is_ours, is_theirs)

    @cached_property
    def show(self) -> Callable[[float], str]:
        return number_format(self.values) if self.column is None else points

    def amount(self, change: float) -> str:
        return self.show(change) + ("" if self.column is None else " points")

    def interval(self, difference: Difference) -> str:
        """Of its size."""
        sign = math.copysign(1, difference.change)
        low, high = sorted([sign * difference.low, sign * difference.high])
        text = f"{self.amount(abs(difference.change))}; 95% interval {self.show(low)} to "
        is_open = low <= 0 and self.correction
        return text + self.show(high) + (", so review more rows to confirm it" if is_open else "")

    def _of_shares(self, *sides: Any) -> Difference:
        counts = [(int(self.values[is_in].sum()), int(is_in.sum())) for is_in in sides]
        shares = [count / size for count, size in counts]
        words = [f"{percent(count / size)} ({count:,} of {size:,})" for count, size in counts]
        counted = shares[0] - shares[1]
        reach = np.abs(np.subtract(difference_interval(*counts[0], *counts[1]), counted))
        if (correction := self.correction) and self.column is not None:
            for side, is_in in enumerate(sides):
                if own := correction.corrected(self.column, shares[side], is_in[correction.rows]):
                    shares[side], words[side] = own.share, percent(own.share)
                    reach = np.hypot(reach, own.doubt)
        change = float(shares[0] - shares[1])
        is_visible = percent(shares[0]) != percent(shares[1]) and points(change) != points(0)
        surplus = abs(change) / (1 / counts[0][1] + 1 / counts[1][1])  # in documents
        low, high = change - reach[0], change + reach[1]
        is_visible &= change * counted > 0  # or the review contradicts it
        return Difference(change, low, high, words[0], words[1], is_visible, surplus)

    def _of_means(self, *sides: Any) -> Difference:
        ours, theirs = (self.values[is_in & ~np.isnan(self.values)] for is_in in sides)
        error = math.sqrt(sum(own.var(ddof=1) / len(own) for own in (ours, theirs)))
        reach = stdtrit(min(len(ours), len(theirs)) - 1, 0.975) * error
        change, words = (
            float(ours.mean() - theirs.mean()),
            (self.show(ours.mean()), self.show(theirs.mean())),
        )
        is_visible = words[0] != words[1] and self.show(change) != self.show(0)
        size = len(self.values) * (1 + abs(change) / np.nanstd(self.values))  # before any topic's
        return Difference(change, change - reach, change + reach, *words, is_visible, size)


def outcomes(*files: Analysis) -> list[Outcome]:
    """Of the documents of one file, or of two in turn."""
    first, last = files[0], files[-1]
    correction = first.correction
    if correction and last.correction and len(files) > 1:
        correction = correction.followed_by(last.correction, first.documents)
    has_topic = np.vstack([each.has_topic for each in files]).T.copy()
    found = [Outcome(column, own, correction) for column, own in enumerate(has_topic)]
    if all(np.isfinite(each.values).any() for each in files):
        found.append(Outcome(None, np.concatenate([each.values for each in files])))
    return found
