"""Where a table's rows begin: past its titles and its header, and never past a row of data."""

import re
from collections.abc import Sequence
from statistics import median, median_low

from tan_ntm_tf.sheets.table import NUMBER, TEXT_NAME, Cell, as_text, extent, is_fence, key

HEAD = 1000  # rows that show how wide most are
SEARCHED = 30  # rows that may lie above the header
COMPARED = 60  # rows that show what a column holds
# A survey's columns are named by its questions.
ASKS = re.compile(r"[?¿؟:]|\b(please|you|your|describe|explain|tell us|bitte|veuillez)\b")
QUALTRICS = re.compile("responseid|(start|end|recorded)date|durationinseconds|ipaddress")

Rows = Sequence[Sequence[Cell]]


def find_header(rows: Rows, expected: Sequence[str] = ()) -> int:
    """The header's row, or without one the first of data. `expected` are columns' names."""
    usual = median_low(map(extent, rows[:HEAD]))
    start = next(n for n, row in enumerate(rows) if extent(row) >= usual and not is_fence(row))
    for number, row in enumerate(rows[:SEARCHED]):
        cells = _keys(row)
        # With an unnamed last column, the header is narrower than the rows.
        is_named = number <= start and len(cells) >= min(2, usual) and _names_text(cells)
        if is_named or _has_expected(cells, [*expected, "text"] if usual == 1 else expected):
            # In a single column of short answers, "text" is one more answer.
            later = [as_text(row[0]) for row in rows[number + 1 : COMPARED]]
            may_follow_titles = usual > 1 or (later and _is_wordy(later))
            if number <= start or (may_follow_titles and not is_data(rows[number:], expected)):
                return number
            break
        if number >= start and _ends_the_search(rows[number:], usual):
            break
    while start and extent(rows[start - 1]) > 1 and _evidence(rows[start - 1 :]) > 0:
        start -= 1  # rows of data whose last cells are blank
    return start + _is_wide_title(rows[start:])


def is_data(rows: Rows, expected: Sequence[str] = ()) -> bool:
    """Whether the first row is like those after it."""
    cells = _keys(rows[0])
    is_named = _names_text(cells) or _has_expected(cells, expected)
    if is_named and (len(cells) == 1 or _names_a_wordy_column(rows, expected)):
        return False
    if evidence := _evidence(rows):
        return evidence > 0
    longest = max(cells, key=len)
    if is_named or ASKS.search(longest):
        return False
    words, is_sentence = len(longest.split()), longest.endswith((".", "!", "。"))
    if len(cells) == 1:
        brief = [len(as_text(row[0]).split()) <= words for row in rows[1:COMPARED]]
        is_brief_answer = words > 1 and sum(brief) > len(brief) / 5
        return is_sentence or is_brief_answer or words >= 4 or len(longest) > 30
    return words >= (4 if is_sentence or any(map(NUMBER.fullmatch, cells)) else 12)


def survey_rows(rows: Rows) -> int:
    """How many rows after the first are the header's too, in Qualtrics's or SurveyMonkey's way."""
    for number, row in enumerate(rows[1:3], start=1):
        if any(cell.startswith('{"importid"') for cell in _keys(row)):
            return number
    if len(rows) < 2:
        return 0
    names, second = ([re.sub(r"\W", "", cell) for cell in _keys(row)] for row in rows[:2])
    # Without those ids, Qualtrics has `Start Date` under `StartDate`, or `ResponseID` under `V1`.
    pairs = zip(names, second, strict=False)
    is_qualtrics = any(QUALTRICS.fullmatch(b) and a in (b, "v1") for a, b in pairs)
    has_no_ids = names[:2] == ["respondentid", "collectorid"] and second[:2] == ["", ""]
    return int(is_qualtrics or has_no_ids or "openendedresponse" in second)


def _is_wide_title(rows: Rows) -> bool:
    """Whether the first row has gaps or figures, and the second is the better header."""
    if len(rows) < 3 or survey_rows(rows) or _evidence(rows) > 0 or _evidence(rows[1:]) >= 0:
        return False
    first, second = _keys(rows[0]), _keys(rows[1])
    is_flawed = not all(first[1:]) or any(_is_code(cell) and " " in cell for cell in first)
    return is_flawed and all(cell and len(cell.split()) < 4 for cell in second)


def _ends_the_search(rows: Rows, usual: int) -> bool:
    """Whether the first row is no title, so that no header can follow it."""
    if usual > 1:
        return _evidence(rows) > 0
    cell = _keys(rows[0])[0]  # a title is as wide as a single column
    return cell.isidentifier() or cell.endswith((".", "!", "?", "。"))


def _evidence(rows: Rows) -> int:
    """Columns in which the first row is like the later ones, less those in which it is not."""
    first, later = _first_and_later(rows)
    total = 0
    for number, cell in enumerate(first):
        column = [row[number] for row in later if number < len(row) and row[number]]
        if not (cell and column):
            continue
        if sum(map(_is_code, column)) >= 0.8 * len(column):
            lengths = {*map(len, column)}
            is_alike = _shape(cell) in map(_shape, column) or bool(NUMBER.fullmatch(cell))
            is_alike = is_alike and min(lengths) - 2 <= len(cell) <= max(lengths) + 1
            is_hash = len(cell) > 5 and lengths == {len(cell)}
            total += -1 if not _is_code(cell) else is_alike or is_hash
        elif column.count(cell) > 1:
            total += 1
        elif NUMBER.fullmatch(cell) and _is_wordy(column):
            total -= len(first)  # columns that are merely numbered
    return total


def _names_a_wordy_column(rows: Rows, expected: Sequence[str]) -> bool:
    first, later = _first_and_later(rows)
    columns = (
        (cell, [row[number] for row in later if number < len(row)])
        for number, cell in enumerate(first)
        if _names_text([cell]) or _has_expected([cell], expected)
    )
    return any(column and cell not in column and _is_wordy(column) for cell, column in columns)


def _first_and_later(rows: Rows) -> tuple[list[str], list[list[str]]]:
    """Files that were joined repeat their header."""
    first, *later = (_keys(row) for row in rows[:COMPARED])
    return first, [row for row in later if row != first]


def _is_code(cell: str) -> bool:
    """A number, an id or a date."""
    return len(cell.split()) <= 3 and bool(re.search(r"\d", cell))


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", cell)


def _is_wordy(column: Sequence[str]) -> bool:
    return median(len(cell.split()) for cell in column) >= 3


def _names_text(cells: Sequence[str]) -> bool:
    names = (cell for cell in cells if len(cell.split()) <= 3 and not cell.startswith("no "))
    return any(map(TEXT_NAME.fullmatch, names))


def _has_expected(cells: Sequence[str], expected: Sequence[str]) -> bool:
    return any(key(name) in cells for name in expected if not name.isdecimal())


def _keys(row: Sequence[Cell]) -> list[str]:
    return [key(as_text(cell)[:1000]) for cell in row[: extent(row)]]
