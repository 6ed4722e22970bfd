"""Two logical CPU devices against one. They can be made only in a process that has just started."""

from unittest.mock import patch

import keras
import numpy as np
import pytest
import tensorflow as tf

from reproduce.engine.processes import NO_GPU, Process
from reproduce.studies.topics.mirrored import MirroredLearner
from tan_ntm_tf import TanNtmError
from tan_ntm_tf.config import TrainingConfig
from tan_ntm_tf.training.neural import NeuralLearner
from tests.conftest import optimise_graphs
from tests.helpers import batch_of, corpus_of, tiny_model

LENGTHS = [5, 1, 9, 3, 7, 2, 8, 4]


@pytest.fixture(scope="module")
def on_two_devices():
    with Process(NO_GPU) as process:
        process.call(split_the_processor)
        yield process.call


def split_the_processor():
    optimise_graphs(False)
    halves = [tf.config.LogicalDeviceConfiguration()] * 2
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)


def both_devices():
    return tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])


def without_noise():
    return patch("keras.random.normal", lambda shape, seed: tf.zeros(shape))


def one_step(is_mirrored):
    """With plain descent at a rate of 1, a weight's change is its gradient."""
    strategy = both_devices() if is_mirrored else tf.distribute.get_strategy()
    with strategy.scope():
        model = tiny_model("weighted", fast=False, dropout=0.0)
        model.compile(keras.optimizers.SGD(1.0))
    before = model.get_weights()
    with without_noise():
        history = model.fit(batch_of(LENGTHS), batch_size=8, shuffle=False, verbose=0)
    changes = [old - new for old, new in zip(before, model.get_weights(), strict=True)]
    return history.history["loss"][0], changes


def test_loss_gradients_and_statistics_equal_one_devices(on_two_devices):
    """With the layers that a GPU runs. The mirrored run below has the CPU's fast ones."""
    loss, changes = on_two_devices(one_step, True)
    expected_loss, expected = one_step(False)
    assert loss == pytest.approx(expected_loss, rel=1e-5)
    assert max(np.abs(change).max() for change in expected) > 0.1
    for change, wanted in zip(changes, expected, strict=True):
        np.testing.assert_allclose(change, wanted, rtol=1e-3, atol=2e-5)


def noise_after_fit():
    strategy = both_devices()
    with strategy.scope():
        model = tiny_model()
        model.compile(keras.optimizers.SGD(0.0))
    model.fit(batch_of(LENGTHS), verbose=0)

    def draw():
        sample, mean, _ = model.latent(tf.ones((4, 5)), training=True)
        return sample - mean, model.decoder.dropout(tf.ones((4, 30)), training=True)

    drawn = strategy.experimental_local_results(tf.function(lambda: strategy.run(draw))())
    return [[part.numpy() for part in replica] for replica in drawn]


def test_replicas_draw_different_noise_and_dropout(on_two_devices):
    (noise, mask), (other_noise, other_mask) = on_two_devices(noise_after_fit)
    assert (noise != other_noise).all()
    assert (mask != other_mask).any()


def trained(learner_class):
    """The last batch has four documents for one replica, and three for the other."""
    corpus, config = corpus_of(LENGTHS + LENGTHS[1:]), TrainingConfig(epochs=2, batch_size=8)
    learner, losses = learner_class(tiny_model(dropout=0.0), corpus, config), []
    with without_noise():
        learner.train(0, losses.append)
    return losses, learner.topic_word_weights(), learner.features(corpus)["proportions"]


def test_a_mirrored_run_with_uneven_halves_ends_as_a_plain_one(on_two_devices):
    losses, topics, proportions = on_two_devices(trained, MirroredLearner)
    expected_losses, expected_topics, expected_proportions = trained(NeuralLearner)
    np.testing.assert_allclose(losses, expected_losses, rtol=1e-4)
    np.testing.assert_allclose(topics, expected_topics, atol=1e-4)
    np.testing.assert_allclose(proportions, expected_proportions, atol=1e-3)


def learn_inside_a_scope():
    with both_devices().scope():
        NeuralLearner(tiny_model(), corpus_of(LENGTHS), TrainingConfig())


def test_a_learner_refuses_a_scope_in_which_it_would_predict_everything_twice(on_two_devices):
    with pytest.raises(TanNtmError, match="outside"):
        on_two_devices(learn_inside_a_scope)
