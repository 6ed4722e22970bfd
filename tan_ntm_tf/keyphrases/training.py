"""TAKG's three phases: the topic model alone, the generator alone for an epoch, then both.

A checkpoint follows every epoch, so that a broken run ends as an unbroken one.
"""

import json
import math
import time
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import damaged, replacing
from tan_ntm_tf.keyphrases.batches import Batch, Example, encode, shuffled, training_batch
from tan_ntm_tf.keyphrases.config import TakgTraining
from tan_ntm_tf.keyphrases.model import Takg
from tan_ntm_tf.keyphrases.optimizer import PartlyClippedAdam
from tan_ntm_tf.keyphrases.vocabulary import PAD, Post, Vocabulary
from tan_ntm_tf.training.batches import predict


@dataclass
class History:
    """One entry for each finished epoch. Phase 1's are apart, and have no validation."""

    topic_loss: list[float] = field(default_factory=list)
    loss: list[float] = field(default_factory=list)
    validation_loss: list[float] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def failures(self) -> int:
        """How many epochs in a row have not been the best."""
        losses = self.validation_loss
        return len(losses) - 1 - losses.index(min(losses)) if losses else 0

    def describe(self) -> str:
        if not self.loss:
            return f"topic model, epoch {len(self.topic_loss)}, loss {self.topic_loss[-1]:.0f}"
        held_out = f", held out {self.validation_loss[-1]:.3f}" if self.validation_loss else ""
        return f"epoch {len(self.loss)}, loss {self.loss[-1]:.3f}{held_out}"


class Trainer:
    """Without `validation` posts, it trains for all of `config.epochs` and keeps the last."""

    def __init__(
        self,
        model: Takg,
        vocabulary: Vocabulary,
        posts: Sequence[Post],
        validation: Sequence[Post],
        config: TakgTraining,
        seed: int,
    ) -> None:
        self.model, self.vocabulary, self.config, self.seed = model, vocabulary, config, seed
        self.examples, self.validation = (
            [encode(post, vocabulary, model.config.max_length) for post in split if post.phrases]
            for split in (posts, validation)
        )
        phrases = fmean(len(example.targets) for example in self.examples)
        self.posts_per_batch = max(1, round(config.batch_size / phrases))
        self.history = History()
        self._best: list[Any] = []
        self._compiled_phase = 0
        model.adds_topic_loss = config.joint_topic_loss

    @property
    def phase(self) -> int:
        """Of the next epoch."""
        if self.model.topic_model and len(self.history.topic_loss) < self.config.topic_epochs:
            return 1
        return 3 if self.history.loss else 2

    def train(
        self, checkpoint: Path | None = None, report: Callable[[History], None] = lambda _: None
    ) -> History:
        """The caller names the checkpoint after the data and settings, so it fits no other run."""
        if checkpoint and checkpoint.exists():
            self._restore(checkpoint)
        history, config = self.history, self.config
        started = time.monotonic() - history.seconds
        while len(history.loss) < config.epochs and history.failures < config.patience:
            self._epoch()
            history.seconds = time.monotonic() - started
            if checkpoint:
                self._save(checkpoint)
            report(history)
        if self._best:
            self.model.set_weights(self._best)
        return history

    def _epoch(self) -> None:
        history, phase, learner = self.history, self.phase, self._learner()
        random = np.random.default_rng([self.seed, len(history.topic_loss), len(history.loss)])
        steps = math.ceil(len(self.examples) / self.posts_per_batch)
        batches = self._dataset(self._batches(self.examples, random)).repeat()
        logs = learner.fit(batches, steps_per_epoch=steps, shuffle=False, verbose=0).history
        if not math.isfinite(loss := float(logs["loss"][0])):
            raise TanNtmError(
                "The loss stopped being finite, so nothing was saved. Try another seed."
            )
        if phase == 1:
            history.topic_loss.append(loss)
            learner.adjust_penalty()
            return

        history.loss.append(loss)
        if self.validation:
            history.validation_loss.append(self._validation_loss())
            if history.failures:
                learner.optimizer.learning_rate.assign(learner.optimizer.learning_rate / 2)
            elif self.config.keep_best:
                self._best = self.model.get_weights()

    def _learner(self) -> keras.Model:
        """What the next epoch fits. Each phase starts with a fresh optimiser."""
        model, phase = self.model, self.phase
        learner: keras.Model = model.topic_model if phase == 1 else model
        if phase != self._compiled_phase:
            if model.topic_model:
                model.topic_model.trainable = phase != 2
            optimizer = PartlyClippedAdam(self.config.learning_rate, model.generator.weights)
            learner.compile(optimizer, jit_compile=False)
            optimizer.build(learner.trainable_variables)
            self._compiled_phase = phase
        return learner

    def _batches(self, examples: list[Example], random: np.random.Generator) -> Iterator[Batch]:
        for group in shuffled(examples, self.posts_per_batch, random):
            yield training_batch(group, self.vocabulary)

    def _dataset(self, batches: Iterator[Batch]) -> Any:
        """Given a generator, `fit` would fix any size that its first two batches share."""
        sample = training_batch(self.examples[:1], self.vocabulary)
        shapes = {name: tf.TensorSpec([None] * a.ndim, a.dtype) for name, a in sample.items()}
        shapes["counts"] = tf.TensorSpec([None, self.model.bag_size], tf.float32)
        return tf.data.Dataset.from_generator(lambda: zip(batches), output_signature=(shapes,))

    def _validation_loss(self) -> float:
        batches = self._batches(self.validation, np.random.default_rng(0))
        chances = [predict(self.model, b)["likelihood"][b["targets"] != PAD] for b in batches]
        return -float(np.log(np.concatenate(chances) + 1e-8).mean())

    def _variables(self) -> list[keras.Variable]:
        """Unlike `weights`, `variables` has the random generators' states."""
        optimizer = self._learner().optimizer
        return [*self.model.variables, *optimizer.variables]

    def _save(self, checkpoint: Path) -> None:
        arrays = {f"variable_{n}": variable.numpy() for n, variable in enumerate(self._variables())}
        arrays |= {f"best_{n}": weight for n, weight in enumerate(self._best)}
        with replacing(checkpoint) as draft:
            np.savez(draft, allow_pickle=False, history=json.dumps(asdict(self.history)), **arrays)

    def _restore(self, checkpoint: Path) -> None:
        try:
            with checkpoint.open("rb") as file, np.load(file) as arrays:
                self.history = History(**json.loads(str(arrays["history"])))
                for number, variable in enumerate(self._variables()):
                    variable.assign(arrays[f"variable_{number}"])
                self._best = [arrays[name] for name in arrays if name.startswith("best_")]
        except (EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise damaged(checkpoint, "it is not this run's checkpoint") from error
