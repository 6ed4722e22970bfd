"""T-TAN under other readings of the paper's text, each against the plain run with its seed."""

from collections.abc import Sequence
from statistics import fmean

from reproduce.catalogue import METHOD_LABELS
from reproduce.paper.settings import OTHER_READINGS
from reproduce.records import Record, required_score
from reproduce.render.results import Results, epochs_of, in_one_profile, runs_of, setting_notes
from reproduce.render.table import Estimate, Row, Table


def readings(results: Results) -> list[Table]:
    dataset = results.datasets[0]
    methods = [method for method in OTHER_READINGS if method in results.methods]
    records = in_one_profile(results.newest, dataset, ["t-tan", *methods])
    plain = {run["seed"]: run["npmi"] for run in runs_of(records, dataset, "t-tan")}
    cells = {method: runs_of(records, dataset, method) for method in methods}
    notes = [
        "The gain is over plain T-TAN with the same seed. The column for D / σ ranks a topic's "
        "words by the decoder's weights divided by batch norm's σ. An empty cell was not run.",
        *setting_notes(results.owner, [run for runs in cells.values() for run in runs]),
    ]
    header = ["Reading", "Epochs", "NPMI", "Gain", "NPMI by D / σ", "Topics ever on top"]
    rows = [[METHOD_LABELS[method], *_scores(runs, plain)] for method, runs in cells.items()]
    return [Table("readings", "T-TAN under other readings of the paper", header, {"": rows}, notes)]


def _scores(runs: Sequence[Record], plain: dict[int, float]) -> Row:
    if not runs:
        return [""] * 5
    gains = [run["npmi"] - plain[run["seed"]] for run in runs if run["seed"] in plain]
    return [
        epochs_of(runs),
        Estimate([run["npmi"] for run in runs], 3),
        f"{fmean(gains):+z.3f}" if gains else "",
        f"{fmean(run['npmi_after_batch_norm'] for run in runs):.3f}",
        f"{fmean(required_score(run, 'topic_weights.topics_picked') for run in runs):.0f}",
    ]
