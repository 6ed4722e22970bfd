"""The measures of mentions and of reviews, and their records."""

import numpy as np
import pytest

from benchmarks.mentions import review, scores
from benchmarks.mentions.cells import CodedCorpus, measure, recipe
from benchmarks.scripts import our_records
from tests.helpers import csv_text, write
from tests.reviews import opinions


def test_a_code_gets_its_best_three_topics_and_no_worse_one():
    code, topics = np.arange(6)[:, None] < 4, np.eye(6, dtype=bool)
    assert scores.best_three(code, topics) == pytest.approx(6 / 7)
    assert scores.best_three(code, np.hstack([code, ~code])) == 1


def test_each_tone_counts_alike_and_neither_is_wrong():
    assert scores.balanced_accuracy(np.array([0, 0, 0, 0, 1]), np.array([0, 0, 2, 1, 1])) == 0.75


def test_planted_codes_are_found_and_one_topic_for_each_text_misses_half(tmp_path):
    rows = [[text, "; ".join(answer)] for text, answer in zip(*opinions(), strict=True)]
    corpus = CodedCorpus.read(write(tmp_path / "a.csv", csv_text([["text", "codes"], *rows])))
    f1 = measure(corpus, "coded-100", 0, "builtin")["f1"]
    assert f1["ours"] > 0.95
    assert f1["top-topic"] < 0.7


def test_our_records_are_of_todays_recipe():
    assert {run["config"]["model"]["recipe"] for run in our_records(None, "mentions")} == {recipe()}
    assert {run["config"]["model"]["recipe"] for run in our_records(None, "review")} == {
        review.recipe()
    }


def test_a_plain_sample_needs_the_rows_that_the_textbook_says():
    assert review.plain_rows(0.5, 0.1, 10**6) == pytest.approx(384, abs=4)
    assert review.plain_rows(0.5, 0.1, 1000) == pytest.approx(278, abs=3)


def test_a_review_of_planted_codes_is_worth_more_than_its_rows(tmp_path):
    rows = [[text, "; ".join(answer)] for text, answer in zip(*opinions(), strict=True)]
    corpus = CodedCorpus.read(write(tmp_path / "a.csv", csv_text([["text", "codes"], *rows])))
    found = review.measure(corpus, 0, rows=40, draws=2, embeddings="builtin")
    assert min(found["codes"]["plain_rows"]) > 80
    assert np.all(np.less(found["codes"]["error"], found["codes"]["error_plain"]))
