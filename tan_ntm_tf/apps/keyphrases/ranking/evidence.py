"""What speaks for a tag on a post, by the tagged posts that the ranker has seen.

Shapes: B new posts, N seen ones, T tags, V terms, and E numbers in a vector.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.sparse import csr_array

from tan_ntm_tf.apps.keyphrases.ranking.posts import Posts
from tan_ntm_tf.embeddings.pieces import Vectors

NEIGHBOURS, SHARPNESS = 30, 4  # each votes with its cosine to this power
PENALTY = 1.0  # of the ridge regression
CANDIDATES = 8  # by each kind of evidence
LONGEST_TAG = 6  # words, of one that is sought in the text
CELLS = 10_000_000  # of the dense scores that are held at one time


class Read(NamedTuple):
    """Posts or tags' names: tf-idf at unit length, (rows, V), and vectors, (rows, E)."""

    terms: Any
    vectors: Vectors

    def select(self, rows: Any) -> "Read":
        return Read(self.terms[rows], self.vectors[rows])


class Candidates(NamedTuple):
    """A row of `features` for each pair of a post and a tag, in the order of the posts."""

    rows: NDArray[np.int64]
    tags: NDArray[np.int64]
    features: Vectors


@dataclass(frozen=True, eq=False)
class Occurrences:
    """Of the tags in posts' own words. Each is sparse, (posts, T)."""

    counts: Any
    earliness: Any  # 1 at a post's first word, and less later
    in_title: Any

    @classmethod
    def find(cls, posts: Posts, names: Posts) -> Self:
        found = [np.zeros((3, 0), np.int64)]
        for length in np.unique(names.forms.lengths.clip(1, LONGEST_TAG)).tolist():
            keys, tags, _ = names.runs(length)
            is_whole = names.forms.lengths[tags] == length
            order = np.argsort(keys[is_whole], kind="stable")
            keys, tags = keys[is_whole][order], tags[is_whole][order]
            hashes, rows, places = posts.runs(length)
            first, end = (np.searchsorted(keys, hashes, side) for side in ("left", "right"))
            for copy in range((end - first).max(initial=0)):  # "tree" and "trees" have one stem
                at = np.flatnonzero(first + copy < end)
                found.append(np.stack([rows[at], tags[first[at] + copy], places[at]]))
        rows, tags, places = np.hstack(found)
        _, firsts, counts = np.unique(
            rows * len(names) + tags, return_index=True, return_counts=True
        )
        rows, tags, places = rows[firsts], tags[firsts], places[firsts]
        values = counts, (1 + places) ** -0.5, places < posts.title_lengths[rows]
        shape = len(posts), len(names)
        return cls(*(csr_array((own.astype(np.float32), (rows, tags)), shape) for own in values))

    def select(self, rows: Any) -> Self:
        return type(self)(self.counts[rows], self.earliness[rows], self.in_title[rows])


@dataclass(frozen=True, eq=False)
class Memory:
    """The seen posts, and what follows from them."""

    posts: Read
    has: Any  # 1 where a post has a tag, (N, T)
    occurs: Any  # and where it has the tag's words
    names: Read
    name_lengths: NDArray[np.int64]
    regression: Vectors  # from a vector to the tags, (E, T)

    @classmethod
    def of(cls, posts: Read, has: Any, occurs: Any, names: Read, lengths: Any) -> Self:
        squares = posts.vectors.T @ posts.vectors
        squares[np.diag_indices_from(squares)] += PENALTY
        regression = solve(squares, (has.T @ posts.vectors).T, assume_a="pos")
        return cls(posts, has, occurs, names, lengths, regression.astype(np.float32))

    def likeness(self, posts: Read) -> tuple[Vectors, Vectors]:
        """Each one's cosine with each seen post, by terms and by meaning, (B, N)."""
        return (posts.terms @ self._by_term).toarray(), posts.vectors @ self.posts.vectors.T

    def telling(self, tag: int) -> Vectors:
        """How much each term speaks for it."""
        return np.asarray(self._by_tag[[tag]].toarray()[0])

    def tagged(self, tag: int) -> NDArray[np.int32]:
        """The seen posts that have it."""
        by_tag = self._posts_by_tag
        return np.asarray(by_tag.indices[by_tag.indptr[tag] : by_tag.indptr[tag + 1]])

    def candidates(self, posts: Read, found: Occurrences, least: int = 0) -> Candidates:
        """Each post gets at `least` so many, if there are that many tags."""
        size, parts = max(1, CELLS // (3 * self.has.shape[0] + 12 * self.has.shape[1])), []
        for start in range(0, len(posts.vectors), size):
            rows = slice(start, start + size)
            own = self._candidates(posts.select(rows), found.select(rows), least)
            parts.append(own._replace(rows=start + own.rows))
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))

    def _candidates(self, posts: Read, found: Occurrences, least: int) -> Candidates:
        by_terms, by_meaning = self.likeness(posts)
        has_term = posts.terms.sign()
        leads = [
            self._votes(by_terms),
            self._votes(by_meaning),
            self._votes((by_terms + by_meaning) / 2),
            posts.vectors @ self.regression + self._uses / len(self.posts.vectors),
            (posts.terms @ self._mean_terms).toarray(),
            (posts.terms @ self._telling_terms).toarray(),
            posts.vectors @ self._mean_vectors,
            posts.vectors @ self.names.vectors.T,
            (posts.terms @ self.names.terms.T).toarray(),
        ]
        is_candidate = found.counts.toarray() > 0
        for scores in leads:
            np.put_along_axis(is_candidate, best(scores, CANDIDATES), True, axis=1)
        if least > CANDIDATES:
            np.put_along_axis(is_candidate, best(leads[3], least), True, axis=1)
        rows, tags = np.nonzero(is_candidate & (self._uses > 0))

        own = np.column_stack([scores[rows, tags] for scores in leads])
        highest = np.column_stack([scores.max(axis=1) for scores in leads])[rows]
        counts, earliness, in_title = (
            each.toarray()[rows, tags] for each in (found.counts, found.earliness, found.in_title)
        )
        share = (has_term @ self.names.terms.power(2).T).toarray()[rows, tags]  # of its name
        occurs, (seen, right) = counts > 0, self._occurrences[:, tags]
        features = [
            own,
            np.sqrt(np.maximum(own, 0)),
            highest - own,
            *(occurs, np.log1p(counts), earliness, in_title, share),
            *(each * np.log((right + 0.3) / (seen - right + 1)) for each in (occurs, in_title, 1)),
            occurs * np.log1p(seen),
            (right + 0.5) / (self._uses[tags] + 1),  # how often its posts have its words
            np.log(self._uses[tags] + 0.5),
            np.log1p(self.name_lengths[tags]),
            np.log1p(np.diff(has_term.indptr))[rows],
        ]
        return Candidates(rows, tags, np.column_stack(features).astype(np.float32))

    def _votes(self, cosines: Vectors) -> Vectors:
        """Each tag's share of the nearest posts' votes, (B, T)."""
        nearest = best(cosines, NEIGHBOURS)
        weights = np.maximum(np.take_along_axis(cosines, nearest, axis=1), 0) ** SHARPNESS
        weights /= weights.sum(axis=1, keepdims=True) + 1e-3
        starts = np.arange(len(cosines) + 1) * nearest.shape[1]
        votes = csr_array((weights.ravel(), nearest.ravel(), starts), cosines.shape)
        return np.asarray((votes @ self.has).toarray())

    @cached_property
    def _by_term(self) -> Any:
        return self.posts.terms.T.tocsr()

    @cached_property
    def _by_tag(self) -> Any:
        return ((self._mean_terms + self._telling_terms).T + self.names.terms).tocsr()

    @cached_property
    def _posts_by_tag(self) -> Any:
        return self.has.T.tocsr()

    @cached_property
    def _uses(self) -> Vectors:
        return np.asarray(self.has.sum(axis=0), np.float32)

    @cached_property
    def _occurrences(self) -> Vectors:
        """How many posts have each tag's words, and how many of those have the tag."""
        return np.stack([self.occurs.sum(axis=0), self.occurs.multiply(self.has).sum(axis=0)])

    @cached_property
    def _mean_terms(self) -> Any:
        return unit_rows(self.has.T @ self.posts.terms).T.tocsr()

    @cached_property
    def _telling_terms(self) -> Any:
        """About the share of each term's posts that have each tag, (V, T)."""
        by_term = self._by_term.sign()
        return csr_array((by_term @ self.has).multiply(1 / (by_term.sum(axis=1)[:, None] + 2)))

    @cached_property
    def _mean_vectors(self) -> Vectors:
        return unit(self.has.T @ self.posts.vectors).T


def best(scores: Vectors, count: int) -> NDArray[np.int64]:
    """The columns of each row's highest, in no order."""
    count = min(count, scores.shape[1])
    return np.argpartition(-scores, count - 1, axis=1)[:, :count]


def unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9))


def unit_rows(rows: Any) -> Any:
    lengths = np.sqrt(rows.power(2).sum(axis=1))
    return csr_array(rows.multiply(1 / np.maximum(lengths, 1e-9)[:, None]), dtype=np.float32)
