"""The default model against its equations, and its fitting."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax

from tan_ntm_tf.attention.fitting import Loss, fit_attention
from tan_ntm_tf.attention.word_attention import WordAttention
from tan_ntm_tf.corpus import Corpus


def counts_of(*texts):
    return Corpus.from_documents(texts, "abcdef").sparse_counts()


def test_the_sparse_products_are_the_equations():
    random = np.random.default_rng(0)
    scores, rarity, bias = random.normal(size=(7, 3)), 1 + random.random(7), random.normal(size=3)
    model, ids = WordAttention(scores, rarity, bias, 2.0), np.array([1, 2, 2, 5, 1, 1])
    attention = softmax(2 * scores[ids] + np.log(rarity[ids, None]), axis=0)
    evidence = np.sum(attention * scores[ids], axis=0)

    np.testing.assert_allclose(model.terms(ids), attention * scores[ids])
    logits = model.logits(counts_of("abbeaa", ""))
    np.testing.assert_allclose(logits, [4 * 3**0.25 * evidence + bias, [0, 0, 0]])


def test_the_gradient_is_that_of_the_loss():
    random = np.random.default_rng(0)
    counts, targets = counts_of("aab", "bcd", "def", "ffa", "c"), random.dirichlet([1] * 3, 5)
    loss = Loss.of(counts, random.normal(size=(7, 4)), targets)
    point = random.normal(size=loss.size)
    steps = 0.01 * np.eye(loss.size)
    slopes = [(loss(point + step)[0] - loss(point - step)[0]) / 0.02 for step in steps]
    np.testing.assert_allclose(loss(point)[1], slopes, atol=2e-3)


def test_a_word_that_no_text_had_speaks_for_the_topic_of_its_like():
    vectors = np.float32([[0, 0], [1, 0], [0, 1], [0.9, 0.1], [0.1, 0.9], [0, 0], [0, 0]])
    counts, targets = counts_of(*["ae", "bf"] * 20), np.tile(np.eye(2), (20, 1))
    attention = fit_attention(counts, vectors, targets).attention
    assert attention.logits(counts_of("c", "d", "e", "f")).argmax(axis=1).tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("epochs", [1, 4])
def test_it_trains_for_the_epochs_that_are_asked_for(epochs):
    random = np.random.default_rng(0)
    counts, targets = csr_array(random.poisson(1, (50, 7))), random.dirichlet([0.3] * 3, 50)
    trained = fit_attention(counts, random.normal(size=(7, 4)), targets, epochs)
    assert (trained.epochs, trained.converged) == (epochs, False)
