"""The tables of mentions, of their tones, and of the topics' names."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.catalogue import CODED, LABELLED, MENTION_LABELS, NAMED, SEVERAL_CODES
from reproduce.records import Record, score
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table

ROWS = {
    "ours": "Ours",
    "no-attention": "Ours without attention",
    "top-topic": "Our top topic alone",
    "sentences": "Regression on a sentence model",
    "tf-idf": "Regression on tf-idf",
}
TONE_ROWS = {
    "clause": "Ours",
    "two-tones": "Ours, made to choose praise or complaint",
    "text": "The whole text's tone",
}


def mentions(results: Results) -> list[Table]:
    return [_f1(results), _tone(results)]


def _mean(runs: Sequence[Record], measure: str) -> float | None:
    values = [value for run in runs if (value := score(run, measure)) is not None]
    return fmean(values) if values else None


def _f1(results: Results) -> Table:
    several = [name for name in results.datasets if name in SEVERAL_CODES]
    single = [name for name in results.datasets if name not in SEVERAL_CODES]

    def row(label: str, given: str, measure: str) -> Row:
        means = {n: _mean(runs_of(results.newest, n, given), measure) for n in results.datasets}
        known = [value for name in several if (value := means[name]) is not None]
        overall = fmean(known) if known and len(known) == len(several) else None
        cells = [*map(means.get, several), overall, *map(means.get, single)]
        return [label, *("" if value is None else f"{value:.3f}" for value in cells)]

    sections = {}
    for given in results.methods:
        rows = [row(label, given, f"f1.{name}") for name, label in ROWS.items()]
        rows.append(row("Error of our shares", given, "share_error"))
        sections[MENTION_LABELS[given]] = [own for own in rows if any(own[1:])]
    seeds = len({run["seed"] for run in results.newest})
    notes = [
        f"Each score is the macro F1 over the codes, on the rows that were not coded. It is a mean "
        f"of {seeds} seeds, which also draw the coded rows. Without a codebook, each code is "
        "matched with its best three of 20 topics. The error of a share is its mean distance from "
        "the true one.",
        "We chose our settings on the first three corpora, and on some that are not shown. The two "
        "marked * were kept back, and have one code for each text. The regressions and the model "
        "without attention get their best settings on the scored rows, which flatters them.",
    ]
    header = ["Method", *map(CODED.__getitem__, several), "Mean", *(f"{CODED[n]}*" for n in single)]
    return Table("mentions", "Mentions against people's codes", header, sections, notes, "Given")


def _tone(results: Results) -> Table:
    cells = {name: runs_of(results.newest, name, "coded-300") for name in results.datasets}
    cells = {name: runs for name, runs in cells.items() if runs and "tone" in runs[0]}
    rows: list[Row] = [
        [label, *(f"{_mean(runs, f'tone.{name}'):.3f}" for runs in cells.values())]
        for name, label in TONE_ROWS.items()
    ]
    note = (
        "Each cell is the balanced accuracy on the mentions that people found positive or "
        'negative. "Neither" counts as wrong. The clauses come from the model with 300 coded rows. '
        "The classifier of tone learned from neither corpus, but we chose its sentence model and "
        "four settings on them."
    )
    header = ["Method", *map(CODED.__getitem__, cells)]
    return Table("mentions-tone", "Tone", header, {"": rows}, [note])


def names_tables(reading: Record) -> list[Table]:
    """None until a reader has added `is_fit` to every item of the sheet."""
    if not all("is_fit" in item for item in reading["items"]):
        return []

    def cell(corpora: Sequence[str], kind: str) -> str:
        own = [
            i["is_fit"] for i in reading["items"] if i["corpus"] in corpora and i["kind"] == kind
        ]
        return f"{sum(own)} of {len(own)} ({fmean(own):.0%})"

    parts = {**{LABELLED[name]: [name] for name in NAMED}, "All": [*NAMED]}
    rows: list[Row] = [
        [label, cell(own, "phrase"), cell(own, "words")] for label, own in parts.items()
    ]
    note = "The verdicts are model-labelled, from eight random texts of a topic. The question was: "
    note += reading["question"]
    header = ["Corpus", "Our names", "The first three words"]
    return [Table("names", "Names that are fit to show", header, {"": rows}, [note])]
