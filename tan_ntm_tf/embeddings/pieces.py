"""What a text means, from outside the corpus: the sum of ready vectors for pieces of its words."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.metadata import distribution
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import regex
from numpy.typing import NDArray
from safetensors.numpy import load_file
from scipy.sparse import csr_array

from tan_ntm_tf.corpus import Corpus

WORD_START = "▁"
SPELLED = r"[\p{L}\p{N}][^\n]*"  # a form that is no mark
LONGEST_PIECE = 16
LONGEST_WORD = 100  # bytes, with its start
_SPELLED = regex.compile(SPELLED)

Vectors = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Pieces:
    """A row of `vectors` for each of `names`. Its first columns alone are a smaller model."""

    names: Sequence[str]
    vectors: NDArray[np.float16]

    def with_characters_of(self, forms: Corpus) -> Self:
        """A script that it lacks gets random vectors, so that its texts are near by spelling."""
        spread = np.bincount(forms.sparse_counts().indices, minlength=len(forms.vocabulary))
        characters = {c for n in np.flatnonzero(spread > 1) for c in forms.vocabulary[n]}
        new = sorted(filter(str.isalpha, characters - self._rows.keys()))
        rows = np.random.default_rng(0).normal(size=(len(new), self.vectors.shape[1]))
        rows *= self.vectors[::100].std(dtype=float)
        return type(self)([*self.names, *new], np.vstack([self.vectors, rows.astype(np.float16)]))

    def split(self, word: str) -> Iterator[int]:
        """As WordPiece does: the longest piece that fits, again and again."""
        rest, rows = WORD_START + word, self._rows
        if not _SPELLED.fullmatch(word) or len(rest.encode(errors="replace")) > LONGEST_WORD:
            return
        while rest:
            size = min(len(rest), LONGEST_PIECE)
            while size and rest[:size] not in rows:
                size -= 1
            if size:
                yield rows[rest[:size]]
            rest = rest[size or 1 :]

    def spell(self, words: Sequence[str]) -> Any:
        """How often each of `words` has each piece, as a sparse array."""
        pieces = [_split(self, word) for word in words]
        columns = np.fromiter(chain.from_iterable(pieces), np.int32)
        starts = np.cumsum([0, *map(len, pieces)], dtype=np.int32)
        shape = len(words), len(self.names)
        return csr_array((np.ones(len(columns), np.float32), columns, starts), shape)

    def embed(self, piece_counts: Any) -> Vectors:
        """At unit length, or zero for a row without a piece."""
        weights = piece_counts.astype(np.float32).log1p()
        sums = weights @ self._wide
        return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.names)}

    @cached_property
    def _wide(self) -> Vectors:
        return self.vectors.astype(np.float32)


@lru_cache(2**17)
def _split(pieces: Pieces, word: str) -> tuple[int, ...]:
    return tuple(pieces.split(word))


@cache
def wordllama() -> Pieces:
    """From the files in that package. Importing it would reconfigure the caller's logging."""
    locate = distribution("wordllama").locate_file
    tokenizer = locate("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
    rows = json.loads(Path(str(tokenizer)).read_bytes())["model"]["vocab"]
    (vectors,) = load_file(str(locate("wordllama/weights/l2_supercat_256.safetensors"))).values()
    names = [name for name in rows if len(name) <= LONGEST_PIECE and not name.startswith("<")]
    return Pieces(names, vectors[[rows[name] for name in names]])


def wordllama_notice() -> bytes:
    """Its licence asks that this go wherever the vectors go."""
    return (files("tan_ntm_tf.embeddings") / "wordllama_notice.txt").read_bytes()


class Meanings:
    """The vectors of a corpus's documents, made when they are asked for."""

    def __init__(self, pieces: Pieces, corpus: Corpus) -> None:
        self.pieces, self.corpus = pieces, corpus
        self._spellings = pieces.spell(corpus.vocabulary)

    def __getitem__(self, rows: NDArray[np.int64]) -> Vectors:
        return self.of(self.corpus.select(rows))

    def of(self, documents: Corpus) -> Vectors:
        """Any that have the corpus's vocabulary."""
        return self.pieces.embed(documents.sparse_counts() @ self._spellings)
