"""What the extractor knows about a candidate: one row of numbers for each.

A saved network reads these columns, so a column may be added but never changed.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.keywords.candidates import Candidates, KnownKeywords
from tan_ntm_tf.apps.keywords.text import HYPHENS, Document, Joint

PhraseCounts = Mapping[str, Sequence[int]]


class Features(NamedTuple):
    """Counts are logarithms. Shares are over the candidate's occurrences in this document."""

    uses: float
    position: float  # of the first use
    in_title: float
    title_length: float  # if it is in the title
    in_title_and_text: float
    document_length: float
    two_words: float
    more_words: float
    parts: float  # "E-Mail" is one word of two parts
    letters: float
    capital_last: float  # the share whose last word has a capital that no sentence start explains
    small_last: float
    small_first: float  # of a phrase
    acronym: float
    starts_run: float  # the share that no other content word precedes
    ends_run: float
    inside_compound: float
    within_words: float  # uses inside longer words, as of "Statistik" in "Statistikbuch"
    word_uses: float  # of its least used word
    verb_ending: float
    other_documents: float
    recurs_elsewhere: float  # how likely it is to be used twice where it is used
    in_other_titles: float
    phrase_elsewhere: float  # the share of its rarest word's documents that have the phrase


class LabelFeatures(NamedTuple):
    surprisal: float  # the mean of its words' scores
    is_known: float
    as_keyword: float
    seen: float
    hit_rate: float  # how often it was a keyword where it occurred
    miss_rate: float  # how often it did not occur where it was a keyword


def describe(
    document: Document, candidates: Candidates, phrases: PhraseCounts, in_collection: bool
) -> NDArray[np.float32]:
    """`Features`, (candidates, columns). `phrases` counts this document if it is in there."""
    text, joints = document.text, document.joints + bytes([Joint.SENTENCE])
    is_stop = document.is_stop_word + b"\1"
    is_capital = [text[start].isupper() for start in document.starts]
    word_uses, within_words = Counter(document.stems), uses_within_words(document.stems)

    def elsewhere(key: str, firsts: Sequence[int] = ()) -> tuple[int, int, int]:
        occurs, recurs, in_title = phrases.get(key, (0, 0, 0))
        if in_collection:
            occurs, recurs = occurs - 1, recurs - (len(firsts) > 1)
            in_title -= bool(firsts) and firsts[0] < document.title_length
        # One other document would show in training, but not later, since it is not stored.
        return (occurs, max(recurs, 0), max(in_title, 0)) if occurs > 1 else (0, 0, 0)

    def row(key: str, firsts: list[int]) -> Features:
        stems, first, uses = key.split(), firsts[0], len(firsts)
        size, written = len(stems), document.written(first, len(stems))
        words, in_title = len(written.split()), first < document.title_length
        occurs, recurs, in_titles = elsewhere(key, firsts)
        capitals = smalls = small_firsts = starts = ends = inside = 0
        for start in firsts:
            end = start + size
            after = text[document.ends[end - 1] : document.ends[end - 1] + 1]
            capitals += is_capital[end - 1] and joints[end - 1] != Joint.SENTENCE
            smalls += not is_capital[end - 1]
            small_firsts += words > 1 and not is_capital[start]
            starts += joints[start] > Joint.SPACE or is_stop[start - 1]
            ends += joints[end] > Joint.SPACE or is_stop[end]
            inside += Joint.GLUED in (joints[start], joints[end]) or after in HYPHENS
        rarest = min(elsewhere(stem)[0] or math.inf for stem in stems) if size > 1 else math.inf
        return Features(
            uses=math.log(uses),
            position=math.log1p(first),
            in_title=in_title,
            title_length=in_title and math.log(document.title_length),
            in_title_and_text=in_title and firsts[-1] >= document.title_length,
            document_length=math.log(len(document)),
            two_words=words == 2,
            more_words=max(words - 2, 0),
            parts=size - words,
            letters=math.log(len(key) / size),
            capital_last=capitals / uses,
            small_last=smalls / uses,
            small_first=small_firsts / uses,
            acronym=written.isupper(),
            starts_run=starts / uses,
            ends_run=ends / uses,
            inside_compound=inside / uses,
            within_words=math.log1p(within_words[key]),
            word_uses=math.log(min(map(word_uses.__getitem__, stems))),
            verb_ending=written.endswith(("ed", "ly")),
            other_documents=math.log1p(occurs),
            recurs_elsewhere=math.log((recurs + 0.3) / (occurs + 2)),
            in_other_titles=math.log((in_titles + 0.2) / (occurs + 2)),
            phrase_elsewhere=min(occurs / rarest, 1),
        )

    rows = [*map(row, candidates, candidates.values())]
    return np.array(rows, np.float32).reshape(-1, len(Features._fields))


def describe_labels(
    candidates: Candidates, known: KnownKeywords, scores: Sequence[float]
) -> NDArray[np.float32]:
    """`LabelFeatures`. `scores` has the squashed surprisal of each of the document's words."""

    def row(key: str, firsts: list[int]) -> LabelFeatures:
        own = scores[firsts[0] : firsts[0] + 1 + key.count(" ")]
        as_keyword = known.as_keyword.get(key, 0)
        seen, hits = (
            (known.in_text.get(key, 0), known.as_both.get(key, 0)) if as_keyword else (0, 0)
        )
        return LabelFeatures(
            surprisal=sum(own) / len(own),
            is_known=as_keyword > 0,
            as_keyword=math.log1p(as_keyword),
            seen=math.log1p(seen),
            hit_rate=math.log((hits + 0.3) / (seen + 1)),
            miss_rate=(as_keyword - hits) / (as_keyword + 1),
        )

    rows = [*map(row, candidates, candidates.values())]
    return np.array(rows, np.float32).reshape(-1, len(LabelFeatures._fields))


def uses_within_words(stems: Sequence[str]) -> Counter[str]:
    """How many words begin or end with each shorter word of the same text."""
    uses, within = Counter(stems), Counter[str]()
    for stem, count in uses.items():
        for size in range(4, min(len(stem), 40) - 2):
            for part in (stem[:size], stem[-size:]):
                if part in uses:
                    within[part] += count
    return within
