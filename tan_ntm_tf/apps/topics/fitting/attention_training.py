"""Teaching topic attention a sample's groups, so that it can label any text by its words."""

import numpy as np
from scipy.sparse import csr_array, hstack
from scipy.special import expit

from tan_ntm_tf.apps.topics.fitting.groups import members
from tan_ntm_tf.apps.topics.fitting.neighbours import centred
from tan_ntm_tf.apps.topics.fitting.sample import Sample
from tan_ntm_tf.apps.topics.fitting.topic_words import describing_words
from tan_ntm_tf.apps.topics.fitting.training import Trained, vectors_from_file
from tan_ntm_tf.apps.topics.model.network import AttentionNetwork
from tan_ntm_tf.apps.topics.model.results import MENTIONED, Floats
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.attention.fitting import fit_attention
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Meanings, Vectors


def train_attention(
    sample: Sample, targets: Vectors, settings: TopicSettings, named: WordAttention | None = None
) -> Trained:
    """`targets` are the proportions that each text of the pool should get.

    If the first topics are `named`, their words come from the texts that mention them.
    """
    name, vectors = _word_vectors(sample, settings)
    is_coded = sample.labels >= 0  # and so beyond doubt
    targets[is_coded] = members(sample.labels[is_coded], targets.shape[1]).toarray()
    counts = sample.pool.sparse_counts()
    attention, epochs, converged = fit_attention(counts, vectors, targets, settings.epochs)
    network = AttentionNetwork.of(attention, _topic_words(attention, sample.corpus, named))
    return Trained(network, name, epochs, converged)


def _word_vectors(sample: Sample, settings: TopicSettings) -> tuple[str, Vectors]:
    """Their name, and a row for each word id. That is zero for a word which has no vector."""
    if settings.vectors:
        found = vectors_from_file(settings.vectors, sample.corpus.vocabulary)
        name, matrix = found.name, np.nan_to_num(found.matrix)
    else:
        words = sample.lexicon.forms(["", *sample.lexicon.words])
        name, matrix = "WordLlama", Meanings(sample.pieces, words).of(words)
    return name, centred(matrix) * matrix.any(axis=1, keepdims=True)


def _topic_words(attention: WordAttention, corpus: Corpus, named: WordAttention | None) -> Floats:
    """From the texts that the model gives to each topic."""
    counts = corpus.sparse_counts()
    tops = members(attention.logits(counts).argmax(axis=1), len(attention.bias))
    if named:
        mentions = csr_array(named.chances(counts) >= MENTIONED, dtype=np.float32)
        tops = hstack([mentions, tops[:, len(named.bias) :]], "csr")
    has_word = counts.sign()
    spread = has_word.sum(axis=0)
    weights = describing_words((tops.T @ has_word).toarray(), tops.sum(axis=0), spread)
    if named:  # of those texts' words, the ones that raise the topic
        weights[: len(named.bias)] *= expit(named.scores + named.bias).T ** 4
    return np.asarray(weights + 1e-9 * np.maximum(spread, 0.5) / spread.max())[
        :, 1:
    ]  # no word is impossible
