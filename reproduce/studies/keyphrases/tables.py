"""Table 5 with each method's difference from TAKG, and Table 7's samples, drawn by a fixed seed."""

import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from reproduce.catalogue import DATASET_LABELS, KEYPHRASE_LABELS, published
from reproduce.records import Record, describe_hardware
from reproduce.render.results import Results, is_subset, runs_of, setting, subset_mark
from reproduce.render.table import LEGEND, TERMINAL_WIDTH, Estimate, Row, Table
from reproduce.render.verdicts import FAILS, HOLDS, UNCLEAR, UNTESTED, over_documents, verdict
from tan_ntm_tf.errors import printable

CLAIMED = ("takg-w-tan", "takg-t-tan")  # to beat TAKG
ON_A_SUBSET = {
    HOLDS: "it is ahead",
    UNCLEAR: f"it is {UNCLEAR}",
    FAILS: "it is behind on a measure",
}
PROFILES = {
    "paper": "TAKG's own settings",
    "cpu": "the cpu profile, with a smaller model and changes for little data",
    "demo": "the demo, with tiny models and made-up posts",
}


def table5(results: Results) -> list[Table]:
    sections: dict[str, list[Row]] = {}
    for dataset in results.datasets:
        for measure in measures(dataset):
            rows = sections[f"{DATASET_LABELS[dataset]}, {measure.upper()}"] = []
            for method in results.methods:
                paper = published(measure, method, dataset)
                runs = (runs_of(records, dataset, method) for records in results.columns.values())
                cells = (_estimate(own, measure) for own in runs)
                rows.append([KEYPHRASE_LABELS[method], f"{paper:.2f}" if paper else "", *cells])
    notes = [LEGEND]
    for owner, records in results.columns.items():
        notes += _setting(owner, [r for name in results.datasets for r in runs_of(records, name)])
    title = "Table 5: keyphrase generation (%)"
    header = ["Method", "Paper", *results.columns]
    return [Table("table5", title, header, sections, notes), _differences(results)]


def measures(dataset: str) -> tuple[str, ...]:
    return ("f1@1", "f1@3", "map@5") if dataset == "weibo" else ("f1@3", "f1@5", "map@5")


def _differences(results: Results) -> Table:
    sections: dict[str, list[Row]] = {}
    notes = [
        "The intervals are from a paired bootstrap over the test posts. They do not cover the "
        "spread of seeds. A gain holds if all three of its intervals lie above zero."
    ]
    for dataset in results.datasets:
        takg = runs_of(results.newest, dataset, "takg")
        for method in results.methods if takg else []:
            runs = runs_of(results.newest, dataset, method)
            if method == "takg" or not runs or runs[0]["data"] != takg[0]["data"]:
                continue
            intervals = [over_documents(runs, takg, measure) for measure in measures(dataset)]
            label = f"{DATASET_LABELS[dataset]}{subset_mark(runs[0])}, {KEYPHRASE_LABELS[method]}"
            sections[label] = [
                [measure.upper(), f"{100 * gap:+.2f}", f"{100 * low:+.2f} to {100 * high:+.2f}"]
                for measure, (gap, low, high) in zip(measures(dataset), intervals, strict=True)
            ]
            if method in CLAIMED:
                outcome = verdict(intervals)
                if is_subset(runs[0]):
                    outcome = f"{UNTESTED}. On this data {ON_A_SUBSET[outcome]}"
                notes.append(f"The paper's claim that it beats TAKG ({label}): {outcome}.")
    shown = [run for dataset in results.datasets for run in runs_of(results.newest, dataset)]
    notes += _setting(results.owner, shown)
    if timed := [run for run in shown if "posts_per_second" in run]:
        slowest = min(timed, key=lambda run: run["posts_per_second"])
        notes.append(
            f"The slowest of these runs decoded {slowest['posts_per_second']:.0f} posts a second, "
            f"with a beam of {slowest['config']['training']['beam_width']}, on "
            f"{describe_hardware(slowest['hardware'])}."
        )
    header = ["Measure", "Difference", "95% interval"]
    return Table("table5-differences", "Points above or below TAKG", header, sections, notes)


def _estimate(runs: Sequence[Record], measure: str) -> Estimate | str:
    values = [100 * run["scores"][measure] for run in runs]
    return Estimate(values, 2, setting(runs[0]), subset_mark(runs[0])) if runs else ""


def _setting(owner: str, runs: Sequence[Record]) -> list[str]:
    notes = [f"{owner}: {PROFILES[name]}." for name in dict.fromkeys(r["profile"] for r in runs)]
    if sizes := dict.fromkeys(f"{run['data']['train']:,}" for run in runs if is_subset(run)):
        notes.append(
            f"* {owner}: trained on {' and '.join(sizes)} posts, not on the training split, so not "
            "comparable with the paper."
        )
    return notes


def samples_as_text(results: Results, post_at: Callable[[str, int], Any] | None = None) -> str:
    """Records hold no posts, so `post_at` fetches one by its data set and line."""
    lines = ["Table 7: the first five keyphrases of sample posts. [+] marks a right one."]
    for dataset in results.datasets:
        runs = [run for m in results.methods for run in runs_of(results.newest, dataset, m)[:1]]
        if not runs:
            lines.append(f"We have no record of {dataset}.")
            continue
        caveat = ", so not comparable with the paper" if is_subset(runs[0]) else ""
        lines.append(f"{results.owner}: {setting(runs[0])}{caveat}.")
        for samples in zip(*(run["samples"] for run in runs), strict=True):
            lines += ["", f"Line {samples[0]['line']} of the test split"]
            if post_at:
                post = post_at(dataset, samples[0]["line"])
                lines.append(f"  Post: {textwrap.shorten(' '.join(post.tokens), 600)}")
                lines.append(f"  Gold: {'; '.join(map(' '.join, post.phrases))}")
            for run, sample in zip(runs, samples, strict=True):
                pairs = zip(sample["phrases"], sample["hits"], strict=True)
                phrases = "; ".join(f"{phrase} [+]" if hit else phrase for phrase, hit in pairs)
                lines.append(f"  {KEYPHRASE_LABELS[run['method']]}: {phrases}")
    wrap = textwrap.TextWrapper(TERMINAL_WIDTH, subsequent_indent=" " * 4).fill
    return "\n".join(wrap(printable(line)) for line in lines) + "\n"
