import errno
import signal
import sys
import time

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from baselines.lda import GibbsLda, LdaConfig, Sweeps
from baselines.prodlda import ProdLda, ProdLdaConfig
from reproduce.studies.topics.evaluation import evaluate, linear_accuracy, standardised_accuracy
from tan_ntm_tf import TanNtmError
from tan_ntm_tf.config import TanNtmConfig, TrainingConfig
from tan_ntm_tf.corpus.demo import planted_topics
from tan_ntm_tf.metrics import top_words
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.training.batches import ordered_batches, shuffled_batches
from tan_ntm_tf.training.checkpoint import History
from tan_ntm_tf.training.interrupts import safe_interrupts
from tan_ntm_tf.training.neural import NeuralLearner, train
from tan_ntm_tf.training.optimizer import make_optimizer
from tan_ntm_tf.training.progress import Progress
from tan_ntm_tf.training.statistics import recompute_batch_norm
from tests.helpers import corpus_of, tiny_model

# Empty documents, one longer than the limit, and one left over after two batches.
AWKWARD = corpus_of([0, 3, 40, 0, 5, 1, 7, 2, 6])
SHORT_RUN = TrainingConfig(epochs=4, batch_size=4, max_length=8, decay=0.5)


def tan_learner():
    return NeuralLearner(tiny_model(), AWKWARD, SHORT_RUN, seed=3)


def prodlda_learner():
    keras.utils.set_random_seed(0)
    return NeuralLearner(ProdLda(12, ProdLdaConfig(topics=3)), AWKWARD, SHORT_RUN)


def lda_learner():
    pytest.importorskip("lda")
    return GibbsLda(AWKWARD, LdaConfig(topics=3), Sweeps(epochs=4, sweeps_per_epoch=2))


def interrupt_after(epoch):
    def report(history):
        if len(history.loss) == epoch:
            raise KeyboardInterrupt

    return report


def test_schedule_against_values_worked_by_hand():
    optimizer = make_optimizer(TrainingConfig(decay=0.96), steps_per_epoch=113)
    expected = {0: 0.002, 112: 0.002, 113: 0.00192, 225: 0.00192, 226: 0.0018432}
    for step, rate in expected.items():
        optimizer.iterations.assign(step)
        assert float(optimizer.learning_rate) == pytest.approx(rate, rel=1e-6)
    assert (optimizer.beta_1, optimizer.beta_2, optimizer.epsilon) == (0.99, 0.999, 1e-8)


@given(documents=st.integers(2, 40), size=st.integers(2, 12))
def test_an_epoch_has_every_document_once_and_no_batch_of_one(documents, size):
    corpus, config = corpus_of(range(1, documents + 1)), TrainingConfig(batch_size=size)
    lengths = [batch["counts"].sum(axis=1) for batch in shuffled_batches(corpus, config, 0, 0)]
    assert sorted(np.concatenate(lengths)) == list(range(1, documents + 1))
    assert len(lengths) == config.steps_per_epoch(documents)
    assert all(2 <= len(batch) <= size + 1 for batch in lengths)


def test_the_order_follows_from_seed_and_epoch():
    def order(seed, epoch):
        batch = shuffled_batches(corpus_of(range(20)), TrainingConfig(), seed, epoch)[0]
        return tuple(batch["counts"].sum(axis=1))

    assert len({order(0, 0), order(0, 0), order(0, 1), order(1, 0)}) == 3


def test_batch_norm_gets_the_whole_corpuss_moments():
    model, corpus = tiny_model("none"), corpus_of([1, 9, 2, 8, 3, 7, 4, 6, 5, 5, 2])
    recompute_batch_norm(model, ordered_batches(corpus, TrainingConfig(batch_size=4)))
    inputs = model.latent.mean_dense(model(corpus.as_batch(9))["context"]).numpy()
    norm = model.latent.mean_norm
    np.testing.assert_allclose(norm.moving_mean, inputs.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(norm.moving_variance, inputs.var(axis=0), atol=1e-5)
    assert norm.momentum == 0.999


@pytest.mark.parametrize("make", [tan_learner, lda_learner])
def test_a_run_broken_twice_ends_exactly_as_an_unbroken_one(make, tmp_path):
    unbroken, checkpoint = make(), tmp_path / "checkpoint.npz"
    expected = train(unbroken)
    for epoch in (2, 4):  # the second break comes after the last epoch, before the final pass
        with pytest.raises(KeyboardInterrupt):
            train(make(), checkpoint, interrupt_after(epoch))

    resumed = make()
    history = train(resumed, checkpoint)
    assert (history.loss, history.scores) == (expected.loss, expected.scores)
    assert len(set(history.loss)) > 1
    np.testing.assert_equal(resumed.state(), unbroken.state())


def test_a_loss_that_is_not_finite_stops_the_run_and_spares_the_checkpoint(tmp_path):
    learner, checkpoint, saved = prodlda_learner(), tmp_path / "checkpoint.npz", []

    def poison(history):
        if len(history.loss) == 2:
            saved.append(checkpoint.read_bytes())
            learner.model.decoder.kernel.assign(np.full((3, 12), np.nan))

    with pytest.raises(TanNtmError, match="stopped being finite in epoch 3"):
        train(learner, checkpoint, poison)
    assert checkpoint.read_bytes() == saved[0]


def test_a_full_disk_spares_the_checkpoint(tmp_path, monkeypatch):
    checkpoint = tmp_path / "checkpoint.npz"
    with pytest.raises(KeyboardInterrupt):
        train(lda_learner(), checkpoint, interrupt_after(1))
    saved = checkpoint.read_bytes()

    def fill_up(path, **arrays):
        path.write_bytes(b"half a file")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", fill_up)
    with pytest.raises(TanNtmError, match=r"No space left on device\. Free some space"):
        train(lda_learner(), checkpoint)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [saved]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"text"])
def test_a_damaged_checkpoint_is_named(content, tmp_path):
    (tmp_path / "checkpoint.npz").write_bytes(content)
    with pytest.raises(TanNtmError, match=r"checkpoint\.npz is damaged"):
        train(lda_learner(), tmp_path / "checkpoint.npz")


def test_progress_gives_epoch_loss_npmi_and_time_left(capsys):
    with Progress("T-TAN", epochs=10) as progress:
        progress(History([9.0], [{"NPMI": 0.1}], seconds=30))
        progress(History([9.0, 8.5], [{"NPMI": 0.1}, {"NPMI": 0.25}], seconds=60))
    assert capsys.readouterr().err.splitlines() == [
        "T-TAN: resuming after epoch 1",
        "T-TAN: epoch 2/10, loss 8.5, NPMI 0.250, 0:04:00 left",
    ]


@pytest.mark.parametrize("attention", ["top", "weighted"])
def test_planted_topics_come_back(attention):
    dataset = planted_topics(topics=4)
    keras.utils.set_random_seed(0)
    sizes = {"embedding_width": 16, "hidden_width": 16, "attention_width": 8}
    # With exactly four topics, some seeds stick with two of them merged.
    model = TanNtm(81, TanNtmConfig(topics=8, dropout=0.2, attention=attention, **sizes))
    config = TrainingConfig(epochs=40, batch_size=50, learning_rate=0.02, beta_1=0.9)
    learner = NeuralLearner(model, dataset.train, config)
    train(learner)

    topics = top_words(learner.topic_word_weights(), dataset.train.vocabulary)
    origins = {frozenset(word[:2] for word in topic) for topic in topics}
    assert origins >= {frozenset([f"t{number}"]) for number in range(4)}
    scores = evaluate(learner.topic_word_weights(), learner.features, dataset.train, dataset.test)
    assert min(scores["accuracy"][name] for name in ("latent", "proportions", "context")) > 90


def test_the_classifier_converges_however_the_features_are_scaled_and_mixed():
    random = np.random.default_rng(0)
    labels = random.integers(3, size=2000)
    features = np.eye(3)[labels] * 2 + random.normal(size=(2000, 3))

    def accuracy(classifier, values):
        return classifier((values[:1000], labels[:1000]), (values[1000:], labels[1000:]))

    nearest_centre = 100 * np.mean(features[1000:].argmax(axis=1) == labels[1000:])  # the best rule
    assert accuracy(linear_accuracy, features) == pytest.approx(nearest_centre, abs=1)
    tangled = 5 + features @ (1 + 1e-3 * np.eye(3))
    assert accuracy(linear_accuracy, tangled) == pytest.approx(nearest_centre, abs=1)
    assert accuracy(standardised_accuracy, features / 1e4) == pytest.approx(nearest_centre, abs=1)


def test_ctrl_c_is_put_off_while_tensorflow_measures_a_shape():
    """Raised at once, it would be swallowed, and TensorFlow would write past a buffer."""

    class Interrupted(tuple):
        def __len__(self):
            signal.getsignal(signal.SIGINT)(signal.SIGINT, sys._getframe(1))
            return 2

    def measure_then_wait():
        with safe_interrupts():
            lengths.append(len(shape))
            for _ in range(1000):
                time.sleep(0.01)

    shape, lengths = tf.TensorShape([1, 1]), []
    shape._dims = Interrupted()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        measure_then_wait()
    assert lengths == [2]
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
