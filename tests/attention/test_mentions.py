import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import expit, softmax

from tan_ntm_tf.attention import mentions

CHANCE = np.random.default_rng(0)
VECTORS = CHANCE.normal(size=(9, 5)) / 5**0.5
COUNTS = csr_array(CHANCE.integers(0, 3, (12, 9)))
QUERIES, TARGETS = CHANCE.normal(size=(3, 5)) / 5**0.5, CHANCE.random((12, 3)) < 0.4


def test_the_chances_are_those_of_the_equations():
    model = mentions.fit_mentions(COUNTS, VECTORS, QUERIES, TARGETS)
    for counts, found in zip(COUNTS.toarray(), model.chances(COUNTS), strict=True):
        scores = model.scores[counts > 0]
        attention = softmax(mentions.SHARPNESS * scores, axis=0)
        assert found == pytest.approx(expit((attention * scores).sum(axis=0) + model.bias))
    assert not model.chances(csr_array((1, 9))).any()


def test_the_gradient_is_the_slope_of_the_loss():
    def loss(flat):
        return mentions.loss(flat, COUNTS.sign(), VECTORS, QUERIES, TARGETS)

    flat, steps = CHANCE.normal(size=18), 1e-2 * np.eye(18)
    slopes = [(loss(flat + step)[0] - loss(flat - step)[0]) / 2e-2 for step in steps]
    assert loss(flat)[1] == pytest.approx(slopes, rel=0.01, abs=0.01)


def test_one_word_among_many_raises_a_topic_only_with_attention(monkeypatch):
    vectors, texts = np.eye(30), csr_array(np.vstack([np.ones(30), np.eye(30)[1:]]))
    assert mentions.from_names(texts, vectors, vectors[:1], 0.3).chances(texts)[0] > 0.99
    monkeypatch.setattr(mentions, "SHARPNESS", 0)
    assert mentions.from_names(texts, vectors, vectors[:1], 0.3).chances(texts)[0] < 0.5


def test_a_name_that_no_word_is_close_to_does_not_drift_to_the_nearest():
    vectors, texts = np.eye(5)[:4], csr_array(np.eye(4))
    names = np.array([[1, 0, 0, 0, 0], [0, 0.2, 0, 0, 0.98]])
    found = mentions.from_names(texts, vectors, names, 0.18).chances(texts) >= 0.4
    assert found.sum(axis=0).tolist() == [1, 0]
