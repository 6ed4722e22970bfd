"""From the names that a person typed to topics. A slip of the pen must not become a topic."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import regex

from tan_ntm_tf.apps.checks import MAX_TOPICS
from tan_ntm_tf.apps.topics.fitting.codes import NONE, as_codes, as_label
from tan_ntm_tf.apps.topics.model.summary import TopicSummary, checked_name
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.sheets.table import key
from tan_ntm_tf.sheets.write import MISSING, without_apostrophe

VERDICTS = frozenset(
    [
        "ok",
        "okay",
        "yes",
        "y",
        "no",
        "n",
        "x",
        "same",
        "correct",
        "right",
        "wrong",
        "true",
        "false",
        "agree",
        "skip",
    ]
)
SHORT, LONG = 4, 9  # letters from which a name may have one slip, and two


@dataclass(frozen=True)
class Answers:
    """Each row's topics by their numbers, and the names of those that are `new`."""

    codes: dict[int, list[int]]
    new: dict[int, str]


def as_answers(
    cells: Mapping[int, Any], summary: TopicSummary, allowed: Collection[str] = ()
) -> Answers:
    """From a cell for each row. The names that are `allowed` may be new whatever they look like."""
    numbers, new = _numbers(summary), dict[int, str]()
    labels = [
        as_label(cell).strip() if not isinstance(cell, list) else cell for cell in cells.values()
    ]
    typed = ["" if cell in [*MISSING] else _unescaped(cell) for cell in labels]
    parsed = as_codes(typed, [*numbers, *allowed])
    codes = {row: own for row, own in zip(cells, parsed, strict=True) if own is not None}

    spellings = {key(topic.name): topic.name for topic in summary.topics} | {NONE: NONE}
    spellings |= {key(name): name for name in allowed}
    firsts = {key(name): (row, name) for row, own in reversed(codes.items()) for name in own}
    uses = Counter(key(name) for own in codes.values() for name in own)
    for code, _ in uses.most_common():  # so that the rarer of two spellings is the slip
        row, name = firsts[code]
        if code not in numbers:
            if code not in spellings:
                _require_new(f"Row {row + 1} has the code {name[:60]!r}", code, spellings)
            numbers[code] = 1 + max([*summary.used_numbers, *new])
            new[numbers[code]] = spellings[code] = checked_name(name, f"the code in row {row + 1}")
        elif numbers[code] < 0:
            raise InputError(
                f"Row {row + 1} has the code {name!r}, which has been split since. Nothing was "
                "changed. Give the name of one of its halves."
            )
    if len(summary.topics) + len(new) > MAX_TOPICS:
        raise InputError(
            f"There are {len(new):,} new codes, and the limit is {MAX_TOPICS} topics. Nothing was "
            "changed. Check that these are the categories."
        )
    found = {
        row: [*dict.fromkeys(numbers[key(name)] for name in own)] for row, own in codes.items()
    }
    return Answers(found, new)


def is_near(first: str, second: str) -> bool:
    """Whether one may be a slip for the other. "Gate 1" and "Gate 2" are not."""
    first, second = (regex.sub(r"[\W_]", "", name.replace("&", "and")) for name in (first, second))
    length = max(len(first), len(second))
    if regex.findall(r"\d+", first) != regex.findall(r"\d+", second):
        return False
    is_shuffled = sorted(first) == sorted(second)  # two letters that swap places are two errors
    slips = 0 if length < SHORT else 2 if length >= LONG or is_shuffled else 1
    return bool(regex.fullmatch(f"(?:{regex.escape(first)}){{e<={slips}}}", second))


def _numbers(summary: TopicSummary) -> dict[str, int]:
    """By each name that a topic has had, and by its number. One that was split has -1."""
    numbers: dict[str, int] = {}
    for edit in summary.edits:
        numbers |= {key(name): t.topic for t in edit.before for name in (t.name, t.name_in_a_list)}
        heirs = {number: min(group) for group in edit.merged for number in group}
        heirs |= {old: -1 for old, _ in edit.split}
        numbers = {name: heirs.get(n, n) for name, n in numbers.items() if n not in edit.dropped}
    numbers |= {str(number): number for number in summary.numbers}
    return numbers | {key(n): t.topic for t in summary.topics for n in (t.name, t.name_in_a_list)}


def _require_new(place: str, code: str, spellings: Mapping[str, str]) -> None:
    near = next((name for own, name in spellings.items() if is_near(code[:250], own)), None)
    if near:
        cause = f"which looks like a slip for {near!r}"
    elif code.rstrip(".!") in VERDICTS or not any(map(str.isalpha, code)):
        cause = "which names no topic"
    else:
        return
    raise InputError(
        f"{place}, {cause}. Nothing was changed. Write the topic's name, or to make it a new "
        "topic give it to `tan-ntm review` as --new (in Python, new=[…])."
    )


def _unescaped(cell: Any) -> Any:
    return without_apostrophe(cell) if isinstance(cell, str) else cell
