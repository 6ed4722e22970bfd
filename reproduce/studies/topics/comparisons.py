"""One method against another, over the seeds of our records."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from reproduce.catalogue import METHOD_LABELS, published
from reproduce.paper.settings import VARIANTS
from reproduce.records import Record, is_converged, required_score, score
from reproduce.render.results import runs_of
from reproduce.render.verdicts import UNTESTED, Difference, over_seeds, verdict

SEEDS = 3  # With two, an interval's width is mostly chance, so they serve only as a last resort.

Side = tuple[str, str]  # a method and a measure


@dataclass(frozen=True)
class Pair:
    """The side that the paper says is higher, and the other, multiplied by `factor`."""

    winner: Side
    loser: Side
    factor: float = 1.0
    is_quoted: bool = False  # the loser's score is the published one, and no run of ours
    dataset: str = "20ng"

    @property
    def papers_gap(self) -> float | None:
        winner, loser = self.published_score(self.winner), self.published_score(self.loser)
        return None if winner is None or loser is None else winner - self.factor * loser

    def published_score(self, side: Side) -> float | None:
        method, measure = side
        if self.dataset != "20ng":  # there our controls with the decay stand in for its ablations
            method = method.removesuffix("-decay")
        return published(measure.replace("proportions", "latent"), method, self.dataset)

    @property
    def sides(self) -> str:
        winner, loser = METHOD_LABELS[self.winner[0]], METHOD_LABELS[self.loser[0]]
        sides = f"{winner} against {loser}"
        return f"{sides}, as published" if self.is_quoted else sides


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    difference: Difference
    seeds: int  # of the side that has fewer
    runs: list[Record]  # the winner's first


def compare(records: Sequence[Record], pair: Pair) -> Outcome | None:
    """At the paper's sizes, unless only the smaller model has the seeds."""

    def runs(side: Side, profile: str, seeds: int) -> list[Record]:
        method, measure = side
        usable = [
            run
            for run in records
            if (method not in VARIANTS or run["profile"] == profile)  # two TAN-NTMs have one size
            and (is_converged(run) or not measure.startswith("accuracy"))
            and score(run, measure) is not None
        ]
        return runs_of(usable, pair.dataset, method, seeds)

    for seeds, profile in product((SEEDS, 2), ("paper", "cpu")):
        winners = runs(pair.winner, profile, seeds)
        losers = winners if pair.is_quoted else runs(pair.loser, profile, seeds)
        fewer = min(len(winners), len(losers))
        if fewer >= seeds and (difference := _difference(pair, winners, losers)):
            return Outcome(pair, difference, fewer, [*winners, *losers])
    return None


def _difference(pair: Pair, winners: list[Record], losers: list[Record]) -> Difference | None:
    values = [required_score(run, pair.winner[1]) for run in winners]
    others = [pair.factor * required_score(run, pair.loser[1]) for run in losers]
    if pair.is_quoted:
        others = [pair.published_score(pair.loser) or 0.0] * len(values)
    if winners == losers:  # so each run has a gap of its own
        return over_seeds([a - b for a, b in zip(values, others, strict=True)], [0.0, 0.0])
    return over_seeds(values, others)


def judge(records: Sequence[Record], pairs: Sequence[Pair]) -> tuple[Outcome | None, str]:
    """The comparison least favourable to a claim, and the verdict."""
    outcomes = [compare(records, pair) for pair in pairs]
    found = verdict([outcome.difference if outcome else None for outcome in outcomes])
    deciding = [o for o in outcomes if o and found in (verdict([o.difference]), UNTESTED)]
    return min(deciding, key=lambda outcome: outcome.difference.mean, default=None), found
