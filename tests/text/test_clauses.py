import pytest
from hypothesis import given
from hypothesis import strategies as st

from tan_ntm_tf.text.clauses import LONGEST, bare, clauses, sentences


@pytest.mark.parametrize(
    "parts",
    [
        "The food was great|we waited an hour|but ",
        "Great food|terrible service|, ",
        "The food was really great|the service was slow| and ",
        "Das Essen war gut|der Kellner war unfreundlich|, aber ",
        "菜很好吃|服务太差了|，",
        "Nice pool!|Dirty towels.| ",
        "Nice pool|Dirty towels|\n",
    ],
)
def test_two_points_are_two_clauses(parts):
    first, second, joint = parts.split("|")
    joint = f" {joint}" if joint[0].isalpha() else joint
    assert [*map(bare, clauses(first + joint + second))] == [first, second]


@pytest.mark.parametrize(
    "text",
    [
        "Clean, quiet and cheap",
        "close to bars, restaurants, museums",
        "Dr. Smith charged $4.50 at 10:30 a.m. today",
        "fish &amp; chips",
        "a line that was\nonly wrapped",
        "The butter",
    ],
)
def test_lists_abbreviations_and_wrapped_lines_stay_whole(text):
    assert clauses(text) == [text]


@given(st.lists(st.sampled_from([*"a.,!\n 好。", " but ", " and ", "word " * 90, "x" * 500])))
def test_clauses_are_all_of_a_text_and_none_is_long(pieces):
    text = "".join(pieces)
    for parts in (clauses(text), sentences(text)):
        assert "".join(parts) == text
        assert max(map(len, parts)) <= LONGEST
    assert all(bare(clause) in text for clause in clauses(text))
