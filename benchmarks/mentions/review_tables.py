"""The tables of simulated reviews."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.catalogue import REVIEW_TUNING, REVIEWED
from reproduce.records import Record
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table

RARE = 0.02  # of the texts
F1 = {
    "before": "Before the review",
    "after": "After it",
    "more_random": "After as many more random rows",
    "more_uncertain": "After as many more uncertain rows",
}


def review(results: Results) -> list[Table]:
    cells = {name: runs for name in results.datasets if (runs := runs_of(results.newest, name))}
    parts = {
        "Tuned on": [name for name in cells if name in REVIEW_TUNING],
        "Kept back": [name for name in cells if name not in REVIEW_TUNING],
    }
    pooled = {
        part: [run for name in own for run in cells[name]] for part, own in parts.items() if own
    }
    sections = {
        part: [*(_row(REVIEWED[name], cells[name]) for name in parts[part]), _row("Mean", runs)]
        for part, runs in pooled.items()
    }
    every = [run for runs in pooled.values() for run in runs]
    if not every:
        return []
    sections["Both"], settings = [_row("Mean", every)], every[0]["config"]["model"]
    header = [
        "Corpus",
        "Coverage",
        "Coverage of rare labels",
        "Equivalent sample",
        "Error before",
        "Error after",
        "Error of the sample alone",
    ]
    notes = [
        f"Each model is fitted once, with the labels' names as its codebook. People's labels of "
        f"{settings['rows']} random rows then stand in for a review, in {settings['draws']} draws. "
        "Each figure is a mean over the draws and the labels.",
        "Coverage is how often the 95% interval holds the true share. A rare label has under "
        f"{RARE:.0%} of the texts. The equivalent sample is how many rows a plain random sample "
        "needs for as narrow an interval. An error is the distance from the true share, in "
        "percentage points.",
    ]
    rows: list[Row] = [
        [label, *(f"{fmean(run['f1'][name] for run in runs):.3f}" for runs in pooled.values())]
        for name, label in F1.items()
    ]
    note = "Each cell is the mean macro F1 of the mentions, on rows that nobody coded."
    return [
        Table("review", "Shares after a review", header, sections, notes, "Corpora"),
        Table("review-learning", "What a review teaches", ["Model", *pooled], {"": rows}, [note]),
    ]


def _row(label: str, runs: Sequence[Record]) -> Row:
    def mean(name: str) -> float:
        return fmean(fmean(run["codes"][name]) for run in runs)

    pairs = (zip(run["codes"]["share"], run["codes"]["held"], strict=True) for run in runs)
    rare = [own for each in pairs if (own := [held for share, held in each if share < RARE])]
    worth = mean("plain_rows")
    errors = (f"{100 * mean(name):.1f}" for name in ("error_before", "error", "error_plain"))
    if_rare = f"{fmean(map(fmean, rare)):.1%}" if rare else ""
    return [label, f"{mean('held'):.1%}", if_rare, f"{worth:,.0f}", *errors]
