"""Reading what someone has typed into the labelled table as their codes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tan_ntm_tf.apps.topics.fitting.codes import NONE
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.results import NO_TOPIC, RowTopics
from tan_ntm_tf.apps.topics.model.summary import TopicSummary
from tan_ntm_tf.apps.topics.report.labelled_table import CODED, MENTIONS, NAME, TOP
from tan_ntm_tf.apps.topics.review.names import Answers, as_answers
from tan_ntm_tf.errors import InputError

Typed = Mapping[int, Mapping[str, str]]


def corrections(
    typed: Typed, shown: Fitted, row_topics: RowTopics, summary: TopicSummary, new: Collection[str]
) -> Answers:
    """The table is that of the `shown` model, and the answers are in the topics of `summary`.

    A row's typed mentions are its codes. If only its top topic is typed, that is its only code.
    """
    if not shown.mention_table:
        raise InputError("A model without mentions cannot take corrections")
    tops, numbers = shown.top_numbers(row_topics).tolist(), np.array(shown.summary.numbers)
    had = {row: _top_first(numbers[row_topics.mentions[row]].tolist(), tops[row]) for row in typed}
    names = {topic.topic: topic.name_in_a_list for topic in shown.topics}
    cells = {row: _cell(row, typed[row], [names[n] for n in had[row]]) for row in typed}
    answers, codes = as_answers(cells, summary, new), {}
    for row, found in answers.codes.items():
        own, first = typed[row], found[0] if found else NO_TOPIC
        if own.get(NAME) and _number(own) not in ("", str(first)) and first in names:
            raise InputError(f"In row {row + 1}, {TOP} and {NAME} are of different topics")
        has_top = TOP in own or NAME in own
        # A table may still have the names from before a rename, which correct nothing.
        is_other = (has_top and first != tops[row]) or (MENTIONS in own and {*found} != {*had[row]})
        if is_other or own.get(CODED):
            codes[row] = found if has_top else _top_first(found, tops[row])
    return replace(answers, codes=codes)


def obstacle(typed: Typed, shown: Fitted, row_topics: RowTopics, summary: TopicSummary) -> str:
    """Why these cells cannot be taken in passing. A new name may as well be a note."""
    try:
        new = corrections(typed, shown, row_topics, summary, ()).new
    except InputError as error:
        return str(error).partition(". Nothing was changed")[0]
    if not new:
        return ""
    return (
        f"No topic is named {min(new.values())[:60]!r}. To make it one, give the table to "
        "`tan-ntm review` as --read"
    )


def _cell(row: int, typed: Mapping[str, str], had: Sequence[str]) -> str:
    """As a sheet would have it. A mark in the column `coded` confirms what the row had."""
    if notes := typed.keys() - {TOP, NAME, MENTIONS, CODED}:
        raise InputError(f"Row {row + 1} has another {min(notes)}, and that is no code")
    codes = (
        had
        if typed.keys() == {CODED}
        else [typed.get(NAME) or _number(typed), typed.get(MENTIONS, "")]
    )
    return "; ".join(filter(None, codes)) or NONE


def _number(typed: Mapping[str, str]) -> str:
    return typed.get(TOP, "").removesuffix(".0").replace(str(NO_TOPIC), "")


def _top_first(numbers: list[int], top: int) -> list[int]:
    return sorted(numbers, key=lambda number: number != top)
