"""The verdict in words, and the gain from keeping the best run, on made-up records."""

import math
from itertools import combinations
from statistics import fmean

import pytest

from reproduce.render.results import Results, our_records
from reproduce.studies.topics.selection import best_of_normal, best_of_observed, selection
from reproduce.studies.topics.verdict import verdict
from tests.reproduce.studies.test_tables import LARGE, T_TAN, VANILLA, seeds, with_curves


def test_a_score_moves_to_the_side_that_its_records_put_it_on():
    assert "T-TAN's NPMI (0.305 against 0.296)" in verdict(LARGE)["What reproduces."]
    assert "What does not." not in verdict(LARGE)
    assert "(0.210 against 0.296, smaller model)" in verdict(T_TAN)["What does not."]
    assert "What reproduces." not in verdict(T_TAN)


def test_a_baseline_is_judged_at_the_epoch_that_its_authors_report():
    fell_from_the_papers_score = {"gnb-ntm": [0.206, 0.1], "lda": [0.139, 0.1]}
    records = [
        run
        for name, curve in fell_from_the_papers_score.items()
        for run in with_curves(name, curve)
    ]
    assert "for 1 of the 2 earlier models" in verdict(records)["What reproduces."]


@pytest.mark.parametrize(
    ("control", "finding"),
    [(0.1, "raise NPMI (+0.110"), (0.21, "make no clear difference"), (0.3, "lower NPMI (-0.090")],
)
def test_the_finding_on_attention_names_its_corpus_and_its_model(control, finding):
    records = seeds("t-tan", [0.20, 0.21, 0.22], data="yelp-subset")
    records += seeds(VANILLA, [control] * 3, data="yelp-subset")
    answer = verdict(records)["Does topic attention help?"]
    assert f"On part of Yelp with a smaller model, the topics {finding}" in answer
    assert "On AG News we have too few runs" in answer


def test_a_full_size_run_names_its_vectors_and_is_not_set_beside_a_smaller_one():
    small = [
        run
        for method in ("t-tan", "w-tan-decay", "w-tan")
        for run in seeds(method, [0.10, 0.11, 0.12], data="yelp-subset")
    ]
    large = [
        run
        for method in ("t-tan", "w-tan-decay", VANILLA)
        for run in seeds(method, [0.20, 0.21, 0.22], data="yelp-subset", profile="paper")
    ]
    found = verdict(small + large)
    assert "On part of Yelp with GloVe 50d vectors, the" in found["Does topic attention help?"]
    assert (
        "a smaller model, T-TAN scores 0.110"
        in found["What may explain the paper's higher scores."]
    )


def test_further_seeds_serve_the_selection_and_leave_the_tables_alone():
    found = verdict(seeds("t-tan", [0.20, 0.21, 0.22, 0.25]))
    assert "(0.210 against" in found["What does not."]
    assert (
        "Our 4 runs of a smaller T-TAN average 0.220"
        in found["What may explain the paper's higher scores."]
    )
    assert max(record["seed"] for record in our_records()) == 2
    assert max(record["seed"] for record in our_records(script="selection")) > 2


def test_a_lead_that_only_more_seeds_show_is_reported_with_as_many_on_both_sides():
    t_tan = seeds("t-tan", [0.26, 0.27, 0.28] * 3 + [0.9])
    prodlda = seeds("prodlda-cut", [0.245, 0.255, 0.265] * 3)
    found = verdict(t_tan + prodlda)["What does not."]
    assert "is not clearly ahead of ProdLDA" in found
    assert "With 9 seeds each, a smaller T-TAN is ahead of that ProdLDA (+0.015" in found
    assert "seeds each" not in verdict(t_tan + prodlda[:3])["What does not."]


@pytest.mark.parametrize("draws", [1, 2, 4, 5])
def test_the_best_of_the_observed_runs_is_the_mean_over_every_subset(draws):
    scores = [0.3, 0.1, 0.25, 0.25, 0.4]
    expected = fmean(map(max, combinations(scores, draws)))
    assert best_of_observed(scores, draws) == pytest.approx(expected)


@pytest.mark.parametrize(("draws", "expected"), [(1, 0), (2, 1 / math.sqrt(math.pi)), (30, 2.0428)])
def test_the_best_of_normal_scores_has_the_tabulated_mean(draws, expected):
    assert best_of_normal([4, 5, 6], draws) == pytest.approx(5 + expected, abs=1e-3)


def test_selection_takes_the_size_with_most_seeds_and_needs_two():
    def table(records):
        return selection(Results(["20ng"], ["t-tan"], records))[0]

    (row,) = table(T_TAN + LARGE[:2]).sections["20NG"]
    assert [*map(str, row)] == ["T-TAN", "0.296", "0.210 ± 0.010 (3)", "0.220", "0.230"]
    assert "needs two runs" in table(T_TAN[:1]).text()
