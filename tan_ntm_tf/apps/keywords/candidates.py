"""The words and phrases of a document that could be keywords, and counts of them over a corpus."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Any, Self

from tan_ntm_tf.apps.keywords.settings import MAX_WORDS
from tan_ntm_tf.apps.keywords.text import HYPHENS, Document, Joint
from tan_ntm_tf.text.privacy import VERY_MANY

MAX_PARTS = 12

Candidates = dict[str, list[int]]  # from a normalised phrase to the first word of each occurrence


@dataclass(frozen=True, eq=False)
class KnownKeywords:
    """For each keyword of the training documents, the number of documents that have it …"""

    as_keyword: Mapping[str, int] = field(default_factory=dict)
    in_text: Mapping[str, int] = field(default_factory=dict)
    as_both: Mapping[str, int] = field(default_factory=dict)

    @classmethod
    def count(cls, gold: Iterable[Set[str]], found: Iterable[Set[str]]) -> Self:
        as_keyword, in_text, as_both = Counter[str](), Counter[str](), Counter[str]()
        for own, in_document in zip(gold, found, strict=True):
            as_keyword.update(sorted(own))
            in_text.update(sorted(in_document))
            as_both.update(sorted(own & in_document))
        return cls(dict(as_keyword), dict(in_text), dict(as_both))

    @cached_property
    def beginnings(self) -> set[str]:
        """Each keyword's first word, first two words, and so on."""
        parts = (key.split() for key in self.as_keyword)
        return {" ".join(own[:n]) for own in parts for n in range(1, len(own) + 1)}


def find_candidates(document: Document, known: KnownKeywords) -> Candidates:
    """Short runs of whole words between stop words and punctuation, and any known keyword."""
    stems, joints, count = document.stems, document.joints + bytes([Joint.SENTENCE]), len(document)
    is_glued = [Joint.GLUED in (joints[n], joints[n + 1]) for n in range(count)]
    is_common = [
        stop and not document.is_acronym(n) for n, stop in enumerate(document.is_stop_word)
    ]
    # The "in" of "Plug-in" is no stop word.
    is_stop = [common and not glued for common, glued in zip(is_common, is_glued, strict=True)]
    is_content = [
        not common and (len(stem) > 1 or stem.isupper()) and not stem.isdigit()
        for stem, common in zip(stems, is_common, strict=True)
    ]
    # Neither "Plug" nor the "Betriebs" of "Betriebs- und Personalrat" is a word of its own.
    is_cut = [
        joint == Joint.GLUED or document.text[end : end + 1] in HYPHENS
        for joint, end in zip(joints[1:], document.ends, strict=True)
    ]

    candidates: Candidates = defaultdict(list)
    for first in range(count):
        key, words, has_content = stems[first], 1, False
        is_run = joints[first] != Joint.GLUED
        for last in range(first, min(count, first + MAX_PARTS)):
            is_run = is_run and not is_stop[last] and words <= MAX_WORDS
            if not is_run and key not in known.beginnings:
                break
            has_content = has_content or is_content[last]
            following = joints[last + 1]
            if key in known.as_keyword or (is_run and has_content and not is_cut[last]):
                candidates[key].append(first)
            if following > Joint.SPACE:
                break
            key, words = f"{key} {stems[last + 1]}", words + (following == Joint.SPACE)
    return dict(candidates)


def count_phrases(
    documents: Iterable[Document], is_own: Iterable[Any] | None = None
) -> dict[str, tuple[int, int, int]]:
    """In how many documents a candidate occurs, occurs twice, and is in the title.

    Those of only one document are most of them, and are left out. `is_own` says of each document's
    words whether they are its own, so that a quotation does not make a second document.
    """
    occurs, recurs, in_title, authors = (Counter[str]() for _ in range(4))
    for document, own in zip(documents, is_own or repeat(None), strict=False):
        found = find_candidates(document, KnownKeywords())
        occurs.update(found.keys())
        recurs.update(key for key, firsts in found.items() if len(firsts) > 1)
        in_title.update(key for key, firsts in found.items() if firsts[0] < document.title_length)
        authors.update(
            key for key, firsts in found.items() if own is None or any(own[n] for n in firsts)
        )
    # Sorted, so that they are in the order of no document.
    shared = sorted(key for key, rows in occurs.items() if authors[key] > 1 or rows >= VERY_MANY)
    return {key: (occurs[key], recurs[key], in_title[key]) for key in shared}
