"""From the names that a person typed to topics. A slip of the pen must not become a topic."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import regex

from tan_ntm_tf.apps.checks import MAX_TOPICS
from tan_ntm_tf.apps.topics.fitting.codes import NONE, as_codes, as_label
from tan_ntm_tf.apps.topics.model.summary import Edit, TopicSummary, checked_name
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.sheets.table import key
from tan_ntm_tf.sheets.write import MISSING, without_apostrophe

_VERDICTS = (
    "ok okay yes y no n x same correct right wrong true false agree skip unsure unclear nothing"
)
VERDICTS = frozenset([*_VERDICTS.split(), "no topic", "not sure"])
SHORT, LONG = 4, 9  # letters from which a name may have one slip, and two
RARE, NOTE = 2, 7  # rows of a name that may be a whim, and words from which it is a note


@dataclass(frozen=True)
class Answers:
    """Each row's topics by their numbers, and the names of those that are `new`.

    A code whose topic has been split since is a negative number, and `halves` has its topics.
    Those that are `unseen` came after the sheet, which does not name them.
    """

    codes: dict[int, list[int]]
    new: dict[int, str]
    halves: Mapping[int, list[int]] = field(default_factory=dict)
    unseen: Collection[int] = ()


def as_answers(
    cells: Mapping[int, Any],
    summary: TopicSummary,
    allowed: Collection[str] = (),
    edits: int | None = None,
) -> Answers:
    """From a cell for each row, of a sheet that was drawn after so many `edits`.

    The names that are `allowed` may be new whatever they look like.
    """
    edits = len(summary.edits) if edits is None else edits
    heirs, new = _heirs(summary, edits), dict[int, str]()
    heirs = {name: own for name, own in heirs.items() if own or name not in map(key, allowed)}
    parsed = as_codes(map(_as_typed, cells.values()), [*heirs, *allowed])
    codes = {row: own for row, own in zip(cells, parsed, strict=True) if own is not None}

    spellings = {key(topic.name): topic.name for topic in summary.topics} | {NONE: NONE}
    spellings |= {key(name): name for name in allowed}
    firsts = {key(name): (row, name) for row, own in reversed(codes.items()) for name in own}
    uses = Counter(key(name) for own in codes.values() for name in own)
    for code, count in uses.most_common():  # so that the rarer of two spellings is the slip
        row, name = firsts[code]
        if code not in heirs:
            if code not in spellings and (cause := _doubt(code[:250], count, spellings)):
                raise InputError(
                    f"Row {row + 1} has the code {name[:60]!r}, which {cause}. Nothing was "
                    f"changed. Write topics' names joined by semicolons, or {NONE!r}. To make it a "
                    "new topic, give it to `tan-ntm review` as --new (in Python, new=[…])."
                )
            heirs[code] = [number := 1 + max([*summary.used_numbers, *new])]
            new[number] = spellings[code] = checked_name(name, f"the code in row {row + 1}")
    if len(summary.topics) + len(new) > MAX_TOPICS:
        raise InputError(
            f"There are {len(new):,} new codes, and the limit is {MAX_TOPICS} topics. Nothing was "
            "changed. Check that these are the categories."
        )

    used = {code: heirs[code] for code in uses if heirs[code]}
    numbers = {code: -n if own[1:] else own[0] for n, (code, own) in enumerate(used.items(), 1)}
    found = {
        row: [*dict.fromkeys(numbers[key(name)] for name in own if key(name) in numbers)]
        for row, own in codes.items()
    }
    later = {n for edit in summary.edits[edits:] for n in chain(edit.new, *edit.split)}
    halves = {numbers[code]: own for code, own in used.items() if own[1:]}
    return Answers(found, new, halves, later - {*numbers.values()})


def is_near(first: str, second: str) -> bool:
    """Whether one may be a slip for the other. "Gate 1" and "Gate 2" are not."""
    first, second = (regex.sub(r"[\W_]", "", name.replace("&", "and")) for name in (first, second))
    length = max(len(first), len(second))
    if regex.findall(r"\d+", first) != regex.findall(r"\d+", second):
        return False
    is_shuffled = sorted(first) == sorted(second)  # two letters that swap places are two errors
    slips = 0 if length < SHORT else 2 if length >= LONG or is_shuffled else 1
    return bool(regex.fullmatch(f"(?:{regex.escape(first)}){{e<={slips}}}", second))


def _heirs(summary: TopicSummary, edits: int) -> dict[str, list[int]]:
    """For each name that a topic has had, and each number, the topics that it has become."""
    heirs: dict[str, list[int]] = {}
    for place, edit in enumerate([*summary.edits, Edit(summary.topics)]):
        if place <= edits:  # a name that was dropped before the sheet is free again
            heirs = {name: own for name, own in heirs.items() if own}
        for topic in edit.before:
            for name in map(key, (str(topic.topic), topic.name, topic.name_in_a_list)):
                if place <= edits or name not in heirs or not name.isdecimal():
                    heirs[name] = [topic.topic]
        moves = {number: [min(group)] for group in edit.merged for number in group}
        moves |= {pair[0]: pair for pair in edit.split} | {number: [] for number in edit.dropped}
        heirs = {
            name: sorted({heir for number in own for heir in moves.get(number, [number])})
            for name, own in heirs.items()
        }
    return heirs | {key(topic.name): [topic.topic] for topic in summary.topics}


def _doubt(code: str, rows: int, spellings: Mapping[str, str]) -> str:
    """Why a new name may not be meant as one."""
    if code.rstrip(".!") in VERDICTS or not any(map(str.isalpha, code)):
        return "names no topic"
    for own, name in spellings.items():
        is_cut = rows <= RARE and len(code) >= SHORT and own.startswith(code)
        if is_near(code, own) or (is_cut and own[len(code)].isalpha()):
            return f"looks like a slip for {name!r}"
    if rows > RARE:
        return ""
    if regex.fullmatch(r"\L<names>(?:(?: and |[ &+/]+)\L<names>)+", code, names=[*spellings]):
        return "looks like several topics"
    return "looks like a note" if len(code.split()) >= NOTE else ""


def _as_typed(cell: Any) -> str:
    """pandas writes whole numbers as 5.0 where a column has blanks."""
    text = without_apostrophe(as_label(cell).strip())
    return "" if text in MISSING else regex.sub(r"^(\d+)\.0$", r"\1", text)
