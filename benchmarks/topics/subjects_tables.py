"""The tables of topics against known subjects."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from operator import itemgetter
from statistics import fmean

from benchmarks.catalogue import (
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

BY_CORPUS = {
    "fit-any-count": "Ours",
    "fit": "Ours with --topics",
    "fit-builtin": "And built-in vectors",
    "bertopic": "BERTopic",
    "bertopic-k-means": "BERTopic with k-means",
    "tomotopy-lda": "LDA",
}


def subjects(results: Results) -> list[Table]:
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
        "Each cell is the mean NMI between a text's top topic and its label, from 0 to 1. Only the "
        "first row is not told the number of labels.",
        f"We chose our settings on {sizes[0]} English corpora and kept {sizes[1]} back. The other "
        "tools were not tuned. The last column has German news, on which we also tuned, and "
        "Chinese abstracts.",
        *_not_run(results),
    ]
    header = ["Tool (seeds)", *columns]
    return Table("subjects", "Topics against known subjects", header, {"": rows}, notes)


def _by_corpus(results: Results) -> Table:
    methods = [method for method in BY_CORPUS if method in results.methods]
    rows: list[Row] = []
    for name in results.datasets:
        means = [_mean(_cells(results, [name], method), "nmi", 3) for method in methods]
        counts = {len(run["topics"]) for run in runs_of(results.newest, name, "fit-any-count")}
        found = " or ".join(map(str, sorted(counts)))
        if runs := runs_of(results.newest, name):
            label = f"{LABELLED[name]}*" if name in TUNING else LABELLED[name]
            rows.append([label, str(runs[0]["config"]["model"]["topics"]), found, *means])
    notes = ["* We tuned on this corpus."]
    header = ["Corpus", "Labels", "Topics that we find", *map(BY_CORPUS.__getitem__, methods)]
    return Table("subjects-corpora", "NMI on each corpus", header, {"": rows}, notes)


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
        "The error is half the L1 distance between the sorted shares and the true ones. Agreement "
        "is the share of 500 texts that two seeds give the same topic, with topics matched one to "
        "one."
    ]
    header = ["Tool (seeds)", "Error of the shares", "Agreement of seeds", "Memory (GB)"]
    return Table("subjects-shares", "Shares, and agreement of seeds", header, sections, notes)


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
        "The first two columns give the share of texts that have one of a topic's first three "
        "words, and the last counts all ten words. Each is a mean over the English corpora."
    ]
    header = ["Tool (seeds)", "Its own texts", "Other texts", "Its own texts, with ten words"]
    return Table("subjects-names", "Texts that have their topic's words", header, {"": rows}, notes)


def _no_topic(results: Results) -> Table:
    def share(runs: Sequence[Record], name: str) -> str:
        blank = (run["no_topic_foreign"].get(name, run["no_topic"]) for run in runs)
        return f"{fmean(blank):.0%}"

    rows: list[Row] = [
        [LABELLED[fitted], *(share(runs, name) for name in CROSSED)]
        for fitted in CROSSED
        if fitted in results.datasets and (runs := runs_of(results.newest, fitted, "fit"))
    ]
    notes = [
        "The diagonal counts the training texts. Each other cell counts 200 texts of a corpus."
    ]
    header = ["Fitted on", *map(LABELLED.__getitem__, CROSSED)]
    return Table("subjects-no-topic", "Texts that get no topic", header, {"": rows}, notes)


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
        "Each cell is the share of texts whose top topic is named as their label. --seeds gets "
        "only the labels' names. The other two get the same ten rows of each label. We chose our "
        "settings for this on these corpora."
    ]
    return Table(
        "subjects-steered",
        "Topics from a codebook or from coded rows",
        ["Tool (seeds)", *map(LABELLED.__getitem__, datasets)],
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


def _not_run(results: Results) -> list[str]:
    absent = set(results.methods) - {run["method"] for run in results.newest}
    names = ", ".join(label for method, label in LABELLED_LABELS.items() if method in absent)
    return [f"Not run: {names}."] if absent else []
