"""The rows that a person has coded. A model knows them by a digest, and keeps no text."""

import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.sheets.lines import mended

# How the rows came to be coded: for the fit, in a random sample, by any other choice, or because
# the model had them wrong.
Origin = Literal["fit", "random", "chosen", "corrected"]
Keys = NDArray[np.uint64]
ARRAYS = ("rows", "keys", "ranks", "status")
# What is known of a topic in a coded row. The coder could not choose one that came later. If that
# is the half of one that they could, the rule of the split says which half the row has.
UNSEEN, INFERRED, JUDGED = 0, 1, 2


@dataclass(frozen=True, eq=False)
class CodedRows:
    """Rows that were coded at one time, with the topics that there were after so many `edits`.

    `ranks`, (rows, topics), is 0 where a row lacks a topic. Its first code has 1, and each further
    one a little less, so that edits can carry them along as they do chances.
    """

    origin: Origin
    edits: int
    rows: NDArray[np.int64]  # among the model's own
    keys: Keys
    ranks: NDArray[np.float32]
    status: NDArray[np.int8]  # (rows, topics)

    @classmethod
    def of(
        cls, origin: Origin, edits: int, codes: Mapping[int, Sequence[int]], keys: Keys, topics: int
    ) -> Self:
        """`codes` has each row's columns in their order, and `keys` are those of all the rows."""
        rows, ranks = np.array([*codes], np.int64), np.zeros((len(codes), topics), np.float32)
        for own, columns in zip(ranks, codes.values(), strict=True):
            for place, column in enumerate(dict.fromkeys(columns)):
                own[column] = 1 - place / (2 * topics)
        return cls(origin, edits, rows, keys[rows], ranks, np.full(ranks.shape, JUDGED, np.int8))


def text_keys(texts: Iterable[str]) -> Keys:
    """A text's digest, plus the number of its copies that came before, so each has its own."""
    digests = (blake2b(mended(text).encode(errors="replace"), digest_size=8) for text in texts)
    keys = np.frombuffer(b"".join(digest.digest() for digest in digests), "<u8").copy()
    order = np.argsort(keys, kind="stable")
    earlier_copies = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    keys[order] += earlier_copies.astype(np.uint64)
    return keys


def coded_parts(coded: Sequence[CodedRows]) -> dict[str, bytes]:
    arrays: dict[str, Any] = {
        "origins": [each.origin for each in coded],
        "edits": [each.edits for each in coded],
    }
    for number, each in enumerate(coded):
        arrays |= {f"{name}{number}": getattr(each, name) for name in ARRAYS}
    np.savez_compressed(buffer := io.BytesIO(), allow_pickle=False, **arrays)
    return {"codes": buffer.getvalue()} if coded else {}


def load_coded(path: Path) -> list[CodedRows]:
    with np.load(path) as saved:
        times = zip(saved["origins"].tolist(), saved["edits"].tolist(), strict=True)
        return [
            CodedRows(origin, edits, *(saved[f"{name}{number}"] for name in ARRAYS))
            for number, (origin, edits) in enumerate(times)
        ]
