"""Learning a `Lesson` from coded rows: a logistic regression that starts from the model.

It reads the model as it was before any review. So a row that is left out of one lesson has taught
that lesson nothing, which is what lets the row score it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit, logit

from tan_ntm_tf.apps.topics.fitting.mention_training import centred_on_words, with_their_texts
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import MENTIONED, Floats, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.model.steps import Lesson, Move, unit_bags
from tan_ntm_tf.apps.topics.review.examples import Examples
from tan_ntm_tf.attention import mentions
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus.corpus import sample_rows
from tan_ntm_tf.embeddings.pieces import Meanings, Vectors, wordllama

# Where the regression starts. The model's own scores for mentions are too sure of themselves.
SOFTENING, SHARPNESS, TRUST, BIAS = 0.33, 1.0, 4.0, -2.3
# How far each part may move: the standard deviation of its prior.
QUERY_REACH, MIXING_REACH, TRUST_REACH, BIAS_REACH = 1.6, 3.0, 1.0, 1.5
MAX_EPOCHS, TOLERANCE = 25, 1e-4
LOWEST_CUT, HIGHEST_CUT = 0.15, 0.7  # for the chance at which a topic is mentioned
CONTEXT_TEXTS = 10_000  # from which a word gets the mean of its texts


@dataclass(frozen=True, eq=False)
class Learner:
    """Its arrays have a row for each document, or for each word id."""

    has_word: Any
    network_roots: Vectors  # √p in `Lesson`
    own_roots: Vectors  # √θ
    word_vectors: Vectors
    first_scores: Vectors
    is_blank: NDArray[np.bool_]  # for a topic that only codes have made
    before: RowTopics  # what the model said

    @classmethod
    def of(cls, model: Fitted, output: NetworkOutput) -> Self:
        untaught = model.without_learning()
        read = untaught.edited_topics.read(output)
        counts, scores = read.corpus.sparse_counts(), _scores(untaught)
        words, names = _vectors(model, counts, [topic.name for topic in model.topics])
        by_name = SOFTENING * mentions.SCALE * (words @ names.T - mentions.EVEN)
        is_blank = np.isneginf(scores[0])
        return cls(
            counts.sign().astype(np.float32),
            np.sqrt(output.joined(output.proportions), dtype=np.float32),
            np.sqrt(read.proportions, dtype=np.float32),
            words,
            np.where(is_blank, by_name, scores).astype(np.float32),
            is_blank,
            read,
        )

    def learn(self, examples: Examples) -> Lesson:
        """Its chances are calibrated. It teaches every topic, and brings none."""
        loss = Loss(self, examples)
        options = {"maxiter": MAX_EPOCHS, "ftol": TOLERANCE, "maxcor": 5}
        found = minimize(loss, np.zeros(loss.size), method="L-BFGS-B", jac=True, options=options)
        trust, bias, mixing, moves = loss.parts(found.x)
        scores, taught = self.first_scores + self.word_vectors @ moves, np.ones_like(bias)
        bias = bias - self.mean_roots @ mixing
        none = np.zeros((0, 0), np.float32)
        return Lesson(scores, SHARPNESS, mixing, float(trust), bias, taught, 0.0, False, none, none)

    def chances(self, lesson: Lesson, rows: Any = slice(None)) -> Vectors:
        """For documents that are read as a whole."""
        logits = _attention(lesson.scores).evidence(self.has_word[rows]) + lesson.bias
        logits += self.network_roots[rows] @ lesson.mixing + lesson.trust * self.own_roots[rows]
        return np.asarray(expit(logits))

    def mentions(self, lesson: Lesson, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Which the table would give these documents."""
        before = self.before
        learned = self.chances(lesson, rows) * (before.corpus.lengths[rows] > 0)[:, None]
        found = before.chances[rows], before.proportions[rows], before.fit_scores[rows]  # type: ignore[index]
        return lesson.with_tops(learned, *found) >= MENTIONED

    @cached_property
    def mean_roots(self) -> Vectors:
        return np.asarray(self.network_roots.mean(axis=0))


def with_cuts(lesson: Lesson, chances: Vectors, examples: Examples) -> Lesson:
    """From its `chances` for texts that are not blank.

    Few texts are likely to have a rare topic, so by their chances alone it would be undercounted.
    Each topic's cut is the one that gives it as many texts as their chances add up to.
    As many texts are left without a top topic as the `examples` suggest.
    """
    chances = chances[sample_rows(len(chances), CONTEXT_TEXTS)]
    places = np.round((1 - chances.mean(axis=0)) * (len(chances) - 1)).astype(int)
    cuts = np.sort(chances, axis=0)[places, range(len(places))].clip(LOWEST_CUT, HIGHEST_CUT)
    shifts = (logit(MENTIONED) - logit(cuts)).astype(np.float32)
    best = expit(np.max(logit(chances) + shifts, axis=1))
    share_of_none = np.mean(~examples.targets.any(axis=1))
    least = min(float(np.quantile(best, share_of_none)), MENTIONED) if share_of_none else 0.0
    return replace(lesson, bias=lesson.bias + shifts, least=least)


class Loss:
    """The cross-entropy plus the priors, and its gradient.

    Its argument is flat, and each part is measured in its reach. The first two numbers move the
    trust and all the biases. Then come rows with a column for each topic: the biases, the mixing
    and the moves of the queries.
    """

    def __init__(self, learner: Learner, examples: Examples) -> None:
        rows = examples.rows
        used = np.unique(learner.has_word[rows].indices)  # a sample has few of the words
        self.has_word, self.vectors = learner.has_word[rows][:, used], learner.word_vectors[used]
        self.first_scores, self.own_roots = learner.first_scores[used], learner.own_roots[rows]
        self.roots = learner.network_roots[rows] - learner.mean_roots
        self.targets, self.is_known = examples.targets, examples.is_known
        self.size = 2 + (1 + self.roots.shape[1] + self.vectors.shape[1]) * self.targets.shape[1]

    def parts(self, flat: Floats) -> tuple[Any, ...]:
        flat = flat.astype(np.float32)
        rows = flat[2:].reshape(-1, self.targets.shape[1])
        (biases,), mixing, moves = np.split(rows, [1, 1 + self.roots.shape[1]])
        trust, bias = TRUST + TRUST_REACH * flat[0], BIAS + BIAS_REACH * (flat[1] + biases)
        return trust, bias, MIXING_REACH * mixing, QUERY_REACH * moves

    def __call__(self, flat: Floats) -> tuple[float, Floats]:
        trust, bias, mixing, moves = self.parts(flat)
        attention = _attention(self.first_scores + self.vectors @ moves)
        evidence = attention.evidence(self.has_word)
        logits = evidence + self.roots @ mixing + trust * self.own_roots + bias
        losses = np.logaddexp(0, logits) - self.targets * logits
        value = np.sum(losses * self.is_known, dtype=float) + flat @ flat / 2

        errors = ((expit(logits) - self.targets) * self.is_known).astype(np.float32)
        gradient = [
            TRUST_REACH * np.sum(errors * self.own_roots),
            BIAS_REACH * errors.sum(),
            BIAS_REACH * errors.sum(axis=0),
            MIXING_REACH * self.roots.T @ errors,
            QUERY_REACH * (self.vectors.T @ attention.gradient(self.has_word, evidence, errors)),
        ]
        return float(value), flat + np.concatenate([np.ravel(part) for part in gradient])


def _attention(scores: Vectors) -> WordAttention:
    return WordAttention(scores, np.ones(len(scores), np.float32), scores[0] * 0, SHARPNESS)


def _vectors(model: Fitted, counts: Any, names: Sequence[str]) -> tuple[Vectors, Vectors]:
    """A row for each word id, and one for each name."""
    forms = model.lexicon.forms(["", *model.lexicon.words, *map(str.lower, names)])
    meanings = Meanings(wordllama().with_characters_of(forms), forms).of(forms)
    words, named = np.split(centred_on_words(meanings, counts.shape[1]), [counts.shape[1]])
    counts = counts[sample_rows(counts.shape[0], CONTEXT_TEXTS)]
    rarity = np.log((2 + counts.shape[0]) / (1 + counts.sign().sum(axis=0)))
    texts = unit_bags(counts) @ (rarity[:, None] * words)
    words = with_their_texts(words, counts.sign(), texts)
    return words, np.pad(named, [(0, 0), (0, words.shape[1] - named.shape[1])])


def _scores(model: Fitted) -> Vectors:
    """How much each word speaks for each topic so far, or -inf if only codes have made it."""
    table, words = model.mention_table, 1 + len(model.lexicon.words)
    assert table

    def for_all_words(scores: Vectors) -> Vectors:
        return np.pad(scores, [(0, words - len(scores)), (0, 0)], "median")

    scores = for_all_words(SOFTENING * (table.scores + table.bias))
    for step in model.edited_topics.steps:
        if isinstance(step, Move):
            scores = step.highest(scores, blank=-np.inf)
        else:
            scores = np.where(step.taught, for_all_words(step.scores), scores)
    return scores
