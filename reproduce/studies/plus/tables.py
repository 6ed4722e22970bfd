"""The tables of `plus.sh` and `peers.sh`, and that of the encoders in release 0.1.0."""

from collections.abc import Sequence
from statistics import fmean

from reproduce.catalogue import ENGLISH, KEPT_BACK, PEER_LABELS, SKEWED, TUNING, dataset_label
from reproduce.records import Record, describe_hardware
from reproduce.render.means import classifier_notes, mean_row
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table
from reproduce.studies.plus.variants import VARIANTS

PEERS_LEGEND = [
    "tan-plus is the default model of tan-ntm fit. Held out and Train: NPMI on the test split and "
    "on the training split.",
    "Div.: the share of distinct top words. Acc.: a linear classifier on the topic features. NMI: "
    "of the top topic with the labels. Min. and GB: processor time and peak memory of the fit, "
    "with the embedding of the documents. Each is a mean over (n) seeds.",
]
ENCODERS = {
    "lstm": "an LSTM, as in the paper",
    "transformer": "a transformer of one layer",
    "pretrained": "a frozen all-MiniLM-L6-v2",
    "words": "each word by itself",
}


def parts(results: Results) -> list[Table]:
    def mean(datasets: Sequence[str], variant: str, measure: str, digits: int = 3) -> str:
        cells = [runs for name in datasets if (runs := runs_of(results.newest, name))]
        means = [fmean(run["variants"][variant][measure] for run in runs) for runs in cells]
        return f"{fmean(means):.{digits}f}" if means else ""

    asked = [name for name in results.datasets if runs_of(results.newest, name)]
    tuning, kept, english, skewed = (
        [name for name in asked if name in own]
        for own in (TUNING.keys() & ENGLISH, KEPT_BACK.keys() & ENGLISH, ENGLISH, SKEWED)
    )
    columns = {
        "Tuned on": (tuning, "fitted"),
        "Kept back": (kept, "fitted"),
        "Both": (english, "fitted"),
        "Unseen": (english, "unseen"),
        "Skewed": (skewed, "fitted"),
    }
    rows: list[Row] = [
        [
            variant,
            *(mean(names, variant, measure) for names, measure in columns.values()),
            mean(english, variant, "seconds", 1),
        ]
        for variant in VARIANTS
    ]
    seeds = min((len(runs_of(results.newest, name)) for name in asked), default=0)
    notes = [
        f"Mean NMI over {len(english)} English corpora and {seeds} seeds, with as many topics as "
        "labels. Each fit leaves out a fifth of the texts, and Unseen is the score of those. The "
        "other columns score the fitted texts a fifth at a time, which gives a higher NMI than a "
        "whole corpus does. Skewed is the mean of the two corpora whose subjects are very unequal.",
        "Sec. is the processor time of the sentence model, the groups and the attention.",
    ]
    header = ["Model", *columns, "Sec."]
    return [Table("plus", "The default model, part by part", header, {"": rows}, notes)]


def encoders_table(runs: Sequence[Record]) -> Table:
    by_encoder = {run["config"]["model"]["encoder"]: [run] for run in runs}
    rows = [
        mean_row(label, by_encoder[name], ["Held out", "NMI"]) for name, label in ENCODERS.items()
    ]
    notes = [
        "NPMI on 20NG's test split, and NMI with its labels, for (n) seeds. The model is not the "
        "paper's: it is the smaller variant of W-TAN in release 0.1.0, which was rewarded for NPMI."
    ]
    header = ["Encoder (n)", "NPMI", "NMI"]
    return Table("encoders", "Other encoders under topic attention", header, {"": rows}, notes)


def peers(results: Results) -> list[Table]:
    columns = ["Held out", "Train", "Div.", "Acc.", "NMI", "Min.", "GB"]
    sections, notes = {}, list(PEERS_LEGEND)
    for dataset in results.datasets:
        cells = [runs for m in PEER_LABELS if (runs := runs_of(results.newest, dataset, m))]
        if not cells:
            continue
        label = dataset_label(dataset)
        sections[label] = [
            mean_row(PEER_LABELS[runs[0]["method"]], runs, columns) for runs in cells
        ]
        machines = sorted({describe_hardware(run["hardware"]) for runs in cells for run in runs})
        wanted = cells[0][0]["config"]["model"]["topics"]
        notes.append(f"{results.owner}: {wanted} topics, on {' and '.join(machines)}.")
        notes += [
            f"{PEER_LABELS[run['method']]} found {len(run['topics'])} with seed {run['seed']}."
            for runs in cells
            for run in runs
            if len(run["topics"]) != wanted
        ]
    header, notes = ["Method (n)", *columns], notes + classifier_notes(sections)
    return [Table("peers", "tan-plus against today's tools", header, sections, notes)]
