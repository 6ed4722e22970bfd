"""How well a text fits a model's topics: by its meaning, and by how many of its words are known."""

import io
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.results import FITS
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.embeddings.pieces import Meanings, Pieces, Vectors

DOUBLINGS = 11  # a short text lies further from every centre, so 1, 2, 4, … tokens are judged apart


@dataclass(frozen=True, eq=False)
class FitScorer:
    """A text's nearness is its cosine to the nearest centre, times its share of known tokens.

    For a text of 2ⁿ tokens, the nearness `usual[n]` scores 1, and `least[n]` scores `FITS`.
    """

    pieces: Pieces
    centres: Vectors
    usual: NDArray[np.float64]
    least: NDArray[np.float64]

    def scores(self, forms: Corpus, known: NDArray[np.int64]) -> NDArray[np.float64]:
        """From 0 to 1. It is 0 for a text of which no word is `known`, and NaN for a blank text."""
        if not len(forms):
            return np.zeros(0)
        cosines = (Meanings(self.pieces, forms).of(forms) @ self.centres.T).max(axis=1)
        nearness = cosines * known_share(known, forms.lengths)
        doublings = np.log2(np.maximum(forms.lengths, 1))
        usual, least = (np.interp(doublings, range(DOUBLINGS), c) for c in (self.usual, self.least))
        scores = np.clip(FITS + (1 - FITS) * (nearness - least) / (usual - least), 0, 1)
        return np.where(forms.lengths > 0, scores * (known > 0), np.nan)

    def archive(self) -> bytes:
        names = np.frombuffer(json.dumps(self.pieces.names).encode(), np.uint8)
        arrays = names, self.pieces.vectors, self.centres, self.usual, self.least
        np.savez(buffer := io.BytesIO(), *arrays, allow_pickle=False)
        return buffer.getvalue()

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as arrays:
            names, vectors, centres, usual, least = arrays.values()
        return cls(Pieces(json.loads(names.tobytes()), vectors), centres, usual, least)


def known_share(known: Any, tokens: Any) -> Any:
    """Drawn towards a half, since a few tokens say little."""
    return (known + 0.5) / (tokens + 1)
