"""The paper's preset, and the sweep."""

import numpy as np
import pytest

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.fitting.sweep import Trial, recommend, split_texts
from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.models import TanNtm
from tests.helpers import write
from tests.reviews import reviews

TEXTS = reviews()[0]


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

    before, order, corpus = model._model.network, np.array([2, 0, 1]), model._encode(TEXTS[:5])
    after = before.reordered(order)
    np.testing.assert_allclose(after.word_distributions(), before.word_distributions()[order])
    np.testing.assert_allclose(
        after.proportions(corpus), before.proportions(corpus)[:, order], atol=1e-6
    )


def test_a_sweep_recommends_by_separation_and_not_by_npmi():
    assert recommend([Trial(10, 0.2, 0.3, 1), Trial(20, 0.3, 0.1, 0.9)]).topics == 20


def test_a_sweep_holds_out_a_fifth_and_no_copy_of_a_training_text():
    training, held_out = split_texts(TEXTS * 2, seed=0)
    assert (len(training), len(held_out), set(training) & set(held_out)) == (240, 60, set())


def test_a_sweep_finds_the_planted_number_of_topics(tan_ntm, tmp_path):
    source, plot = write(tmp_path / "reviews.txt", "\n".join(TEXTS)), tmp_path / "plot.png"
    options = ["--epochs", 8, "--out", plot]
    status, out, _ = tan_ntm("sweep", source, "--topics", "9,3", *options)
    assert (status, "Recommended: --topics 3," in out) == (0, True)
    assert plot.read_bytes().startswith(b"\x89PNG")
    for topics, cause in (("3,x", "Write it as"), ("1,3", "from 2"), ("3,90", "holds a fifth")):
        status, _, errors = tan_ntm("sweep", source, "--topics", topics, *options)
        assert (status, cause in errors) == (1, True)
