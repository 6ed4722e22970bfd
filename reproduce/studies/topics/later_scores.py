"""Scores that need only a record's topics, and so are added without training again."""

from collections.abc import Sequence

import numpy as np

from reproduce.catalogue import BENCHMARKS
from reproduce.data.inputs import Inputs
from reproduce.records import Record
from tan_ntm_tf.corpus import Corpus, Dataset
from tan_ntm_tf.metrics import Coherence

Topics = Sequence[Sequence[str]]


def missing_scores(record: Record, dataset: Dataset, inputs: Inputs) -> Record:
    topics, scores = record["topics"], dict[str, object]()
    if dataset.train.labels is not None and "topic_labels" not in record:
        scores["topic_labels"] = topic_labels(topics, dataset.train)
    if dataset.name in BENCHMARKS and "npmi_wordnet" not in record:
        scores["npmi_wordnet"] = Coherence(inputs.glosses(dataset)).mean(topics)
    return scores


def topic_labels(topics: Topics, corpus: Corpus) -> list[int]:
    """For each topic, the label with the highest p(label | word), averaged over its words."""
    assert corpus.labels is not None
    counts = np.zeros((len(corpus.vocabulary), corpus.labels.max() + 1))
    np.add.at(counts, (corpus.tokens, np.repeat(corpus.labels, corpus.lengths)), 1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    ids = {word: number for number, word in enumerate(corpus.vocabulary)}
    return [int(shares[[ids[word] for word in topic]].mean(axis=0).argmax()) for topic in topics]
