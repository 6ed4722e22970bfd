"""The gap between two sets of runs, with its interval from their paired bootstrap."""

from collections.abc import Sequence
from statistics import fmean, quantiles

from reproduce.records import Record


def difference(runs: Sequence[Record], others: Sequence[Record], measure: str) -> list[float]:
    """Of the means over the runs, and the ends of its 95% interval."""

    def replicates(side: Sequence[Record]) -> list[float]:
        return [*map(fmean, zip(*(run["bootstrap"][measure] for run in side), strict=True))]

    gaps = [a - b for a, b in zip(replicates(runs), replicates(others), strict=True)]
    means = [fmean(run.get("scores", run)[measure] for run in side) for side in (runs, others)]
    low, *_, high = quantiles(gaps, n=40)
    return [means[0] - means[1], low, high]
