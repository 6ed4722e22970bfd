"""The one training loop, and any of the Keras topic models as a learner for it."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.corpus import Batch
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import replacing
from tan_ntm_tf.layers.replicas import is_replicated
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.training.batches import Batches, for_fit, ordered_batches, shuffled_batches
from tan_ntm_tf.training.checkpoint import (
    History,
    assign,
    numbered,
    read_checkpoint,
    write_checkpoint,
)
from tan_ntm_tf.training.interrupts import safe_interrupts
from tan_ntm_tf.training.learner import Arrays, Learner, TopicLearner
from tan_ntm_tf.training.optimizer import make_optimizer
from tan_ntm_tf.training.statistics import recompute_batch_norm

FEATURES = ("latent", "proportions", "topic_weights", "context")


def train(
    learner: Learner,
    checkpoint: Path | None = None,
    report: Callable[[History], None] = lambda history: None,
) -> History:
    """With a checkpoint after every epoch, so that a broken run ends as an unbroken one.

    The caller names the checkpoint after the data and settings, so that it fits no other run.
    `report` hears of the starting point, then of every epoch.
    """
    history = read_checkpoint(checkpoint, learner) if checkpoint else History()
    report(history)
    started = time.monotonic() - history.seconds

    def on_epoch(loss: float) -> None:
        state = learner.state()
        if not (np.isfinite(loss) and all(np.isfinite(part).all() for part in state.values())):
            raise TanNtmError(
                f"The loss stopped being finite in epoch {len(history.loss) + 1}, so nothing was "
                "saved. Try another seed, or check any word vectors for huge values."
            )
        history.loss.append(loss)
        history.scores.append(learner.scores())
        history.seconds = time.monotonic() - started
        if checkpoint:
            write_checkpoint(checkpoint, history, state)
        report(history)

    with safe_interrupts():
        learner.train(len(history.loss), on_epoch)
    return history


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Keras draws its seeds from `random`. Its `set_random_seed` would reseed the caller's too."""
    callers_state = random.getstate()
    random.seed(int(seed))
    try:
        yield
    finally:
        random.setstate(callers_state)


class NeuralLearner(TopicLearner):
    """`seed` orders the batches. For the weights and noise, seed Keras before making the model."""

    def __init__(
        self, model: NeuralTopicModel, corpus: Corpus, config: TrainingConfig, seed: int = 0
    ) -> None:
        if len(corpus) < 2:
            raise ValueError(f"Training needs at least 2 documents, not {len(corpus)}.")
        if is_replicated():  # under which Keras would give each prediction once for every device
            raise TanNtmError(
                "This cannot be fitted inside a strategy's scope. Call it outside, or train "
                "models.TanNtm there yourself."
            )
        self.model = model
        self.corpus = corpus
        self.config = config
        self.seed = seed
        self.steps_per_epoch = config.steps_per_epoch(config.epoch_size(len(corpus)))
        self._compile(model)

    @property
    def epochs(self) -> int:
        return self.config.epochs

    def train(self, first_epoch: int, on_epoch: Callable[[float], None]) -> None:
        if first_epoch < self.epochs:
            self._fit(first_epoch, self.epochs, on_epoch)
        # Shuffled, as in training: a layer's inputs depend on the batch norms before it.
        recompute_batch_norm(
            self.model, shuffled_batches(self.corpus, self.config, self.seed, self.epochs)
        )

    def state(self) -> Arrays:
        return numbered("variable", training_variables(self.model))

    def restore(self, state: Arrays) -> None:
        assign(training_variables(self.model), state)

    def topic_word_weights(self) -> NDArray[Any]:
        return np.asarray(keras.ops.convert_to_numpy(self.model.topic_word_weights))

    def features(self, corpus: Corpus) -> Arrays:
        parts: dict[str, list[NDArray[Any]]] = {}
        for batch in ordered_batches(corpus, self.config):
            outputs = self.model.predict_on_batch(batch)
            for name in filter(outputs.__contains__, FEATURES):
                parts.setdefault(name, []).append(outputs[name])
        return {name: np.concatenate(rows) for name, rows in parts.items()}

    def save(self, stem: Path) -> None:
        with replacing(stem.with_name(f"{stem.name}.keras")) as draft:
            self.model.save(draft)

    def _compile(self, model: NeuralTopicModel) -> None:
        model.compile(make_optimizer(self.config, self.steps_per_epoch))
        model.optimizer.build(model.trainable_variables)

    def _fit(self, first_epoch: int, last_epoch: int, on_epoch: Callable[[float], None]) -> None:
        self._fit_model(self.model, first_epoch, last_epoch, on_epoch)

    def _fit_model(
        self,
        model: NeuralTopicModel,
        first_epoch: int,
        last_epoch: int,
        on_epoch: Callable[[float], None],
    ) -> None:
        @lru_cache(1)
        def batches(epoch: int) -> Batches:
            return shuffled_batches(self.corpus, self.config, self.seed, epoch, self._extra_inputs)

        def batch_at(step: int) -> Batch:
            epochs, number = divmod(step, self.steps_per_epoch)
            return batches(first_epoch + epochs)[number]

        report = keras.callbacks.LambdaCallback(
            on_epoch_end=lambda _, logs: on_epoch(float(logs["loss"]))
        )
        model.fit(
            for_fit(batch_at, (last_epoch - first_epoch) * self.steps_per_epoch),
            initial_epoch=first_epoch,
            epochs=last_epoch,
            steps_per_epoch=self.steps_per_epoch,
            shuffle=False,
            callbacks=[report],
            verbose=0,
        )

    def _extra_inputs(self, rows: NDArray[np.int64]) -> Batch:
        """What the loss needs for these documents, besides their words."""
        return {}


def training_variables(model: keras.Model) -> list[keras.Variable]:
    """Unlike `weights` and a `.keras` file, `variables` has the random generators' states."""
    return [*model.variables, *model.optimizer.variables]
