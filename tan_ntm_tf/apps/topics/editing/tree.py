"""The topics as a tree of broader themes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tan_ntm_tf.apps.checks import require_whole
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import Floats
from tan_ntm_tf.errors import InputError, printable


@dataclass(frozen=True, repr=False)
class Theme:
    """One topic, or two `children`. It is formed when `level` themes are left."""

    topics: list[int]
    name: str
    share: float
    level: int
    children: Sequence["Theme"] = ()

    def walk(self) -> Iterator["Theme"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> list[str]:
        number = "" if self.children else f"[{self.topics[0]}] "
        lines = [printable(f"{number}{self.name} ({self.share:.0%})")]
        for child, marks in zip(self.children, (("├─ ", "│  "), ("└─ ", "   ")), strict=False):
            lines += [marks[n > 0] + line for n, line in enumerate(child._lines())]
        return lines


def hierarchy(model: Fitted) -> Theme:
    """Ward's method: it joins the two themes whose documents would then spread the least more."""
    themes = [Theme([t.topic], t.name, t.share, len(model.topics)) for t in model.topics]
    products, sizes = likeness(model), np.array([topic.share + 1e-6 for topic in model.topics])
    parts = np.diag(sizes)  # of each theme, by topic
    while len(themes) > 1:
        weights = parts.sum(axis=1)
        means = parts / weights[:, None]
        dots = means @ products @ means.T
        distances = np.diag(dots) + np.diag(dots)[:, None] - 2 * dots
        costs = distances / (1 / weights + 1 / weights[:, None])
        costs[np.tril_indices(len(themes))] = np.inf
        a, b = divmod(int(costs.argmin()), len(themes))

        parts[a] += parts[b]
        largest = [model.topics[t] for t in np.argsort(-parts[a])[: np.count_nonzero(parts[a])]]
        names = [
            t.name if t.is_named or t.suggested_name or not t.words else t.words[0] for t in largest
        ]
        pair = sorted([themes[a], themes.pop(b)], key=lambda theme: -theme.share)
        name = " + ".join(names[:3])
        if len(names) > 3:
            name += f" + {len(names) - 3} more"
        topics, share = sorted(pair[0].topics + pair[1].topics), pair[0].share + pair[1].share
        themes[a], parts = Theme(topics, name, share, len(themes), pair), np.delete(parts, b, 0)
    return themes[0]


def merges_to(model: Fitted, count: int) -> list[list[int]]:
    """Those that cut the tree where `count` themes are left."""
    require_whole("The number of topics", count, 1, 10**9)
    if count > len(model.topics):
        raise InputError(f"There are only {len(model.topics)} topics. Reduce them to fewer.")
    themes = [hierarchy(model)]
    while len(themes) < count:
        latest = min(themes, key=lambda theme: theme.level)
        themes.remove(latest)
        themes += latest.children
    return sorted(theme.topics for theme in themes if theme.children)


def likeness(model: Fitted) -> Floats:
    """Dot products of the topics' mean documents. Format 1 has none, and goes by their words."""
    products = model.arrays.likeness
    if products is None:
        logs = np.log(model.network.word_distributions())
        products = np.corrcoef(np.maximum(logs - logs.mean(axis=0), 0) ** 2)
    return np.asarray(model.edited_topics.members.T @ products @ model.edited_topics.members)
