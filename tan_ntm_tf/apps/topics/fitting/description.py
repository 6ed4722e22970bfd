"""The topics that a fit has learned, as the user sees them: in order, with names and words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.names import Namer
from tan_ntm_tf.apps.topics.fitting.stages import Learned, Prepared
from tan_ntm_tf.apps.topics.fitting.topic_words import listed_words, npmi_of
from tan_ntm_tf.apps.topics.model.results import NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.apps.topics.model.summary import Topic, with_names
from tan_ntm_tf.metrics import Coherence


def suggested_names(prepared: Prepared, learned: Learned, settings: TopicSettings) -> list[str]:
    """For the network's topics. One that has a name already gets none."""
    sample, vectors, start = prepared.sample, prepared.vectors, learned.start
    texts = sample.pool_texts, sample.pool_forms, sample.owners[sample.pool.ids]
    namer = Namer(*texts, sample.lexicon, sample.pieces, vectors.model, vectors.sentences)
    tops = learned.runner.network.proportions(sample.pool).argmax(axis=1)
    wanted = list(range(len(start.given), start.count))
    taken = [*start.given.values(), *settings.stop_words]
    return [""] * len(start.given) + namer.names(tops, wanted, taken)


def described(
    learned: Learned, names: Sequence[str], output: NetworkOutput, known: Known, is_papers: bool
) -> tuple[list[Topic], NDArray[np.int64]]:
    """And each one's column in the network. The user's come first, and then the largest."""
    start, corpus, tops = learned.start, learned.output.corpus, output.proportions.argmax(axis=1)
    rows = RowTopics(output.corpus, output.proportions, output.fit_scores, tops, output.chances)
    shares, mention_shares = rows.shares, rows.mention_shares
    is_given = np.arange(start.count) < len(start.given)
    order = np.argsort(np.where(is_given, -1, -shares), kind="stable")
    words = listed_words(learned.runner.network.word_distributions(), corpus.vocabulary[1:])
    earlier = {topic.topic: topic for topic in known.earlier.topics} if known.earlier else {}

    scorer, topics = Coherence(corpus.without_empty()), []
    for number, column in zip(start.numbers, order.tolist(), strict=True):
        # Without texts its words would be chance. The paper's model learns them without the groups.
        has_texts = is_papers or column in start.groups or shares[column] > 0
        own, name = (words[column], names[column]) if has_texts else ([], "")
        scores = float(shares[column]), npmi_of(own, scorer), mention_shares[column]
        topic = Topic(number, start.given.get(number, ""), own, *scores, suggested_name=name)
        topics.append(_persisting(topic, earlier[number]) if number in earlier else topic)
    return with_names(topics), order


def _persisting(topic: Topic, before: Topic) -> Topic:
    """It keeps its definition, and a name of ours is still not the user's."""
    ours = before.suggested_name or ("" if before.is_named else before.name)
    return replace(topic, definition=before.definition, suggested_name=ours)
