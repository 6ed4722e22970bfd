"""The texts that a fit learns from, and their words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.checks import most_topics
from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.subjects import Verdict, has_several_subjects
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Pieces, wordllama
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.clauses import in_clauses
from tan_ntm_tf.text.languages import language_code
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.passages import Passages, passage_pattern
from tan_ntm_tf.text.privacy import without_contacts
from tan_ntm_tf.text.vocabulary import learn_lexicon

POOL = 10_000  # passages in which the groups are found, unless more than that are coded
CLAUSE_CHARACTERS = 500_000  # which make about as many clauses
CLAUSE_TOPICS = 24  # unless more are asked for. Clauses fall into very many small groups.


@dataclass(frozen=True, eq=False)
class Sample:
    """`passages` and `forms` have a row for each passage, and `corpus` for each with a known word.

    A passage is a whole text, a part of a long one, or a clause. `pool` is part of the corpus, and
    the `ids` of both are rows of the passages.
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
    documents: Corpus  # a row for each of `texts`
    owners: NDArray[np.int64]  # each passage's row among those
    is_in_clauses: bool
    several_subjects: Verdict  # whether most of the texts have them

    @property
    def pool_texts(self) -> list[str]:
        return [self.passages.texts[row] for row in self.pool.ids]

    @cached_property
    def pool_forms(self) -> Corpus:
        return self.forms.select(self.pool.ids)

    def untrimmed(self) -> tuple[Passages, Corpus]:
        """The passages and their forms as `transform` reads them, which is all of each text."""
        if not self.is_trimmed and not self.is_in_clauses:
            return self.passages, self.forms
        passages = Passages.of(self.texts, self.lexicon.passage)
        return passages, self.lexicon.forms(passages.texts)


def take_sample(texts: Sequence[str], settings: TopicSettings, known: Known) -> Sample:
    language = language_code(settings.language)
    is_divided = settings.may_divide_documents and not settings.clauses
    pattern = passage_pattern(texts) if is_divided else ""
    rows = sample_rows(len(texts), settings.sample, known.coded_rows)
    sampled = [texts[row] for row in rows]
    trimmed, shared_lines = without_boilerplate(sampled)
    trimmed = [*map(without_contacts, trimmed)]

    chosen = [*settings.synonyms, *zip(settings.keep_words)]
    lexicon, forms = learn_lexicon(trimmed, language, settings.stop_words, pattern, chosen)
    pieces, passages = wordllama().with_characters_of(forms), Passages.of(trimmed, pattern)
    read, owners = lexicon.encode_forms(forms), passages.owners
    documents = read.joined(passages.firsts)

    verdict: Verdict = "no"
    if settings.may_divide_documents and not known.codes and not pattern:
        verdict = has_several_subjects(trimmed, documents, lexicon, pieces)
    is_in_clauses = verdict == "surely" if settings.clauses is None else settings.clauses
    if is_in_clauses:
        passages, owners = _some_clauses(trimmed)
        forms = lexicon.forms(passages.texts)
        read = lexicon.encode_forms(forms)

    corpus = read.without_empty()
    least = settings.n_topics or max(2, len(known.names))
    most = most_topics(len(corpus), len(lexicon.words), least, len(forms))
    labels = known.labels(rows)[owners[corpus.ids]]
    coded = np.flatnonzero(np.isin(rows, known.coded_rows)[owners[corpus.ids]])
    pool = sample_rows(len(corpus), min(max(POOL, len(coded)), settings.sample), coded)
    return Sample(
        rows=rows,
        texts=sampled,
        is_trimmed=trimmed != sampled,
        shared_lines=shared_lines,
        lexicon=lexicon,
        pieces=pieces,
        passages=passages,
        forms=forms,
        corpus=corpus,
        pool=corpus.select(pool),
        labels=labels[pool],
        most_topics=min(most, max(CLAUSE_TOPICS, least)) if is_in_clauses else most,
        documents=documents,
        owners=owners,
        is_in_clauses=is_in_clauses,
        several_subjects="surely" if is_in_clauses else verdict,
    )


def _some_clauses(texts: Sequence[str]) -> tuple[Passages, NDArray[np.int64]]:
    """Those of as many random texts as make up `CLAUSE_CHARACTERS`, and each one's text."""
    order = np.random.default_rng(0).permutation(len(texts))
    lengths = np.array([len(texts[row]) for row in order])
    rows = np.sort(order[np.cumsum(lengths) - lengths < CLAUSE_CHARACTERS])
    clauses = in_clauses([texts[row] for row in rows])
    return clauses, rows[clauses.owners]
