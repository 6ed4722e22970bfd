"""Measures of mentions. `true` and `found` have a row for each text."""

from typing import Any

import numpy as np


def f_scores(true: Any, found: Any) -> Any:
    return 2 * (true & found).sum(axis=0) / np.maximum(true.sum(axis=0) + found.sum(axis=0), 1)


def macro_f1(true: Any, found: Any) -> float:
    return float(f_scores(true, found).mean())


def best_three(true: Any, found: Any) -> float:
    """Each code gets the topics, up to three, that together match it best. Chosen one by one."""
    best = []
    for code in true.T:
        chosen = np.zeros((len(code), 1), bool)
        for _ in range(3):
            options = np.hstack([chosen, chosen | found])
            chosen = options[:, [f_scores(code[:, None], options).argmax()]]
        best.append(macro_f1(code[:, None], chosen))
    return float(np.mean(best))


def cuts(chances: Any) -> Any:
    """Thresholds to try, each for all codes at once."""
    return np.quantile(chances, np.linspace(0.4, 0.98, 30))


def balanced_accuracy(true: Any, found: Any) -> float:
    return float(np.mean([np.mean(found[true == kind] == kind) for kind in np.unique(true)]))
