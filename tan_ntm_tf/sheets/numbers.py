"""A column of ratings, prices or other numbers."""

import math
import re

from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.sheets.table import Cell, Table, as_text
from tan_ntm_tf.sheets.write import MISSING

UNITS = re.compile(r"^\s+|\s+$|\s*[%$€£¥]\s*|(?<=\d)\s(?=\d{3}\b)")
NUMBER = r"[-+]?(\d+|[1-9]\d{{0,2}}(\{group}\d{{3}})+)?(\{mark}\d+)?([eE][-+]?\d{{1,2}})?"
TOTAL = re.compile(
    r"(\w+ )?((sub-?)?total[es]?|totaal|sum(me|a)?|gesamt\w*|итого|合計|合计|总计|합계)"
    r"( \(.*\))?:?",
    re.IGNORECASE,
)


def read_numbers(table: Table, name: str) -> list[float | None]:
    """The whole column has one decimal mark. In 1,234 alone, only semicolons make it the comma."""
    column = table.find(name)
    cells = [row[column] for row in table.rows]
    texts = [UNITS.sub("", as_text(cell)).replace("−", "-") for cell in cells]
    written = {t for t, cell in zip(texts, cells, strict=True) if isinstance(cell, str)} - MISSING
    marks = [(",", "."), (".", ",")][:: 1 if table.delimiter == ";" else -1]
    unread = []
    for mark, group in marks:
        pattern = re.compile(rf"(?=[-+]?[.,]?\d){NUMBER.format(mark=mark, group=group)}")
        unread.append({text for text in written if not pattern.fullmatch(text)})
        if not unread[-1]:
            break
    else:
        row = next(n for n, text in enumerate(texts) if text in min(unread, key=len))
        raise TanNtmError(
            f"Row {row + 1} of column {table.columns[column]!r} has {as_text(cells[row])[:40]!r}, "
            "which is not a number like the others. Mend it, or leave it blank."
        )

    def number(text: str, cell: object) -> float | None:
        if isinstance(cell, int | float):
            return float(cell)
        return float(text.replace(group, "").replace(mark, ".")) if text in written else None

    numbers = [*map(number, texts, cells)]
    if numbers.count(None) == len(numbers):
        raise TanNtmError(f"Column {table.columns[column]!r} has no numbers. Choose another.")
    *others, last = numbers
    is_sum = last and math.isclose(sum(filter(None, others)), last)
    if is_sum and any(_says_total(cell) for cell in list(table.rows)[-1]):
        warn(f"The last row of {table.columns[column]!r} is a total, so it is left out.")
        numbers[-1] = None
    return numbers


def _says_total(cell: Cell) -> bool:
    return bool(TOTAL.fullmatch(as_text(cell).strip()))
