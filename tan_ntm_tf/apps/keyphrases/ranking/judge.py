"""From a candidate's evidence to the chance that the post has that tag."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import expit

from tan_ntm_tf.embeddings.pieces import Vectors

STRENGTH = 0.1  # scikit-learn's C
HIDDEN, EPOCHS = 32, 8
MANY = 2_500  # right candidates, from which a network can add to the regression
REACH = 6  # standard deviations, beyond which a feature is nothing that it has seen


@dataclass(frozen=True, eq=False)
class Judge:
    """The mean logit of a logistic regression and of a network with one hidden layer, if any."""

    mean: Vectors
    spread: Vectors
    weights: Vectors
    bias: Vectors
    hidden_weights: Vectors
    hidden_bias: Vectors
    output_weights: Vectors

    @classmethod
    def fit(cls, features: Vectors, is_right: Any, seed: int) -> Self:
        from sklearn.linear_model import LogisticRegression
        from sklearn.neural_network import MLPClassifier

        mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-3
        # One average candidate of each kind, since a small set may have only right or wrong ones.
        inputs = np.vstack([_standard(features, mean, spread), 0 * mean, 0 * mean])
        targets = np.append(is_right, [False, True])
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that it stops early
            line = LogisticRegression(C=STRENGTH, solver="newton-cholesky")
            weights, bias = line.fit(inputs.astype(float), targets).coef_[0], line.intercept_
            if targets.sum() < MANY:
                return cls(
                    mean, spread, weights, bias, np.zeros((len(mean), 0), "f4"), mean[:0], mean[:0]
                )
            network = MLPClassifier(
                [HIDDEN],
                alpha=0.01,
                batch_size=512,
                learning_rate_init=0.004,
                max_iter=EPOCHS,
                random_state=seed,
            ).fit(inputs, targets)
        (hidden, output), (hidden_bias, output_bias) = network.coefs_, network.intercepts_
        halves = weights / 2, (bias + output_bias) / 2
        return cls(mean, spread, *halves, hidden, hidden_bias, output[:, 0] / 2)

    def chances(self, features: Vectors) -> Vectors:
        inputs = _standard(features, self.mean, self.spread)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_bias, 0)
        return np.asarray(expit(inputs @ self.weights + hidden @ self.output_weights + self.bias))


def _standard(features: Vectors, mean: Vectors, spread: Vectors) -> Vectors:
    return np.asarray(np.clip((features - mean) / spread, -REACH, REACH))
