"""tan-plus's reward, its presets and the sweep."""

from itertools import combinations

import numpy as np
import pytest
import tensorflow as tf

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.fitting.sweep import Trial, recommend, split_texts
from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.corpus import Corpus
from tan_ntm_tf.corpus.demo import news_stories
from tan_ntm_tf.metrics import Coherence
from tan_ntm_tf.models import TanNtm
from tan_ntm_tf.plus import reward
from tan_ntm_tf.plus.reward import CoherenceReward, WordPairs
from tests.helpers import write
from tests.reviews import reviews

TEXTS = reviews()[0]


def letters(*documents):
    return Corpus.from_documents(documents, "abcdef")


def pairs_with(table):
    """Ids are their own slots."""
    pairs = WordPairs(letters("ab"))
    pairs.slots, pairs.table = np.arange(len(table), dtype=np.int32), np.float32(table)
    np.fill_diagonal(pairs.table, 0)
    return pairs


def test_the_table_of_pairs_is_the_metrics_npmi_shrunk_by_the_documents(monkeypatch):
    monkeypatch.setattr(reward, "MAX_WORDS", 30)
    corpus = news_stories().train
    pairs, metric = WordPairs(corpus), Coherence(corpus)
    has_word = corpus.sparse_counts().toarray() > 0
    errors = []
    for a, b in combinations(np.flatnonzero(pairs.slots < 30), 2):
        shared = np.sum(has_word[:, a] & has_word[:, b])
        npmi = metric.npmi(corpus.vocabulary[a], corpus.vocabulary[b])
        errors.append(
            abs(pairs.table[pairs.slots[a], pairs.slots[b]] - npmi * shared / (shared + 5))
        )
    assert np.median(errors) < 0.005 < 0.3 < pairs.table.max()
    assert not pairs.table[30].any()
    monkeypatch.setattr(reward, "BLOCK", 7)
    np.testing.assert_array_equal(WordPairs(corpus).table, pairs.table)


def test_the_rewards_gradient_is_each_candidates_centred_gain():
    random = np.random.default_rng(0)
    pairs = pairs_with(random.uniform(0, 1, (25, 25)))
    weights = tf.Variable(random.normal(size=(3, 25)).astype(np.float32))
    aptness = random.uniform(0, 1, (3, 25))
    with tf.GradientTape() as tape:
        total = CoherenceReward(pairs, 0.5, aptness)(weights)

    ranked = np.argsort(-weights.numpy()[:, 1:], axis=1) + 1

    def fit(topic, word):
        others = [other for other in ranked[topic, :10] if other != word]
        return pairs.table[word, others].mean() + aptness[topic, word]

    def is_taken(topic, word):
        return any(word in ranked[k, :10] and fit(k, word) > fit(topic, word) for k in range(3))

    expected = np.zeros((3, 25))
    for topic, candidates in enumerate(ranked[:, :15]):
        gains = np.array([fit(topic, word) - 0.5 * is_taken(topic, word) for word in candidates])
        expected[topic, candidates] = gains - gains.mean()
    np.testing.assert_allclose(tape.gradient(total, weights), expected, atol=1e-6)


def test_the_paper_preset_is_the_papers_model_and_does_all_that_ours_does(tan_ntm, tmp_path):
    source = write(tmp_path / "reviews.txt", "\n".join(TEXTS[:40]))
    options = ["--preset", "paper", "--topics", 3, "--epochs", 2, "--out", tmp_path / "model"]
    status, out, _ = tan_ntm("fit", source, *options)
    assert (status, "paper (the paper's T-TAN)" in out) == (0, True)
    assert "T-TAN" in (tmp_path / "model" / "report.html").read_text()

    model = TopicModel.load(tmp_path / "model")
    network = model._model.network.model
    width = network.config.embedding_width
    assert (type(network), network.config) == (TanNtm, TanNtmConfig(3, embedding_width=width))
    assert model.preset == "paper"
    assert sum(word.weight for word in model.explain("pizza, bed").words) == pytest.approx(1)


def test_a_sweep_recommends_by_separation_and_not_by_npmi():
    assert recommend([Trial(10, 0.2, 0.3, 1), Trial(20, 0.3, 0.1, 0.9)]).topics == 20


def test_a_sweep_holds_out_a_fifth_and_no_copy_of_a_training_text():
    training, held_out = split_texts(TEXTS * 2, seed=0)
    assert (len(training), len(held_out), set(training) & set(held_out)) == (240, 60, set())


def test_a_sweep_finds_the_planted_number_of_topics(tan_ntm, tmp_path):
    source, plot = write(tmp_path / "reviews.txt", "\n".join(TEXTS)), tmp_path / "plot.png"
    options = ["--epochs", 8, "--encoder", "words", "--out", plot]
    status, out, _ = tan_ntm("sweep", source, "--topics", "9,3", *options)
    assert (status, "Recommended: --topics 3," in out) == (0, True)
    assert plot.read_bytes().startswith(b"\x89PNG")
    for topics, cause in (("3,x", "Write it as"), ("1,3", "from 2"), ("3,90", "holds a fifth")):
        status, _, errors = tan_ntm("sweep", source, "--topics", topics, *options)
        assert (status, cause in errors) == (1, True)
