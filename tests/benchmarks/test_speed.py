"""What the benchmarks measure with. They themselves are not run here."""

import sys

import numpy as np
import pytest

from benchmarks.speed.generated import SHAPES, generated_corpus, write_reviews
from benchmarks.speed.step import _summary
from benchmarks.speed.step_references import necessary_gflop
from benchmarks.stopwatch import timed
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job
from reproduce.studies.topics.cells import plan, setting_of
from reproduce.studies.topics.methods import make_model
from tan_ntm_tf import TanNtmError
from tan_ntm_tf.config import TanNtmConfig
from tan_ntm_tf.corpus.preprocessing import prune
from tests.helpers import csv_rows


def test_the_necessary_work_counts_real_tokens_and_each_word_once():
    batch = {"token_ids": np.array([[1, 2, 1], [3, 0, 0]]), "counts": np.zeros((2, 10))}
    config = TanNtmConfig(topics=2, embedding_width=3, hidden_width=5, attention_width=7)
    words, recurrence, keys = 3 * 3 * 20, 4 * 5 * 20, 4 * 5 * 7
    topic_embeddings, decoder = 2 * 10 * 3, 2 * 2 * 10
    expected = 6 * (words + recurrence + keys + topic_embeddings + decoder)
    assert necessary_gflop(batch, config) * 1e9 == pytest.approx(expected)


def test_a_speedup_is_a_ratio_within_a_turn():
    turns = [{"literal": 4, "fast": 1}, {"literal": 8, "fast": 2}, {"literal": 3, "fast": 3}]
    assert _summary(turns) == {"speedup": 4, "literal_seconds": 4, "fast_seconds": 2}


def test_the_stopwatch_sees_a_commands_memory_and_its_failure(tmp_path):
    holding = "import time; held = b'x' * 200_000_000; time.sleep(0.5)"
    assert timed(tmp_path, [sys.executable, "-c", holding])["peak_gb"] >= 0.2
    with pytest.raises(TanNtmError, match="failed: no such file"):
        timed(tmp_path, [sys.executable, "-c", "exit('no such file')"])


@pytest.mark.parametrize("name", SHAPES)
def test_a_generated_corpus_has_its_benchmarks_shape(name):
    corpus = generated_corpus(name, 5_000)
    assert len(corpus.vocabulary) == SHAPES[name].vocabulary
    assert corpus.lengths.mean() == pytest.approx(SHAPES[name].mean_length, rel=0.03)


def test_generated_reviews_are_raw_text_around_the_corpus(tmp_path):
    corpus = generated_corpus("yelp", 200)
    write_reviews(tmp_path / "train.csv", corpus)
    texts = [text for _, text in csv_rows(tmp_path / "train.csv")]
    assert all(text[0].isupper() and text.endswith("!") for text in texts)
    tokens = sum(len(prune(text, str)) for text in texts)
    assert tokens / len(corpus.tokens) == pytest.approx(2.42, abs=0.02)


@pytest.mark.parametrize(("method", "is_rounded"), [("t-tan", True), ("prodlda", False)])
def test_bfloat16_reaches_the_lstm_and_the_record_of_tan_ntm_alone(tmp_path, method, is_rounded):
    inputs = Inputs("demo", tmp_path, tmp_path, None)
    jobs = [Job("", "planted", method, 0, bfloat16=asked) for asked in (False, True)]
    plain, rounded = (plan(job, inputs).identity for job in jobs)
    assert (plain != rounded) == is_rounded
    dataset, settings, _ = setting_of(jobs[1], inputs)
    model = make_model(method, settings, dataset.train, None, bfloat16=True)
    assert any(getattr(layer, "bfloat16", False) for layer in model.layers) == is_rounded
