"""The texts that a fit learns from, and their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.checks import most_topics
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Pieces, wordllama
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.languages import language_code
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.passages import Passages, passage_pattern
from tan_ntm_tf.text.privacy import without_contacts
from tan_ntm_tf.text.vocabulary import learn_lexicon

POOL = 10_000  # passages in which the groups are found, unless more than that are coded


@dataclass(frozen=True, eq=False)
class Sample:
    """`passages` and `forms` have a row for each passage, and `corpus` for each with a known word.

    `pool` is part of the corpus. The `ids` of both are rows of the passages.
    """

    rows: NDArray[np.int64]  # among all the texts
    texts: list[str]
    is_trimmed: bool  # whether any text lost shared lines or contact details
    shared_lines: int
    lexicon: Lexicon
    pieces: Pieces
    passages: Passages
    forms: Corpus
    corpus: Corpus
    pool: Corpus
    labels: NDArray[np.int64]  # of the pool, and -1 for a row that the user did not code
    most_topics: int

    @property
    def pool_texts(self) -> list[str]:
        return [self.passages.texts[row] for row in self.pool.ids]

    @cached_property
    def pool_forms(self) -> Corpus:
        return self.forms.select(self.pool.ids)

    def untrimmed(self) -> tuple[Passages, Corpus]:
        """The passages and their forms as `transform` reads them, which is all of each text."""
        if not self.is_trimmed:
            return self.passages, self.forms
        passages = Passages.of(self.texts, self.lexicon.passage)
        return passages, self.lexicon.forms(passages.texts)


def take_sample(texts: Sequence[str], settings: TopicSettings, known: Known) -> Sample:
    language = language_code(settings.language)
    pattern = passage_pattern(texts) if settings.may_divide_documents else ""
    labels = np.array(known.label_numbers(len(texts)), np.int64)
    rows = sample_rows(len(texts), settings.sample, np.flatnonzero(labels >= 0))
    sampled = [texts[row] for row in rows]
    trimmed, shared_lines = without_boilerplate(sampled)
    trimmed = [*map(without_contacts, trimmed)]

    chosen = [*settings.synonyms, *zip(settings.keep_words)]
    lexicon, forms = learn_lexicon(trimmed, language, settings.stop_words, pattern, chosen)
    corpus = lexicon.encode_forms(forms).without_empty()
    least = settings.n_topics or max(2, len(known.names))
    most = most_topics(len(corpus), len(lexicon.words), least, len(forms))
    passages = Passages.of(trimmed, pattern)
    labels = labels[rows][passages.owners[corpus.ids]]
    coded = np.flatnonzero(labels >= 0)
    pool = sample_rows(len(corpus), min(max(POOL, len(coded)), settings.sample), coded)
    return Sample(
        rows=rows,
        texts=sampled,
        is_trimmed=trimmed != sampled,
        shared_lines=shared_lines,
        lexicon=lexicon,
        pieces=wordllama().with_characters_of(forms),
        passages=passages,
        forms=forms,
        corpus=corpus,
        pool=corpus.select(pool),
        labels=labels[pool],
        most_topics=most,
    )
