"""What the two kinds of training share: the user's word vectors, and the form of their result."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tan_ntm_tf.apps.checks import PathLike
from tan_ntm_tf.apps.topics.model.network import Network
from tan_ntm_tf.corpus.vectors import WordVectors, read_vectors


class Trained(NamedTuple):
    network: Network
    vectors: str  # where its words' vectors came from
    epochs: int
    converged: bool


def vectors_from_file(path: PathLike, vocabulary: Sequence[str]) -> WordVectors:
    """Files have no phrases, so a phrase gets the mean of its first and last word."""
    ends = [word.split()[end] for end in (0, -1) for word in vocabulary]
    found = read_vectors(Path(path).expanduser(), ends)
    joined = WordVectors(found.name, found.matrix.reshape(2, -1, found.width).mean(axis=0))
    return WordVectors(f"{found.name}, for {joined.words_covered:,} words", joined.matrix)
