"""The words that show a topic: the clause of each mention, and one sentence for each topic."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.results import RowTopics
from tan_ntm_tf.text.clauses import bare, goes_on, in_clauses, sentences
from tan_ntm_tf.text.entities import unescape
from tan_ntm_tf.text.privacy import without_contacts

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.model.fitted import Fitted

CANDIDATES, READ = 15, 1_500  # of a topic's texts, and of their characters, for its sentence
SHORTEST, LONGEST = 40, 120  # characters of a sentence that reads well beside a name

Rows = NDArray[np.int64]


class Quote(NamedTuple):
    """Both are parts of the text, letter for letter. The surroundings keep to its sentence."""

    clause: str
    surroundings: str


def quotes(model: "Fitted", texts: Sequence[str], rows: Rows, columns: Rows) -> list[Quote]:
    """For each row and topic, the clause that is likeliest to mention it when it is read alone."""
    assert model.mention_table
    distinct, places = np.unique(rows, return_inverse=True)
    clauses = in_clauses([texts[row] for row in distinct.tolist()])
    corpus, firsts = model.lexicon.encode(clauses.texts), clauses.firsts.tolist()
    chances = model.edited_topics.chances(model.mention_table.by_words(corpus), corpus)
    found = []
    for place, column in zip(places.tolist(), columns.tolist(), strict=True):
        first, end = firsts[place : place + 2]
        best = first + int(chances[first:end, column].argmax())
        has_before = best > first and goes_on(*clauses.texts[best - 1 : best + 1])
        has_after = best + 1 < end and goes_on(*clauses.texts[best : best + 2])
        around = clauses.texts[best - has_before : best + 1 + has_after]
        found.append(Quote(bare(clauses.texts[best]), "".join(around)))
    return found


def telling_texts(
    model: "Fitted", texts: Sequence[str], row_topics: RowTopics, count: int
) -> list[list[str]]:
    """For each topic, its most typical texts. Where a text has several subjects, their clauses."""
    found = []
    for column, rows in enumerate(_telling_rows(model, row_topics, 4 * count)):
        own = [texts[row] for row in rows.tolist()]
        if model.has_several_subjects:
            own = [quote.clause for quote in quotes(model, texts, rows, np.full(len(rows), column))]
        found.append(list(dict.fromkeys(own))[:count])
    return found


def typical_sentences(model: "Fitted", texts: Sequence[str], row_topics: RowTopics) -> list[str]:
    """Each topic's is plainly about it, and has its words. It is empty if no text is about it."""
    candidates = []
    for best in _telling_rows(model, row_topics, CANDIDATES):
        found = (
            " ".join(each.split()) for row in best.tolist() for each in sentences(texts[row][:READ])
        )
        candidates.append([each for each in found if without_contacts(each) == each])

    flat = [sentence for own in candidates for sentence in own]
    read = model.edited_topics.read(model.run(flat), by_passage=True)
    has_word, lengths = read.corpus.sparse_counts().sign(), np.array([*map(len, flat)])
    reads_well = np.minimum(lengths / SHORTEST, LONGEST / np.maximum(lengths, 1)).clip(0, 1) ** 2
    ids = {word: number for number, word in enumerate(model.lexicon.words, start=1)}
    typical, start = [], 0
    for column, (topic, own) in enumerate(zip(model.topics, candidates, strict=True)):
        rows = slice(start, start := start + len(own))
        named = has_word[rows][:, model.lexicon.encode([topic.name]).tokens].sum(axis=1)
        words = has_word[rows][:, [ids[word] for word in topic.words]].sum(axis=1)
        scores = (
            read.proportions[rows, column]
            * reads_well[rows]
            * np.sqrt(1 + np.minimum(words, 3) + 2 * np.minimum(named, 1))
        )
        typical.append(unescape(own[scores.argmax()]) if own else "")
    return typical


def _telling_rows(model: "Fitted", row_topics: RowTopics, count: int) -> Iterator[Rows]:
    """For each topic, the texts that have it on top, and then those that only mention it."""
    typicality = model.typicality(row_topics)
    for column in range(len(model.topics)):
        scores = typicality * (row_topics.tops == column)
        if row_topics.chances is not None:
            scores = scores + row_topics.chances[:, column] * row_topics.mentions[:, column]
        rows = np.flatnonzero(scores)
        yield rows[np.argsort(-scores[rows], kind="stable")[:count]]
