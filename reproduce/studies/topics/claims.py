"""The paper's claims, each judged by our records."""

from collections.abc import Sequence

from reproduce.catalogue import BASELINES, BENCHMARKS, TABLE_2, TABLE_3, features
from reproduce.records import Record
from reproduce.render.results import is_shrunk, is_subset, setting_notes
from reproduce.render.table import Row, Table
from reproduce.render.verdicts import UNTESTED
from reproduce.studies.topics.comparisons import SEEDS, Pair, judge

Claims = dict[str, list[Pair] | str]  # a claim's comparisons, or why there are none


def _npmi(
    winners: Sequence[str], losers: Sequence[str], factor: float = 1.0, dataset: str = "20ng"
) -> list[Pair]:
    return [
        Pair((a, "npmi"), (b, "npmi"), factor, dataset=dataset) for a in winners for b in losers
    ]


def _on_one_schedule(dataset: str) -> Claims:
    return {
        "T-TAN beats vanilla attention": [SAME_SCHEDULE[dataset]],
        "W-TAN beats vanilla attention": _npmi(["w-tan-decay"], [VANILLA], dataset=dataset),
        "T-TAN beats W-TAN": _npmi(["t-tan"], ["w-tan-decay"], dataset=dataset),
        "The topics guide the attention": _npmi(["t-tan"], ["constant-query"], dataset=dataset),
    }


def _best_features(accuracy: str) -> list[Pair]:
    others = (method for method in TABLE_3 if method != "t-tan")
    return [Pair(("t-tan", f"{accuracy}.latent"), (m, f"{accuracy}.{features(m)}")) for m in others]


def _better_context(accuracy: str) -> list[Pair]:
    return [Pair(("t-tan", f"{accuracy}.context"), ("t-tan", f"{accuracy}.latent"))]


RIVALS = [method for method in TABLE_2 if method in BASELINES]
MARGIN = 1.1044  # over the best baseline on 20NG, in section 5.3
VANILLA = "vanilla-attention-decay"
(SAME_BAG,) = _npmi(["t-tan"], ["prodlda-cut"])
SAME_SCHEDULE = {name: _npmi(["t-tan"], [VANILLA], dataset=name)[0] for name in BENCHMARKS}
CLAIMS: dict[str, Claims] = {
    "Coherence": {
        "T-TAN beats every baseline": _npmi(["t-tan"], RIVALS),
        "It beats matched ProdLDA": [SAME_BAG],
        f"It beats every baseline by {MARGIN - 1:.1%}": _npmi(["t-tan"], RIVALS, MARGIN),
        # The paper quotes GNB-NTM's score, which our GNB-NTM does not reach.
        "It beats GNB-NTM by GNB-NTM's measure": [
            Pair(("t-tan", "npmi_whole_document"), ("gnb-ntm", "npmi_whole_document"), 1, is_quoted)
            for is_quoted in (False, True)
        ],
    },
    "Ablations": {
        "Attention beats the plain LSTM": _npmi(
            ["vanilla-attention", "w-tan", "t-tan"], ["only-lstm"]
        ),
        "T-TAN beats vanilla attention": _npmi(["t-tan"], ["vanilla-attention"]),
        "It does so if both have the decay": [SAME_SCHEDULE["20ng"]],
        "W-TAN beats vanilla attention": _npmi(["w-tan"], ["vanilla-attention"]),
        "T-TAN beats W-TAN": _npmi(["t-tan"], ["w-tan"]),
        "It does so with and without the decay": [
            *_npmi(["t-tan"], ["w-tan-decay"]),
            *_npmi(["t-tan-no-decay"], ["w-tan"]),
        ],
        "The topics guide the attention": _npmi(["t-tan"], ["constant-query", "shuffled-topics"]),
        "GloVe helps": _npmi(["t-tan"], ["t-tan-no-glove"]),
    },
    "Features": {
        "T-TAN's features classify best": _best_features("accuracy"),
        "They do so if the classifier has a penalty": _best_features("accuracy_standardised"),
        "Its context vector does better": _better_context("accuracy"),
        "It does so if the classifier has a penalty": _better_context("accuracy_standardised"),
    },
    "AG News (ours all have the decay)": _on_one_schedule("agnews"),
    "Yelp (ours all have the decay)": _on_one_schedule("yelp"),
    "Elsewhere": {
        "T-TAN beats the baselines on AG News and Yelp": "we have one seed of each",
        "Its topics are less mixed than ProdLDA's": "the paper gives examples, and no measure",
        "Topic attention improves TAKG": "we lack its training data",
        "Attention costs little time on a V100": "we timed a CPU",
    },
    "Ours, in hindsight": {
        "T-TAN's decay helps vanilla attention": _npmi(
            ["vanilla-attention-decay"], ["vanilla-attention"]
        ),
        "Vanilla attention with it beats matched ProdLDA": _npmi(
            ["vanilla-attention-decay"], ["prodlda-cut"]
        ),
        "The decay helps T-TAN": _npmi(["t-tan"], ["t-tan-no-decay"]),
    },
}


def claims_table(records: Sequence[Record]) -> Table:
    shown: list[Record] = []

    def row(claim: str, pairs: Sequence[Pair] | str) -> Row:
        if isinstance(pairs, str):
            return [f"{claim} ({pairs})", "", "", "", UNTESTED]
        outcome, found = judge(records, pairs)
        if outcome is None or found == UNTESTED:
            return [f"{claim} (runs are missing)", "", "", "", found]
        shown.extend(outcome.runs)
        pair = outcome.pair
        details = [pair.sides] if len(pairs) > 1 else []
        if outcome.seeds < SEEDS:
            details.append("2 seeds")
        digits = 1 if pair.winner[1].startswith("accuracy") else 3
        theirs = "" if pair.papers_gap is None else f"{pair.papers_gap:+z.{digits}f}"
        gap, interval = outcome.difference.cells(digits)
        label = f"{claim} ({', '.join(details)})" if details else claim
        gap += "*" if is_subset(outcome.runs[0]) else ""
        gap += "†" if any(map(is_shrunk, outcome.runs)) else ""
        return [label, theirs, gap, interval, found]

    sections = {kind: [row(*claim) for claim in claims.items()] for kind, claims in CLAIMS.items()}
    notes = [
        "Each figure is a gap in NPMI, or for features in points of accuracy. In the paper's "
        "tables, T-TAN alone has the decay of the learning rate. A claim is about 20NG unless it "
        "says otherwise.",
        "A claim of several comparisons shows the one least favourable to it. The intervals are "
        f"Welch's over {SEEDS} seeds a side, or paired within one model's runs, and are not "
        f"corrected for multiple comparisons. The paper claims a lead of {MARGIN - 1:.1%}, "
        "and the row for that claim shows what is left after adding it to the baseline.",
        *setting_notes("Ours", shown, mark_cpu=True),
    ]
    header = ["Claim", "Paper", "Ours", "95% interval", "Verdict"]
    return Table("claims", "The paper's claims", header, sections, notes, group="About")
