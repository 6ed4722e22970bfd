"""Fits the weights of `tan-ntm keywords find`, and prints them as the file that ships.

Run `python -m benchmarks.keywords.weights`, and save the output as
`tan_ntm_tf/apps/keywords/weights.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize

from benchmarks.keywords.corpora import SCORED, Part, load_parts
from reproduce.data.downloads import default_data_folder
from tan_ntm_tf.apps.keywords.cues import find_cues
from tan_ntm_tf.apps.keywords.nouns import noun_phrases
from tan_ntm_tf.apps.keywords.phrases import Values, Words
from tan_ntm_tf.apps.keywords.text import Reader

PENALTY = (
    0.08  # on the squares of the weights. A weaker one learns what is peculiar to each corpus.
)
HEAD = '''"""The weight of each cue, as `python -m benchmarks.keywords.weights` prints it."""

WEIGHTS = {'''


@dataclass(frozen=True)
class Examples:
    """The candidates of a corpus's documents, one document after another."""

    names: list[str]
    cues: Values  # (candidates, names)
    shares: Values  # of a document's right candidates, so each document's add up to 1
    sizes: Values  # of the documents

    @classmethod
    def of(cls, part: Part) -> Self:
        reader = Reader.for_texts(part.texts, part.language)
        rows, shares = [], []
        for text, keywords in zip(part.texts, part.keywords, strict=True):
            words, gold = Words(reader.read(text), part.language), reader.keys(keywords)
            candidates = noun_phrases(words)
            is_right = np.array([key in gold for key in candidates])
            if is_right.any():
                cues = find_cues(words, candidates)
                rows.append(np.column_stack([*cues.values()]))
                shares.append(is_right / is_right.sum())
        return cls([*cues], np.vstack(rows), np.concatenate(shares), np.array([*map(len, rows)]))

    def loss(self, weights: Values) -> tuple[float, Values]:
        """The mean cross-entropy of a softmax over each document's candidates, and its gradient.

        So it does not matter how many keywords a corpus's indexers give.
        """
        logits = self.cues @ weights
        odds = np.exp(logits)
        totals = np.add.reduceat(odds, np.cumsum(self.sizes) - self.sizes)
        errors = odds / np.repeat(totals, self.sizes) - self.shares
        loss = np.log(totals).sum() - self.shares @ logits
        return loss / len(totals), errors @ self.cues / len(totals)


def fit_weights(corpora: Sequence[Examples]) -> dict[str, float]:
    """Each corpus counts the same."""

    def objective(weights: Values) -> tuple[float, Values]:
        losses, gradients = zip(*(corpus.loss(weights) for corpus in corpora), strict=True)
        loss = np.mean(losses) + PENALTY / 2 * weights @ weights
        return float(loss), np.mean(gradients, axis=0) + PENALTY * weights

    names = corpora[0].names
    found = minimize(objective, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(weight, 3) for name, weight in zip(names, found.tolist(), strict=True)}


if __name__ == "__main__":
    fitted = [Examples.of(load_parts(name, default_data_folder())[0]) for name in SCORED]
    lines = (f'    "{name}": {weight},' for name, weight in fit_weights(fitted).items())
    print(HEAD, *lines, "}", sep="\n")
