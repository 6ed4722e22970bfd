"""Training that stops once the loss has settled."""

from collections.abc import Callable
from statistics import fmean

import numpy as np

from tan_ntm_tf.config import ConvergingConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.models import NeuralTopicModel
from tan_ntm_tf.training.learner import Arrays
from tan_ntm_tf.training.neural import NeuralLearner


class ConvergingLearner(NeuralLearner):
    """Trains in rounds, and stops after one that lowered the mean loss by too little."""

    config: ConvergingConfig

    def __init__(
        self, model: NeuralTopicModel, corpus: Corpus, config: ConvergingConfig, seed: int = 0
    ) -> None:
        super().__init__(model, corpus, config, seed)
        self.losses: list[float] = []

    @property
    def converged(self) -> bool:
        size, tolerance = self.config.round_epochs, self.config.tolerance
        if tolerance is None or len(self.losses) < 2 * size or len(self.losses) % size:
            return False
        before, latest = fmean(self.losses[-2 * size : -size]), fmean(self.losses[-size:])
        return before - latest < tolerance * before

    def state(self) -> Arrays:
        return {**super().state(), "losses": np.array(self.losses)}

    def restore(self, state: Arrays) -> None:
        super().restore(state)
        self.losses = state["losses"].tolist()

    def _fit(self, first_epoch: int, last_epoch: int, on_epoch: Callable[[float], None]) -> None:
        def note(loss: float) -> None:
            self.losses.append(loss)
            on_epoch(loss)

        # A `fit` for each round, because one that is stopped early holds up the process's exit.
        size = self.config.round_epochs
        while (done := len(self.losses)) < last_epoch and not self.converged:
            super()._fit(done, min(last_epoch, done - done % size + size), note)
