"""The poster's conclusions and our own questions, each judged by the records."""

from dataclasses import dataclass
from statistics import fmean

from reproduce.records import Record
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table
from reproduce.render.verdicts import FAILS, HOLDS, UNCLEAR, UNTESTED, over_documents
from reproduce.studies.keywords.rows import METHODS, family

Runs = dict[str, list[Record]]

BASELINES = ("ner", "textrank-5", "textrank-10")
# What the scores are used for, and the arguments by which `family` finds those rows.
USES = {
    "direct ranking": ("ranking", False),
    "taggers on scores alone": ("tagger", False),
    "taggers with the text": ("tagger", True),
}


@dataclass(frozen=True)
class Gap:
    """In F1, of one family of rows over another, size by size."""

    mean: float
    low: float
    high: float
    wins: int
    pairs: int

    @property
    def lead(self) -> int:
        """1 or -1 if the interval and all sizes but one agree, and otherwise 0."""
        if self.low > 0 and self.wins >= self.pairs - 1:
            return 1
        return -1 if self.high < 0 and self.wins <= 1 else 0

    def cells(self) -> Row:
        interval = f"{self.low:+.3f} to {self.high:+.3f}"
        return [f"{self.mean:+.3f}", interval, f"{self.wins} of {self.pairs}"]


def gap(runs: Runs, names: list[str], others: list[str]) -> Gap | None:
    """None until both sides have all their rows."""
    if not all(runs[name] for name in [*names, *others]):
        return None
    others = others * len(names) if len(others) == 1 else others
    wins = sum(_f1(runs[a]) > _f1(runs[b]) for a, b in zip(names, others, strict=True))
    sides = ([run for name in side for run in runs[name]] for side in (names, others))
    mean, low, high = over_documents(next(sides), next(sides), "f1")
    return Gap(mean, low, high, wins, len(names))


def conclusions(results: Results, dataset: str) -> Table:
    runs = {name: runs_of(results.newest, dataset, name) for name in METHODS}

    def between(context: str, other: str) -> dict[str, Gap | None]:
        return {
            use: gap(runs, family(kind, context, text), family(kind, other, text))
            for use, (kind, text) in USES.items()
        }

    lsa, text_only = between("lsa", "lda"), family("tagger", "", True)
    constant, contexts = family("tagger", "constant"), ("lda", "lsa", "tan")
    scored = [name for name in BASELINES if runs[name]]
    best = max(scored, key=lambda name: _f1(runs[name]), default=BASELINES[0])
    alone = {c.upper(): gap(runs, family("tagger", c), constant) for c in contexts}
    over_best = {c.upper(): gap(runs, family("tagger", c), [best]) for c in contexts}
    with_text = {c.upper(): gap(runs, family("tagger", c, True), text_only) for c in contexts}
    comparisons = {
        "LSA over LDA": lsa,
        "TAN over LDA": between("tan", "lda"),
        "TAN over LSA": between("tan", "lsa"),
        "Scores alone over constant scores": alone,
        f"Scores alone over {METHODS[best].label}": over_best,
        "Text and scores over the text alone": with_text,
    }
    sections: dict[str, list[Row]] = {
        label: [[use, *found.cells()] for use, found in gaps.items() if found]
        for label, gaps in comparisons.items()
        if any(gaps.values())
    }
    notes = [
        "A gap is the mean over five cuts or sizes, with a 95% interval from a paired bootstrap "
        "over the test documents. It counts if the interval excludes zero and four of five agree.",
        f"LSA is a little better than LDA for direct ranking: {_verdict([lsa['direct ranking']])}.",
        _no_clear_winner(lsa["taggers on scores alone"], lsa["taggers with the text"]),
        _beats_baselines(runs, [side[c] for side in (alone, over_best) for c in ("LDA", "LSA")]),
        _is_cheaper(runs),
        "LSA is a suitable context, so better than none: on scores alone, "
        f"{_verdict([alone['LSA']])}; with the text, {_verdict([with_text['LSA']])}.",
        _is_tan_better(comparisons["TAN over LDA"], comparisons["TAN over LSA"]),
    ]
    header = ["Use", "Gap in F1", "95% interval", "Settings that agree"]
    title = "The poster's conclusions, tried on this corpus"
    return Table("keywords-conclusions", title, header, sections, notes, "Comparison")


def _verdict(gaps: list[Gap | None]) -> str:
    leads = [found.lead for found in gaps if found]
    return (UNCLEAR, HOLDS, FAILS)[min(leads)] if len(leads) == len(gaps) else UNTESTED


def _no_clear_winner(alone: Gap | None, with_text: Gap | None) -> str:
    """Two uses with different winners show it. Two ties show nothing."""
    outcome = UNTESTED
    if alone and with_text:
        first, second = (("neither", "LSA", "LDA")[found.lead] for found in (alone, with_text))
        outcome = (UNCLEAR, FAILS, HOLDS)[alone.lead * with_text.lead]
        outcome += f". On scores alone {first} wins, and with the text {second}"
    return f"Neither wins clearly as a network's input: {outcome}."


def _beats_baselines(runs: Runs, gaps: list[Gap | None]) -> str:
    """A win over a baseline says nothing of surprisal where constant scores win too."""
    claim = f"Networks on surprisal alone beat the baselines: {_verdict(gaps)}."
    (constant,) = (runs[name] for name in family("tagger", "constant"))
    beaten = [b for b in BASELINES if constant and runs[b] and _f1(constant) > _f1(runs[b])]
    names = " and ".join(METHODS[name].label for name in beaten)
    return f"{claim} But a network that sees no surprisal beats {names} too." if beaten else claim


def _is_cheaper(runs: Runs) -> str:
    if not (runs["lsa-5"] and runs["lda-5"]):
        return f"LSA is cheaper: {UNTESTED}."
    lsa, lda = (runs[f"{name}-5"][0]["context_seconds"] for name in ("lsa", "lda"))
    outcome = HOLDS if lsa < lda else FAILS
    return f"LSA is cheaper: {outcome}. It takes {lsa:.0f} s to fit, and LDA {lda:.0f} s."


def _is_tan_better(*rivals: dict[str, Gap | None]) -> str:
    answers = (f"for {use}, {_verdict([rival[use] for rival in rivals])}" for use in USES)
    return f"Our own question, whether TAN-NTM is a better context than both: {'; '.join(answers)}."


def _f1(runs: list[Record]) -> float:
    return fmean(run["f1"] for run in runs)
