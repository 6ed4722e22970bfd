"""The one form in which every model and metric gets its documents."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

PADDING = "<pad>"
READ_LENGTH = 2_000  # known words of a document that the LSTM reads; the bag has all of them
BATCH_SIZE = 256
BATCH_TOKENS = 32_000

Batch = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents as one flat array of token ids; document i is `tokens[offsets[i]:offsets[i + 1]]`.

    Id 0 is padding and occurs in no document. `ids` are the documents' positions in the source
    that they came from; they and `labels` stay aligned through every selection.
    """

    tokens: NDArray[np.int32]
    offsets: NDArray[np.int64]
    vocabulary: tuple[str, ...]
    ids: NDArray[np.int64]
    labels: NDArray[np.int64] | None = None

    @classmethod
    def from_documents(
        cls,
        documents: Iterable[Sequence[str]],
        words: Sequence[str],
        labels: Sequence[int] | NDArray[np.int64] | None = None,
    ) -> Self:
        """Encodes tokenised documents, dropping tokens outside `words`, whose ids start at 1."""
        index = {word: number for number, word in enumerate(words, start=1)}
        encoded = [[index[token] for token in tokens if token in index] for tokens in documents]
        if labels is not None and len(labels) != len(encoded):
            raise ValueError(f"There are {len(labels)} labels for {len(encoded)} documents.")
        return cls(
            tokens=np.fromiter(chain.from_iterable(encoded), np.int32),
            offsets=np.cumsum([0, *map(len, encoded)], dtype=np.int64),
            vocabulary=(PADDING, *words),
            ids=np.arange(len(encoded), dtype=np.int64),
            labels=None if labels is None else np.asarray(labels, np.int64),
        )

    @classmethod
    def concatenated(cls, parts: Sequence[Self]) -> Self:
        """Of corpora with one vocabulary, numbered anew and without labels."""
        offsets = np.concatenate([[0], *(part.lengths for part in parts)]).cumsum()
        tokens = np.concatenate([part.tokens for part in parts])
        return cls(tokens, offsets, parts[0].vocabulary, np.arange(len(offsets) - 1))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def document(self, row: int) -> NDArray[np.int32]:
        return self.tokens[self.offsets[row] : self.offsets[row + 1]]

    def locations(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Each token's document, and its position within that document."""
        document = np.repeat(np.arange(len(self)), self.lengths)
        return document, np.arange(len(self.tokens)) - self.offsets[document]

    def select(self, rows: NDArray[np.int64]) -> Self:
        """The documents at `rows`, in that order."""
        starts = self.offsets[rows]
        lengths = self.offsets[rows + 1] - starts
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        sources = np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)
        labels = None if self.labels is None else self.labels[rows]
        return type(self)(self.tokens[sources], offsets, self.vocabulary, self.ids[rows], labels)

    def cut(self, length: int) -> Self:
        """Each document's first tokens."""
        tokens = self.tokens[self.locations()[1] < length]
        offsets = np.concatenate([[0], np.cumsum(np.minimum(self.lengths, length))])
        return type(self)(tokens, offsets, self.vocabulary, self.ids, self.labels)

    def joined(self, firsts: NDArray[np.int64]) -> Self:
        """Document n is these from `firsts[n]` up to `firsts[n + 1]`."""
        ids = np.arange(len(firsts) - 1)
        return type(self)(self.tokens, self.offsets[firsts], self.vocabulary, ids)

    def without_empty(self) -> Self:
        """Unlike `select`, it copies no tokens."""
        rows = np.flatnonzero(self.lengths)
        labels = None if self.labels is None else self.labels[rows]
        offsets = np.unique(self.offsets)
        return type(self)(self.tokens, offsets, self.vocabulary, self.ids[rows], labels)

    def followed_by(self, other: Self) -> Self:
        """Both corpora's documents, without labels. They must share a vocabulary."""
        if other.vocabulary != self.vocabulary:
            raise ValueError("The two corpora have different vocabularies.")
        tokens = np.concatenate([self.tokens, other.tokens])
        offsets = np.concatenate([self.offsets, other.offsets[1:] + len(self.tokens)])
        return type(self)(tokens, offsets, self.vocabulary, np.concatenate([self.ids, other.ids]))

    def as_batch(self, length: int) -> dict[str, NDArray[np.int32] | NDArray[np.float32]]:
        """A model's input: ids cut or padded to `length`, and each whole document's counts.

        The counts are dense, so `select` a batch first: all of Yelp's would take 36 GB.
        """
        document, position = self.locations()
        token_ids = np.zeros((len(self), length), np.int32)
        kept = position < length
        token_ids[document[kept], position[kept]] = self.tokens[kept]
        counts = np.zeros((len(self), len(self.vocabulary)), np.float32)
        np.add.at(counts, (document, self.tokens), np.float32(1))
        return {"token_ids": token_ids, "counts": counts}

    def sparse_counts(self, ids: int | None = None) -> Any:
        """The (documents, V) count matrix, or that of the first `ids`, as a SciPy CSR array."""
        shape = (len(self), len(self.vocabulary))
        counts = csr_array((np.ones_like(self.tokens), self.tokens, self.offsets), shape, copy=True)
        counts.sum_duplicates()
        return counts if ids in (None, shape[1]) else counts[:, :ids]

    def checksum(self) -> str:
        """SHA-256 of the words, their order and the labels."""
        digest = hashlib.sha256("\n".join(self.vocabulary).encode())
        for array in (self.tokens, self.offsets, self.labels):
            if array is not None:
                digest.update(array.astype("<i8").tobytes())
        return digest.hexdigest()


@dataclass(frozen=True)
class Dataset:
    """A training and a test split that share one vocabulary."""

    name: str
    train: Corpus
    test: Corpus


def sample_rows(total: int, most: int, first: NDArray[np.int64] | None = None) -> NDArray[np.int64]:
    """Always the same random ones, in their order. Those in `first` are sure to be among them."""
    order = np.random.default_rng(0).permutation(total)
    is_later = ~np.isin(order, [] if first is None else first)
    return np.sort(order[np.argsort(is_later, kind="stable")][:most])


def like_lengths(corpus: Corpus) -> Iterator[NDArray[np.int64]]:
    """Batches of the rows that have words. Longest first, so that a batch has little padding."""
    lengths = np.minimum(corpus.lengths, READ_LENGTH)
    waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(waiting):
        rows, waiting = np.split(waiting, [min(BATCH_SIZE, BATCH_TOKENS // lengths[waiting[0]])])
        yield rows


def reading_batch(documents: Corpus) -> Batch:
    # Keras warns of a softmax over one position.
    return documents.as_batch(int(np.clip(documents.lengths.max(), 2, READ_LENGTH)))
