"""Users' files, as people really save them."""

import io
import json
import unicodedata
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.tables.dates import read_dates
from tan_ntm_tf.tables.delimited import read_delimited
from tan_ntm_tf.tables.documents import find_documents
from tan_ntm_tf.tables.read import read_table
from tan_ntm_tf.tables.table import Table
from tan_ntm_tf.tables.write import write_table
from tests.helpers import csv_rows, csv_text, write

HEADER = ["id", "review", "stars"]
ROWS = [
    ["007", "Très bon café, et la crème brûlée était délicieuse; à refaire", "5"],
    ["008", 'The "deluxe" room cost 20 €\nand it was far too small', "2"],
    ["009", "NA", "1"],
    ["010", "", "3"],
    ["011", "null", ""],
    ["012", "42", "4"],
    ["013", "Die Straße vor dem Hotel war schön, aber die Küche überfüllt", "4"],
]
GRID = [HEADER, *ROWS]
CLEAN = csv_text(GRID, lineterminator="\n")
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(RECORDS)


def workbook(**sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def texts_of(table):
    return [list(row) for row in zip(*map(table.texts, range(len(table.columns))), strict=True)]


def table_of(columns, *rows):
    return Table(Path("t.csv"), columns, [list(row) for row in rows])


FILES = {
    "clean.csv": CLEAN,
    "clean.CSV.gz": CLEAN,
    "semicolons.csv": csv_text(GRID, delimiter=";"),
    "hint.csv": "sep=;\n" + csv_text(GRID, delimiter=";"),
    "tabs.tsv": csv_text(GRID, delimiter="\t"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "decomposed.csv": unicodedata.normalize("NFD", CLEAN),
    "title.csv": "Our survey, spring\n\n" + CLEAN,
    "fenced.csv": f"```csv\n{CLEAN}```\n",
    "chat.csv": f"Here it is:\n\n~~~\n{CLEAN}~~~",
    "padded-title.csv": "Customer feedback,,\nExported,2024-05-01,\n,,\n" + CLEAN,
    "blank-rows.csv": csv_text([[], HEADER, ROWS[0], ["", " ", ""], [], *ROWS[1:], ["", "", ""]]),
    "trailing-commas.csv": csv_text([[*row, "", ""] for row in GRID]),
    "capitals.csv": csv_text([["ID", " Review ", "STARS"], *ROWS]),
    "records.json": json.dumps(RECORDS),
    "wrapped.json": json.dumps({"count": 7, "reviews": RECORDS}),
    "columns.json": FRAME.to_json(),
    "split.json": FRAME.to_json(orient="split"),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    "lines.jsonl.gz": "\n\n".join(map(json.dumps, RECORDS)),
    "table.parquet": FRAME.to_parquet(),
    "book.xlsx": workbook(Notes=[["About"]], Data=[["Our survey"], [], *GRID]),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("columns", [[], ["REVIEW"]], ids=["found", "named"])
def test_every_way_of_saving_gives_the_same_table(tmp_path, name, columns):
    table = read_table(write(tmp_path / name, FILES[name]), expected=columns)
    assert [column.lower() for column in table.columns] == HEADER
    assert texts_of(table) == ROWS
    documents = find_documents(table, columns)
    assert list(zip(documents.ids, documents.texts, strict=True)) == [(*row[:2],) for row in ROWS]


@given(
    st.lists(st.text('ab ,;|\t"\n', min_size=1).map("x{}x".format), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_csv(texts, delimiter):
    rows = [[str(number), text] for number, text in enumerate(texts)]
    text = csv_text([["id", "text"], *rows], delimiter=delimiter, lineterminator="\n")
    assert list(read_delimited(Path("t.csv"), text.splitlines(keepends=True)).rows) == rows


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("lines.txt", 'a, "b\r\n\r\nc\n', ['a, "b', "c"]),
        ("list.json", '["a b", "half \\ud83d"]', ["a b", "half ?"]),
        ("one.jsonl", '{"text": "a b", "tags": ["x"]}', ["a b"]),
        ("nested.jsonl", '{"n": 1, "review": {"body": "a b c"}}\n' * 2, ["a b c"] * 2),
        ("quoted.csv", 'text\n"a, b"\n"c\nd"\n', ["a, b", "c\nd"]),
        ("bare.csv", "text\n" + "good food, slow staff\n" * 9, ["good food, slow staff"] * 9),
        ("question.csv", "What could we do better next time?\nless noise\n", ["less noise"]),
        (
            "headless.csv",
            '3,"Oil prices rise again today"\n1,Rain\n',
            ["Oil prices rise again today", "Rain"],
        ),
        ("raw.tsv", 'id\ttext\n1\t"Good" it was\n2\t"open\n', ['"Good" it was', '"open']),
        ("fenced-column.csv", "```\nremark\na b\nc d\n```\n", ["a b", "c d"]),
        ("fenced-raw.tsv", '```\nid\ttext\n1\t"Good" it was\n```\n', ['"Good" it was']),
        ("code.csv", 'text\n"a\n```\nb"\n```\n', ["a\n```\nb", "```"]),
        ("excel.txt", "id\ttext\r\n1\ta b\r\n".encode("utf-16"), ["a b"]),
        ("long.csv", "id,text\n1," + "word " * 40_000 + "\n", ["word " * 40_000]),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_other_shapes_of_file(tmp_path, name, content, expected):
    assert find_documents(read_table(write(tmp_path / name, content))).texts == expected


def test_a_folder_gives_a_row_for_each_text_file(tmp_path, capsys):
    files = {"b.txt.gz": "two", "a/1": "one\n", ".git/x": "no", "logo.png": b"\0", "empty.txt": ""}
    for name, content in files.items():
        write(tmp_path / "in" / name, content)
    table = read_table(tmp_path / "in")
    assert table.rows == [["a/1", "a", "one"], ["b.txt.gz", "", "two"], ["empty.txt", "", ""]]
    assert "logo.png" in capsys.readouterr().err


def test_a_file_that_looks_binary_does_not_stop_a_folder(tmp_path, capsys):
    write(tmp_path / "in" / "plain", "one")
    write(tmp_path / "in" / "underlined", "_\bt_\bw_\bo")
    assert read_table(tmp_path / "in").rows == [["plain", "one"]]
    assert "underlined, for looking binary" in capsys.readouterr().err
    assert len(read_table(tmp_path / "in", encoding="latin-1").rows) == 2


def test_a_sheet_and_an_encoding_can_be_named(tmp_path):
    book = write(tmp_path / "b.xlsx", workbook(Long=GRID, Short=[["text"], ["short"]]))
    assert read_table(book, sheet="short").rows == [["short"]]
    with pytest.raises(TanNtmError, match="'Long', 'Short'"):
        read_table(book, sheet="other")
    latin = write(tmp_path / "l.txt", "ő".encode("iso8859-2"))
    assert read_table(latin, encoding="iso8859-2").rows == [["ő"]]
    for encoding in ("utf-8", "no-such"):
        with pytest.raises(TanNtmError, match=f"as {encoding}"):
            read_table(latin, encoding=encoding)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", "", "no documents"),
        ("header.csv", "id,text\n", "no documents"),
        ("empty.json", "[]", "no documents"),
        ("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4, "not text"),
        ("cut.json", '[{"text": "a"}, {"te', "not valid JSON.*line 1"),
        ("fake.xlsx", "id,text", "not xlsx"),
        ("fake.parquet", "id,text", "Parquet"),
        ("old.xls", b"\xd0\xcf", "Save it as CSV"),
        ("open.csv", 'id,text\n1,"a, b"\n\n2,"never closed\n3,c\n', "line 4 .*quotation mark"),
        ("ragged.csv", "id,text\n1,a\n2,b, c\n3,d\n", "Line 3 .*3 cells"),
        ("two.csv", "likes,dislikes\nthe warm room,the cold food\n", "'likes', 'dislikes'"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(TanNtmError, match=message):
        find_documents(read_table(write(tmp_path / name, content)))


def test_text_columns_can_be_joined_numbered_or_remembered():
    table = table_of(["title", "body"], ["Hi", "a much longer piece of text"], ["", "b"])
    assert find_documents(table, ["1", "Body"]).texts == ["Hi\na much longer piece of text", "b"]
    assert find_documents(table, remembered=["title"]).texts == ["Hi", ""]
    assert find_documents(table, remembered=["gone"]).text_columns == ["body"]


def test_written_text_is_never_a_formula(tmp_path):
    cells = ["=1+1", "+SUM(A1)", "@x", "\t=1", "-5", "007", "#N/A", "\x1b_x0041_", 3]
    table = table_of(["=h"], *([cell] for cell in cells))
    for name in ("out.csv", "out.xlsx"):
        write_table(tmp_path / name, table, ["added"], [["-a"]] * len(cells))

    first, second = zip(*csv_rows(tmp_path / "out.csv"), strict=True)
    assert first[:7] == ("'=h", "'=1+1", "'+SUM(A1)", "'@x", "'\t=1", "-5", "007")
    assert second[1] == "'-a"
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [cell.data_type for cell in sheet["A"]] == [*"s" * 9, "n"]
    assert [row[0] for row in read_table(tmp_path / "out.xlsx").rows] == cells


def test_writing_loses_no_column_and_cuts_no_cell(tmp_path):
    table = table_of(["top_topic"], ["x" * 40_000])
    write_table(tmp_path / "out.csv", table, ["top_topic"], [[1]])
    assert csv_rows(tmp_path / "out.csv") == [["input_top_topic", "top_topic"], ["x" * 40_000, "1"]]
    with pytest.raises(TanNtmError, match=r"Row 1 .*\.csv"):
        write_table(tmp_path / "out.xlsx", table, [], [[]])


@pytest.mark.parametrize(
    "cells",
    [
        ["2024-02-01", "2024-03-13T23:30:00+02:00"],
        ["01/02/2024", "13/03/2024 10:00"],
        ["2/1/24", "3/13/24"],
        ["1.2.2024", "13.03.2024"],
        ["1 Feb 2024", "March 13, 2024"],
        [20240201, 1710331200],
        [date(2024, 2, 1), datetime(2024, 3, 13, 9)],
    ],
)
def test_dates_in_their_usual_forms(cells):
    table = table_of(["when"], *([cell] for cell in [*cells, None]))
    assert read_dates(table, "when") == [date(2024, 2, 1), date(2024, 3, 13), None]


def test_an_ambiguous_date_is_not_guessed_and_a_number_is_no_date():
    table = table_of(["when", "stars"], ["01/02/2024", 5])
    with pytest.raises(TanNtmError, match="%d/%m/%Y or %m/%d/%Y"):
        read_dates(table, "when")
    assert read_dates(table, "when", "%m/%d/%Y") == [date(2024, 1, 2)]
    with pytest.raises(TanNtmError, match="'5' is not a date"):
        read_dates(table, "stars")
