"""The model behind `TopicModel`, and its schedule."""

import keras
import numpy as np
import pytest
from scipy.special import softmax

from tan_ntm_tf.apps.topics.fitting.fit import reorder
from tan_ntm_tf.config import ConvergingConfig, TanPlusConfig
from tan_ntm_tf.models import TanPlus
from tan_ntm_tf.training.batches import shuffled_batches
from tan_ntm_tf.training.converging import ConvergingLearner, schedule
from tan_ntm_tf.training.neural import NeuralLearner
from tests.helpers import WORDS, as_numpy, batch_of, corpus_of


@pytest.fixture
def model():
    config = TanPlusConfig(topics=3, embedding_width=4, hidden_width=5, attention_width=6)
    model = TanPlus(len(WORDS) + 1, config, fast=False)
    random = np.random.default_rng(0)
    for weight in model.trainable_weights:
        weight.assign(random.normal(0, 0.7, weight.shape))
    for weight in model.non_trainable_weights:
        weight.assign(random.uniform(1, 2, weight.shape))
    return model


def test_attention_and_loss_follow_their_equations(model):
    batch = batch_of([5])
    (ids,), (counts,) = batch["token_ids"], batch["counts"]
    outputs = model(batch)
    kernel, embeddings = model.decoder.kernel.numpy(), model.encoder.word_embeddings.numpy()
    states = np.asarray(model.encoder(batch["token_ids"]))[0]

    kernel = kernel - kernel.mean(0)
    affinities = kernel / np.sqrt(kernel.var(0) + kernel.var() / 3)
    topics = softmax(affinities, axis=1) @ embeddings
    topics *= 3 / np.linalg.norm(topics, axis=1, keepdims=True)
    joined = np.array([[[*topic, *state] for state in states] for topic in topics])
    scores = np.tanh(joined @ model.attention.kernel.numpy()) @ model.attention.score_vector.numpy()
    alignment = softmax(scores + affinities[:, ids], axis=1)
    bag = np.log1p(counts) * model.idf.numpy()
    bag /= bag.sum()
    context = softmax(topics @ (bag @ embeddings)) @ alignment @ states
    np.testing.assert_allclose(outputs["alignment"][0], alignment, atol=1e-5)
    np.testing.assert_allclose(outputs["context"][0], context, atol=1e-5)

    divergence = model.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
    loss = 0.3 * divergence - 88 * bag @ np.asarray(outputs["word_log_probabilities"][0])
    np.testing.assert_allclose(model.document_losses(batch, outputs), loss, rtol=1e-5)

    alone = {**batch, "neighbour_bag": 0 * batch["counts"]}
    np.testing.assert_allclose(model.document_losses(alone, outputs), loss, rtol=1e-5)
    theirs = np.eye(len(bag), dtype=np.float32)[[2]]
    model.reward = lambda weights: weights[1, 2]
    loss = 0.3 * divergence - 0.25 * (affinities[1, 2] - 0.5 * model.idf.numpy()[2])
    loss -= 88 * (0.2 * bag + 0.8 * theirs[0]) @ np.asarray(outputs["word_log_probabilities"][0])
    guide = np.float32([[0.25, 0.75, 0]])
    loss -= 30 * guide[0] @ np.log(outputs["proportions"][0])
    losses = model.document_losses({**batch, "neighbour_bag": theirs, "guide": guide}, outputs)
    np.testing.assert_allclose(losses, loss, rtol=1e-5)


@pytest.mark.parametrize(("encoder", "reads_order"), [("transformer", True), ("words", False)])
def test_other_encoders_ignore_padding_and_survive_saving(encoder, reads_order, tmp_path):
    model = TanPlus(len(WORDS) + 1, TanPlusConfig(topics=3, encoder=encoder))
    assert not [weight for weight in model.weights if "lstm" in weight.path]
    corpus = corpus_of([7, 0, 60])
    tight, padded = (as_numpy(model(corpus.as_batch(width))) for width in (60, 130))
    np.testing.assert_allclose(tight["context"], padded["context"], atol=1e-6)
    assert not padded["context"][1].any()

    first, second = np.asarray(model.encoder(np.array([[1, 2], [1, 3]])))[:, 0]
    assert (not np.allclose(first, second)) == reads_order
    model.save(tmp_path / "model.keras")
    loaded = keras.saving.load_model(tmp_path / "model.keras")
    np.testing.assert_allclose(loaded(corpus.as_batch(60))["latent"], tight["latent"], atol=1e-6)


def test_reordering_renumbers_the_topics_and_changes_nothing_else(model):
    batch, order = batch_of([4, 0, 2]), np.array([2, 0, 1])
    before, words = as_numpy(model(batch)), np.asarray(model.topic_word_weights)
    reorder(model, order)
    after = as_numpy(model(batch))
    np.testing.assert_allclose(model.topic_word_weights, words[order], atol=1e-5)
    for name in ("proportions", "alignment", "log_variance"):
        np.testing.assert_allclose(after[name], before[name][:, order], atol=1e-5)
    name = "word_log_probabilities"
    np.testing.assert_allclose(after[name], before[name], atol=1e-5)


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
