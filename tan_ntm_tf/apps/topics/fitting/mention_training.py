"""Teaching each topic what a mention of it is: from coded rows, its name, or its texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import vstack
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.document_vectors import DocumentVectors
from tan_ntm_tf.apps.topics.fitting.groups import Grouping
from tan_ntm_tf.apps.topics.fitting.neighbours import centred
from tan_ntm_tf.apps.topics.fitting.sample import Sample
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.mention_table import MentionTable
from tan_ntm_tf.apps.topics.model.network import Network
from tan_ntm_tf.attention import mentions
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Meanings, Vectors

# A word's vector joins three kinds: its pieces', the sentence model's, and the mean of its texts'.
PIECES, SENTENCE_MODEL, TEXTS = 0.3, 0.35, 0.35
# If no row is coded: the cosine with a name at which the chance is a half. A text that has
# several subjects is likelier to have any one of them.
NAMED, NAMED_AMONG_SEVERAL = 0.36, 0.18
TEXTS_TAUGHT = 3_000
BRIEFER = 0.4  # of the median length, for a text's second point
PLAINLY = 0.6  # the proportion of a topic in a second point
OF_A_CLAUSE = 0.45  # the proportion of a topic in a clause that mentions it
# A text mentions more topics than its top one, so a chance that is learned from those is raised.
# That goes by how clearly the topic's texts differ from the rest, and a vague topic's is lowered.
BEYOND_TOP, VAGUE = 2.0, 0.45


@dataclass(frozen=True, eq=False)
class MentionTeacher:
    sample: Sample
    vectors: DocumentVectors
    grouping: Grouping
    known: Known

    @cached_property
    def named(self) -> WordAttention | None:
        """Of the user's topics. None if they are learned from their texts, as any other is."""
        sample, known = self.sample, self.known
        if not self._uses_names:
            return None
        words, names = self._vectors
        counts = sample.documents.sparse_counts()
        if not known.codes:
            even = NAMED_AMONG_SEVERAL if sample.several_subjects == "surely" else NAMED
            return mentions.from_names(counts, words, names, even)
        rows, targets = known.coded(sample.rows)
        queries = mentions.widened(counts, words, names)
        return mentions.fit_mentions(counts[rows], words, queries, targets)

    def pool_chances(self) -> Vectors | None:
        """Those of the named topics, unless seeds or labels guide the groups well by themselves."""
        is_english = self.sample.lexicon.language == "en"
        needs_meaning = bool(self.vectors.model and not is_english)  # which the pieces lack
        if not self.named or not (self.known.codes or self.sample.is_in_clauses or needs_meaning):
            return None
        found = self.named.chances(self.sample.pool.sparse_counts())
        return found.astype(np.float32)

    def table(self, network: Network, given: Sequence[int]) -> MentionTable:
        """The network's first topics are the user's or an earlier model's, with these numbers."""
        count, earlier = len(network.word_distributions()), self.known.earlier
        parts, follows_top = [self.named] if self.named else [], np.ones(count, bool)
        follows_top[: len(given)] = not self.known.often_has_several
        if earlier and earlier.mention_table and earlier.has_several_subjects:
            columns = [*map(earlier.summary.column, given)]
            parts = [
                self._taught(
                    network, slice(len(given)), *_by_earlier(self.sample, earlier, columns)
                )
            ]
            follows_top[: len(given)] = earlier.mention_table.follows_top.all()
        if (first := len(given) if parts else 0) < count:
            parts.append(self._from_texts(network, slice(first, None)))
        scores = np.hstack([part.scores for part in parts]).astype(np.float32)
        bias = np.hstack([part.bias for part in parts]).astype(np.float32)
        return MentionTable(scores, bias, mentions.SHARPNESS, follows_top)

    def _from_texts(self, network: Network, topics: slice) -> WordAttention:
        in_clauses = self.sample.is_in_clauses
        counts, targets = (_by_clauses if in_clauses else _by_top_topics)(self.sample, network)
        found = self._taught(network, topics, counts, targets[:, topics])
        if in_clauses or self.known.codes:
            return found
        chances, has = found.chances(counts), targets[:, topics]
        clearness = _mean_where(chances, has) - _mean_where(chances, ~has)
        return replace(found, bias=found.bias + BEYOND_TOP * (clearness - VAGUE))

    def _taught(self, network: Network, topics: slice, counts: Any, targets: Any) -> WordAttention:
        """Each query starts from its topic's words."""
        words = self._vectors[0]
        queries = normalize(network.word_distributions()[topics].astype(np.float32) @ words[1:])
        return mentions.fit_mentions(counts, words, queries, targets)

    @property
    def _uses_names(self) -> bool:
        """Rows that have one code each say what a text is mainly about, as the groups do."""
        return self.known.has_several if self.known.codes else bool(self.known.seeds)

    @cached_property
    def _vectors(self) -> tuple[Vectors, Vectors]:
        """A row for each word id, and one for each of the user's names."""
        known, words = self.known, ["", *self.sample.lexicon.words]
        seeds = [known.seeds.get(name, "") for name in known.names]
        texts = [*words, *(name.lower() for name in known.names), *seeds]
        forms = self.sample.lexicon.forms(texts)
        kinds = [(PIECES, Meanings(self.sample.pieces, forms).of(forms))]
        if self.vectors.model and self._uses_names:  # it is slow, and only a name needs it
            kinds.append((SENTENCE_MODEL, self.vectors.model.embed(texts)))
        joined = np.hstack(
            [weight**0.5 * centred_on_words(kind, len(words)) for weight, kind in kinds]
        )
        own, names, described = np.split(normalize(joined), [len(words), len(words) + len(seeds)])
        names = (
            names + np.array([bool(own.strip()) for own in seeds], np.float32)[:, None] * described
        )

        has_word = self.sample.pool.sparse_counts().sign()
        own = with_their_texts(own, has_word, self.grouping.neighbours.vectors)
        return own, np.pad(names, [(0, 0), (0, own.shape[1] - names.shape[1])])


def with_their_texts(words: Vectors, has_word: Any, texts: Vectors) -> Vectors:
    """Each word's vector, and after it the mean vector of the texts that have the word."""
    of_texts = normalize(has_word.astype(np.float32).T @ centred(texts))
    return np.hstack([(1 - TEXTS) ** 0.5 * words, TEXTS**0.5 * of_texts]).astype(np.float32)


def _by_clauses(sample: Sample, network: Network) -> tuple[Any, Any]:
    """Texts as counts, and what they mention: the topics of their clauses."""
    is_about = network.proportions(sample.corpus) > OF_A_CLAUSE
    owners, firsts = np.unique(sample.owners[sample.corpus.ids], return_index=True)
    return sample.documents.select(owners).sparse_counts(), np.maximum.reduceat(is_about, firsts)


def _by_earlier(sample: Sample, earlier: Fitted, columns: list[int]) -> tuple[Any, Any]:
    """What coded rows taught the earlier model is passed on, through its chances."""
    rows = sample_rows(len(sample.texts), TEXTS_TAUGHT)
    chances = earlier.edited_topics.read(earlier.run([sample.texts[row] for row in rows])).chances
    assert chances is not None
    return sample.documents.select(rows).sparse_counts(), chances[:, columns]


def _by_top_topics(sample: Sample, network: Network) -> tuple[Any, Any]:
    """Texts mention their top topics. Each comes again with another's start, as a second point."""
    texts = sample.pool.select(sample_rows(len(sample.pool), TEXTS_TAUGHT))
    counts, proportions = texts.sparse_counts(), network.proportions(texts)
    tops = proportions == proportions.max(axis=1, keepdims=True)

    starts = texts.select(np.random.default_rng(0).permutation(len(texts)))
    starts = starts.cut(max(2, round(BRIEFER * np.median(texts.lengths))))
    is_added = network.proportions(starts) > PLAINLY  # or vague words would go to a vague topic
    rows = np.flatnonzero(is_added.any(axis=1))
    pairs = (counts + starts.sparse_counts())[rows]
    return vstack([counts, pairs], "csr"), np.vstack([tops, (tops | is_added)[rows]])


def _mean_where(values: Any, is_in: Any) -> Any:
    return np.sum(values * is_in, axis=0) / np.maximum(is_in.sum(axis=0), 1)


def centred_on_words(vectors: Vectors, words: int) -> Any:
    """On the mean of the first rows, which are the corpus's `words`."""
    vectors = normalize(vectors)
    return normalize(vectors - vectors[:words].mean(axis=0)) * vectors.any(axis=1, keepdims=True)
