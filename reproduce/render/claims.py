"""The paper's claims, each judged by our records."""

from collections.abc import Sequence
from statistics import fmean

from scipy.stats import ttest_ind

from reproduce.catalogue import BENCHMARKS, DATASET_LABELS, METHOD_LABELS, TABLE_2, TABLE_3
from reproduce.records import Record, score
from reproduce.render.results import is_subset, runs_of, setting_notes
from reproduce.render.table import Row, Table

SIGNIFICANCE = 0.05

Side = tuple[str, str]  # a method and a measure
Pair = tuple[Side, Side]  # the one that the paper says is higher, and the other


def _by_npmi(winners: Sequence[str], losers: Sequence[str]) -> list[Pair]:
    return [((winner, "npmi"), (loser, "npmi")) for winner in winners for loser in losers]


CLAIMS: dict[str, list[Pair]] = {
    "T-TAN beats every baseline": _by_npmi(["t-tan"], [m for m in TABLE_2 if "-tan" not in m]),
    "Attention beats the plain LSTM": _by_npmi(
        ["vanilla-attention", "w-tan", "t-tan"], ["only-lstm"]
    ),
    "Top topic beats weighted": _by_npmi(["t-tan"], ["w-tan"]),
    "GloVe helps": _by_npmi(["t-tan"], ["t-tan-no-glove"]),
    "The context vector classifies best": [
        (("t-tan", "accuracy.context"), (method, "accuracy.latent")) for method in TABLE_3
    ],
}


def claims_table(records: Sequence[Record]) -> Table:
    sections: dict[str, list[Row]] = {}
    for dataset in BENCHMARKS:
        runs = runs_of(records, dataset)
        if runs and not is_subset(runs[0]):
            rows: list[Row] = [[claim, *judge(runs, pairs)] for claim, pairs in CLAIMS.items()]
        else:
            rows = [["All five", "no record on the whole benchmark", "not testable on this data"]]
        sections[DATASET_LABELS[dataset]] = rows
    notes = [
        "The evidence is the comparison least favourable to the claim. A difference counts when "
        f"Welch's test over the seeds gives p < {SIGNIFICANCE}, which takes two seeds a side.",
        *setting_notes("Ours", [record for record in records if not is_subset(record)]),
    ]
    return Table("claims", "The paper's claims", ["Claim", "Evidence", "Verdict"], sections, notes)


def judge(runs: Sequence[Record], pairs: Sequence[Pair]) -> tuple[str, str]:
    """The evidence and the verdict. One clear loss refutes a claim; holding takes every win."""

    def values(side: Side) -> list[float]:
        scores = (score(run, side[1]) for run in runs if run["method"] == side[0])
        return [value for value in scores if value is not None]

    def gap(pair: Pair) -> float:
        return fmean(values(pair[0])) - fmean(values(pair[1]))

    def show(side: Side) -> str:
        label = "context vector" if side[1] == "accuracy.context" else METHOD_LABELS[side[0]]
        return f"{label} {fmean(values(side)):.{3 if side[1] == 'npmi' else 1}f}"

    measured = [pair for pair in pairs if all(map(values, pair))]
    testable = [pair for pair in measured if min(len(values(side)) for side in pair) > 1]
    clear = [p for p in testable if ttest_ind(*map(values, p), equal_var=False)[1] < SIGNIFICANCE]
    losses = [pair for pair in clear if gap(pair) < 0]
    if losses:
        verdict = "does not hold"
    elif len(testable) < len(pairs):
        verdict = "open: runs are missing"
    else:
        verdict = "holds" if len(clear) == len(pairs) else "within noise"
    weakest = min(losses or measured, key=gap, default=None)
    return " against ".join(map(show, weakest or ())), verdict
