"""What the report states, its statistics, and its workbook."""

from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from openpyxl import Workbook, load_workbook
from scipy import stats

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.apps.topics.report.analysis import Analysis
from tan_ntm_tf.apps.topics.report.breakdowns import Breakdowns, Values, by_group, by_period
from tan_ntm_tf.apps.topics.report.findings import findings
from tan_ntm_tf.metrics.intervals import difference_interval, fisher, rank_test, wilson
from tan_ntm_tf.sheets.numbers import read_numbers
from tan_ntm_tf.sheets.table import Table
from tests.helpers import csv_text, write
from tests.reviews import reviews, topic_of

TEXTS, LABELS = reviews(600, seed=5)
IS_POST, IS_HOTEL = (np.array(LABELS) == theme for theme in ("post", "hotel"))
CHANCE = np.random.default_rng(0)
DAYS = [date(2024, 1, 1) + timedelta(360 * n) for n in CHANCE.random(600) ** (1 - 0.75 * IS_POST)]
SHOPS = np.where(
    IS_HOTEL & (CHANCE.random(600) < 0.5), "{north}", CHANCE.choice([*"abcdefgh"], 600)
)
RATINGS = CHANCE.integers(3, 6, 600) - 2.0 * IS_POST


@pytest.fixture(scope="module")
def analysis(fitted):
    return Analysis(fitted._model, fitted._model.run(TEXTS))


def stated(analysis, order):
    groups, periods = by_group("shop", SHOPS[order()]), by_period([DAYS[n] for n in order()])
    breakdowns = Breakdowns(groups, periods, Values("rating", RATINGS[order()]))
    sure, _ = findings(replace(analysis, breakdowns=breakdowns))
    return {(each.kind, each.column): each.sentence for each in reversed(sure)}


def test_planted_differences_are_stated_with_their_counts(analysis, fitted):
    sentences = stated(analysis, lambda: np.arange(600))
    food, hotel, post = (topic_of(fitted, theme) for theme in ("food", "hotel", "post"))
    north = np.sum(SHOPS == "{north}")
    assert f"the largest topic, with {LABELS.count('food')} of 600" in sentences["size", food]
    assert sentences["time", post].startswith("rose from")
    assert f"“{{north}}”, with 100% ({north} of {north})" in sentences["group", hotel]
    has_post = fitted.predict(TEXTS) == post
    low, high = stats.ttest_1samp(RATINGS[has_post], 0).confidence_interval()
    pull = RATINGS[~has_post].mean() - RATINGS.mean()
    assert f"pulls down the mean rating by {pull:.2f}" in sentences["value", post]
    assert f"{low:.2f} to {high:.2f}" in sentences["value", post]


def test_with_shuffled_columns_at_most_one_report_in_twenty_states_a_difference(analysis):
    shuffled = partial(np.random.default_rng(1).permutation, 600)
    kinds = [{kind for kind, _ in stated(analysis, shuffled)} for _ in range(100)]
    assert sum(each != {"size"} for each in kinds) <= 5


def test_the_statistics_are_scipys_and_newcombes():
    expected = stats.binomtest(7, 40).proportion_ci(method="wilson")
    assert wilson(7, 40) == pytest.approx(tuple(expected))
    assert difference_interval(56, 70, 48, 80) == pytest.approx((0.0524, 0.3339), abs=1e-4)
    tail = stats.fisher_exact([[9, 3], [4, 20]], alternative="greater").pvalue
    assert [fisher(9, 12, 4, 24), fisher(4, 24, 9, 12)] == pytest.approx([2 * tail] * 2)
    test = stats.mannwhitneyu(RATINGS[IS_HOTEL], RATINGS[~IS_HOTEL], use_continuity=False)
    assert rank_test(RATINGS, IS_HOTEL[:, None]) == pytest.approx([stats.norm.isf(test.pvalue / 2)])


@pytest.mark.parametrize(
    ("cells", "delimiter", "numbers"),
    [
        (["4", " 4.5", "", "NA", 3], ",", [4, 4.5, None, None, 3]),
        (["4,5", "1.200"], ",", [4.5, 1200]),
        (["$1,200", "−3"], ",", [1200, -3]),
        (["1,200 €", "7"], ";", [1.2, 7]),
        (["0.125", "1.500"], ";", [0.125, 1.5]),
        (["1", "2", "4", "7"], ",", [1, 2, 4, 7]),
        (["1 200,5"], ",", [1200.5]),
        (["4.5", "80%"], ";", [4.5, 80]),
    ],
)
def test_numbers_are_read_as_they_are_written(cells, delimiter, numbers):
    table = Table(Path("a.csv"), ["n"], [[cell] for cell in cells], delimiter=delimiter)
    assert read_numbers(table, "n") == numbers


def test_a_sum_is_left_out_only_where_its_row_says_that_it_is_the_total():
    def numbers(last):
        rows = [["a", "1"], ["b", "2"], ["c", "4"], [last, "7"]]
        return read_numbers(Table(Path("a.csv"), ["text", "n"], rows), "n")

    assert (numbers("Total"), numbers("total chaos")) == ([1, 2, 4, None], [1, 2, 4, 7])


def test_a_cell_that_is_no_number_is_named():
    with pytest.raises(TanNtmError, match=r"Row 2 .* '4/5'"):
        read_numbers(Table(Path("a.csv"), ["n"], [["4"], ["4/5"]]), "n")


def test_the_workbook_has_real_numbers_charts_and_no_formula(fitted, tmp_path):
    texts = [f"=1+1 {text}" for text in TEXTS]
    fitted.report(
        texts, tmp_path / "report.html", groups=[f"={s}" for s in SHOPS], dates=DAYS, values=RATINGS
    )
    book = load_workbook(tmp_path / "summary.xlsx")
    assert book.sheetnames[:5] == ["Topics", "Findings", "By group", "By period", "By value"]
    _, (number, name, count, share, _, *quotes), *_ = book["Topics"].values
    assert (number, name, count) == (0, fitted.topics_[0].name, np.sum(fitted.predict(texts) == 0))
    assert (share, len({*quotes} & {*texts})) == (pytest.approx(count / 600), 3)
    assert not [c for sheet in book for row in sheet for c in row if c.data_type == "f"]
    periods = list(book["By period"].values)
    assert sum(row[1] for row in periods[1 : periods.index((None,) * 6)]) == 600
    assert (
        sum("charts/chart" in name for name in ZipFile(tmp_path / "summary.xlsx").namelist()) == 8
    )


def test_a_report_without_documents_quotes_none_and_compares_two_files(saved, tan_ntm, tmp_path):
    def source(name, rows):
        return write(
            tmp_path / name, csv_text([["id", "text"], *((f"secret{n}", TEXTS[n]) for n in rows)])
        )

    old, new = source("old.csv", np.flatnonzero(~IS_POST)), source("new.csv", range(600))
    write(tmp_path / "summary.xlsx", "mine")
    flags = "--compare", old, "--no-documents", "--out", tmp_path / "a.html"
    assert tan_ntm("report", saved, new, *flags)[0] == tan_ntm("report", saved, new, *flags)[0] == 0
    assert (tmp_path / "summary.xlsx").read_text() == "mine"
    cells = [list(sheet.values) for sheet in load_workbook(tmp_path / "a-summary.xlsx")]
    for written in ((tmp_path / "a.html").read_text(), str(cells)):
        assert f" of {600 - IS_POST.sum()}) in old.csv to 2" in written
        assert "secret" not in written
        assert "were by a" not in written


def test_the_named_sheet_is_read_from_both_workbooks_of_a_comparison(saved, tan_ntm, tmp_path):
    for name, count in (("old", 100), ("new", 200)):
        book = Workbook()
        for sheet, texts in ((book.active, TEXTS[:500]), (book.create_sheet("May"), TEXTS[:count])):
            for cell in ("text", *texts):
                sheet.append([cell])
        book.save(tmp_path / f"{name}.xlsx")
    flags = "--compare", tmp_path / "old.xlsx", "--sheet", "May", "--out", tmp_path / "a.html"
    assert tan_ntm("report", saved, tmp_path / "new.xlsx", *flags)[0] == 0
    _, old, new, *_ = load_workbook(tmp_path / "summary.xlsx")["By file"].values
    assert (old[:2], new[:2]) == (("old.xlsx", 100), ("new.xlsx", 200))


def test_a_comparison_with_a_blank_or_a_foreign_file_claims_no_change(saved, tan_ntm, tmp_path):
    def compared(texts):
        new = write(tmp_path / "new.csv", csv_text([["id", "text"], *enumerate(TEXTS)]))
        old = write(tmp_path / "old.csv", csv_text([["id", "text"], *enumerate(texts)]))
        return tan_ntm("report", saved, new, "--compare", old, "--out", tmp_path / "a.html")

    status, _, errors = compared([""] * 50)
    assert (status, "old.csv has no text" in errors) == (1, True)
    assert "fits only 0% of the texts in old.csv" in compared(["Stocks fell again"] * 50)[2]
    cells = str([list(sheet.values) for sheet in load_workbook(tmp_path / "summary.xlsx")])
    for written in ((tmp_path / "a.html").read_text(), cells):
        assert ("cannot be compared" in written, "rose from" in written) == (True, False)


def test_the_workbook_counts_what_it_leaves_out_and_keeps_its_headers_in_view(fitted, tmp_path):
    dates, values = [None] * 3 + ["2024-01-05"] * 38, [1] * 36 + [None] * 4 + [2]
    fitted.report([*TEXTS[:40], ""], tmp_path / "a.html", dates=dates, values=values)
    book = load_workbook(tmp_path / "summary.xlsx")
    notes = {sheet.title: sheet.cell(sheet.max_row, 1).value for sheet in book}
    assert notes["Topics"] == "This leaves out 1 document with no text to go by."
    assert notes["By period"].startswith("This leaves out 3 documents with no date")
    assert notes["By value"] == "This leaves out 4 documents with no value."
    assert [sheet.freeze_panes for sheet in book] == ["C2", "B2", "B2", "B2"] * 2
