"""The paper's claims, each judged by our records, and the verdict in three sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from reproduce.catalogue import (
    BASELINES,
    DATASET_LABELS,
    METHOD_LABELS,
    TABLE_2,
    TABLE_3,
    features,
    published,
)
from reproduce.paper.settings import VARIANTS
from reproduce.records import Record, is_converged, score
from reproduce.render.results import runs_of, setting_notes
from reproduce.render.table import Row, Table
from reproduce.render.verdicts import (
    FAILS,
    HOLDS,
    UNCLEAR,
    UNTESTED,
    Difference,
    over_seeds,
    verdict,
)

DATASET = "20ng"  # the one benchmark that our records have whole
REPRODUCED_WITHIN = 0.01

Side = tuple[str, str]  # a method and a measure


@dataclass(frozen=True)
class Pair:
    """The side that the paper says is higher, and the other, multiplied by `factor`."""

    winner: Side
    loser: Side
    factor: float = 1.0


@dataclass(frozen=True)
class Outcome:
    pair: Pair
    difference: Difference
    runs: list[Record]

    @property
    def is_smaller(self) -> bool:
        return any(run["method"] in VARIANTS and run["profile"] == "cpu" for run in self.runs)


def _npmi(winners: Sequence[str], losers: Sequence[str], factor: float = 1.0) -> list[Pair]:
    return [Pair((a, "npmi"), (b, "npmi"), factor) for a in winners for b in losers]


def _accuracy(method: str) -> Side:
    return method, f"accuracy.{features(method)}"


RIVALS = [method for method in TABLE_2 if method in BASELINES]
SAME_BAG = _npmi(["t-tan"], ["prodlda-cut"])
OVER_VANILLA = _npmi(["t-tan"], ["vanilla-attention"])
OVER_CONSTANT = _npmi(["t-tan"], ["constant-query"])
# A claim's comparisons, or why there are none.
CLAIMS: dict[str, dict[str, list[Pair] | str]] = {
    "Coherence": {
        "T-TAN beats every baseline": _npmi(["t-tan"], RIVALS),
        "It does so on the same bag": SAME_BAG,
        "It leads by 9% or more": _npmi(["t-tan"], RIVALS, 1.09),
        "It beats GNB-NTM by GNB-NTM's measure": [
            Pair(("t-tan", "npmi_whole_document"), ("gnb-ntm", "npmi_whole_document"))
        ],
    },
    "Ablations": {
        "Attention beats the plain LSTM": _npmi(
            ["vanilla-attention", "w-tan", "t-tan"], ["only-lstm"]
        ),
        "T-TAN beats vanilla attention": OVER_VANILLA,
        "It does so on the same schedule": _npmi(["t-tan"], ["vanilla-attention-decay"]),
        "W-TAN beats vanilla attention": _npmi(["w-tan"], ["vanilla-attention"]),
        "The top topic beats weighting": _npmi(["t-tan"], ["w-tan"]),
        "The topics guide the attention": [*OVER_CONSTANT, *_npmi(["t-tan"], ["shuffled-topics"])],
        "GloVe helps": _npmi(["t-tan"], ["t-tan-no-glove"]),
    },
    "Features": {
        "T-TAN's classify best": [
            Pair(_accuracy("t-tan"), _accuracy(method)) for method in TABLE_3 if method != "t-tan"
        ],
        "Its context vector does better": [Pair(("t-tan", "accuracy.context"), _accuracy("t-tan"))],
        "It does so if the classifier has a penalty": [
            Pair(
                ("t-tan", "accuracy_standardised.context"),
                ("t-tan", "accuracy_standardised.latent"),
            )
        ],
    },
    "Elsewhere": {
        "The same on AG News and Yelp": "we have subsets",
        "Topic attention improves TAKG": "we lack its training data",
        "Attention costs little time on a V100": "we timed a CPU",
    },
}


def compare(records: Sequence[Record], pair: Pair) -> Outcome | None:
    """At the paper's sizes if both sides have two seeds there. Two TAN-NTMs have one size."""

    def runs(side: Side, profile: str) -> list[Record]:
        method, measure = side
        usable = [
            run
            for run in records
            if run["data"]["name"] == DATASET
            and (method not in VARIANTS or run["profile"] == profile)
            and (is_converged(run) or not measure.startswith("accuracy"))
            and score(run, measure) is not None
        ]
        return runs_of(usable, DATASET, method, seeds=2)

    for profile in ("paper", "cpu"):
        winners, losers = runs(pair.winner, profile), runs(pair.loser, profile)
        difference = over_seeds(
            [score(run, pair.winner[1]) or 0.0 for run in winners],
            [pair.factor * (score(run, pair.loser[1]) or 0.0) for run in losers],
        )
        if difference:
            return Outcome(pair, difference, [*winners, *losers])
    return None


def judge(records: Sequence[Record], pairs: Sequence[Pair]) -> tuple[Outcome | None, str]:
    """The comparison least favourable to a claim, and the verdict."""
    outcomes = [compare(records, pair) for pair in pairs]
    found = verdict([outcome.difference if outcome else None for outcome in outcomes])
    deciding = [o for o in outcomes if o and found in (verdict([o.difference]), UNTESTED)]
    return min(deciding, key=lambda outcome: outcome.difference.mean, default=None), found


def claims_table(records: Sequence[Record]) -> Table:
    shown: list[Record] = []

    def row(claim: str, pairs: Sequence[Pair] | str) -> Row:
        if isinstance(pairs, str):
            return [f"{claim} ({pairs})", "", "", UNTESTED]
        outcome, found = judge(records, pairs)
        if outcome is None or found == UNTESTED:
            return [f"{claim} (runs are missing)", "", "", found]
        shown.extend(outcome.runs)
        (winner, measure), (loser, _) = outcome.pair.winner, outcome.pair.loser
        sides = f" ({METHOD_LABELS[winner]} against {METHOD_LABELS[loser]})" * (len(pairs) > 1)
        gap, interval = outcome.difference.cells(1 if measure.startswith("accuracy") else 3)
        return [claim + sides, gap + "†" * outcome.is_smaller, interval, found]

    sections = {kind: [row(*claim) for claim in claims.items()] for kind, claims in CLAIMS.items()}
    notes = [
        "A claim of several comparisons shows the one least favourable to it. Intervals are "
        "Welch's over the seeds, which takes two a side. Gaps are in NPMI, or for features in "
        "points of accuracy. The 9% is added to the baseline.",
        *setting_notes("Ours", [run for run in shown if run["method"] in VARIANTS], mark_cpu=True),
    ]
    header = ["Claim", "Gap", "95% interval", "Verdict"]
    title = f"The paper's claims, on {DATASET_LABELS[DATASET]}"
    return Table("claims", title, header, sections, notes, group="About")


def verdict_sentences(records: Sequence[Record]) -> list[str]:
    attention = OVER_CONSTANT if compare(records, OVER_CONSTANT[0]) else OVER_VANILLA
    return [
        _reproduction(runs_of(records, DATASET, "t-tan")),
        _lead(records, SAME_BAG, "a ProdLDA with the same bag of words and as much tuning"),
        _lead(records, attention, "the same network with attention that uses no topics"),
    ]


def _reproduction(runs: Sequence[Record]) -> str:
    ours, theirs = fmean(run["npmi"] for run in runs), published("npmi", "t-tan", DATASET) or 0.0
    outcome = "We reproduce" if ours >= theirs - REPRODUCED_WITHIN else "We do not reach"
    sizes = "at the paper's sizes" if runs[0]["profile"] == "paper" else "with a smaller model"
    seeds = f"{len(runs)} seed{'s' * (len(runs) > 1)}"
    epochs = f", {runs[0]['epochs']} epochs" if "epochs" in runs[0] else ""
    return (
        f"**{outcome} the paper's NPMI** on 20 Newsgroups: T-TAN scores {ours:.3f} {sizes} "
        f"({seeds}{epochs}), against {theirs:.3f}."
    )


def _lead(records: Sequence[Record], pairs: Sequence[Pair], rival: str) -> str:
    outcome, found = judge(records, pairs)
    if outcome is None:
        return f"Its lead over {rival} is **{UNTESTED}**."
    finding = {HOLDS: "is ahead of", FAILS: "is behind", UNCLEAR: "cannot be told from"}[found]
    gap, interval = outcome.difference.cells()
    subject = "A smaller T-TAN" if outcome.is_smaller else "It"
    return f"{subject} **{finding}** {rival} ({gap}, 95% interval {interval})."
