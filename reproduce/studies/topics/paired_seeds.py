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

CHANGES = {
    "T-TAN over W-TAN, with decay": ("t-tan", "w-tan-decay"),
    "The same, without decay": ("t-tan-no-decay", "w-tan"),
    "Right topic over a wrong one": ("t-tan", "shuffled-topics"),
    "Topics over a constant query": ("t-tan", "constant-query"),
    "Decay over none, in T-TAN": ("t-tan", "t-tan-no-decay"),
}

Pair = tuple[Record, Record]


def paired_seeds(results: Results) -> list[Table]:
    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    for dataset in results.datasets:
        for profile in ("paper", "cpu", "demo"):
            records = [record for record in results.newest if record["profile"] == profile]
            for label, methods in CHANGES.items():
                pairs = _with_one_seed(*(runs_of(records, dataset, each) for each in methods))
                if pairs and {*methods} <= {*results.methods}:
                    heading = f"{data_heading(pairs[0][0])}, {profile} profile"
                    sections.setdefault(heading, []).append(_row(label, pairs))
                    shown += [run for pair in pairs for run in pair]
    notes = [
        "Both runs of a pair have the same start, batches and noise. The lead is the mean "
        "difference in NPMI, with a paired interval. The last column compares each topic's ten "
        "words with those of the same topic in the other run.",
        *(note.removeprefix("† ") for note in setting_notes(results.owner, shown)),
    ]
    header = ["Comparison (seeds)", "Lead", "95% interval", "Words in common"]
    return (
        [Table("paired-seeds", "Runs that differ in one thing", header, sections, notes)]
        if shown
        else []
    )


def _with_one_seed(runs: Sequence[Record], others: Sequence[Record]) -> list[Pair]:
    def key(run: Record) -> tuple[int, int | None]:
        return run["seed"], run.get("epochs")

    return [(run, other) for run in runs for other in others if key(run) == key(other)]


def _row(label: str, pairs: Sequence[Pair]) -> Row:
    gaps = [run["npmi"] - other["npmi"] for run, other in pairs]
    lead = over_seeds(gaps, [0.0, 0.0])
    same = fmean(
        len(set(topic) & set(its_pair)) / len(topic)
        for run, other in pairs
        for topic, its_pair in zip(run["topics"], other["topics"], strict=True)
    )
    cells = lead.cells() if lead else [f"{gaps[0]:+z.3f}", ""]
    return [f"{label} ({len(pairs)})", *cells, f"{same:.1%}"]
