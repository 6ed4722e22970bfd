"""The two recipes that `fit` offers: ours, and the paper's T-TAN."""

from pathlib import Path

import numpy as np

from tan_ntm_tf.config import TanNtmConfig, TanPlusConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.vectors import WordVectors, learn_vectors, read_vectors
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.recipe.learner import PlusLearner
from tan_ntm_tf.text.pretrained import WordStates
from tan_ntm_tf.topics.plan import paper_schedule, schedule
from tan_ntm_tf.topics.settings import Settings
from tan_ntm_tf.training.converging import ConvergingLearner
from tan_ntm_tf.training.neural import seeded

SAMPLE = 50_000  # documents enough to learn vectors from


def starting_vectors(corpus: Corpus, path: Path | None, preset: str = "tan-plus") -> WordVectors:
    if path is None:
        if len(corpus) > SAMPLE:
            corpus = corpus.select(np.random.default_rng(0).permutation(len(corpus))[:SAMPLE])
        config = TanNtmConfig if preset == "paper" else TanPlusConfig
        return learn_vectors(corpus, config.embedding_width)
    # Files have no phrases, so a phrase gets the mean of its first and last word.
    ends = [word.split()[end] for end in (0, -1) for word in corpus.vocabulary]
    found = read_vectors(path, ends)
    return WordVectors(found.name, found.matrix.reshape(2, -1, found.width).mean(axis=0))


def make_learner(
    corpus: Corpus, topics: int, vectors: WordVectors, settings: Settings
) -> ConvergingLearner:
    documents, epochs, seed = len(corpus), settings.epochs, settings.seed
    if settings.preset == "paper":
        config = TanNtmConfig(topics=topics, embedding_width=vectors.width)
        with seeded(seed):
            network = TanNtm(len(corpus.vocabulary), config, vectors.matrix)
        return ConvergingLearner(network, corpus, paper_schedule(documents, epochs), seed)
    ours = TanPlusConfig(topics=topics, encoder=settings.encoder)
    model = settings.pretrained_model
    frozen = WordStates.find(model, corpus.vocabulary) if model else None
    return PlusLearner(corpus, vectors, ours, schedule(documents, epochs), seed, frozen)
