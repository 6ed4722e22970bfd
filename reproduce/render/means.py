"""Tables of each method's means over its seeds, and how far lists of top words repeat."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean

from reproduce.records import Record, is_converged, score
from reproduce.render.results import is_shrunk
from reproduce.render.table import Row

UNCONVERGED = "‡ The classifier was stopped after 100 epochs, short of convergence."
NOISE = 0.02  # in NPMI: two seeds lie about this far apart, as do two processors

Topics = Sequence[Sequence[str]]

REPEATS_WITH = 5  # words of ten in common


def mean(runs: Sequence[Record], column: str) -> float | None:
    """None unless every run has the measure."""
    values = [value for run in runs if (value := COLUMNS[column][2](run)) is not None]
    return fmean(values) if runs and len(values) == len(runs) else None


def is_still_rising(runs: Sequence[Record]) -> bool:
    """Whether the `cpu` profile stopped them while each quarter of training still added NOISE."""

    def late_gain(curve: Sequence[float]) -> float:
        quarter = len(curve) // 4
        return fmean(curve[-quarter:]) - fmean(curve[-2 * quarter : -quarter]) if quarter else 0.0

    curves = [run["history"]["npmi"] for run in runs if is_shrunk(run) and "history" in run]
    return bool(curves) and fmean(map(late_gain, curves)) > NOISE


def mean_cell(runs: Sequence[Record], column: str) -> str:
    if (value := mean(runs, column)) is None:
        return ""
    mark = "‡" if column == "accuracy" and not all(map(is_converged, runs)) else ""
    return f"{value:.{COLUMNS[column][1]}f}{mark}"


def headings(columns: Sequence[str]) -> list[str]:
    return [COLUMNS[column][0] for column in columns]


def mean_row(label: str, runs: Sequence[Record], columns: Sequence[str], mark: str = "") -> Row:
    return [f"{label} ({len(runs)}){mark}", *(mean_cell(runs, column) for column in columns)]


def classifier_notes(sections: dict[str, list[Row]]) -> list[str]:
    cells = (str(cell) for rows in sections.values() for row in rows for cell in row)
    return [UNCONVERGED] if any("‡" in cell for cell in cells) else []


def distinct(topics: Topics) -> int:
    """The topics left when each that repeats an earlier, kept one is dropped."""
    kept: list[set[str]] = []
    for topic in topics:
        if all(len(other.intersection(topic)) < REPEATS_WITH for other in kept):
            kept.append(set(topic))
    return len(kept)


def _best_npmi(run: Record) -> float | None:
    return max(run["history"]["npmi"]) if "history" in run else None


def _distinct_topics(run: Record) -> float | None:
    return distinct(run["topics"]) if "topics" in run else None


def _latent_accuracy(run: Record) -> float | None:
    return score(run, "accuracy.latent") if is_converged(run) else None


# A column's heading, its digits, and its value in one record.
COLUMNS: dict[str, tuple[str, int, Callable[[Record], float | None]]] = {
    "npmi": ("NPMI", 3, partial(score, measure="npmi")),
    "best_epoch": ("Best epoch", 3, _best_npmi),
    "npmi_heldout": ("NPMI on the test split", 3, partial(score, measure="npmi_heldout")),
    "npmi_wordnet": ("NPMI on WordNet", 3, partial(score, measure="npmi_wordnet")),
    "npmi_whole": ("NPMI by whole documents", 3, partial(score, measure="npmi_whole_document")),
    "diversity": ("Diversity", 2, partial(score, measure="diversity")),
    "distinct": ("Distinct topics", 0, _distinct_topics),
    "accuracy": ("Accuracy", 1, partial(score, measure="accuracy.proportions")),
    "latent_accuracy": ("Accuracy", 1, _latent_accuracy),
    "nmi": ("NMI", 3, partial(score, measure="nmi")),
    "minutes": ("Minutes", 1, lambda run: run["seconds"] / 60),
    "peak_gb": ("Memory (GB)", 1, partial(score, measure="peak_gb")),
}
