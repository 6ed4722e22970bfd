"""TAKG's scores of ranked keyphrases. docs/tags.md defines them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from nltk.stem import PorterStemmer
from numpy.typing import NDArray

CUTOFFS = (1, 3, 5, 10)
MAX_PREDICTIONS = 50
REFUSED_TOKENS = {",", ".", "<unk>"}

Phrase = Sequence[str]
Stems = tuple[str, ...]

stem = lru_cache(200_000)(PorterStemmer().stem)  # it also lowers the case


@dataclass(frozen=True)
class Judged:
    """One post: whether each prediction is right, and how many gold phrases it has."""

    hits: Sequence[bool]
    gold: int

    def rates(self, k: int) -> tuple[float, float, float]:
        """Precision, recall and average precision. A short list is not filled up to k."""
        hits, gold = self.hits[:k], max(self.gold, 1)
        ranks = enumerate(zip(hits, accumulate(hits), strict=True), start=1)
        average = sum(so_far / rank for rank, (hit, so_far) in ranks if hit) / gold
        return sum(hits) / max(len(hits), 1), sum(hits) / gold, average


def stems(phrase: Phrase) -> Stems:
    return tuple(map(stem, phrase))


def distinct(predictions: Sequence[Phrase]) -> dict[Stems, Phrase]:
    """The predictions that take up a rank, by their stems. An empty one does."""
    kept: dict[Stems, Phrase] = {}
    for phrase in predictions[:MAX_PREDICTIONS]:
        if REFUSED_TOKENS.isdisjoint(phrase):
            kept.setdefault(stems(phrase), phrase)
    return kept


def judge(predictions: Sequence[Phrase], gold: Iterable[Phrase]) -> Judged:
    wanted = set(map(stems, filter(None, gold)))
    return Judged([phrase in wanted for phrase in distinct(predictions)], len(wanted))


def scores(posts: Sequence[Judged]) -> dict[str, float]:
    """Fractions, under names such as `f1@5`. Precision, recall and F1 are macro averages."""
    result: dict[str, float] = {}
    for k in CUTOFFS:
        precision, recall, average = np.mean([post.rates(k) for post in posts] or [(0, 0, 0)], 0)
        hits = sum(sum(post.hits[:k]) for post in posts)
        slots = sum(len(post.hits[:k]) + post.gold for post in posts)
        result |= {
            f"precision@{k}": float(precision),
            f"recall@{k}": float(recall),
            f"f1@{k}": float(f1(precision, recall)),
            f"micro_f1@{k}": 2 * hits / max(slots, 1),
            f"map@{k}": float(average),
        }
    return result


def scores_by_presence(
    predictions: Sequence[Sequence[Phrase]],
    gold: Sequence[Sequence[Phrase]],
    texts: Sequence[Phrase],
) -> dict[str, dict[str, float]]:
    """Of the phrases that are `present` in their post, and of the `absent` ones."""
    groups: dict[str, list[Judged]] = {"present": [], "absent": []}
    for predicted, wanted, tokens in zip(predictions, gold, texts, strict=True):
        text, ranked = _spaced(tokens), distinct(predicted).values()
        for name, posts in groups.items():
            own = [
                [phrase for phrase in side if (_spaced(phrase) in text) == (name == "present")]
                for side in (ranked, wanted)
            ]
            if own[1]:
                posts.append(judge(*own))
    return {name: scores(posts) for name, posts in groups.items()}


def f1(precision: Any, recall: Any) -> NDArray[np.float64]:
    """Of the two means over posts, which is not the mean of the posts' F1."""
    return np.asarray(2 * precision * recall / np.maximum(precision + recall, 1e-12))


def _spaced(phrase: Phrase) -> str:
    return f" {' '.join(stems(phrase))} "
