"""The tables of `labelled.sh`."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from operator import itemgetter
from statistics import fmean

from reproduce.catalogue import LABELLED, LABELLED_LABELS, PLAIN, STEERED_LABELS
from reproduce.records import Record
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table

SHORT_NAMES = {"agnews-raw": "AG", "stackoverflow": "SO", "banking77": "Bank", "gnad": "GNAD"}


def labelled(results: Results) -> list[Table]:
    return [table(results) for table in (_subjects, _shares, _names, _no_topic, _steered)]


def _subjects(results: Results) -> Table:
    datasets = [name for name in results.datasets if name in PLAIN]
    rows: list[Row] = []
    for method in _unsteered(results):
        cells = [runs_of(results.newest, name, method) for name in datasets]
        if any(cells):
            row: Row = [_label(method, cells), *(_mean([runs], "nmi", 3) for runs in cells)]
            rows.append([*row, _mean(cells, "nmi", 3), _mean(cells, "seconds", 0)])
    notes = [
        "NMI of each text's largest proportion with its label, as a mean over (n) seeds. A tool is "
        "asked for as many topics as there are labels. Sec.: processor time of a fit. Ours is "
        "charged with finding the words and importing TensorFlow, and the others get its words.",
        "Our settings were chosen on these corpora, and the other tools' were not.",
        *_not_run(results),
    ]
    header = ["Method (n)", *map(_short, datasets), "Mean", "Sec."]
    return Table("labelled", "Topics against known subjects", header, {"": rows}, notes)


def _shares(results: Results) -> Table:
    sections: dict[str, list[Row]] = {}
    plain = [name for name in results.datasets if name in PLAIN]
    skewed = {LABELLED[name]: [name] for name in results.datasets if name not in PLAIN}
    for title, datasets in {"The plain corpora": plain, **skewed}.items():
        for method in _unsteered(results):
            cells = [runs_of(results.newest, name, method) for name in datasets]
            if cells and all(cells):
                same = f"{fmean(map(_agreement, cells)):.0%}" if min(map(len, cells)) > 1 else ""
                scores = _mean(cells, "nmi", 3), _mean(cells, "size_error", 2), same
                row: Row = [_label(method, cells), *scores, _mean(cells, "peak_gb", 1)]
                sections.setdefault(title, []).append(row)
    notes = [
        "Size: half the L1 distance between the sorted shares and the true ones. Same: of 500 "
        "texts, those on which two seeds agree, with topics matched one to one. GB: peak memory."
    ]
    header = ["Method (n)", "NMI", "Size", "Same", "GB"]
    return Table("labelled-shares", "Shares, and agreement of seeds", header, sections, notes)


def _names(results: Results) -> Table:
    def share(cells: Sequence[Sequence[Record]], field: str) -> str:
        return f"{fmean(fmean(run['described'][field] for run in runs) for runs in cells):.0%}"

    datasets = [name for name in results.datasets if name in PLAIN]
    scored = [run for run in results.newest if "described" in run]
    rows: list[Row] = []
    for method in _unsteered(results):
        cells = [runs_of(scored, name, method) for name in datasets]
        if cells and all(cells):
            row: Row = [_label(method, cells), *(share([runs], "name") for runs in cells)]
            rows.append([*row, *(share(cells, field) for field in ("name", "others", "words"))])
    notes = [
        "Of 500 texts, those that have one of their topic's first three words, which are its "
        "name. Others: the texts of other topics that have one. Ten: its own texts that have one "
        "of its ten words."
    ]
    header = ["Method (n)", *map(_short, datasets), "Mean", "Others", "Ten"]
    return Table("labelled-names", "Texts that their topic's name fits", header, {"": rows}, notes)


def _no_topic(results: Results) -> Table:
    def share(runs: Sequence[Record], name: str) -> str:
        blank = (run["no_topic_foreign"].get(name, run["no_topic"]) for run in runs)
        return f"{fmean(blank):.0%}"

    rows: list[Row] = [
        [_short(fitted), *(share(runs, name) for name in PLAIN)]
        for fitted in PLAIN
        if fitted in results.datasets and (runs := runs_of(results.newest, fitted, "fit"))
    ]
    notes = ["The diagonal is of the training texts, and the rest of 200 texts from each corpus."]
    header = ["Fitted on", *map(_short, PLAIN)]
    return Table("labelled-no-topic", "Texts that get no topic", header, {"": rows}, notes)


def _steered(results: Results) -> Table:
    methods = [method for method in results.methods if method in STEERED_LABELS]
    datasets = [
        name for name in results.datasets if any(runs_of(results.newest, name, m) for m in methods)
    ]
    rows: list[Row] = []
    for method in methods:
        if any(cells := [runs_of(results.newest, name, method) for name in datasets]):
            rows.append([_label(method, cells), *(_mean([runs], "agreement", 3) for runs in cells)])
    notes = [
        "The share of texts whose top topic's name is their label, as a mean over (n) seeds. "
        "--seeds gets the labels' names alone. --label-column, and a logistic regression on "
        "tf-idf, get the same ten rows of each label. Our settings were chosen on these corpora."
    ]
    return Table(
        "labelled-steered",
        "Steered topics",
        ["Method (n)", *map(_short, datasets)],
        {"": rows},
        notes,
    )


def _unsteered(results: Results) -> list[str]:
    return [method for method in results.methods if method not in STEERED_LABELS]


def agreement(first: Sequence[int], second: Sequence[int]) -> float:
    """Topics are matched greedily, the largest overlap first, which can only understate."""
    agreed, taken = 0, set[tuple[int, int]]()
    for pair, count in Counter(zip(first, second, strict=True)).most_common():
        if taken.isdisjoint(enumerate(pair)):
            taken.update(enumerate(pair))
            agreed += count
    return agreed / len(first)


def _agreement(runs: Sequence[Record]) -> float:
    return fmean(agreement(a["some_rows"], b["some_rows"]) for a, b in combinations(runs, 2))


def _mean(cells: Sequence[Sequence[Record]], field: str, digits: int) -> str:
    value: Callable[[Record], float] = itemgetter(field)
    return f"{fmean(fmean(map(value, runs)) for runs in cells):.{digits}f}" if all(cells) else ""


def _label(method: str, cells: Sequence[Sequence[Record]]) -> str:
    return f"{LABELLED_LABELS[method]} ({min(len(runs) for runs in cells if runs)})"


def _short(dataset: str) -> str:
    return SHORT_NAMES.get(dataset, LABELLED[dataset])


def _not_run(results: Results) -> list[str]:
    absent = set(results.methods) - {run["method"] for run in results.newest}
    names = ", ".join(label for method, label in LABELLED_LABELS.items() if method in absent)
    return [f"Not run: {names}."] * bool(absent)
