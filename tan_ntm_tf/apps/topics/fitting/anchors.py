"""Groups that start from what the user knows: seeds, coded rows, or an earlier model's topics.

Each gives `Anchors`, and k-means then settles the groups under their pull. N counts the documents.
"""

import warnings
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from tan_ntm_tf.apps.topics.fitting.groups import Grouping, Groups, k_means
from tan_ntm_tf.embeddings.pieces import Vectors

ROUNDS = 20
STEPS = 3  # of smoothing. More would wash out a small subject.
FINE_GROUPS, FINE_SIZE = 40, 12  # among which subjects without an anchor are sought
HELD = 100.0  # a pull that nothing outweighs

# A seed's peak is the evidence for it in its best documents.
PRESENT, CLEAR, UNRELATED = 0.15, 0.2, 0.2
SEED_PULL, CODED_PULL = 1.5, 2.0
NEW, DOUBTFUL = 0.62, 0.74  # a small group's mean fit score
GONE = 0.25  # of a topic's earlier share

Mask = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Anchors:
    """`pulls` is added to a document's cosine with each anchored group, (N, S).

    It is -inf for one that the documents lack. Other groups start from the rows `is_left`, or if
    more are wanted than those can fill, from the rows with the least `fit`.
    """

    pulls: Vectors
    fit: Vectors
    is_left: Mask
    vague: int | None = None  # a seed that got the rows which no other describes

    @property
    def is_present(self) -> Mask:
        return np.asarray(np.isfinite(self.pulls).any(axis=0))

    def holding(self, labels: Groups) -> Self:
        """A row with a label of 0 or more stays in that group."""
        pulls, rows = self.pulls.copy(), np.flatnonzero(labels >= 0)
        pulls[rows, labels[rows]] = HELD
        return replace(self, pulls=pulls, is_left=self.is_left & (labels < 0))

    def groups(self, grouping: Grouping, free: int) -> Groups:
        """The S anchored groups, and then `free` others."""
        vectors, anchored = grouping.vectors, self.pulls.shape[1]
        groups, left = self.pulls.argmax(axis=1), np.flatnonzero(self.is_left)
        if free:
            fair = free * len(vectors) // (self.is_present.sum() + free)
            left = left if len(left) >= fair / 4 + free else np.argsort(self.fit)[:fair]
            groups[left] = anchored + k_means(vectors[left], free, 3, grouping.seed)
        pulls = np.pad(self.pulls, [(0, 0), (0, free)])
        settled = _settled(grouping, groups, pulls)

        # A faint anchor is a spare centre, which drifts. It may keep only what it pulls hardest.
        strongest = self.pulls.argmax(axis=1)
        for group in range(anchored):
            if group in settled and np.mean(strongest[settled == group] == group) < 0.5:
                pulls[strongest != group, group] = -np.inf
        return _settled(grouping, settled, pulls)


def from_seeds(grouping: Grouping, evidence: Vectors, mentions: Vectors) -> Anchors:
    """`evidence` is each document's nearness to each seed, and `mentions` is 1 if it names it."""
    evidence = grouping.smoothed(evidence + mentions / np.float32(4), STEPS)
    evidence -= np.minimum(np.median(evidence, axis=0), 0)
    tenth = np.sort(evidence, axis=0)[-min(10, len(evidence))]  # for a small subject
    peaks = np.maximum(np.quantile(evidence, 0.99, axis=0), 0.6 * tenth)
    is_present = peaks > PRESENT
    relative = evidence / np.maximum(peaks, PRESENT) * is_present
    fit = _in_fine_groups(grouping, relative).max(axis=1)
    is_left = fit < UNRELATED
    pulls = SEED_PULL * (evidence - UNRELATED * np.minimum(peaks, 0.3))

    # "World" or "Other" says little of its documents, but is often written.
    written = np.where(mentions.mean(axis=0) > 0.02, peaks, np.inf)
    vague = int(written.argmin())
    is_heir = is_present | (np.arange(len(peaks)) == vague)
    if written[vague] < CLEAR and 0 < is_left.mean() < 1.5 / is_heir.sum():
        pulls[is_left, vague] = np.maximum(pulls[is_left].max(axis=1), 0) + 1e-3
        return Anchors(np.where(is_heir, pulls, -np.inf), fit, np.zeros_like(is_left), vague)
    return Anchors(np.where(is_present, pulls, -np.inf), fit, is_left)


def coded_evidence(grouping: Grouping, labels: Groups, count: int) -> Vectors:
    """Each document's cosine with the mean of each label's rows. -1 is no label."""
    means = grouping.means(np.where(labels < 0, count, labels), count + 1)[:count]
    return np.asarray(grouping.vectors @ normalize(means).T)


def coded_odds(grouping: Grouping, labels: Groups, count: int) -> Vectors:
    """The log of each label's chance for each document, by a logistic regression on its vectors.

    Unlike the labels' means, that learns how common each is. One that no row has gets -inf.
    """
    is_coded, odds = labels >= 0, np.full((len(labels), count), -np.inf, np.float32)
    if len(used := np.unique(labels[is_coded])) < 2:
        odds[:, used] = 0
        return odds
    vectors = np.hstack([grouping.vectors, grouping.neighbours.vectors])
    # It warns that most labels have one row, and that it has stopped after its steps.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        rule = LogisticRegression(C=7, max_iter=100).fit(vectors[is_coded], labels[is_coded])
    odds[:, used] = np.log(rule.predict_proba(vectors) + 1e-9)
    return odds


def from_labels(grouping: Grouping, labels: Groups, count: int) -> Anchors:
    """A few rows cannot show that a subject has no label, so none is left over."""
    cosines = coded_evidence(grouping, labels, count)
    scores = cosines + 0.3 * coded_odds(grouping, labels, count)
    pulls = CODED_PULL * (scores - scores.max(axis=1, keepdims=True))
    return Anchors(pulls, cosines.max(axis=1), np.zeros(len(labels), bool)).holding(labels)


def from_chances(chances: Vectors, odds: Vectors, is_left: Mask, is_present: Mask) -> Anchors:
    """From the chance that each document mentions each name. The rarer of two sure ones wins.

    `odds` are added to that.
    """
    lifts = chances * (1 - chances.mean(axis=0) / 2) + odds
    pulls = CODED_PULL * (lifts - lifts.max(axis=1, keepdims=True))
    pulls[:, ~is_present] = -np.inf
    return Anchors(pulls - is_left[:, None] / 2, chances.max(axis=1), is_left)


def from_earlier(
    grouping: Grouping, tops: Groups, scores: Vectors, shares: Vectors, is_mentioned: Mask
) -> Anchors:
    """From an earlier model's top topics and fit scores for these documents, and its own shares.

    A topic that `is_mentioned` persists, although it may seldom be on top.
    """
    fit = _in_fine_groups(grouping, scores[:, None])[:, 0]
    is_left = (fit < DOUBTFUL) & (fit.min() < NEW)
    own = (tops[:, None] == np.arange(len(shares))).astype(np.float32)
    votes = (own + 2 * grouping.smoothed(own, STEPS)) / 3  # neighbours alone favour a large topic
    sizes = own[~is_left].sum(axis=0)
    persists = is_mentioned | (sizes >= np.maximum(GONE * shares * (~is_left).sum(), 3))
    best = np.max(votes * persists, axis=1, keepdims=True)
    pulls = np.where(persists, votes - best + 2 * (fit[:, None] - DOUBTFUL), -np.inf)
    return Anchors(pulls, fit, is_left)


def _settled(grouping: Grouping, groups: Groups, pulls: Vectors) -> Groups:
    for _ in range(ROUNDS):
        scores = grouping.vectors @ normalize(grouping.means(groups, pulls.shape[1])).T + pulls
        before, groups = groups, scores.argmax(axis=1)
        if np.array_equal(before, groups):
            break
    return groups


def _in_fine_groups(grouping: Grouping, values: Vectors) -> Vectors:
    """For each document, the mean of its small group's rows."""
    count = max(2, min(FINE_GROUPS, len(values) // FINE_SIZE))
    groups = k_means(grouping.vectors, count, 1, grouping.seed)
    members = (groups[:, None] == np.arange(count)).astype(np.float32)
    return np.asarray((normalize(members.T, "l1") @ values)[groups])
