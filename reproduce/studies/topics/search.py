"""The tables of the search, and T-TAN at each of its sizes."""

from collections.abc import Callable, Collection, Sequence

from reproduce.catalogue import METHOD_LABELS, dataset_label, published
from reproduce.paper.settings import TRAINING
from reproduce.paper.trials import EXCLUDED_READINGS, READING, SPLIT, describe
from reproduce.records import Record, is_converged, score, vectors_name
from reproduce.render.means import COLUMNS
from reproduce.render.results import epochs_of, runs_of, setting_notes
from reproduce.render.table import Estimate, Row, Table

HALFWAY = TRAINING.epochs // 2  # where our shorter runs stop


def search_tables(trials: Sequence[Record], methods: Sequence[str]) -> list[Table]:
    """Test scores are left out, because no choice may rest on them."""
    trials = [record for method in methods for record in trials if record["method"] == method]
    trials.sort(key=lambda record: (methods.index(record["method"]), -record["npmi"]))
    split = [record for record in trials if SPLIT.items() <= record["trial"].items()]
    whole = [record for record in trials if record not in split]
    tables = [_on_all(whole)] if whole or not split else []
    return [*tables, _on_a_split(split)] if split else tables


def _on_all(records: Sequence[Record]) -> Table:
    sections: dict[str, list[Row]] = {}
    for record in records:
        curve = record["history"]["npmi"]
        peak = f"{max(curve):.3f} at {curve.index(max(curve)) + 1}"
        scores = [str(len(curve)), f"{record['npmi']:.3f}", peak, f"{record['diversity']:.2f}"]
        sections.setdefault(_heading(record), []).append([_changes(record, {}), *scores])
    header = ["Change", "Epochs", "NPMI", "NPMI at the best epoch", "Diversity"]
    title = "Trials on the whole training split"
    return Table("search", title, header, sections, _notes(records))


def _on_a_split(records: Sequence[Record]) -> Table:
    excluded = [{**READING, **reading} for reading in EXCLUDED_READINGS]
    sections: dict[str, list[Row]] = {}
    for record in sorted(records, key=lambda record: record["trial"] in excluded):
        label = _heading(record)
        if record["trial"] in excluded:
            label += ", against the paper's text"
        row: Row = [_changes(record, READING), str(len(record["history"]["npmi"]))]
        row += [f"{record[measure]:.3f}" for measure in ("npmi", "npmi_heldout")]
        accuracy = score(record, "accuracy.latent")
        row += [f"{record['diversity']:.2f}", "" if accuracy is None else f"{accuracy:.1f}"]
        sections.setdefault(label, []).append(row)
    notes = [
        "The held-out NPMI and the accuracy are measured on the other fifth. T-TAN counts only a "
        "document's first 200 words.",
        *_notes(records),
    ]
    header = ["Change", "Epochs", "NPMI", "Held-out NPMI", "Diversity", "Accuracy"]
    return Table(
        "search-split", "Trials on four fifths of the training split", header, sections, notes
    )


def _heading(record: Record) -> str:
    return f"{METHOD_LABELS[record['method']]}, {dataset_label(record['data']['name'])}"


def _changes(record: Record, common: Collection[str]) -> str:
    hidden = {"epochs", *common}
    return describe({k: v for k, v in record["trial"].items() if k not in hidden}) or "none"


def _notes(records: Sequence[Record]) -> list[str]:
    seeds = ", ".join(map(str, sorted({record["seed"] for record in records})))
    first = f"Each row is one run, with seed {seeds}." if records else "No trial has been run."
    # A trial may change the sizes that the note names, and its row says so.
    usual = sorted(records, key=lambda record: "hidden_width" in record["trial"])
    return [first, *setting_notes("Setting", usual)]


def sizes_table(records: Sequence[Record]) -> Table:
    """A column for T-TAN's runs on 20NG in each profile."""
    profiles = ([r for r in records if r["profile"] == name] for name in ("paper", "cpu"))
    groups = [runs for profile in profiles if (runs := runs_of(profile, "20ng", "t-tan"))]

    def row(label: str, digits: int, measure: str | Callable[[Record], float | None]) -> Row:
        def value(run: Record) -> float | None:
            if callable(measure):
                return measure(run)
            return score(run, measure) if is_converged(run) or "accuracy" not in measure else None

        paper = None if callable(measure) else published(measure, "t-tan", "20ng")
        columns = ([v for run in runs if (v := value(run)) is not None] for runs in groups)
        cells = (Estimate(values, digits) if values else "" for values in columns)
        return [label, "" if paper is None else f"{paper:.{digits}f}", *cells]

    def late_gain(run: Record) -> float | None:
        curve = run["history"]["npmi"]
        return curve[-1] - curve[HALFWAY - 1] if len(curve) == TRAINING.epochs else None

    firsts = [runs[0] for runs in groups]
    widths = ["{hidden_width}, {attention_width}".format(**r["config"]["model"]) for r in firsts]
    rows: list[Row] = [
        ["H, P", "450, 350", *widths],
        ["Vectors", "GloVe 200d", *(str(vectors_name(run)) for run in firsts)],
        ["Epochs", "200", *map(epochs_of, groups)],
        row("NPMI", 3, "npmi"),
        row(f"Its gain from epoch {HALFWAY} to {TRAINING.epochs}", 4, late_gain),
        row("Held-out NPMI", 3, "npmi_heldout"),
        row("Distinct topics", *COLUMNS["distinct"][1:]),
        row("Accuracy of the latent vector", 2, "accuracy.latent"),
        row("Accuracy of the context vector", 2, "accuracy.context"),
        row("A document's lowest weight in t_d", 4, "topic_weights.lowest"),
        row("Its highest weight", 4, "topic_weights.highest"),
        row("Topics that t_d ever puts on top", 0, "topic_weights.topics_picked"),
        row("Share of the commonest one", 2, "topic_weights.commonest_pick"),
        row("NMI of t_d's top topic and the label", 3, "topic_weights.nmi"),
    ]
    header = ["Measure", "Paper", *(f"{run['profile']} profile" for run in firsts)]
    notes = [
        "Cells show the mean ± standard deviation (number of seeds). An empty cell was not "
        "measured. If t_d were uniform, every weight would be 0.02.",
        *(n.removeprefix("† ") for n in setting_notes("Ours", [r for g in groups for r in g])),
    ]
    return Table("sizes", "T-TAN at the paper's sizes", header, {"20NG": rows}, notes)
