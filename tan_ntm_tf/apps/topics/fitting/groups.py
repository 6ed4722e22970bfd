"""Groups of like documents, from which the topics start, and how many of them there are."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.topics.fitting.neighbours import Neighbours
from tan_ntm_tf.embeddings.pieces import Vectors

SMOOTHING_STEPS, NEIGHBOURS_SHARE = 8, 0.92
STARTS = 5  # of k-means

COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30, 38, 48, 60, 75)
SKETCH_WIDTH = 48  # enough to compare counts
# Smoothing makes any small group tight, and any corpus has two halves. So the separation of
# another number of groups than the likely one is divided by these powers of their ratio.
FEWER, MORE = 0.1, 0.3

# Normalised cuts. Two close groups give way to a split whose cut is `MARGIN` times lower.
CLOSE, MARGIN = 0.1, 1.5
# A group that is split off has this share of the mean size, and this many neighbourhoods. A
# smaller one, such as a thread of replies, has few links to the rest for no deeper reason.
SMALLEST, NEIGHBOURHOODS = 0.15, 4

Groups = NDArray[np.int64]  # a number for each document
Rows = NDArray[np.int64]


class Grouping:
    def __init__(self, neighbours: Neighbours, seed: int) -> None:
        self.neighbours, self.seed, self.graph = neighbours, seed, neighbours.graph
        self._around = normalize(self.graph, "l1")
        self.vectors: Vectors = normalize(self.smoothed(neighbours.vectors, SMOOTHING_STEPS))

    def smoothed(self, own: Vectors, steps: int) -> Vectors:
        """What a document shares with its neighbours stays, and what is its own fades."""
        smoothed = own
        for _ in range(steps):
            smoothed = (1 - NEIGHBOURS_SHARE) * own + NEIGHBOURS_SHARE * (self._around @ smoothed)
        return smoothed

    def means(self, groups: Groups, count: int) -> Vectors:
        return np.asarray(normalize(members(groups, count).T, "l1") @ self.vectors)

    def proportions(self, groups: Groups, count: int) -> Vectors:
        """Half of a document is its own group's, and half its neighbours' groups'."""
        own = members(groups, count)
        return np.asarray(normalize(own + self._around @ own, "l1").toarray())

    def groups(self, count: int) -> Groups:
        return self._traded(k_means(self.vectors, count, STARTS, self.seed), count)

    def best_count(self, most: int) -> int:
        """The seed has no say in it."""
        count, islands = connected_components(self.graph > 0)
        if 3 <= count <= most and self._are_subjects(islands):
            return int(count)  # modularity likes equal sizes, and would divide the largest
        sketch = normalize(self.vectors @ self._axes[1][:, -SKETCH_WIDTH:])
        largest = max(2, min(most, len(sketch) // (2 * self.neighbours.count)))
        counts = [count for count in COUNTS if count <= largest]
        return max(counts, key=lambda count: self.separation(k_means(sketch, count, 2, seed=0)))

    @cached_property
    def likely_count(self) -> float:
        """Few broad subjects give the vectors few strong axes, and many subjects give them many.

        The formula is a fit to the corpora that we tuned on.
        """
        strengths = self._axes[0].astype(float) ** 2 + 1e-12
        strong_axes = strengths.sum() ** 2 / np.sum(strengths**2)
        return float(np.clip(6 * (strong_axes / 4) ** 4, 5, 40))

    def separation(self, groups: Groups) -> float:
        """The silhouette times the graph's modularity, less for an unlikely number of groups."""
        groups = np.unique(groups, return_inverse=True)[1]
        count, rows = groups.max() + 1, np.arange(len(groups))
        sizes = np.bincount(groups)
        distances = 1 - self.vectors @ self.means(groups, count).T  # the mean to a group
        own = distances[rows, groups] * (sizes / np.maximum(sizes - 1, 1))[groups]
        distances[rows, groups] = 2
        other = distances.min(axis=1)
        silhouettes = (other - own) / np.maximum(np.maximum(own, other), 1e-6)
        silhouette = np.mean(silhouettes * (sizes[groups] > 1))

        between = self._between(groups, count) / max(self.graph.sum(), 1e-9)
        modularity = np.trace(between) - np.sum(between.sum(axis=1) ** 2)
        oddness = max((self.likely_count / count) ** FEWER, (count / self.likely_count) ** MORE)
        return float(silhouette * modularity / oddness)

    @cached_property
    def _axes(self) -> tuple[Vectors, Vectors]:
        """The variances of the principal axes, and those as columns. The largest is last."""
        centred = self.vectors - self.vectors.mean(axis=0)
        return np.linalg.eigh(centred.T @ centred)

    def _are_subjects(self, groups: Groups) -> bool:
        """Not if one of them is tiny, or is the copies of a stock answer."""
        vectors = self.neighbours.vectors.round(3)
        distinct = (len(np.unique(vectors[groups == own], axis=0)) for own in set(groups))
        return min(distinct) >= len(groups) / 20

    def _traded(self, groups: Groups, count: int) -> Groups:
        """k-means halves a large subject and lumps small ones, so one such pair trades places.

        A second trade would more often join true subjects, for the sake of some copied texts.
        """
        highest, kept, freed = self._least_apart(groups, count)
        others = [group for group in range(count) if group not in (kept, freed)]
        if highest < CLOSE or not others:
            return groups

        least = max(SMALLEST * len(groups) / count, NEIGHBOURHOODS * self.neighbours.count)
        splits = (self._cleanest_split(np.flatnonzero(groups == own), least) for own in others)
        cut, leaving = min(splits, key=lambda split: split[0])
        size = np.isin(groups, [kept, freed]).mean() * count / 2  # 1 for groups of the mean size
        if highest * size >= MARGIN * cut:
            groups = np.where(groups == freed, kept, groups)
            groups[leaving] = freed
        return groups

    def _least_apart(self, groups: Groups, count: int) -> tuple[float, int, int]:
        """The highest normalised cut between two groups, and those two."""
        between = self._between(groups, count)
        volumes = np.maximum(between.sum(axis=1), 1e-9)
        cuts = np.triu(between / volumes + between / volumes[:, None], 1)
        return float(cuts.max()), *divmod(int(cuts.argmax()), count)

    def _between(self, groups: Groups, count: int) -> Vectors:
        own = members(groups, count)
        return np.asarray((own.T @ self.graph @ own).toarray())

    def _cleanest_split(self, rows: Rows, least: float) -> tuple[float, Rows]:
        """Its normalised cut, and the rows that would leave."""
        found = [(np.inf, rows)]
        graph, volumes = self.graph[rows][:, rows], self.graph[rows].sum(axis=1) + 1e-9
        for count in (2, 4) if len(rows) >= 2 * least else ():
            parts = k_means(self.vectors[rows], count, 1, self.seed)
            for leaves in (parts == part for part in range(count)):
                if min(leaves.sum(), (~leaves).sum()) >= least:
                    weight = 1 / volumes[leaves].sum() + 1 / volumes[~leaves].sum()
                    found.append(((graph @ leaves)[~leaves].sum() * weight, rows[leaves]))
        return min(found, key=lambda split: split[0])


def k_means(vectors: Vectors, count: int, starts: int, seed: int) -> Groups:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # of duplicates
        search = KMeans(count, n_init=starts, max_iter=50, random_state=seed)
        return np.asarray(search.fit_predict(vectors), np.int64)


def members(groups: Groups, count: int) -> Any:
    """1 where a document is in a group, as a sparse array."""
    places = np.arange(len(groups), dtype=np.int32), groups.astype(np.int32)
    return csr_array((np.ones(len(groups), np.float32), places), (len(groups), count))
