"""From posts to tf-idf and to vectors that are centred on the seen posts."""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.keyphrases.ranking.evidence import Read, unit, unit_rows
from tan_ntm_tf.apps.keyphrases.ranking.posts import Posts
from tan_ntm_tf.embeddings.pieces import Vectors
from tan_ntm_tf.text.privacy import is_original, shared_forms

SENTENCES = 0.7  # the sentence model's share of a vector


@dataclass(frozen=True, eq=False)
class Space:
    terms: NDArray[np.uint32]  # in ascending order
    rarity: Vectors
    mean_pieces: Vectors
    mean_sentences: Vectors

    @classmethod
    def of(cls, posts: Posts, names: Posts) -> Self:
        """It has the tags' terms, and no other that only one post has in its own words."""
        forms, is_own = posts.forms, is_original(posts.forms)
        every = np.unique(np.fromiter(chain(*posts.terms, *names.terms), np.uint32))
        spelling, offsets = posts.spelling(every), np.append(0, np.cumsum(is_own))[forms.offsets]
        own = (
            replace(forms, tokens=forms.tokens[is_own], offsets=offsets).sparse_counts() @ spelling
        )
        is_shared = np.isin(forms.vocabulary, [*shared_forms(forms, is_own, posts.language)])
        is_kept = (own.sign().sum(axis=0) > 1) | (is_shared @ spelling > 0)
        is_kept |= names.counts(names.spelling(every)).sum(axis=0) > 0
        spread = posts.counts(spelling).sign().sum(axis=0)[is_kept]
        rarity = 1 + np.log((1 + len(posts)) / (1 + spread))
        means = posts.pieces.mean(axis=0), unit(posts.sentences).mean(axis=0)
        return cls(every[is_kept], rarity.astype(np.float32), *means)

    def read(self, posts: Posts) -> Read:
        counts = posts.counts(posts.spelling(self.terms))
        counts.data = 1 + np.log(counts.data)
        pieces = (1 - SENTENCES) ** 0.5 * unit(posts.pieces - self.mean_pieces)
        sentences = SENTENCES**0.5 * unit(unit(posts.sentences) - self.mean_sentences)
        vectors = unit(np.hstack([pieces, sentences])).astype(np.float16)  # as they are saved
        return Read(unit_rows(counts.multiply(self.rarity)), vectors.astype(np.float32))
