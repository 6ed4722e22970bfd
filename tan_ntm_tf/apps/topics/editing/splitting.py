"""Dividing one topic's texts in two, by a rule that new texts can follow."""

from collections.abc import Collection

import numpy as np
from scipy.sparse import hstack
from sklearn.linear_model import LogisticRegression

from tan_ntm_tf.apps.checks import DOCUMENTS_PER_TOPIC
from tan_ntm_tf.apps.topics.fitting.groups import Grouping
from tan_ntm_tf.apps.topics.fitting.names import Namer
from tan_ntm_tf.apps.topics.fitting.neighbours import builtin_weights, find_neighbours
from tan_ntm_tf.apps.topics.fitting.topic_words import describing_words
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.quotes import quotes
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.steps import Split, unit_bags
from tan_ntm_tf.embeddings.pieces import Meanings, wordllama
from tan_ntm_tf.errors import InputError

MOST = 5_000  # of its texts that are looked at


def learn_split(
    model: Fitted, output: NetworkOutput, column: int, taken: Collection[str]
) -> tuple[Split, list[str]]:
    """And names for the halves, other than those `taken`.

    The topic's texts are grouped as in a fit, or their clauses are if a text has several subjects.
    A logistic regression on the texts' words then learns the groups.
    """
    row_topics, pieces = model.topics_of(output, by_passage=True), wordllama()
    in_clauses = model.has_several_subjects
    own_rows = np.flatnonzero(
        row_topics.mentions[:, column] if in_clauses else row_topics.tops == column
    )
    rows = np.random.default_rng(0).permutation(own_rows)[:MOST]
    texts, written = row_topics.corpus.select(rows), [output.passages.texts[row] for row in rows]
    if in_clauses:
        found = quotes(model, output.passages.texts, rows, np.full(len(rows), column))
        written = [quote.clause for quote in found]
    forms = model.lexicon.forms(written)
    grouped = model.lexicon.encode_forms(forms)
    too_few = InputError(
        f"Topic {model.topics[column].topic} has too few different documents to split "
        f"({len(rows):,}). Give more, or choose another topic."
    )
    if len(rows) < 2 * DOCUMENTS_PER_TOPIC:
        raise too_few
    kinds = builtin_weights(grouped, model.lexicon.language == "en")
    neighbours = find_neighbours(grouped, Meanings(pieces, grouped).of(grouped), None, kinds)
    groups = Grouping(neighbours, 0).groups(2)
    is_second = groups != np.bincount(groups).argmax()  # the larger half keeps the number
    if not is_second.any():
        raise too_few

    # Through their meanings, words that these texts lack get weights too.
    spread = row_topics.corpus.sparse_counts().sign().sum(axis=0)
    documents = len(row_topics.corpus)
    rarity = np.log((2 + documents) / (1 + spread)) / np.log(2 + documents)
    meanings = pieces.embed(pieces.spell(["", *model.lexicon.words]))
    bags = unit_bags(texts.sparse_counts())
    weighted = bags.multiply(rarity).tocsr()
    rule = LogisticRegression(C=100, max_iter=1000)
    rule.fit(hstack([weighted, weighted @ meanings]), is_second)
    own, by_meaning = np.split(rule.coef_[0], [len(rarity)])
    weights = rarity * (own + meanings @ by_meaning)
    weights[0] = rule.intercept_[0]

    is_second = weights[0] + bags @ weights > 0
    if is_second.all() or not is_second.any():
        raise too_few
    halves = np.stack([~is_second, is_second]) * len(own_rows) / len(rows)
    has_word = grouped.sparse_counts().sign()
    words = describing_words(halves @ has_word, halves.sum(axis=1), spread)[:, 1:]
    words += 1e-3 * model.edited_topics.words[column]
    namer = Namer(
        written, forms, output.passages.owners[rows], model.lexicon, pieces, finds_mixed=False
    )
    names = namer.names(is_second.astype(np.int64), [0, 1], [*taken, model.topics[column].name])
    return Split(weights, words / words.sum(axis=1, keepdims=True)), names
