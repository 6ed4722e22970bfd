"""The tables of `tan-plus`: beside the paper's models, part by part, and across seeds."""

from collections.abc import Callable, Sequence
from itertools import combinations
from statistics import fmean

from reproduce.catalogue import BASELINES, METHOD_LABELS, PLUS_CHANGES, PLUS_RIVALS, dataset_label
from reproduce.records import Record, score
from reproduce.render.overlap import RECURS_WITH, most_shared, recurring
from reproduce.render.results import Results, data_heading, runs_of, setting_notes
from reproduce.render.table import Row, Table

# A column's heading, its digits, and its value in one record.
Column = tuple[str, int, Callable[[Record], float | None]]
COLUMNS: list[Column] = [
    ("Held out", 3, lambda run: score(run, "npmi_heldout")),
    ("Train", 3, lambda run: score(run, "npmi")),
    ("GloVe", 3, lambda run: score(run, "glove_similarity")),
    ("Div.", 2, lambda run: score(run, "diversity")),
    ("Twin", 1, lambda run: most_shared(run["topics"])),
    ("Acc.", 1, lambda run: score(run, "accuracy.proportions")),
    ("NMI", 3, lambda run: score(run, "nmi")),
    ("Min.", 1, lambda run: run["seconds"] / 60),
]
LEGEND = [
    "tan-plus is our recipe, not the paper's. It is rewarded for NPMI on the training split "
    "(Train), so judge it by NPMI on the test split (Held out), and by the mean cosine of its top "
    "words in GloVe, which it never sees. T-TAN starts from those vectors.",
    "Div.: the share of distinct top words. Twin: the most top words that two topics share. "
    "Acc.: Table 3's classifier on the proportions. NMI: of the top topic with the labels. "
    "Min.: minutes of training. Each is a mean over (n) seeds. Empty: not measured.",
]


def plus(results: Results) -> list[Table]:
    rivals = [method for method in ("tan-plus", *PLUS_RIVALS) if method in results.methods]
    tables = [_scores("plus", "tan-plus beside the paper's models", rivals, results)]
    if variants := [m for m, changes in PLUS_CHANGES.items() if changes and m in results.methods]:
        # Every row has the same seeds, so that rows differ in one thing.
        seeds = {run["seed"] for run in results.newest if run["method"] in variants}
        title = "tan-plus with one part changed"
        tables.append(_scores("plus-ablation", title, ["tan-plus", *variants], results, seeds))
    return [*tables, _products(results), _stability(rivals, results)]


def _scores(
    name: str, title: str, methods: Sequence[str], results: Results, seeds: set[int] | None = None
) -> Table:
    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    for dataset in results.datasets:
        cells = [runs_of(results.newest, dataset, method) for method in methods]
        cells = [[run for run in runs if seeds is None or run["seed"] in seeds] for runs in cells]
        cells = [runs for runs in cells if runs]
        if len(cells) > (seeds is not None):
            sections[data_heading(cells[0][0])] = [
                mean_row(METHOD_LABELS[runs[0]["method"]], runs, COLUMNS) for runs in cells
            ]
            shown += [run for runs in cells for run in runs]
    header = ["Method (n)", *(heading for heading, _, _ in COLUMNS)]
    legend = LEGEND if seeds is None else ["The columns are those of the table above."]
    return Table(name, title, header, sections, legend + _setting(shown, results))


def mean_row(label: str, runs: Sequence[Record], columns: Sequence[Column]) -> Row:
    row: Row = [f"{label} ({len(runs)})"]
    for _, digits, measure in columns:
        values = [value for run in runs if (value := measure(run)) is not None]
        row.append(f"{fmean(values):.{digits}f}" if len(values) == len(runs) else "")
    return row


def _products(results: Results) -> Table:
    def product(runs: Sequence[Record]) -> float:
        return fmean(run["npmi_heldout"] * run["diversity"] for run in runs)

    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    notes = []
    for dataset in results.datasets:
        ours, *others = (runs_of(results.newest, dataset, m) for m in ("tan-plus", *BASELINES))
        if not ours or not any(others):
            continue
        best = max(filter(None, others), key=product)
        rival = METHOD_LABELS[best[0]["method"]]
        sections[data_heading(ours[0])] = [[f"{product(ours):.3f}", rival, f"{product(best):.3f}"]]
        shown += [*ours, *best]
        if absent := [m for m, runs in zip(BASELINES, others, strict=True) if not runs]:
            names = ", ".join(METHOD_LABELS[method] for method in absent)
            notes.append(f"Not run on {dataset_label(ours[0]['data']['name'])}: {names}.")
    header = ["tan-plus", "Best baseline", "Its product"]
    title = "Held-out NPMI × diversity"
    return Table("plus-product", title, header, sections, notes + _setting(shown, results))


def _stability(methods: Sequence[str], results: Results) -> Table:
    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    for dataset in results.datasets:
        for runs in (runs_of(results.newest, dataset, method) for method in methods):
            if counts := [recurring(a["topics"], b["topics"]) for a, b in combinations(runs, 2)]:
                found = f"{fmean(counts):.1f} of {len(runs[0]['topics'])}"
                row: Row = [METHOD_LABELS[runs[0]["method"]], str(len(runs)), found]
                sections.setdefault(data_heading(runs[0]), []).append(row)
                shown += runs
    notes = [
        f"Topics of two seeds are matched one to one, where they share {RECURS_WITH} of their ten "
        "words. This is the mean over the pairs of seeds, so it takes two seeds or more. tan-plus "
        "starts from NMF, which hardly depends on the seed."
    ]
    header = ["Method", "Seeds", "Recurring"]
    title = "Topics that recur across seeds"
    return Table("plus-stability", title, header, sections, notes + _setting(shown, results))


def _setting(runs: Sequence[Record], results: Results) -> list[str]:
    return setting_notes(list(results.columns)[-1], runs)
