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


def mean(runs: Sequence[Record], heading: str) -> float | None:
    """None unless every run has the measure."""
    values = [value for run in runs if (value := COLUMNS[heading][1](run)) is not None]
    return fmean(values) if runs and len(values) == len(runs) else None


def is_still_rising(runs: Sequence[Record]) -> bool:
    """Whether the `cpu` profile stopped them while each quarter of training still added NOISE."""

    def late_gain(curve: Sequence[float]) -> float:
        quarter = len(curve) // 4
        return fmean(curve[-quarter:]) - fmean(curve[-2 * quarter : -quarter]) if quarter else 0.0

    curves = [run["history"]["npmi"] for run in runs if is_shrunk(run) and "history" in run]
    return bool(curves) and fmean(map(late_gain, curves)) > NOISE


def mean_cell(runs: Sequence[Record], heading: str) -> str:
    if (value := mean(runs, heading)) is None:
        return ""
    is_early = heading == "Acc." and not all(map(is_converged, runs))
    return f"{value:.{COLUMNS[heading][0]}f}" + "‡" * is_early


def mean_row(label: str, runs: Sequence[Record], headings: Sequence[str], mark: str = "") -> Row:
    return [f"{label} ({len(runs)}){mark}", *(mean_cell(runs, heading) for heading in headings)]


def classifier_notes(sections: dict[str, list[Row]]) -> list[str]:
    cells = (str(cell) for rows in sections.values() for row in rows for cell in row)
    return [UNCONVERGED] * any("‡" in cell for cell in cells)


def distinct(topics: Topics) -> int:
    """The topics left when each that repeats an earlier, kept one is dropped."""
    kept: list[set[str]] = []
    for topic in topics:
        if all(len(other.intersection(topic)) < REPEATS_WITH for other in kept):
            kept.append(set(topic))
    return len(kept)


# A column's digits, and its value in one record.
COLUMNS: dict[str, tuple[int, Callable[[Record], float | None]]] = {
    "Train": (3, partial(score, measure="npmi")),
    "Peak": (3, lambda run: max(run["history"]["npmi"]) if "history" in run else None),
    "Held out": (3, partial(score, measure="npmi_heldout")),
    "WordNet": (3, partial(score, measure="npmi_wordnet")),
    "Whole": (3, partial(score, measure="npmi_whole_document")),
    "Div.": (2, partial(score, measure="diversity")),
    "Distinct": (0, lambda run: distinct(run["topics"]) if "topics" in run else None),
    "Acc.": (1, partial(score, measure="accuracy.proportions")),
    "Latent": (1, lambda run: score(run, "accuracy.latent") if is_converged(run) else None),
    "NMI": (3, partial(score, measure="nmi")),
    "Min.": (1, lambda run: run["seconds"] / 60),
    "GB": (1, partial(score, measure="peak_gb")),
}
