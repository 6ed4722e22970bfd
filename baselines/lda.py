"""Latent Dirichlet allocation by collapsed Gibbs sampling, with the `lda` package's sampler.

The package's own `fit` can neither pause nor resume, so this drives its sweep directly.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import MissingExtraError
from tan_ntm_tf.files import replacing
from tan_ntm_tf.training.learner import Arrays, TopicLearner

LABEL = "LDA"
REPORTED_EPOCH = "last"
FOLD_IN_UPDATES = 21


@dataclass(frozen=True)
class LdaConfig:
    """The package's defaults. The paper links it and gives no settings."""

    topics: int = 50
    alpha: float = 0.1  # for each topic
    eta: float = 0.01


@dataclass(frozen=True)
class Sweeps:
    """2,000 passes over the tokens. An epoch is the stretch between two checkpoints."""

    epochs: int = 100
    sweeps_per_epoch: int = 20


TRAINING = Sweeps()


class GibbsLda(TopicLearner):
    """Its estimates come from the last sweep alone."""

    config_class = LdaConfig

    def __init__(self, corpus: Corpus, config: LdaConfig, sweeps: Sweeps, seed: int = 0) -> None:
        self.corpus = corpus
        self.config = config
        self.sweeps = sweeps
        self.seed = seed
        self._words = corpus.tokens.astype(np.intc)
        self._documents = corpus.locations()[0].astype(np.intc)
        self.restore({"topic_of_token": np.arange(len(self._words)) % config.topics})

    def train(self, first_epoch: int, on_epoch: Callable[[float], None]) -> None:
        """The loss is the negative joint log-likelihood of words and topics, per document."""
        alpha, eta = self.config.alpha, self.config.eta
        priors = np.full(self.config.topics, alpha), np.full(len(self.corpus.vocabulary), eta)
        tokens = self._words, self._documents, self._topic_of_token
        counts = self._topic_word, self._document_topic, self._topic_sizes
        for epoch in range(first_epoch, self.sweeps.epochs):
            random = np.random.default_rng([self.seed, epoch])
            for _ in range(self.sweeps.sweeps_per_epoch):
                _sampler()._sample_topics(
                    *tokens, *counts, *priors, random.random(len(self._words))
                )
            lengths = self.corpus.lengths.astype(np.intc)
            on_epoch(-_sampler()._loglikelihood(*counts, lengths, alpha, eta) / len(self.corpus))

    def state(self) -> Arrays:
        return {"topic_of_token": self._topic_of_token}

    def restore(self, state: Arrays) -> None:
        """The types and memory orders are those that the sampler is compiled for."""
        topics = self.config.topics
        self._topic_of_token = state["topic_of_token"].astype(np.intc)
        self._topic_word = np.zeros((topics, len(self.corpus.vocabulary)), np.intc, order="F")
        self._document_topic = np.zeros((len(self.corpus), topics), np.intc)
        np.add.at(self._topic_word, (self._topic_of_token, self._words), 1)
        np.add.at(self._document_topic, (self._documents, self._topic_of_token), 1)
        self._topic_sizes = self._topic_word.sum(axis=1, dtype=np.intc)

    def topic_word_weights(self) -> NDArray[Any]:
        smoothed = self._topic_word + self.config.eta
        return np.asarray(smoothed / smoothed.sum(axis=1, keepdims=True))

    def features(self, corpus: Corpus) -> Arrays:
        """Training documents are folded in too, so that both splits' features are of one kind."""
        word_topics = np.ascontiguousarray(self.topic_word_weights().T)
        documents = np.split(corpus.tokens, corpus.offsets[1:-1])
        mixtures = np.stack([fold_in(word_topics[words], self.config.alpha) for words in documents])
        return {"latent": mixtures, "proportions": mixtures}

    def save(self, stem: Path) -> None:
        with replacing(stem.with_name(f"{stem.name}.npz")) as draft:
            np.savez(draft, topic_word=self.topic_word_weights(), vocabulary=self.corpus.vocabulary)


def fold_in(likelihoods: NDArray[np.float64], alpha: float) -> NDArray[np.float64]:
    """A document's topics (K,) from each token's φ (tokens, K), by iterated pseudo-counts."""
    tokens, topics = likelihoods.shape
    if not tokens:
        return np.full(topics, 1 / topics)
    shares = np.zeros_like(likelihoods)
    for _ in range(FOLD_IN_UPDATES):
        shares = likelihoods * (alpha + shares.sum(axis=0) - shares)
        shares /= shares.sum(axis=1, keepdims=True)
    return np.asarray(shares.mean(axis=0))


def _sampler() -> Any:
    try:
        return import_module("lda._lda")
    except ImportError as error:
        raise MissingExtraError(
            "The package lda has no wheel for this system. Install a C compiler and Python's "
            "headers, then run the command again."
        ) from error


MODEL = GibbsLda
