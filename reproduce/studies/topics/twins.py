"""Two variants of TAN-NTM, seed by seed.

A seed fixes the start, the batches and the noise, so what differs between its two runs is the
work of the one thing that was changed. That shows effects far smaller than the seeds' spread.
"""

from collections.abc import Sequence
from statistics import fmean

from reproduce.records import Record
from reproduce.render.results import Results, data_heading, runs_of, setting_notes
from reproduce.render.table import Row, Table
from reproduce.render.verdicts import over_seeds

TWINS = {
    "Top topic over weighting, with decay": ("t-tan", "w-tan-decay"),
    "The same, without decay": ("t-tan-no-decay", "w-tan"),
    "Right topic over a wrong one": ("t-tan", "shuffled-topics"),
    "Topics over a constant query": ("t-tan", "constant-query"),
    "Decay over none, in T-TAN": ("t-tan", "t-tan-no-decay"),
}

Twins = tuple[Record, Record]


def twins(results: Results) -> list[Table]:
    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    for dataset in results.datasets:
        for profile in ("paper", "cpu", "demo"):
            records = [record for record in results.newest if record["profile"] == profile]
            for label, methods in TWINS.items():
                sides = (runs_of(records, dataset, m) * (m in results.methods) for m in methods)
                if pairs := _with_one_seed(*sides):
                    heading = f"{data_heading(pairs[0][0])}, {profile} profile"
                    sections.setdefault(heading, []).append(_row(label, pairs))
                    shown += [run for pair in pairs for run in pair]
    notes = [
        "Both runs of a pair have one start, and the same batches and noise. Lead: in NPMI, as a "
        "mean over (n) seeds, with a paired interval. Same: of a topic's ten words, those that "
        "the topic with its number has in the other run.",
        *(note.removeprefix("† ") for note in setting_notes(results.owner, shown)),
    ]
    header = ["Change (n)", "Lead", "95% interval", "Same"]
    return [Table("twins", "One change, seed by seed", header, sections, notes)] * bool(shown)


def _with_one_seed(runs: Sequence[Record], others: Sequence[Record]) -> list[Twins]:
    def key(run: Record) -> tuple[int, int | None]:
        return run["seed"], run.get("epochs")

    return [(run, other) for run in runs for other in others if key(run) == key(other)]


def _row(label: str, pairs: Sequence[Twins]) -> Row:
    gaps = [run["npmi"] - other["npmi"] for run, other in pairs]
    lead = over_seeds(gaps, [0.0, 0.0])
    same = fmean(
        len(set(topic) & set(twin)) / len(topic)
        for run, other in pairs
        for topic, twin in zip(run["topics"], other["topics"], strict=True)
    )
    cells = lead.cells() if lead else [f"{gaps[0]:+z.3f}", ""]
    return [f"{label} ({len(pairs)})", *cells, f"{same:.1%}"]
