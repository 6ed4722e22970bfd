"""Findings that must not mislead: planted mixes, spikes, groups and ratings."""

import re
from datetime import date, timedelta

import numpy as np
import pytest
from openpyxl import load_workbook
from scipy import stats

from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdowns, Values, by_group, by_period
from tan_ntm_tf.apps.topics.report.findings import findings
from tan_ntm_tf.metrics.intervals import fisher
from tan_ntm_tf.metrics.strata import Span, Strata
from tests.helpers import csv_text, write
from tests.reviews import reviews, topic_of

COUNT = 2400
CHANCE = np.random.default_rng(0)
LUCK, DAYS = CHANCE.random(COUNT), np.sort(CHANCE.integers(0, 120, COUNT))
IS_LATE = DAYS >= 63
POST, FOOD = (
    next(text for text, own in zip(*reviews(), strict=True) if own == theme)
    for theme in ("post", "food")
)


@pytest.fixture(scope="module")
def stated(fitted):
    """Of the parcels, whose chance in each text is planted, or else of the mean rating."""

    def find(kind, chances=0.2, shops=None, ratings=None):
        output = fitted._model.run(np.where(chances > LUCK, POST, FOOD).tolist())
        periods = by_period([date(2024, 1, 1) + timedelta(int(day)) for day in DAYS])
        groups = None if shops is None else by_group("shop", shops)
        values = None if ratings is None else Values("rating", ratings.astype(float))
        analysis = Analysis(fitted._model, output, breakdowns=Breakdowns(groups, periods, values))
        column = None if values and kind != "value" else topic_of(fitted, "post")
        found, _ = findings(analysis)
        return [each.sentence for each in found if (each.kind, each.column) == (kind, column)]

    return find


def test_a_shop_that_opens_late_is_no_rise(stated):
    shops = np.where(IS_LATE & (np.arange(COUNT) % 2 == 0), "new", "old")
    chances = np.where(shops == "new", 0.6, 0.1)
    assert stated("time", chances)[0].startswith("rose from")
    (sentence,) = stated("time", chances, shops)
    assert sentence.startswith("shows no clear change within each shop. A shift in the mix of shop")


def test_a_rise_in_every_shop_is_found_although_their_mix_hides_it(stated):
    shops = np.where((np.arange(COUNT) % 10 < 2) ^ IS_LATE, "calm", "busy")
    chances = np.where(shops == "busy", 0.45, 0.05) + 0.24 * IS_LATE
    assert not stated("time", chances)
    (sentence,) = stated("time", chances, shops)
    assert re.match(r"rose by 2\d\.\d points within each shop\. A shift .* hides", sentence)


@pytest.mark.parametrize("day", [2, 100, 119])
def test_one_days_spike_is_no_rise_although_the_periods_are_weeks(stated, day):
    (sentence,) = stated("time", np.where(day == DAYS, 1.0, 0.03))
    assert sentence.startswith(f"spiked on {date(2024, 1, 1) + timedelta(day)}, with 100%")


def test_a_lasting_rise_is_dated_and_a_spike_beside_it_is_told_apart(stated):
    found = stated("time", np.where(DAYS == 20, 1.0, 0.01 + 0.07 * IS_LATE))
    rise, spike = sorted(found)
    assert re.match(r"rose from .* before 2024-03-04 .* leaves out 2024-01-21\.", rise)
    assert spike.startswith("spiked on 2024-01-21")


def test_every_group_that_differs_is_shown_and_no_other(stated):
    shops = np.array([*"abcdefgh"])[np.arange(COUNT) % 8]
    found = stated("group", np.where(np.isin(shops, [*"bf"]), 0.7, 0.1), shops)
    assert sorted(sentence.split(",")[0] for sentence in found) == [
        f"is more common where shop is “{shop}”" for shop in "bf"
    ]


def test_a_rating_is_compared_over_time_and_between_groups(stated):
    halves = np.arange(COUNT) % 2
    (fall,) = stated("time", ratings=np.where(IS_LATE, 1, 4) + halves)
    assert fall.startswith("fell from 4.50 before 2024-03-04 to 1.50 from then on (3.00;")
    (gap,) = stated("group", shops=np.where(halves, "a", "b"), ratings=2 + halves + (LUCK < 0.5))
    assert gap.startswith("is higher where shop is “a”")


def test_no_effect_is_stated_that_rounds_to_zero(stated):
    is_rare = LUCK < 0.005
    ratings = np.where(is_rare, 3, 4) + 200 * (LUCK > 0.97)
    (sentence,) = stated("value", 0.005, ratings=ratings)
    assert sentence.startswith("goes with a lower rating. Its")


def test_the_stratified_tests_are_fishers_and_mann_and_whitneys():
    laws = stats.hypergeom(30, 12, 10), stats.hypergeom(20, 5, 8)
    tail = sum(laws[0].pmf(a) * laws[1].sf(10 - a) for a in range(11))
    assert fisher([7, 4], [10, 8], [5, 1], [20, 12]) == pytest.approx(2 * tail)
    values, parts = np.round(3 * LUCK[:200] + 0.4 * (np.arange(200) >= 100)), np.arange(200) // 100
    result = Strata.of(values, parts, 0 * parts, 2).test(Span(1, 2))
    expected = stats.mannwhitneyu(values[100:], values[:100], use_continuity=False).pvalue
    assert result == pytest.approx((expected, values[100:].mean() - values[:100].mean()))


def test_where_limits_both_files_and_their_ratings_are_compared(saved, tan_ntm, tmp_path):
    def source(name, rating):
        rows = (
            [POST if n % 3 else FOOD, "Café" if n % 2 else "bar", rating + n % 4 // 2]
            for n in range(120)
        )
        return write(tmp_path / name, csv_text([["text", "shop", "rating"], *rows]))

    flags = (
        "--compare",
        source("old.csv", 4),
        "--value-column",
        "rating",
        "--out",
        tmp_path / "a.html",
    )
    command = "report", saved, source("new.csv", 1), *flags
    assert tan_ntm(*command, "--where", "Shop=CAFÉ ")[0] == 0
    book = load_workbook(tmp_path / "summary.xlsx")
    assert [row[1] for row in book["By file"].values][1:3] == [60, 60]
    assert dict(book["Findings"].values)["The mean rating"].startswith("fell from 4.50 in old.csv")
    assert '"document 120"' in (tmp_path / "a.html").read_text()
    assert '"document 1"' not in (tmp_path / "a.html").read_text()
    for wrong, cause in (("shop=pub", "are 'bar', 'Café'"), ("shop", "as --where rating=1")):
        status, _, errors = tan_ntm(*command, "--where", wrong)
        assert (status, cause in errors) == (1, True)
