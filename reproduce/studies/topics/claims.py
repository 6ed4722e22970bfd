"""The paper's claims, each judged by our records, and the verdict in three sentences."""

from collections.abc import Sequence
from statistics import fmean

from reproduce.catalogue import BASELINES, DATASET_LABELS, TABLE_2, TABLE_3, features
from reproduce.records import Record
from reproduce.render.means import mean
from reproduce.render.results import epochs_of, is_shrunk, runs_of, setting_notes
from reproduce.render.table import Row, Table
from reproduce.render.verdicts import FAILS, HOLDS, UNCLEAR, UNTESTED
from reproduce.studies.topics.comparisons import DATASET, SEEDS, Pair, judge, published_score

REPRODUCED_WITHIN = 0.01


def _npmi(winners: Sequence[str], losers: Sequence[str], factor: float = 1.0) -> list[Pair]:
    return [Pair((a, "npmi"), (b, "npmi"), factor) for a in winners for b in losers]


def _best_features(accuracy: str) -> list[Pair]:
    others = (method for method in TABLE_3 if method != "t-tan")
    return [Pair(("t-tan", f"{accuracy}.latent"), (m, f"{accuracy}.{features(m)}")) for m in others]


def _better_context(accuracy: str) -> list[Pair]:
    return [Pair(("t-tan", f"{accuracy}.context"), ("t-tan", f"{accuracy}.latent"))]


RIVALS = [method for method in TABLE_2 if method in BASELINES]
MARGIN = 1.1044  # over the best baseline on 20NG, in section 5.3
SAME_BAG = _npmi(["t-tan"], ["prodlda-cut"])
SAME_SCHEDULE = _npmi(["t-tan"], ["vanilla-attention-decay"])
# A claim's comparisons, or why there are none.
CLAIMS: dict[str, dict[str, list[Pair] | str]] = {
    "Coherence": {
        "T-TAN beats every baseline": _npmi(["t-tan"], RIVALS),
        "It does so on the same bag": SAME_BAG,
        f"It beats them with {MARGIN - 1:.1%} added": _npmi(["t-tan"], RIVALS, MARGIN),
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
        "It does so on the same schedule": SAME_SCHEDULE,
        "W-TAN beats vanilla attention": _npmi(["w-tan"], ["vanilla-attention"]),
        "The top topic beats weighting": _npmi(["t-tan"], ["w-tan"]),
        "It does so on either schedule": [
            *_npmi(["t-tan"], ["w-tan-decay"]),
            *_npmi(["t-tan-no-decay"], ["w-tan"]),
        ],
        "The topics guide the attention": _npmi(["t-tan"], ["constant-query", "shuffled-topics"]),
        "GloVe helps": _npmi(["t-tan"], ["t-tan-no-glove"]),
    },
    "Features": {
        "T-TAN's classify best": _best_features("accuracy"),
        "They do so if the classifier has a penalty": _best_features("accuracy_standardised"),
        "Its context vector does better": _better_context("accuracy"),
        "It does so if the classifier has a penalty": _better_context("accuracy_standardised"),
    },
    "Elsewhere": {
        "The same on AG News and Yelp": "we have subsets",
        "Its topics are less mixed than ProdLDA's": "the paper gives examples, and no measure",
        "Topic attention improves TAKG": "we lack its training data",
        "Attention costs little time on a V100": "we timed a CPU",
    },
    "Ours, in hindsight": {
        "T-TAN's decay helps vanilla attention": _npmi(
            ["vanilla-attention-decay"], ["vanilla-attention"]
        ),
        "That beats ProdLDA on the same bag": _npmi(["vanilla-attention-decay"], ["prodlda-cut"]),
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
        details = [pair.sides] * (len(pairs) > 1) + ["2 seeds"] * (outcome.seeds < SEEDS)
        digits = 1 if pair.winner[1].startswith("accuracy") else 3
        theirs = "" if pair.papers_gap is None else f"{pair.papers_gap:+z.{digits}f}"
        gap, interval = outcome.difference.cells(digits)
        label = f"{claim} ({', '.join(details)})" if details else claim
        return [label, theirs, gap + "†" * any(map(is_shrunk, outcome.runs)), interval, found]

    sections = {kind: [row(*claim) for claim in claims.items()] for kind, claims in CLAIMS.items()}
    notes = [
        "Gaps are in NPMI, or for features in points of accuracy. Paper: the same gap in its own "
        "tables. One above our interval is larger than our runs allow.",
        "A claim of several comparisons shows the one least favourable to it. Intervals are "
        f"Welch's over {SEEDS} seeds a side, or paired within one model's runs, and are not "
        f"widened for their number. {MARGIN - 1:.1%} is the lead that the paper claims.",
        *setting_notes("Ours", shown, mark_cpu=True),
    ]
    header = ["Claim", "Paper", "Ours", "95% interval", "Verdict"]
    title = f"The paper's claims, on {DATASET_LABELS[DATASET]}"
    return Table("claims", title, header, sections, notes, group="About")


def verdict_sentences(records: Sequence[Record]) -> list[str]:
    return [
        _reproduction(records),
        _lead(records, SAME_BAG[0], "a ProdLDA with the same bag of words and as many trials"),
        _lead(records, SAME_SCHEDULE[0], "the same network and schedule with topic-free attention"),
    ]


def _baselines_gaps(records: Sequence[Record], column: str) -> str:
    """The range of ours minus the paper's NPMI."""
    gaps = [
        ours - (published_score((method, "npmi")) or 0.0)
        for method in RIVALS
        if (ours := mean(runs_of(records, DATASET, method), column)) is not None
    ]
    return f"{min(gaps):+.3f} to {max(gaps):+.3f}" if gaps else ""


def _reproduction(records: Sequence[Record]) -> str:
    runs = runs_of(records, DATASET, "t-tan")
    ours, theirs = fmean(run["npmi"] for run in runs), published_score(("t-tan", "npmi")) or 0.0
    outcome = "We come" if ours - theirs >= -REPRODUCED_WITHIN else "We do not come"
    sizes = "at the paper's sizes" if runs[0]["profile"] == "paper" else "with a smaller model"
    seeds = f"{len(runs)} seed{'s' * (len(runs) > 1)}"
    epochs = f", {epochs_of(runs)} epochs" if any("epochs" in run for run in runs) else ""
    sentence = (
        f"**{outcome} within {REPRODUCED_WITHIN} of the paper's NPMI** on 20 Newsgroups: T-TAN "
        f"scores {ours:.3f} {sizes} ({seeds}{epochs}) against {theirs:.3f}"
    )
    if gaps := _baselines_gaps(records, "Train"):
        sentence += f", and our baselines differ from the paper's by {gaps}"
    # The code of NB-NTM and GNB-NTM reports its best epoch, and their last is far below it.
    if gaps := _baselines_gaps(records, "Peak"):
        sentence += f" ({gaps} at their best epochs)"
    return f"{sentence}."


def _lead(records: Sequence[Record], pair: Pair, rival: str) -> str:
    outcome, found = judge(records, [pair])
    if outcome is None:
        return f"Its lead over {rival} is **{UNTESTED}**."
    finding = {HOLDS: "is ahead of", FAILS: "is behind", UNCLEAR: "cannot be told from"}[found]
    gap, interval = outcome.difference.cells()
    subject = "A smaller T-TAN" if is_shrunk(outcome.runs[0]) else "T-TAN"
    return f"{subject} **{finding}** {rival} ({gap}, 95% interval {interval})."
