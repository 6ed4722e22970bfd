"""Training in rounds, until the loss settles."""

import pytest

from tan_ntm_tf.config import ConvergingConfig, TanNtmConfig
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.batches import shuffled_batches
from tan_ntm_tf.training.converging import ConvergingLearner, schedule
from tan_ntm_tf.training.neural import NeuralLearner
from tests.helpers import WORDS, corpus_of


@pytest.fixture
def model():
    return TanNtm(len(WORDS) + 1, TanNtmConfig(3, embedding_width=4, hidden_width=5))


@pytest.mark.parametrize(("tolerance", "epochs"), [(0.01, 6), (None, 9)])
def test_training_stops_after_the_first_round_that_gains_too_little(
    model, monkeypatch, tolerance, epochs
):
    losses = [100, 100, 90, 90, 89.5, 89.5, 50, 50, 50]

    def replay(self, first, last, on_epoch):
        for loss in losses[first:last]:
            on_epoch(loss)

    monkeypatch.setattr(NeuralLearner, "_fit", replay)
    config = ConvergingConfig(epochs=9, round_epochs=2, tolerance=tolerance)
    learner, seen = ConvergingLearner(model, corpus_of([3, 3]), config), []
    learner._fit(0, 9, seen.append)
    assert seen == losses[:epochs]


def test_an_epoch_of_a_large_corpus_is_a_fresh_sample():
    corpus, config = corpus_of([6] * 50), ConvergingConfig(batch_size=4, max_epoch_size=10)
    first, second = (list(shuffled_batches(corpus, config, 0, epoch)) for epoch in (0, 1))
    assert [len(batch["counts"]) for batch in first] == [4, 4, 2]
    assert first[0]["token_ids"].tolist() != second[0]["token_ids"].tolist()


@pytest.mark.parametrize("documents", [6, 200, 5_000, 500_000])
def test_a_round_has_enough_steps_for_any_corpus(documents):
    assert 50 <= schedule(documents, None).decay_steps <= 200
