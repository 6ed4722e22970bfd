"""One interface for every topic model, neural or not, so that one evaluator scores them all."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from numpy.typing import NDArray

from tan_ntm_tf.corpus import Corpus

Arrays = dict[str, NDArray[Any]]


class Learner(Protocol):
    """A topic model together with its way of training. It is made for one corpus and one seed."""

    @property
    def epochs(self) -> int: ...

    def train(self, first_epoch: int, on_epoch: Callable[[float], None]) -> None:
        """Trains from `first_epoch` (0 at the start) to the end, reporting each epoch's loss."""

    def state(self) -> Arrays:
        """Everything that the remaining epochs depend on."""

    def restore(self, state: Arrays) -> None: ...

    def topic_word_weights(self) -> NDArray[Any]:
        """The (K, V) matrix by which each topic's words are ranked."""

    def features(self, corpus: Corpus) -> Arrays:
        """A row for each document, by kind: `latent`, `proportions` and perhaps `context`."""

    def save(self, stem: Path) -> None:
        """Writes the trained model to `stem` plus a suffix of its own."""
