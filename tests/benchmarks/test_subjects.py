"""The measures of topics against known subjects, and their records."""

import numpy as np
import pytest

from benchmarks.catalogue import FIT_LABELS
from benchmarks.scripts import our_records
from benchmarks.topics.parts import score_variants
from benchmarks.topics.subjects import described, plan, recipe, size_error
from benchmarks.topics.subjects_tables import agreement
from benchmarks.topics.variants import ALONE, BUILTIN, VARIANTS
from reproduce.data.inputs import Inputs
from reproduce.engine.cells import Job
from tan_ntm_tf.errors import TanNtmError
from tests.reviews import reviews


def test_the_size_error_compares_sorted_shares():
    assert size_error(np.repeat([0, 1, 2], [3, 4, 3]), np.repeat([0, 1], [8, 2])) == 0.4


def test_seeds_agree_on_a_topic_only_one_to_one():
    assert agreement([0, 0, 0, 1, 1], [7, 7, 7, 7, 0]) == 0.8


def test_a_name_is_held_against_its_own_texts_and_the_others():
    topics = [["cat", "dog", "pet", "vet"], ["tax", "fee", "the", "bill"]]
    documents = ["the cat", "the vet", "hamster", "tax dog", "the fee"]
    assert described(topics, [0, 0, 0, 1, 1], documents) == pytest.approx(
        {"name": 3 / 5, "words": 4 / 5, "others": (3 * 1 / 2 + 2 * 2 / 3) / 5}
    )


def test_our_records_are_of_todays_recipe():
    ours = [run for run in our_records(None, "subjects") if run["method"] in FIT_LABELS]
    for runs in (ours, our_records(None, "parts")):
        assert {run["config"]["model"]["recipe"] for run in runs} == {recipe()}


def test_every_variant_of_the_model_is_scored_on_texts_that_it_did_not_see():
    texts, labels = reviews()
    noise = np.random.default_rng(0).normal(size=(len(texts), 8))
    scores = score_variants(texts, labels, noise, seed=0)
    assert list(scores) == list(VARIANTS)
    assert scores[BUILTIN]["unseen"] == 1 > 0.5 > scores[ALONE]["unseen"]


def test_a_missing_corpus_is_named(tmp_path):
    with pytest.raises(TanNtmError, match=r"labelled/agnews\.csv\.gz\. docs"):
        plan(Job("", "agnews-raw", "nmf", 0), Inputs("cpu", tmp_path, tmp_path))
