"""The Topic Context Model's scores of keyword sets. docs/keywords.md defines them."""

from collections.abc import Sequence, Set
from statistics import fmean

MEASURES = ("a1", "a2", "a3", "a4", "a5", "precision", "recall", "f1")


def judge(found: Set[str], gold: Set[str]) -> dict[str, float]:
    """One document, which has gold keywords.

    >>> judge({"a", "c"}, {"a", "b"})["f1"]
    0.5
    """
    hits = len(found & gold)
    return {
        **{f"a{k}": float(hits >= min(k, len(gold))) for k in range(1, 6)},
        "precision": hits / max(len(found), 1),
        "recall": hits / len(gold),
        "f1": 2 * hits / (len(found) + len(gold)),
    }


def scores(found: Sequence[Set[str]], gold: Sequence[Set[str]]) -> dict[str, float]:
    """Means over the documents that have gold keywords. Empty if none has."""
    judged = [judge(own, wanted) for own, wanted in zip(found, gold, strict=True) if wanted]
    return {name: fmean(one[name] for one in judged) for name in MEASURES if judged}
