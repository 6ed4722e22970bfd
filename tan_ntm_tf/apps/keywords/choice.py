"""From a document's scored candidates to its keywords."""

import heapq
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from tan_ntm_tf.apps.keywords.candidates import Candidates
from tan_ntm_tf.apps.keywords.meaning import direction
from tan_ntm_tf.apps.keywords.phrases import Values
from tan_ntm_tf.apps.keywords.settings import Keyword, Wishes
from tan_ntm_tf.apps.keywords.text import Document, Joint, Reader
from tan_ntm_tf.embeddings.pieces import Vectors

MOST = 20  # keywords of a document, where no number is asked for

Discount = Callable[[str, str], float]  # the share of its score that a key keeps beside another


def is_part(key: str, other: str) -> bool:
    return f" {key} " in f" {other} "


def unless_nested(key: str, chosen: str) -> float:
    return 0 if is_part(key, chosen) or is_part(chosen, key) else 1


def keywords_of(
    document: Document,
    reader: Reader,
    candidates: Candidates,
    scores: Values,
    wishes: Wishes,
    discount: Discount = unless_nested,
) -> list[Keyword]:
    keys = list(candidates)
    if wishes.min_words > 1 or wishes.max_words:
        counts = (_count_words(document, key, candidates[key][0]) for key in keys)
        rows = [n for n, count in enumerate(counts) if wishes.allows(count)]
        keys, scores = [keys[n] for n in rows], scores[rows]

    @cache
    def meaning(key: str) -> Vectors:
        first = candidates[key][0]
        return direction(map(document.written, range(first, first + 1 + key.count(" "))))

    def varied(key: str, chosen: str) -> float:
        is_nested = not unless_nested(key, chosen)
        likeness = 1 if is_nested else min(max(float(meaning(key) @ meaning(chosen)), 0), 1)
        return discount(key, chosen) * (1 - wishes.variety * likeness) ** 2

    return [
        Keyword(_spelling(document, key, candidates[key], reader), score)
        for key, score in choose(keys, scores, wishes.top, varied if wishes.variety else discount)
    ]


def choose(
    keys: Sequence[str], scores: Values, top: int | None, discount: Discount = unless_nested
) -> list[tuple[str, float]]:
    """The best first, each with what is left of its score beside those before it."""
    chosen: dict[str, float] = {}
    waiting = [(-score, n) for n, score in enumerate(scores.tolist())]
    heapq.heapify(waiting)
    while waiting and len(chosen) < (top or MOST):
        # Scores only fall, so one that is still the highest when worked out again is the best.
        earlier, n = heapq.heappop(waiting)
        share = min((discount(keys[n], other) for other in chosen), default=1)
        score = share * float(scores[n])
        if score < -earlier and share:
            heapq.heappush(waiting, (-score, n))
        elif share:
            chosen[keys[n]] = score
    if top or not chosen:
        return list(chosen.items())
    # F1 is 2 · hits / (chosen + gold), and the scores stand for the expected number of each.
    expected_f1 = np.cumsum([*chosen.values()]) / (np.arange(1, len(chosen) + 1) + scores.sum())
    return list(chosen.items())[: expected_f1.argmax() + 1]


def _count_words(document: Document, key: str, first: int) -> int:
    inner = document.joints[first + 1 : first + 1 + key.count(" ")]
    return 1 + len(inner) - inner.count(Joint.GLUED)


def _spelling(document: Document, key: str, firsts: Sequence[int], reader: Reader) -> str:
    """The commonest in this document, and of those the shortest, which is the least inflected."""
    size = 1 + key.count(" ")
    uses = Counter(reader.spelled(document.written(first, size)) for first in firsts)
    return min(uses, key=lambda written: (-uses[written], len(written)))
