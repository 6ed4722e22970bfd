"""The tables of our model's parts, of its sample, and of each tool's coherence."""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.catalogue import ENGLISH, KEPT_BACK, PEER_LABELS, SKEWED, TUNING
from benchmarks.topics.variants import VARIANTS
from reproduce.catalogue import dataset_label
from reproduce.records import Record, describe_hardware
from reproduce.render.means import classifier_notes, headings, mean_row
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Estimate, Row, Table

COHERENCE_NOTE = (
    "Diversity is the share of top words that are distinct. Accuracy is that of a linear "
    "classifier on the topic proportions, and NMI compares the top topic with the label. Time and "
    "memory include embedding the documents."
)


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
        "New texts": (english, "unseen"),
        "Skewed corpora": (skewed, "fitted"),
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
        f"Each score is the mean NMI of {len(english)} English corpora and {seeds} seeds, with as "
        "many topics as labels. Each fit leaves out a fifth of the texts, which are the new ones. "
        "The fitted texts are scored a fifth at a time too, which gives a higher NMI than a whole "
        "corpus does. The two skewed corpora have subjects of very unequal size.",
        "The seconds are the processor time of the sentence model, the groups and the attention.",
    ]
    header = ["Model", *columns, "Seconds"]
    return [Table("parts", "Our model without each of its parts", header, {"": rows}, notes)]


def sample_tables(record: Record) -> list[Table]:
    rows: list[Row] = [
        [f"{int(size):,}", Estimate(scores, 3)] for size, scores in record["nmi"].items()
    ]
    note = (
        f"Each model has {record['topics']} topics, and is scored on {record['documents']:,} of AG "
        "News's 120,000 training stories. Cells show the mean ± standard deviation (seeds)."
    )
    header = ["Texts that it learns from", "NMI with the labels"]
    return [Table("sample", "What the size of the sample changes", header, {"": rows}, [note])]


def coherence(results: Results) -> list[Table]:
    columns = ["npmi_heldout", "npmi", "diversity", "accuracy", "nmi", "minutes", "peak_gb"]
    sections, notes = {}, [COHERENCE_NOTE]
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
    header, notes = ["Tool (seeds)", *headings(columns)], notes + classifier_notes(sections)
    return [Table("coherence", "The coherence of each tool's topics", header, sections, notes)]
