"""Each topic's share as the reviewer would count it, by prediction-powered inference.

    share = the model's mean chance in all the documents + its mean error in the random sample

That is right on average however poor the model is, and a good model makes it precise
(Angelopoulos and others 2023). A row's error is that of a lesson which was learned without the row
(Zrnic and Candès 2024).
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tan_ntm_tf.apps.topics.model.coded_rows import JUDGED
from tan_ntm_tf.apps.topics.model.coding import Coding
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import Floats, NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import Checked
from tan_ntm_tf.apps.topics.review.examples import FEWEST, HEAVIEST, examples, origins
from tan_ntm_tf.apps.topics.review.learning import Learner, with_cuts
from tan_ntm_tf.metrics.intervals import wilson

FOLDS = 5
# A sample has few errors of a rare topic, or none by luck. So this part of their variance is taken
# from the model's own doubt, and it is never below that of half a wrong row.
EXPECTED, LEAST_ERRORS = 2 / 3, 0.5


def checked(model: Fitted, output: NetworkOutput, learner: Learner | None = None) -> Fitted:
    """`output` is of its own rows."""
    if not any(each.origin == "random" for each in model.coded):
        return model
    learner, coding = learner or Learner.of(model, output), model.coding(output)
    is_random = origins(model, coding) == "random"
    if is_random.sum() < FEWEST:
        return model
    chances, says = _cross_fitted(model, coding, learner)
    shown, sizes = model.topics_of(output), [rows for _, rows in model.summary.files]
    is_counted, files = shown.is_counted, np.repeat(range(len(sizes)), sizes)
    total, means = int(is_counted.sum()), chances[is_counted].mean(axis=0, dtype=float)
    errors = coding.has - chances[coding.rows].astype(float)
    variances = _variances(errors[is_random], chances[is_counted])

    topics = []
    for k, topic in enumerate(model.topics):
        is_judged = coding.status[:, k] == JUDGED
        if (is_in := is_random & is_judged).sum() < FEWEST:
            topics.append(replace(topic, checked=None))
            continue
        own = coding.turns[is_judged], is_random[is_judged], files[coding.rows[is_judged]]
        weights = row_weights(*own, np.bincount(files[is_counted], minlength=len(sizes)))
        share = means[k] + weights @ errors[is_judged, k] / total
        # The coded rows themselves are beyond doubt.
        has = coding.has[is_judged, k]
        bounds = has.sum() / total, 1 - np.sum(~has) / total
        share = float(np.clip(share, *bounds))
        sampled = weights[is_random[is_judged]]
        ends = _interval(share, means[k], variances[k], sampled, total)
        low, high = np.clip(ends, *bounds).tolist()

        rows, true, said = coding.rows[is_in], coding.has[is_in, k], says[is_in, k]
        found = Checked(
            share,
            min(low, share),
            max(high, share),
            precision=float(true[said].mean()) if said.any() else None,
            recall=float(said[true].mean()) if true.any() else None,
            rows=len(rows),
            more_rows=_rows_to_halve(sampled),
            counted=float(shown.mentions[is_counted, k].mean()),
            missed=rows[true & ~said].tolist(),
            mistaken=rows[said & ~true].tolist(),
        )
        topics.append(replace(topic, checked=found))
    return model.with_topics(topics)


def with_merges_checked(model: Fitted, output: NetworkOutput | None) -> Fitted:
    """After an edit, in which the other topics keep their figures."""
    merged = [min(group) for edit in model.summary.edits[-1:] for group in edit.merged]
    if not (merged and model.coded and output and model.has_rows(output)):
        return model
    pairs = zip(model.topics, checked(model, output).topics, strict=True)
    return model.with_topics([new if old.topic in merged else old for old, new in pairs])


def row_weights(turns: Any, is_random: Any, files: Any, sizes: Any) -> Floats:
    """How many documents each coded row stands for, of its own file. `sizes` are the files'.

    A row that was not drawn at random stands for no other. It stands for itself as far as the
    sample was drawn after it, since that could no longer draw it.
    """
    weights = np.zeros(len(turns))
    for file in np.unique(files[is_random]):
        drawn, others = (files == file) & is_random, (files == file) & ~is_random
        later = drawn.sum() - np.searchsorted(np.sort(turns[drawn]), turns[others])
        weights[others] = later / drawn.sum()
        weights[drawn] = (sizes[file] - weights[others].sum()) / drawn.sum()
    # The rest of the sample stands in for a file that has too few rows in it.
    rest = sizes.sum() - weights.sum() + weights[is_random].sum()
    sampled = np.minimum(weights[is_random], HEAVIEST * rest / is_random.sum())
    weights[is_random] = sampled * rest / sampled.sum()
    return weights


def _cross_fitted(model: Fitted, coding: Coding, learner: Learner) -> tuple[Any, Any]:
    """Each document's chances, and what the model says of the coded rows.

    A coded row has those of the lesson without its fold, and any other the mean of all the lessons.
    """
    chances = np.zeros_like(learner.own_roots)
    held_out, says = np.zeros(coding.ranks.shape, np.float32), np.zeros(coding.ranks.shape, bool)
    for is_out, own, own_says in _folds(model, coding, learner):
        chances += own / FOLDS
        held_out[is_out], says[is_out] = own[coding.rows[is_out]], own_says
    chances[coding.rows] = held_out
    return chances, says


def _folds(model: Fitted, coding: Coding, learner: Learner) -> Iterator[tuple[Any, Any, Any]]:
    taught = examples(model, coding, learner.before, learner.is_blank)
    folds = np.random.default_rng(0).permutation(len(coding.rows)) % FOLDS
    for is_out in (folds == fold for fold in range(FOLDS)):
        others = taught.where(~np.isin(taught.rows, coding.rows[is_out]))
        lesson = learner.learn(others)
        chances = learner.chances(lesson)
        final = with_cuts(lesson, chances[learner.before.is_counted], others)
        yield is_out, chances, learner.mentions(final, coding.rows[is_out])


def _variances(errors: Floats, chances: Any) -> Floats:
    observed, doubt = errors.var(axis=0, ddof=1), np.mean(chances * (1 - chances), axis=0)
    expected = doubt * observed.sum() / doubt.sum()
    blend = EXPECTED * expected + (1 - EXPECTED) * observed
    return np.asarray(np.maximum(blend, LEAST_ERRORS / len(errors)))


def _interval(
    share: float, mean_chance: float, variance: float, weights: Floats, total: int
) -> tuple[float, float]:
    """Wilson's, for the plain random sample that would be as precise."""
    of_estimate = variance * np.sum(weights * np.maximum(weights - 1, 0)) / total**2
    if not of_estimate:  # every row is coded
        return share, share
    likely = max(share, mean_chance, key=lambda each: each * (1 - each))
    rows = max(likely * (1 - likely), LEAST_ERRORS / len(weights)) / of_estimate
    return wilson(share * rows, rows)


def _rows_to_halve(weights: Floats) -> int:
    """A variance goes by 1/n - 1/N, for n rows out of N."""
    rows, total = len(weights), weights.sum()
    quarter = np.sum(weights * (weights - 1)) / total**2 / 4
    return max(0, math.ceil(1 / (quarter + 1 / total) - rows - 1e-6))
