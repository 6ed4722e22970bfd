"""The file that a person codes."""

from contextlib import suppress
from pathlib import Path

from tan_ntm_tf.apps.topics.fitting.codes import NONE
from tan_ntm_tf.apps.topics.model.summary import TopicSummary
from tan_ntm_tf.apps.topics.review.sheet import CODES, COLUMNS, ROW
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.sheets.table import Cell, Table, key
from tan_ntm_tf.sheets.write import write_rows

SHEET = "Review"
HOW = (
    f"In the column '{CODES}', write every topic that the text raises, joined by semicolons, or "
    f"'{NONE}'. A topic's number will do, and a new name makes a new topic. Go from the top, and "
    "do not sort the rows."
)


def write_sheet(path: Path, rows: list[list[Cell]], summary: TopicSummary) -> None:
    """A workbook also lists the topics, and offers them in each cell."""
    if path.suffix.lower() != ".xlsx":
        write_rows(path, iter([[*COLUMNS], *rows]))
        return
    from openpyxl import Workbook
    from openpyxl.worksheet.datavalidation import DataValidation

    from tan_ntm_tf.sheets.styled import add_note, add_table

    book = Workbook()
    sheet, topics = book.active, book.create_sheet("Topics")
    sheet.title = SHEET
    add_table(sheet, COLUMNS, rows, [8, 80, 32, 32, 28])
    listed = [
        [t.topic, t.name_in_a_list, t.definition or ", ".join(t.words)] for t in summary.topics
    ]
    add_table(
        topics, ["topic", "name", "about"], [*listed, [None, NONE, "no topic fits"]], [7, 32, 90]
    )
    add_note(topics, HOW)
    choices = DataValidation("list", f"Topics!$B$2:$B${len(listed) + 2}", allow_blank=True)
    choices.add(f"D2:D{len(rows) + 1}")
    sheet.add_data_validation(choices)
    for (cell,) in sheet[f"D2:D{len(rows) + 1}"]:
        cell.number_format = "@"  # or 3,5 becomes a number
    book.save(path)


def open_sheet(path: Path, sheet: str | None = None, encoding: str | None = None) -> Table:
    table = read_table(path, sheet, encoding, [ROW, CODES])
    if not sheet and CODES not in map(key, table.columns):
        with suppress(TanNtmError):  # the list of topics may be the longer sheet
            return read_table(path, SHEET, encoding, [ROW, CODES])
    return table
