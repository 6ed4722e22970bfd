"""A logistic regression for each code. Each rival gets its best setting on the scored rows."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks.mentions import scores
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.embeddings.model_files import ENGLISH, MULTILINGUAL
from tan_ntm_tf.embeddings.sentences import SentenceModel


def rivals(
    texts: Sequence[str], has: Any, coded: Any, scored: Any, model: Fitted
) -> dict[str, float]:
    """They get our words, and the sentence model that we used, on the whole text."""
    counts = model.lexicon.encode(texts).sparse_counts()
    features = {"tf-idf": TfidfTransformer(sublinear_tf=True).fit_transform(counts)}
    for files in (ENGLISH, MULTILINGUAL):
        if files.name == model.summary.embeddings:
            features["sentences"] = normalize(SentenceModel(files).embed(texts))
    return {name: _best(own, has, coded, scored) for name, own in features.items()}


def _best(features: Any, has: Any, coded: Any, scored: Any) -> float:
    found = []
    for strength, weights in product([1, 10, 100], [None, "balanced"]):
        chances = np.zeros((len(scored), has.shape[1]))
        for code in np.flatnonzero(has[coded].any(axis=0) & ~has[coded].all(axis=0)):
            rule = LogisticRegression(C=strength, class_weight=weights, max_iter=300)
            rule.fit(features[coded], has[coded, code])
            chances[:, code] = rule.predict_proba(features[scored])[:, 1]
        found += [scores.macro_f1(has[scored], chances > cut) for cut in scores.cuts(chances)]
    return max(found)
