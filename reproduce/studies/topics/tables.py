"""The paper's tables, with our numbers and the user's beside its own."""

from collections.abc import Sequence
from dataclasses import replace

from reproduce import catalogue
from reproduce.catalogue import (
    BENCHMARKS,
    DATASET_LABELS,
    METHOD_LABELS,
    features,
    published,
    reported_epoch,
)
from reproduce.records import Record, describe_hardware, is_converged, required_score, score
from reproduce.render.means import classifier_notes, is_still_rising, mean_cell
from reproduce.render.results import (
    Results,
    in_one_profile,
    marks,
    runs_of,
    setting,
    setting_notes,
    subset_mark,
)
from reproduce.render.table import LEGEND, Estimate, Row, Table
from reproduce.studies.topics.further_scores import newsgroups, other_scores

LIKE_WITH_LIKE = (
    "TAN-NTM reads only the start of a long document. For a fair comparison, see matched ProdLDA, "
    "which has T-TAN's input and learning rate schedule."
)
DEPARTURE = (
    "TAN-NTM's batch norm is on its layers' outputs, as ProdLDA's is, where the paper's appendix "
    "says inputs. docs/fidelity.md lists every departure."
)
TUNED_PRIOR = "NB-NTM and GNB-NTM have a prior that we tuned, as the released one scored far lower."
EPOCHS = "{owner} is the score after the last epoch. The next column takes the best epoch instead."
STILL_RISING = "↑ The score was still rising when training stopped, so it undersells the method."
CLASSIFIER = (
    "The paper trains its linear layer with Adam, and does not say how long. We train it to "
    "convergence, with no penalty."
)
PLANTED = "The planted topics are made-up documents, whose label is their main topic."

Line = tuple[str, str, str]  # a row's label, its method and its measure


def table1(results: Results) -> list[Table]:
    lines = {
        "train": "Training documents",
        "test": "Test documents",
        "vocabulary": "Vocabulary",
        "mean_length": "Mean length",
    }

    def show(value: float | None) -> str:
        return "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)

    def cell(records: Sequence[Record], dataset: str, size: str) -> str:
        runs = runs_of(records, dataset)
        return show(runs[0]["data"][size]) + subset_mark(runs[0]) if runs else ""

    sections: dict[str, list[Row]] = {
        DATASET_LABELS[dataset]: [
            [
                label,
                show(published("corpora", size, dataset)),
                *(cell(records, dataset, size) for records in results.columns.values()),
            ]
            for size, label in lines.items()
        ]
        for dataset in results.datasets
    }
    notes = ["The vocabulary counts the padding id. On 20NG the paper counts one empty document."]
    if any("*" in str(cell) for rows in sections.values() for row in rows for cell in row):
        notes.append("* A subset of the benchmark, so not comparable with the paper.")
    header = ["Size", "Paper", *results.columns]
    return [Table("table1", "Table 1: the corpora", header, sections, notes)]


def table2(results: Results) -> list[Table]:
    title = "Table 2: topic coherence (NPMI of the top 10 words, window 20)"
    table = _beside_paper("table2", title, _lines(catalogue.TABLE_2, "npmi"), 3, results)
    methods = [method for method in catalogue.TABLE_2 if method in results.methods]
    for dataset, rows in zip(results.datasets, table.sections.values(), strict=True):
        for method, row in zip(methods, rows, strict=True):
            best = mean_cell(runs_of(results.newest, dataset, method), "best_epoch")
            row += [best, reported_epoch(method)]
    table.header.extend(["Best epoch", "Epoch that its authors report"])
    if {"nb-ntm", "gnb-ntm"} & {*results.methods}:
        table.notes.insert(1, TUNED_PRIOR)
    if "t-tan" in results.methods and "Paper" in table.header:
        table.notes.insert(1, DEPARTURE)
    if "prodlda-cut" in results.methods:
        table.notes.insert(1, LIKE_WITH_LIKE)
    table.notes.insert(1, EPOCHS.format(owner=f'"{results.owner}"'))
    return [table, other_scores(results), *newsgroups(results)]


def headline(results: Results) -> Table:
    """The main rows of Table 2 on 20NG, for the README."""
    methods = ["lda", "prodlda", "prodlda-cut", "w-tan", "t-tan"]
    table = table2(replace(results, datasets=["20ng"], methods=methods))[0]
    rows = [row[:3] for row in table.sections["20NG"]]
    note = (
        "Ours is the mean ± standard deviation (seeds), at the paper's sizes. Most TAN-NTM runs "
        "had 100 of the paper's 200 epochs. Matched ProdLDA has T-TAN's input and learning rate "
        "schedule."
    )
    return Table("headline", "NPMI on 20 Newsgroups", table.header[:3], {"": rows}, [note])


def table3(results: Results) -> list[Table]:
    title = "Table 3: test accuracy (%) of a linear classifier on a document's features"
    lines = [(METHOD_LABELS[m], m, f"accuracy.{features(m)}") for m in catalogue.TABLE_3]
    lines.append(("T-TAN, context vector", "t-tan", "accuracy.context"))
    # A full-size run without accuracies must not hide a smaller one that has them.
    results = replace(results, ours=[run for run in results.ours if run["accuracy"]])
    table = _beside_paper("table3", title, lines, 2, results)
    lines = [line for line in lines if line[1] in results.methods]
    for dataset, rows in zip(results.datasets, table.sections.values(), strict=True):
        for (_, method, measure), row in zip(lines, rows, strict=True):
            second = measure.replace("accuracy", "accuracy_standardised")
            cell = _estimate(results.newest, dataset, method, second, 1)
            row.append(cell if isinstance(cell, str) else cell.numbers()[0])
    table.header.append("With an L2 penalty")
    table.notes[1:1] = [
        CLASSIFIER,
        f"The last column is {results.owner.lower()} with an L2 penalty, on standardised features.",
        *classifier_notes(table.sections),
    ]
    return [table]


def table4(results: Results) -> list[Table]:
    """A large T-TAN among small ablations would seem to gain from what they lack."""
    title = "Table 4: NPMI of the ablations"
    methods = [method for method in catalogue.TABLE_4 if method in results.methods]
    ours = [r for name in results.datasets for r in in_one_profile(results.ours, name, methods)]
    results = replace(results, ours=ours or results.ours)
    return [_beside_paper("table4", title, _lines(catalogue.TABLE_4, "npmi"), 3, results)]


def runtime(results: Results) -> list[Table]:
    title = "Section 5.3.2: seconds for a forward pass over a batch of 100"
    lines = _lines(catalogue.TIMED, "forward_seconds")
    table = _beside_paper("runtime", title, lines, 4, results)
    table.notes[0] = (
        "Cells show the median of 50 passes (number of runs). An empty cell was not run."
    )
    table.notes.append("The paper's times are from a V100 and three different frameworks.")
    for owner, records in results.columns.items():
        machines = dict.fromkeys(describe_hardware(record["hardware"]) for record in records)
        table.notes.extend(f"{owner}: timed on {machine}." for machine in machines)
    return [table]


def _lines(methods: Sequence[str], measure: str) -> list[Line]:
    return [(METHOD_LABELS[method], method, measure) for method in methods]


def _beside_paper(name: str, title: str, lines: list[Line], digits: int, results: Results) -> Table:
    lines = [line for line in lines if line[1] in results.methods]
    has_paper = any(dataset in BENCHMARKS for dataset in results.datasets)
    results = replace(results, methods=[*dict.fromkeys(method for _, method, _ in lines)])
    shown = {owner: _shown(records, results) for owner, records in results.columns.items()}

    def row(dataset: str, label: str, method: str, measure: str) -> Row:
        value = published(measure.replace("proportions", "latent"), method, dataset)
        paper = ["" if value is None else f"{value:.{min(digits, 3)}f}"] if has_paper else []
        cells = [_estimate(runs, dataset, method, measure, digits) for runs in shown.values()]
        return [label, *paper, *cells]

    sections = {
        DATASET_LABELS[dataset]: [row(dataset, *line) for line in lines]
        for dataset in results.datasets
    }
    header = ["Method", "Paper", *shown] if has_paper else ["Method", *shown]
    title = title if has_paper else f"Demo, in the form of {title}"
    notes = _notes(shown, results)
    if any("↑" in str(cell) for rows in sections.values() for row in rows for cell in row):
        notes.append(STILL_RISING)
    return Table(name, title, header, sections, notes)


def _shown(records: Sequence[Record], results: Results) -> list[Record]:
    cells = [(dataset, method) for dataset in results.datasets for method in results.methods]
    return [run for cell in cells for run in runs_of(records, *cell)]


def _estimate(
    records: Sequence[Record], dataset: str, method: str, measure: str, digits: int
) -> Estimate | str:
    runs = [run for run in runs_of(records, dataset, method) if score(run, measure) is not None]
    if not runs:
        return ""
    mark = marks(runs, records)
    if measure == "npmi" and is_still_rising(runs):
        mark += "↑"
    if measure.startswith("accuracy"):  # the two classifiers' scores are never averaged
        runs = [*filter(is_converged, runs)] or runs
        if not is_converged(runs[0]):
            mark += "‡"
    return Estimate([required_score(run, measure) for run in runs], digits, setting(runs[0]), mark)


def _notes(shown: dict[str, list[Record]], results: Results) -> list[str]:
    notes = [LEGEND, PLANTED] if "planted" in results.datasets else [LEGEND]
    for owner, records in shown.items():
        notes += setting_notes(owner, records)
    return notes
