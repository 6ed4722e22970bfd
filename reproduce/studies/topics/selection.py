"""How much a score gains when only the best of several runs is kept, as in the paper's 5.2."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, fmean, stdev

from reproduce.catalogue import METHOD_LABELS, published
from reproduce.records import Record
from reproduce.render.results import Results, data_heading, runs_of, setting_notes
from reproduce.render.table import Estimate, Row, Table

METHODS = ("t-tan", "prodlda-cut", "prodlda")
SETTINGS_TRIED = 30  # section 5.2: 5 learning rates, and 5, 10 and 10 values of E, H and P
CAVEAT = "This shows what keeping the best run could do, and not what the authors did."


def best_of_observed(scores: Sequence[float], draws: int) -> float:
    """The mean, over all ways to draw that many of the runs, of the best one drawn."""
    times_best = (math.comb(lower, draws - 1) for lower in range(len(scores)))
    total = sum(score * times for score, times in zip(sorted(scores), times_best, strict=True))
    return total / math.comb(len(scores), draws)


def best_of_normal(scores: Sequence[float], draws: int) -> float:
    """The same for normal scores with this mean and deviation, so `draws` may exceed the runs."""
    return fmean(scores) + stdev(scores) * _expected_maximum(draws)


@cache
def _expected_maximum(draws: int, steps: int = 10_000) -> float:
    """Of standard normal draws. The maximum's u-quantile is one draw's at u ** (1 / draws)."""
    shares = ((step + 0.5) / steps for step in range(steps))
    return fmean(NormalDist().inv_cdf(share ** (1 / draws)) for share in shares)


def repeated_runs(records: Sequence[Record], dataset: str, method: str) -> list[Record]:
    """Those of the profile that has most seeds, or none if there are too few for a deviation."""
    profiles = sorted({record["profile"] for record in records}, reverse=True)
    cells = (runs_of([r for r in records if r["profile"] == p], dataset, method) for p in profiles)
    runs = max(cells, key=len, default=[])
    return runs if len(runs) > 1 else []


def repeated_cells(results: Results) -> list[list[Record]]:
    dataset = results.datasets[0]
    methods = (method for method in METHODS if method in results.methods)
    return [runs for method in methods if (runs := repeated_runs(results.newest, dataset, method))]


def selection(results: Results) -> list[Table]:
    cells = repeated_cells(results)
    notes = [
        f"The last column is the expected best score of {SETTINGS_TRIED} runs, if scores are "
        f"normally distributed. The paper kept the best of {SETTINGS_TRIED} settings. {CAVEAT}",
        *setting_notes(results.owner, [run for runs in cells for run in runs]),
    ]
    if not cells:
        notes = ["This needs two runs of a method. Give more seeds, as in --seeds 0 1 2."]
    header = ["Method", "Paper", "Mean", "Best run", f"Best of {SETTINGS_TRIED}"]
    sections = {data_heading(cells[0][0]): [*map(_row, cells)]} if cells else {}
    return [Table("selection", "NPMI when only the best run is kept", header, sections, notes)]


def _row(runs: Sequence[Record]) -> Row:
    method, scores = runs[0]["method"], [run["npmi"] for run in runs]
    paper = published("npmi", method, runs[0]["data"]["name"])
    return [
        METHOD_LABELS[method],
        "" if paper is None else f"{paper:.3f}",
        Estimate(scores, 3),
        f"{max(scores):.3f}",
        f"{best_of_normal(scores, SETTINGS_TRIED):.3f}",
    ]
