"""The poster's conclusions and our own questions, each judged by the records."""

from dataclasses import dataclass
from statistics import fmean

from reproduce.keywords.rows import METHODS, family
from reproduce.records import Record
from reproduce.render.intervals import difference
from reproduce.render.results import Results, runs_of
from reproduce.render.table import Row, Table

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
    mean, low, high = difference(next(sides), next(sides), "f1")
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
    comparisons = {
        "LSA over LDA": lsa,
        "TAN over LDA": between("tan", "lda"),
        "TAN over LSA": between("tan", "lsa"),
        "Scores alone over constant scores": {
            c.upper(): gap(runs, family("tagger", c), constant) for c in contexts
        },
        "Text and scores over the text alone": {
            c.upper(): gap(runs, family("tagger", c, True), text_only) for c in contexts
        },
    }
    sections: dict[str, list[Row]] = {
        label: [[use, *found.cells()] for use, found in gaps.items() if found]
        for label, gaps in comparisons.items()
        if any(gaps.values())
    }
    notes = [
        "A gap is the mean over five cuts or sizes, with a 95% interval from a paired bootstrap "
        "over the test documents. It counts if the interval excludes zero and four of five agree.",
        *_posters_verdicts(runs, lsa),
        _is_tan_better(comparisons["TAN over LDA"], comparisons["TAN over LSA"]),
    ]
    header = ["For", "F1 gap", "Interval", "Ahead in"]
    title = "The poster's conclusions, tried on this corpus"
    return Table("keywords-conclusions", title, header, sections, notes)


def _posters_verdicts(runs: Runs, lsa: dict[str, Gap | None]) -> list[str]:
    direct, alone, with_text = lsa.values()
    verdicts = ["open, as runs are missing"] * 4
    if direct:
        verdicts[0] = ("within noise", "holds", "does not hold")[direct.lead]
    if alone and with_text:
        is_clear = alone.lead == with_text.lead != 0
        winner = "LSA" if alone.lead > 0 else "LDA"
        verdicts[1] = f"does not hold, as {winner} wins in both uses" if is_clear else "holds"
    taggers = [*family("tagger", "lda"), *family("tagger", "lsa")]
    if all(runs[name] for name in [*taggers, *BASELINES]):
        wins = {b: sum(_f1(runs[name]) > _f1(runs[b]) for name in taggers) for b in BASELINES}
        counts = ", ".join(f"{count} beat {METHODS[name].label}" for name, count in wins.items())
        verdict = "holds" if max(wins.values()) > 1 else "does not hold"
        verdicts[2] = f"{verdict}. Of the ten, {counts}"
    if direct and alone and with_text:
        lsa_time, lda_time = (runs[f"{name}-5"][0]["context_seconds"] for name in ("lsa", "lda"))
        behind = [use for use, found in lsa.items() if found and found.lead < 0]
        verdict = "holds" if lsa_time < lda_time else "does not hold"
        verdict += f", except for {' and '.join(behind)}" * (bool(behind) and verdict == "holds")
        verdicts[3] = f"{verdict}. LSA takes {lsa_time:.0f} s to fit, and LDA {lda_time:.0f} s"
    claims = (
        "LSA is a little better than LDA for direct ranking",
        "Neither wins clearly as a network's input",
        "Networks on surprisal alone beat baselines in several cases",
        "LSA is cheaper, and a suitable context",
    )
    return [f"{claim}: {verdict}." for claim, verdict in zip(claims, verdicts, strict=True)]


def _is_tan_better(*rivals: dict[str, Gap | None]) -> str:
    def answer(use: str) -> str:
        leads = [found.lead for rival in rivals if (found := rival[use])]
        if len(leads) < len(rivals):
            return "open"
        return ("within noise", "yes", "no")[min(leads)]

    answers = "; ".join(f"for {use}, {answer(use)}" for use in USES)
    return f"TAN-NTM is a better context than both: {answers}."


def _f1(runs: list[Record]) -> float:
    return fmean(run["f1"] for run in runs)
