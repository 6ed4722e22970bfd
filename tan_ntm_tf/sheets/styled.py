"""Tables in a workbook that people read: with widths, wrapped text and no formula."""

from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from tan_ntm_tf.sheets.write import xlsx_escaped

TALLEST = 409  # points, which is Excel's limit for a row


def add_note(sheet: Any, text: str) -> None:
    text = xlsx_escaped(text).encode(errors="replace").decode()
    sheet.cell(sheet.max_row + 2, 1, text).font = Font(italic=True)


def add_table(
    sheet: Any,
    header: Sequence[str],
    rows: Iterable[Sequence[Any]],
    widths: Sequence[int],
    formats: dict[int, str] | None = None,
) -> None:
    number = 0
    for row in (header, *rows):
        sheet.append(
            [
                xlsx_escaped(v).encode(errors="replace").decode() if isinstance(v, str) else v
                for v in row
            ]
        )
        lines = (
            1 + 1.1 * len(str(v)) // width
            for v, width in zip(row, widths, strict=False)
            if isinstance(v, str)
        )
        number = number + 1 if number else sheet.max_row  # which is slow to ask for
        # LibreOffice would not fit the row to its text.
        sheet.row_dimensions[number].height = min(15 * max(lines, default=1), TALLEST)
        for cell in (sheet.cell(number, n) for n in range(1, 1 + len(row))):
            cell.alignment = Alignment(wrap_text=True, vertical="top")
            if row is header:
                cell.font = Font(bold=True)
            if isinstance(cell.value, str):
                cell.data_type = "s"  # not a formula
            else:
                cell.number_format = (formats or {}).get(cell.column, "General")
    for column, width in enumerate(widths, start=1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "B2"  # the headers and the names stay in view
