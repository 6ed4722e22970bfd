"""Training with a checkpoint after every epoch, so that a broken run ends as an unbroken one."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.metrics import Coherence, top_words
from tan_ntm_tf.training.checkpoint import reading_checkpoint, write_checkpoint
from tan_ntm_tf.training.learner import Learner


@dataclass
class History:
    """The loss and training NPMI of each finished epoch, and the time that they took."""

    loss: list[float] = field(default_factory=list)
    npmi: list[float] = field(default_factory=list)
    seconds: float = 0.0


def train(
    learner: Learner,
    corpus: Corpus,
    checkpoint: Path | None = None,
    report: Callable[[History], None] = lambda history: None,
) -> History:
    """Trains to the last epoch, from `checkpoint` if it exists.

    The caller names the checkpoint after the data and settings, so that it fits no other run.
    `report` hears of the starting point, then of every epoch.
    """
    history = _restore(learner, checkpoint) if checkpoint and checkpoint.exists() else History()
    report(history)
    coherence = Coherence(corpus)
    started = time.monotonic() - history.seconds

    def on_epoch(loss: float) -> None:
        state = learner.state()
        if not (np.isfinite(loss) and all(np.isfinite(part).all() for part in state.values())):
            raise TanNtmError(
                f"The loss stopped being finite in epoch {len(history.loss) + 1}, so nothing was "
                "recorded. Check the word vectors for huge values, or try another seed."
            )
        topics = top_words(learner.topic_word_weights(), corpus.vocabulary)
        history.loss.append(loss)
        history.npmi.append(coherence.mean(topics))
        history.seconds = time.monotonic() - started
        if checkpoint:
            write_checkpoint(checkpoint, history, state)
        report(history)

    learner.train(len(history.loss), on_epoch)
    return history


def _restore(learner: Learner, checkpoint: Path) -> History:
    with reading_checkpoint(checkpoint) as (fields, state):
        learner.restore(state)
        return History(**fields)
