import numpy as np
import pytest

from tan_ntm_tf.apps.topics.fitting.codebook import Known
from tan_ntm_tf.apps.topics.fitting.codes import as_codes


@pytest.mark.parametrize(
    "cell",
    [
        "Food; Price",
        "Food|Price",
        "Food, Price",
        "Food\nPrice",
        "#Food #Price",
        "<Food><Price>",
        '["Food", "Price"]',
        "['Food' 'Price']",
        "Food; none; Price;",
        ["Food", "Price"],
        {"Price", "Food"},
        np.array(["Food", "Price"]),
    ],
)
def test_a_cell_has_several_codes_in_any_of_the_taggers_forms(cell):
    cells = [cell, "Price", " None ", [], "", None, -1, float("nan")]
    assert as_codes(cells) == [("Food", "Price"), ("Price",), (), (), None, None, None, None]


@pytest.mark.parametrize(
    "cells",
    [
        ["Cleanliness, tidiness", "Food"],
        ["Health, Safety", "Food", "Health, Safety"],
        ["Credit reporting, credit repair, or other reports", "Credit reporting"],
        ["Issue #1", "Issue #2"],
    ],
)
def test_a_comma_or_a_hash_within_a_name_does_not_cut_it(cells):
    assert as_codes(cells) == [(cell,) for cell in cells]


def test_the_codebook_and_the_other_cells_settle_a_comma():
    assert as_codes(["Food, Drink", "Food"], ["Food, Drink"]) == [("Food, Drink",), ("Food",)]
    assert as_codes(["Food, price", "Price"]) == [("Food", "price"), ("Price",)]
    assert as_codes(["A, B", "A, B", "A, B; C"]) == [("A, B",), ("A, B",), ("A, B", "C")]


def test_separators_may_differ_from_row_to_row():
    cells = ["Food, Price", "Price | Room", "Room; Food", "Food/Room", "Sci/Tech", "None."]
    pairs = [("Food", "Price"), ("Price", "Room"), ("Room", "Food"), ("Food", "Room")]
    assert as_codes(cells) == [*pairs, ("Sci/Tech",), ()]


def test_a_misspelled_code_is_pointed_out():
    codes = as_codes(["Service"] * 5 + ["Servcie", "Price", "Room 1", *["Room 2"] * 5])
    assert Known(codes=codes).near_misses() == [("Servcie", "Service")]


def test_empty_lists_in_most_rows_are_rows_that_nobody_coded():
    assert as_codes(["[]", "[]", '["a"]']) == [None, None, ("a",)]
