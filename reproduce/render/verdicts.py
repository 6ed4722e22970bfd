"""The four verdicts on a claim, and the intervals from which they follow."""

import math
from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean, quantiles, variance
from typing import NamedTuple

from reproduce.records import Record

HOLDS, FAILS, UNCLEAR, UNTESTED = "holds", "fails", "not distinguishable", "not tested"


class Difference(NamedTuple):
    """Between two means, with the ends of its 95% interval."""

    mean: float
    low: float
    high: float

    def cells(self, digits: int = 3) -> list[str]:
        """An end that rounds to zero keeps its sign, since the verdict turns on it."""
        return [f"{self.mean:+z.{digits}f}", f"{self.low:+.{digits}f} to {self.high:+.{digits}f}"]


def verdict(differences: Sequence[Difference | None]) -> str:
    """On the claim that all are above zero. One clear loss refutes it; None is a missing run."""
    measured = [difference for difference in differences if difference]
    if any(difference.high < 0 for difference in measured):
        return FAILS
    if any(difference.low <= 0 for difference in measured):
        return UNCLEAR
    return HOLDS if measured and len(measured) == len(differences) else UNTESTED


def over_documents(runs: Sequence[Record], others: Sequence[Record], measure: str) -> Difference:
    """From the runs' paired bootstrap over the test documents."""

    def replicates(side: Sequence[Record]) -> list[float]:
        return [*map(fmean, zip(*(run["bootstrap"][measure] for run in side), strict=True))]

    gaps = [a - b for a, b in zip(replicates(runs), replicates(others), strict=True)]
    means = [fmean(run.get("scores", run)[measure] for run in side) for side in (runs, others)]
    low, *_, high = quantiles(gaps, n=40)
    return Difference(means[0] - means[1], low, high)


def over_seeds(values: Sequence[float], others: Sequence[float]) -> Difference | None:
    """Welch's interval, which takes two seeds a side."""
    if min(len(values), len(others)) < 2:
        return None
    gap = fmean(values) - fmean(others)
    a, b = (variance(side) / len(side) for side in (values, others))
    if a + b == 0:
        return Difference(gap, gap, gap)
    freedom = (a + b) ** 2 / (a**2 / (len(values) - 1) + b**2 / (len(others) - 1))
    margin = _student(freedom) * math.sqrt(a + b)
    return Difference(gap, gap - margin, gap + margin)


def _student(freedom: float, steps: int = 4000) -> float:
    """The 97.5% point of Student's t. `--recorded` runs before SciPy is installed.

    With t = √freedom · tan θ, the density of θ is proportional to cos θ ** (freedom - 1).
    """
    width = math.pi / 2 / steps
    masses = (math.cos((step + 0.5) * width) ** (freedom - 1) for step in range(steps))
    below = [*accumulate(masses, initial=0.0)]
    wanted = 0.95 * below[-1]
    step = bisect(below, wanted) - 1
    angle = (step + (wanted - below[step]) / (below[step + 1] - below[step])) * width
    return math.sqrt(freedom) * math.tan(angle)
