"""The tables of `labelled.sh`."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from operator import itemgetter
from statistics import fmean

from reproduce.catalogue import (
    CROSSED,
    ENGLISH,
    LABELLED,
    LABELLED_LABELS,
    NOT_ENGLISH,
    SKEWED,
    STEERED_LABELS,
    TUNING,
)
from reproduce.records import Record
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table

SHORT_NAMES = {"agnews-raw": "AG", "stackoverflow": "SO", "banking77": "Bank", "gnad": "GNAD"}
BY_CORPUS = {
    "fit-any-count": "Default",
    "fit": "Told",
    "fit-builtin": "Built in",
    "bertopic": "BERTopic",
    "bertopic-k-means": "k-means",
    "tomotopy-lda": "LDA",
}


def labelled(results: Results) -> list[Table]:
    tables = _subjects, _by_corpus, _shares, _names, _no_topic, _steered
    return [table(results) for table in tables]


def _subjects(results: Results) -> Table:
    english = [name for name in results.datasets if name in ENGLISH]
    columns = {
        "Tuned on": [name for name in english if name in TUNING],
        "Kept back": [name for name in english if name not in TUNING],
        "Both": english,
        "Not English": [name for name in results.datasets if name in NOT_ENGLISH],
    }
    rows: list[Row] = []
    for method in _unsteered(results):
        cells = [_cells(results, names, method) for names in columns.values()]
        if any(map(_is_whole, cells)):
            means = [_mean(own, "nmi", 3) for own in cells]
            label = _label(method, [runs for own in cells for runs in own])
            rows.append([label, *means])
    sizes = [len(names) for names in columns.values()]
    notes = [
        "Each cell is the NMI between a text's top topic and its label, from 0 to 1, as a mean "
        "over the corpora and at least (n) seeds. Only the first row is not told the number of "
        "labels.",
        f"We chose our settings on {sizes[0]} English corpora and kept {sizes[1]} back. The other "
        "tools were not tuned. Not English is German news, which we also tuned on, and Chinese "
        "abstracts.",
        *_not_run(results),
    ]
    header = ["Method (n)", *columns]
    return Table("labelled", "Topics against known subjects", header, {"": rows}, notes)


def _by_corpus(results: Results) -> Table:
    methods = [method for method in BY_CORPUS if method in results.methods]
    rows: list[Row] = []
    for name in results.datasets:
        means = [_mean(_cells(results, [name], method), "nmi", 3) for method in methods]
        counts = {len(run["topics"]) for run in runs_of(results.newest, name, "fit-any-count")}
        found = " or ".join(map(str, sorted(counts)))
        if runs := runs_of(results.newest, name):
            label = LABELLED[name] + "*" * (name in TUNING)
            rows.append([label, f"{found}/{runs[0]['config']['model']['topics']}", *means])
    notes = [
        "* We tuned on this corpus. Topics: how many the default finds, and how many labels there "
        "are. Told and Built in are ours with --topics, the second with --embeddings builtin. "
        "k-means is BERTopic with k-means."
    ]
    header = ["Corpus", "Topics", *map(BY_CORPUS.__getitem__, methods)]
    return Table("labelled-corpora", "NMI on each corpus", header, {"": rows}, notes)


def _shares(results: Results) -> Table:
    sections: dict[str, list[Row]] = {}
    english = [name for name in results.datasets if name in ENGLISH]
    skewed = {LABELLED[name]: [name] for name in results.datasets if name in SKEWED}
    for title, datasets in {"The English corpora": english, **skewed}.items():
        for method in _unsteered(results):
            if _is_whole(cells := _cells(results, datasets, method)):
                same = f"{fmean(map(_agreement, cells)):.0%}" if min(map(len, cells)) > 1 else ""
                scores = _mean(cells, "size_error", 2), same, _mean(cells, "peak_gb", 1)
                sections.setdefault(title, []).append([_label(method, cells), *scores])
    notes = [
        "Size error: half the L1 distance between the sorted shares and the true ones. Same: of "
        "500 texts, those on which two seeds agree, with topics matched one to one. "
        "GB: peak memory."
    ]
    header = ["Method (n)", "Size error", "Same", "GB"]
    return Table("labelled-shares", "Shares, and agreement of seeds", header, sections, notes)


def _names(results: Results) -> Table:
    def share(cells: Sequence[Sequence[Record]], field: str) -> str:
        return f"{fmean(fmean(run['described'][field] for run in runs) for runs in cells):.0%}"

    datasets = [name for name in results.datasets if name in ENGLISH]
    scored = [run for run in results.newest if "described" in run]
    rows: list[Row] = []
    for method in _unsteered(results):
        if _is_whole(cells := [runs_of(scored, name, method) for name in datasets]):
            shares = (share(cells, field) for field in ("name", "others", "words"))
            rows.append([_label(method, cells), *shares])
    notes = [
        "Each cell is the share of texts that have one of a topic's first three words, or in the "
        "last column one of its ten, over the English corpora."
    ]
    header = ["Method (n)", "Its own texts", "Other texts", "Ten words"]
    return Table("labelled-names", "Texts that have their topic's words", header, {"": rows}, notes)


def _no_topic(results: Results) -> Table:
    def share(runs: Sequence[Record], name: str) -> str:
        blank = (run["no_topic_foreign"].get(name, run["no_topic"]) for run in runs)
        return f"{fmean(blank):.0%}"

    rows: list[Row] = [
        [_short(fitted), *(share(runs, name) for name in CROSSED)]
        for fitted in CROSSED
        if fitted in results.datasets and (runs := runs_of(results.newest, fitted, "fit"))
    ]
    notes = ["The diagonal is of the training texts, and the rest of 200 texts from each corpus."]
    header = ["Fitted on", *map(_short, CROSSED)]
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
        "tf-idf, get the same ten rows of each label. "
        "The settings of steering were chosen on these corpora."
    ]
    return Table(
        "labelled-steered",
        "Steered topics",
        ["Method (n)", *map(_short, datasets)],
        {"": rows},
        notes,
    )


def _cells(results: Results, datasets: Sequence[str], method: str) -> list[list[Record]]:
    return [runs_of(results.newest, name, method) for name in datasets]


def _is_whole(cells: Sequence[Sequence[Record]]) -> bool:
    """A mean over only some of the corpora would not compare with another row's."""
    return bool(cells) and all(cells)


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
    return (
        f"{fmean(fmean(map(value, runs)) for runs in cells):.{digits}f}" if _is_whole(cells) else ""
    )


def _label(method: str, cells: Sequence[Sequence[Record]]) -> str:
    return f"{LABELLED_LABELS[method]} ({min(len(runs) for runs in cells if runs)})"


def _short(dataset: str) -> str:
    return SHORT_NAMES.get(dataset, LABELLED[dataset])


def _not_run(results: Results) -> list[str]:
    absent = set(results.methods) - {run["method"] for run in results.newest}
    names = ", ".join(label for method, label in LABELLED_LABELS.items() if method in absent)
    return [f"Not run: {names}."] * bool(absent)
