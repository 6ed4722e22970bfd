"""The rows of the keyword table, and the poster's numbers. Needs the standard library alone."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

CUTS = ("5", "10", "10%", "20%", "30%")
SIZES = ("256", "512", "1024", "2x256", "2x512")
CONTEXTS = {"lda": "LDA", "lsa": "LSA", "lda-mixture": "Mixture", "tan": "TAN"}


@dataclass(frozen=True)
class Method:
    label: str
    kind: Literal["default", "tf-idf", "found", "ner", "textrank", "ranking", "tagger"]
    size: str = ""  # one of CUTS or SIZES
    context: str = ""  # one of CONTEXTS, or "constant"
    reads_text: bool = False
    uses_labels: bool = False

    def runs_on(self, dataset: str) -> bool:
        """Inspec is there to check the defaults in English."""
        return dataset != "inspec" or self.kind in ("default", "tf-idf", "found")


def _rankings(context: str) -> dict[str, Method]:
    return {
        f"{context}-{cut.replace('%', 'pct')}": Method(
            f"{CONTEXTS[context]} {cut}", "ranking", cut, context
        )
        for cut in CUTS
    }


def _taggers(context: str, reads_text: bool, sizes: tuple[str, ...] = SIZES) -> dict[str, Method]:
    inputs = ["T"] if reads_text else []
    if context:
        inputs.append(CONTEXTS.get(context, context))
    return {
        "-".join(["rnn", *inputs, size]).lower(): Method(
            f"RNN {'+'.join(inputs)}, {size.replace('x', '×')}",
            "tagger",
            size,
            context,
            reads_text,
            uses_labels=True,
        )
        for size in sizes
    }


# In the order in which they are run.
METHODS = {
    "default-supervised": Method("Default with labels", "default", uses_labels=True),
    "default-unsupervised": Method("Default, no labels", "default"),
    "found-keywords-2": Method("Found keywords 2", "found", "2", uses_labels=True),
    "tf-idf-5": Method("tf-idf 5", "tf-idf", "5"),
    "ner": Method("NER", "ner"),
    **{f"textrank-{n}": Method(f"TextRank {n}", "textrank", n) for n in CUTS[:2]},
    **{name: row for context in CONTEXTS for name, row in _rankings(context).items()},
    **_taggers("", reads_text=True),
    **_taggers("constant", reads_text=False, sizes=SIZES[:1]),
    **{
        name: row
        for context in ("lda", "lsa", "tan")
        for reads_text in (False, True)
        for name, row in _taggers(context, reads_text).items()
    },
}


def family(kind: str, context: str, reads_text: bool = False) -> list[str]:
    """The names of the rows that differ in size alone."""
    wanted = kind, context, reads_text
    return [name for name, m in METHODS.items() if (m.kind, m.context, m.reads_text) == wanted]


@cache
def poster() -> dict[str, list[float]]:
    """a1 to a5, precision, recall and F1, as they are printed."""
    return dict(json.loads(Path(__file__).with_name("poster.json").read_bytes())["rows"])
