"""The controls and the open readings: each differs from T-TAN in the one thing that it names."""

import keras
import numpy as np
import pytest
from scipy.special import softmax

from baselines.controls import ConstantQuery, ShuffledTopics
from baselines.prodlda import ProdLda, ProdLdaConfig
from baselines.prodlda_cut import CutProdLda
from baselines.readings import READINGS, ReadingConfig
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job
from reproduce.paper.settings import CHOSEN, OTHER_READINGS
from reproduce.paper.trials import ALLOWED_READINGS, OPEN_POINTS, SPLIT, TRIALS
from reproduce.studies.topics.cells import plan, setting_of
from reproduce.studies.topics.methods import settings_for
from tan_ntm_tf.corpus import Dataset
from tests.helpers import as_numpy, batch_of, corpus_of, tiny_model, write_small_20ng

BATCH = batch_of([6, 2, 9, 4])


def twin(model_class, model, config=None, **options):
    """With `model`'s weights."""
    other = model_class(model.vocabulary_size, config or model.config, **options)
    own = [weight for weight in other.weights if weight.name != "query"]
    for weight, source in zip(own, model.weights, strict=True):
        weight.assign(source)
    return other


def reading(name, model, **options):
    return twin(READINGS[name], model, ReadingConfig(**vars(model.config), reading=name), **options)


def test_the_constant_query_reads_alike_whatever_the_topics_are():
    model = tiny_model()
    control = twin(ConstantQuery, model)
    before = [as_numpy(each(BATCH))["attention"] for each in (model, control)]
    for each in (model, control):
        each.decoder.kernel.assign(-3 * each.decoder.kernel)
    assert not np.allclose(model(BATCH)["attention"], before[0])
    np.testing.assert_array_equal(control(BATCH)["attention"], before[1])


def test_shuffled_topics_never_attend_with_the_top_one_in_any_batch():
    model, batch = tiny_model(), batch_of(range(2, 30))
    right, wrong = (
        as_numpy(m(batch))["topic_weights"] for m in (model, twin(ShuffledTopics, model))
    )
    assert len(set((wrong.argmax(1) - right.argmax(1)) % 3) - {0}) == 2
    assert (wrong.argmax(1) != right.argmax(1)).all()
    np.testing.assert_allclose(np.sort(wrong), np.sort(right), atol=1e-6)


def test_prodlda_on_the_cut_bag_is_prodlda_on_cut_documents():
    whole = ProdLda(12, ProdLdaConfig(topics=3))
    cut, batch = twin(CutProdLda, whole), corpus_of([9, 2]).as_batch(4)
    counts = np.stack([np.bincount(ids[ids > 0], minlength=12) for ids in batch["token_ids"]])
    short = {**batch, "counts": counts.astype("float32")}
    np.testing.assert_allclose(
        cut.document_losses(batch, cut(batch)), whole.document_losses(short, whole(short)), 1e-6
    )


def test_each_reading_changes_what_it_names():
    model = tiny_model(count_whole_document=False)
    outputs = model(BATCH)

    counted = reading("padding-counted", model)._bag_of_words(BATCH)
    assert counted.numpy()[:, 0].tolist() == [3, 7, 0, 5]

    lengths = np.array([[6], [2], [9], [4]])
    sharpened = softmax(lengths * np.log(outputs["topic_weights"]), axis=1)
    summed = reading("summed-words", model)(BATCH)["topic_weights"]
    np.testing.assert_allclose(summed, sharpened, atol=1e-5)

    saved = model.document_losses(BATCH, outputs)
    saved -= reading("mean-kl", model).document_losses(BATCH, outputs)
    divergence = model.latent.kl_divergence(outputs["latent"], outputs["log_variance"])
    np.testing.assert_allclose(saved, divergence * 2 / 3, rtol=1e-4)

    fast, stock = (
        reading("padding-read", model, fast=f)(BATCH)["attention"] for f in (True, False)
    )
    np.testing.assert_allclose(fast, stock, atol=1e-5)
    assert np.min(fast) > 0

    mixture = reading("dropout-first", model).decoder._mixture(keras.ops.ones((50, 3)), True)
    np.testing.assert_allclose(np.sum(mixture, axis=1), 1, atol=1e-6)
    assert np.std(mixture) > 0

    frozen = READINGS["frozen-vectors"](12, model.config, word_vectors=np.full((12, 4), np.nan))
    assert not frozen.encoder.word_embeddings.numpy().any()
    assert len(frozen.trainable_weights) == len(model.trainable_weights) - 1


def test_the_other_readings_of_t_w_and_of_batch_norm():
    model = tiny_model()
    kernel, embeddings = model.decoder.kernel.numpy(), model.encoder.word_embeddings.numpy()
    over_topics = reading("softmax-over-topics", model).topic_embeddings()
    np.testing.assert_allclose(over_topics, softmax(kernel, axis=0) @ embeddings, atol=1e-5)

    model.decoder.output_norm.moving_variance.assign(np.linspace(0.01, 1, 12))
    offset, mean, variance = model.decoder.output_norm.get_weights()
    topic_words = softmax((kernel - mean) / np.sqrt(variance + 0.001) + offset, axis=1)
    normalised = reading("normalised-topics", model).topic_embeddings()
    np.testing.assert_allclose(normalised, topic_words @ embeddings, atol=1e-5)

    mixed = READINGS["normalised-context"](12, ReadingConfig(**vars(model.config)))
    latent, decoder = mixed.latent, mixed.decoder
    places = [latent.input_norm, latent.mean_norm, decoder.input_norm, decoder.output_norm]
    assert [bool(layer.weights) for layer in places] == [True, False, False, True]


@pytest.mark.parametrize("method", OTHER_READINGS)
def test_each_other_reading_has_its_one_change_to_t_tan(method):
    corpus = corpus_of([1] * 11_258)

    def fields(name):
        settings = settings_for("paper", name, Dataset("20ng", corpus, corpus), CHOSEN[name])
        return vars(settings.model) | vars(settings.training)

    (change,) = fields(method).items() - fields("t-tan").items()
    assert change in OTHER_READINGS[method][1].items()


def test_prodlda_has_as_many_trials_as_t_tan_has_that_could_be_chosen():
    t_tans = len(OPEN_POINTS) + len(ALLOWED_READINGS) + 1  # and one at the paper's sizes
    assert len(TRIALS["prodlda"]) + len(TRIALS["prodlda-cut"]) >= t_tans


@pytest.mark.parametrize(
    ("method", "name", "epochs"),
    [("only-lstm", "20ng", 200), ("t-tan", "20ng", 106), ("only-lstm", "agnews", 106)],
)
def test_the_plain_lstm_alone_keeps_the_papers_epochs_in_the_cpu_profile(method, name, epochs):
    corpus = corpus_of([1] * 11_258)  # as many documents as 20NG has
    settings = settings_for("cpu", method, Dataset(name, corpus, corpus), {})
    assert (settings.training.epochs, settings.model.hidden_width) == (epochs, 128)


@pytest.fixture
def inputs(tmp_path):
    return Inputs("cpu", write_small_20ng(tmp_path), tmp_path / "cache")


def test_a_trial_on_a_split_sees_no_test_document(inputs):
    data = setting_of(Job("", "20ng", "prodlda", 100, SPLIT), inputs)[0]
    assert (len(data.train), len(data.test)) == (48, 12)
    assert sorted([*data.train.ids, *data.test.ids]) == inputs.dataset("20ng").train.ids.tolist()
    assert data.test.checksum() == inputs.dataset("20ng").train.select(data.test.ids).checksum()


def test_other_epochs_are_named_in_the_record(inputs):
    usual, same, other = (
        plan(Job("", "20ng", "prodlda", 0, None, n), inputs) for n in (None, 200, 7)
    )
    assert usual.identity == same.identity
    assert other.identity["epochs"] == other.identity["config"]["training"]["epochs"] == 7
