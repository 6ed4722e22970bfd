"""The tables of `mentions.sh` and `mention-times.sh`, and that of the reading of names."""

from collections.abc import Sequence
from statistics import fmean

from reproduce.catalogue import CODED, LABELLED, MENTION_LABELS, NAMED, SEVERAL_CODES
from reproduce.records import Record, describe_processor, score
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
COMMANDS = {
    "fit": ("fit, with its report", "fit-without"),
    "fit-tone": ("the same, with tone", "fit-without"),
    "transform": ("transform of 50,000 rows", "transform-without"),
    "table": ("the table of mentions", ""),
    "table-tone": ("the same, with tone", ""),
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
        f"Macro F1 over the codes, on the rows that were not coded, as a mean of {seeds} seeds. A "
        "seed also draws the coded rows. Without a codebook, each code is matched with its best "
        "three of 20 topics. The error of a share is its mean distance from the true one.",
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
        "Balanced accuracy on the mentions that people found positive or negative, where "
        '"neither" counts as wrong. The clauses are those of the model with 300 coded rows. The '
        "judge learned from neither corpus, but we chose its model and four settings on them."
    )
    header = ["Method", *map(CODED.__getitem__, cells)]
    return Table("mentions-tone", "Tone", header, {"": rows}, [note])


def times_table(record: Record) -> Table:
    def cell(seconds: Record, command: str, plain: str) -> str:
        added = f" ({seconds[command] / seconds[plain] - 1:+.0%})" if plain else ""
        return f"{seconds[command]:.1f}{added}"

    rows: list[Row] = [
        [label, *(cell(seconds, command, plain) for seconds in record["seconds"].values())]
        for command, (label, plain) in COMMANDS.items()
    ]
    notes = [
        "Processor seconds without the imports. In brackets is what that adds to the same command "
        "for a model without mentions. transform writes the table for the corpus's own rows.",
        f"On {describe_processor(record)}.",
    ]
    header = ["Command", *map(CODED.__getitem__, record["seconds"])]
    return Table("mention-times", "The time that mentions take", header, {"": rows}, notes)


def names_table(reading: Record) -> Table:
    def cell(corpora: Sequence[str], kind: str) -> str:
        own = [
            i["is_fit"] for i in reading["items"] if i["corpus"] in corpora and i["kind"] == kind
        ]
        return f"{sum(own)} of {len(own)} ({fmean(own):.0%})"

    parts = {**{LABELLED[name]: [name] for name in NAMED}, "All": [*NAMED]}
    rows: list[Row] = [
        [label, cell(own, "phrase"), cell(own, "words")] for label, own in parts.items()
    ]
    note = "Model-labelled, from eight random texts of each topic. The question was: "
    note += reading["question"]
    header = ["Corpus", "Our names", "The first three words"]
    return Table("names", "Names that are fit to show", header, {"": rows}, [note])
