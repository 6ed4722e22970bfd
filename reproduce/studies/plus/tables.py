"""The tables of `tan-plus`: beside the paper's models and today's tools, and part by part."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean

from reproduce.catalogue import (
    BASELINES,
    METHOD_LABELS,
    PEER_LABELS,
    PLUS_CHANGES,
    PLUS_RIVALS,
    dataset_label,
)
from reproduce.records import Record, describe_hardware, is_converged
from reproduce.render.means import COLUMNS, RECURS_WITH, classifier_notes, mean, mean_row, recurring
from reproduce.render.results import Results, data_heading, marks, runs_of, setting_notes
from reproduce.render.table import Row, Table

HEADINGS = ["Held out", "Train", "WordNet", "GloVe", "Div.", "Twin", "Acc.", "NMI", "Min."]
LEGEND = [
    "tan-plus is our recipe, not the paper's. It is rewarded for NPMI on the training split "
    "(Train), so judge it by NPMI on the test split (Held out) and on WordNet's definitions, and "
    "by the mean cosine of its top words in GloVe, which it never sees. T-TAN starts from those.",
    "Div.: the share of distinct top words. Twin: the most top words that two topics share. "
    "Acc.: Table 3's classifier on the proportions. NMI: of the top topic with the labels. "
    "Min.: minutes of training. Each is a mean over (n) seeds. Empty: not measured.",
]

PEERS_LEGEND = [
    "tan-plus is our recipe, not the paper's. It is rewarded for NPMI on the training split "
    "(Train), so judge by NPMI on the test split (Held out).",
    "Div.: the share of distinct top words. Acc.: a linear classifier on the topic features. NMI: "
    "of the top topic with the labels. Min. and GB: processor time and peak memory of the fit, "
    "with the embedding of the documents. Each is a mean over (n) seeds.",
]


def plus(results: Results) -> list[Table]:
    rivals = [method for method in ("tan-plus", *PLUS_RIVALS) if method in results.methods]
    variants = [m for m, changes in PLUS_CHANGES.items() if changes and m in results.methods]
    ablation = [_ablation(variants, results)] if variants else []
    return [_scores(rivals, results), *ablation, _products(results), _stability(rivals, results)]


def _scores(methods: Sequence[str], results: Results) -> Table:
    cells = [_runs(results, dataset, m) for dataset in results.datasets for m in methods]
    shown = [run for runs in cells for run in runs]
    # Each profile measures it in vectors of another width, whose cosines do not compare.
    has_two_gloves = len({run["profile"] for run in shown if "glove_similarity" in run}) > 1
    headings = [heading for heading in HEADINGS if not (has_two_gloves and heading == "GloVe")]
    sections: dict[str, list[Row]] = {}
    for runs in filter(None, cells):
        label, mark = METHOD_LABELS[runs[0]["method"]], marks(runs, shown).lstrip("*")
        sections.setdefault(data_heading(runs[0]), []).append(mean_row(label, runs, headings, mark))
    notes = [*LEGEND, *classifier_notes(sections), *_setting(shown, results)]
    title = "tan-plus beside the paper's models"
    return Table("plus", title, ["Method (n)", *headings], sections, notes)


def _ablation(variants: Sequence[str], results: Results) -> Table:
    """Differences, so that no row shows one seed of the whole recipe as its score."""
    headings = [heading for heading in HEADINGS if heading != "Train"]
    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    for dataset in results.datasets:
        whole = {run["seed"]: run for run in _runs(results, dataset, "tan-plus")}
        for variant in variants:
            if runs := [run for run in _runs(results, dataset, variant) if run["seed"] in whole]:
                same_seeds = [whole[run["seed"]] for run in runs]
                row: Row = [f"{METHOD_LABELS[variant]} ({len(runs)})"]
                row += [_change(runs, same_seeds, heading) for heading in headings]
                sections.setdefault(data_heading(runs[0]), []).append(row)
                shown += runs
    notes = [
        "Each cell is the change from the same (n) seeds of the whole recipe, as measured above."
    ]
    title = "tan-plus with one part changed"
    header = ["Method (n)", *headings]
    return Table("plus-ablation", title, header, sections, notes + _setting(shown, results))


def _change(runs: Sequence[Record], others: Sequence[Record], heading: str) -> str:
    after, before = mean(runs, heading), mean(others, heading)
    classifiers = {is_converged(run) for run in [*runs, *others]} if heading == "Acc." else set()
    if after is None or before is None or len(classifiers) > 1:
        return ""
    return f"{after - before:+.{COLUMNS[heading][0]}f}"


def _runs(results: Results, dataset: str, method: str) -> list[Record]:
    return runs_of(results.newest, dataset, method, seeds=2)


def _products(results: Results) -> Table:
    def product(runs: Sequence[Record]) -> float:
        return fmean(run["npmi_heldout"] * run["diversity"] for run in runs)

    sections: dict[str, list[Row]] = {}
    shown: list[Record] = []
    notes = []
    for dataset in results.datasets:
        ours, *others = (_runs(results, dataset, m) for m in ("tan-plus", *BASELINES))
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
        for runs in (_runs(results, dataset, method) for method in methods):
            if counts := [recurring(a["topics"], b["topics"]) for a, b in combinations(runs, 2)]:
                found = f"{fmean(counts):.1f} of {len(runs[0]['topics'])}"
                row: Row = [METHOD_LABELS[runs[0]["method"]], str(len(runs)), found]
                sections.setdefault(data_heading(runs[0]), []).append(row)
                shown += runs
    notes = [
        f"Topics of two seeds are matched one to one, where they share {RECURS_WITH} of their ten "
        "words. This is the mean over the pairs of seeds, so it takes two seeds or more."
    ]
    header = ["Method", "Seeds", "Recurring"]
    title = "Topics that recur across seeds"
    return Table("plus-stability", title, header, sections, notes + _setting(shown, results))


def _setting(runs: Sequence[Record], results: Results) -> list[str]:
    return setting_notes(results.owner, runs)


def reading_table(readings: dict[str, Record]) -> Table:
    kinds = ("subject", "list", "vague")
    rows: list[Row] = [
        [name, *(str([*own["topics"].values()].count(kind)) for kind in kinds)]
        for name, own in readings.items()
    ]
    note = (
        "Model-labelled, by one language model that saw each topic's ten words and knew which "
        "recipe it was. Seed 0. A list is of names, places or abbreviations."
    )
    return Table(
        "reading",
        "What 20NG's 50 topics read as",
        ["Recipe", "A subject", "A list", "Vague"],
        {"": rows},
        [note],
    )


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
