"""Users' files, as people really save them."""

import csv
import gzip
import io
import json
import sys
import unicodedata
import zipfile
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.apps.topics.report.breakdowns import by_period
from tan_ntm_tf.sheets import lines as reading
from tan_ntm_tf.sheets.dates import read_dates
from tan_ntm_tf.sheets.documents import find_documents
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.sheets.table import Table
from tan_ntm_tf.sheets.write import write_table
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
    "spaced.csv": "".join(
        ", ".join(f'"{c}"' for c in (x.replace('"', '""') for x in row)) + "\n" for row in GRID
    ),
    "undoubled.csv": "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in GRID),
    "qualtrics.csv": csv_text(
        [HEADER, ["ID", "How was it?", "Stars"], ['{"ImportId":"a"}'] * 3, *ROWS]
    ),
    "surveymonkey.csv": csv_text([HEADER, ["", "Open-Ended Response", "Response"], *ROWS]),
    "pages.jsonl": f"{json.dumps(RECORDS[:3])}\n{json.dumps(RECORDS[3:])}",
    "deep.json": json.dumps({"response": {"docs": RECORDS}, "errors": [{"code": 4}] * 9}),
    "joined.csv": csv_text([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "two-rows.csv": csv_text([["Details", "", "Values"], *GRID]),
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


CELLS = st.text('ab1 ,;|\t"\r\n\u0301é', max_size=12)


@given(
    st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([".csv", ".tsv", ".xlsx"]),
)
def test_rows_in_are_rows_out_with_every_cell_unchanged(
    tmp_path_factory, cells, delimiter, quoting, suffix
):
    folder, rows = (
        tmp_path_factory.mktemp("trip"),
        [[f"r{n}", f"{a}x", f"{b}y"] for n, (a, b) in enumerate(cells)],
    )
    text = csv_text([["id", "text", "note"], *rows], delimiter=delimiter, quoting=quoting)
    table = read_table(write(folder / "in.csv", text), encoding="utf-8")
    assert table.rows == rows
    write_table(folder / f"out{suffix}", table, ["added"], [["z"]] * len(rows))
    assert read_table(folder / f"out{suffix}").rows == [[*row, "z"] for row in rows]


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
        ("pair.tsv", 'id\ttext\n1\t"Never\n2\tb c\n3\ta 27"\n', ['"Never', "b c", 'a 27"']),
        ("short.tsv", 'id\ttext\tn\n1\t"Never\tx\n2\tb c\n3\ta 27"\n', ['"Never', "b c", 'a 27"']),
        ("brief.csv", "Too slow\nGreat product\nFine\n", ["Too slow", "Great product", "Fine"]),
        ("years.csv", "2019,remark\n1,a b c\n2,d e f\n", ["a b c", "d e f"]),
        ("pair.csv", 'id,text\n1,"Never\n2,b c\n3,a 27"\n', ['"Never', "b c", 'a 27"']),
        ("comma.csv", 'id,text\n1,"It was "fast", they said"\n', ['It was "fast", they said']),
        ("says.csv", "n,via,message\n0,fax,a b c\n1,text,d e f\n", ["a b c", "d e f"]),
        ("ids.csv", "case-0,too late\ncase-1,too dear\n", ["too late", "too dear"]),
        (
            "names.csv",
            "ann,It came far too late.\nbo,It was far too dear.\n",
            ["It came far too late.", "It was far too dear."],
        ),
        ("gaps.csv", "1,a b c,\n2,d e f,x\n3,g h i,y\n", ["a b c", "d e f", "g h i"]),
        ("column.csv", "remark\nfine\ntext\nslow\n", ["fine", "text", "slow"]),
        (
            "two.json",
            '{"train": [{"text": "a b c"}], "test": [{"text": "d e f"}]}',
            ["a b c", "d e f"],
        ),
        (
            "kinds.json",
            '{"good": ["a b c", "d e f"], "bad": ["g h i"]}',
            ["a b c", "d e f", "g h i"],
        ),
        (
            "a.ris",
            "TY  - JOUR\nTI  - A\nAB  - b\nc\nER  - \n\nTY  - JOUR\nT1  - D\nN2  - e",
            ["A\nb c", "D\ne"],
        ),
        (
            "wos.txt",
            "FN Clarivate\nVR 1.0\nPT J\nTI A\n   b\nAB c\nER\n\nPT J\nTI D\nER\n\nEF",
            ["A b\nc", "D"],
        ),
        (
            "p.nbib",
            "PMID- 1\nTI  - A\n      b\nAB  - c\nFAU - X, Y\n\nPMID- 2\nTI  - D\n",
            ["A b\nc", "D"],
        ),
        ("scopus.csv", "Title,Source title,Abstract,References\nA,J,b,c d e f g\n", ["A\nb"]),
        ("long.csv", "id,text\n1," + "word " * 40_000 + "\n", ["word " * 40_000]),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_other_shapes_of_file(tmp_path, name, content, expected):
    for names in ([], ["text"]):  # as a model remembers it
        table = read_table(write(tmp_path / name, content), expected=names)
        assert find_documents(table).texts == expected


def test_a_folder_gives_a_row_for_each_text_file(tmp_path, capsys):
    files = {"b.txt.gz": "two", "a/1": "one\n", ".git/x": "no", "logo.png": b"\0", "empty.txt": ""}
    for name, content in files.items():
        write(tmp_path / "in" / name, content)
    table = read_table(tmp_path / "in")
    assert table.rows == [["a/1", "a", "one"], ["b.txt.gz", "", "two"], ["empty.txt", "", ""]]
    assert "logo.png" in capsys.readouterr().err


def test_a_file_that_looks_binary_does_not_stop_a_folder(tmp_path, capsys):
    write(tmp_path / "in" / "plain", "one")
    write(tmp_path / "in" / "underlined", bytes(range(256)))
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
        ("open.csv", 'id,text\n1,"a, b"\n\n2,"never\nclosed\n3,c\n', "line 4 .*quotation mark"),
        ("ragged.csv", "id,text\n1,a\n2,b, c\n3,d\n", "Line 3 .*3 cells"),
        ("run.csv", "text\n" + "a b\n" * 20 + '"' + "c d\n" * 20 + 'e"\n', "Lines 22 to 42"),
        ("stray.csv", "text\ncafé\nthé\n".encode() + b"it\x92s\n", "Line 4 .*--encoding"),
        ("cut.txt", "Привет\nмир".encode()[:-1], "Line 2 .*--encoding"),
        (
            "lists.json",
            '{"posts": [{"body": "a b c"}], "users": [{"bio": "d e f"}]}',
            "'posts', 'users'",
        ),
        ("keys.jsonl", "".join(f'{{"k{n}": 1}}\n' for n in range(17_000)), "over 16,384 columns"),
        ("far.xlsx", workbook(Data=[["text"], {1: "a", 16_384: "x"}, ["b"]]), "column 16,384"),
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
    assert find_documents(table, remembered=["title", "gone"]).text_columns == ["title"]


def test_no_other_column_stands_in_for_the_models_text_unless_it_is_the_only_one():
    table = table_of(["airline", "place"], ["Virgin America", "a far longer name of a place"])
    with pytest.raises(TanNtmError, match=r"from 'review'.*--text-column with one of 'airline'"):
        find_documents(table, remembered=["review"])
    with pytest.raises(TanNtmError, match="no such column"):
        find_documents(replace(table_of(["who"], ["Ann Lee"]), headings=["who"]), remembered=["a"])
    assert find_documents(table_of(["text"], ["a b"]), remembered=["review"]).texts == ["a b"]


def test_written_text_is_never_a_formula(tmp_path):
    cells = ["=1+1", "+SUM(A1)", "@x(1)", "\t=1", "-5", "007", "#N/A", "\x1b_x0041_", 3]
    table = table_of(["=h"], *([cell] for cell in cells))
    for name in ("out.csv", "out.xlsx"):
        write_table(tmp_path / name, table, ["added"], [["-a|b"]] * len(cells))

    first, second = zip(*csv_rows(tmp_path / "out.csv"), strict=True)
    assert first[:7] == ("'=h", "'=1+1", "'+SUM(A1)", "'@x(1)", "'\t=1", "-5", "007")
    assert second[1] == "'-a|b"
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
        ["Thu 01/02/2024", "Wed, 13/03/2024"],
        ["01-02-2024 22.39", "13-03-2024 9.05.01"],
        ["2024-02-01 22.39", "13 March 2024 22.10"],
        ["1 Feb 2024", "March 13, 2024"],
        [20240201.0, 1710331200],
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


def dates_of(*cells, form=None):
    return read_dates(table_of(["when"], *([cell] for cell in cells)), "when", form)


def test_a_year_of_two_digits_is_past_and_one_that_may_come_first_is_not_guessed():
    for cell, form in [("12/13/60", None), ("13 Dec 60", None), ("Tue 12/13/60", "%m/%d/%y")]:
        assert dates_of(cell, form=form) == [date(1960, 12, 13)]
    assert dates_of("2015.0", "Jan-23") == [date(2015, 1, 1), date(2023, 1, 1)]
    assert dates_of("13/02/15", "28/02/15")[0] == date(2015, 2, 13)
    with pytest.raises(TanNtmError, match="%d-%m-%y or %y-%m-%d"):
        dates_of("23-01-13", "23-02-05")
    with pytest.raises(TanNtmError, match="several ways"):
        dates_of("Mon 05/02/2024")


@pytest.mark.parametrize("stray", [date(1970, 1, 1), date(9999, 12, 31)])
def test_one_stray_date_does_not_flatten_the_chart(stray, capsys):
    days = [date(2024, 1 + n % 6, 2) for n in range(90)]
    chart = by_period([*days, stray])
    assert (chart.labels, chart.parts[-1]) == (by_period(days).labels, -1)
    assert str(stray) in capsys.readouterr().err


def test_a_surveys_column_answers_to_its_question_too(tmp_path):
    rows = [["StartDate", "Q1"], ["Start Date", "What went wrong?"], ["2024-03-01", "a b c"]]
    table = read_table(write(tmp_path / "s.xlsx", workbook(Sheet0=rows)))
    assert table.texts(table.find("what went wrong?")) == table.texts(table.find("Q1")) == ["a b c"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Доставка заняла три недели, и коробка пришла помятой", "cp1251"),
        ("Die Größe stimmt nicht, und die Rückgabe dauert für mich zu lange", "cp1252"),
        ("快递把我的包裹弄丢了，客服一直没有回复，请尽快退款", "gbk"),
        ("พัสดุยังไม่มาถึงและฉันลืมรหัสผ่านของบัญชี", "cp874"),
    ],
)
def test_a_legacy_encoding_is_read(tmp_path, text, encoding):
    assert read_table(write(tmp_path / "a.txt", f"{text}\n".encode(encoding) * 9)).rows[0] == [text]


def test_an_id_that_can_run_nothing_is_written_as_it_was(tmp_path):
    safe = ["-Kx9", "+44 20 7946 0000", "+1 (555) 010-0000", "@ann thanks, it's here!", "- a point"]
    unsafe = [
        "=A1",
        "＝1+1",
        "-2+3",
        "+cmd|' /C calc'!A0",
        "@SUM (1)",
        "-'file:///a'#S.A1",
        "+Sheet2!A1",
    ]
    table = table_of(["id"], *([cell] for cell in safe + unsafe))
    write_table(tmp_path / "out.csv", table, [], [[]] * len(table.rows))
    assert [row[0] for row in csv_rows(tmp_path / "out.csv")[1:]] == safe + [
        f"'{c}" for c in unsafe
    ]


def test_a_column_of_plain_numbers_is_numbers_in_a_workbook(tmp_path):
    text = "text;stars;price;code;long;thousands\n"
    text += "a;5;4,50;007;1234567890123456;1.234\nb;NA;-1;12;1;2\n"
    write_table(tmp_path / "out.xlsx", read_table(write(tmp_path / "in.csv", text)), [], [[], []])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values)[1:] == [
        ("a", 5, 4.5, "007", "1234567890123456", "1.234"),
        ("b", "NA", -1, "12", "1", "2"),
    ]
    assert sheet["C2"].number_format == "0.00"


@pytest.mark.parametrize("name", ["a.csv.gz", "a.txt.gz", "a.json.gz", "a.xlsx.gz", "a.xlsx"])
def test_a_file_that_expands_without_measure_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(reading, "HARMLESS_BYTES", 10_000)
    if name.endswith(".gz"):
        (tmp_path / name).write_bytes(gzip.compress(b"a" * 8_000_000))
    else:
        with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as book:
            book.writestr("xl/sharedStrings.xml", b"a" * 8_000_000)
    with pytest.raises(TanNtmError, match="expands to over"):
        read_table(tmp_path / name)


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(TanNtmError, match=r"Line 2 .* over 9 characters"):
        list(reading.Lines(write(tmp_path / "a.txt", "short\n" + "a" * 99), longest=9))


def test_a_format_out_to_the_last_column_and_repeated_names_change_nothing(tmp_path):
    book = openpyxl.Workbook()
    for number, cell in enumerate(["text", "a b"], start=1):
        book.active.append([cell])
        book.active.cell(number, 16_384).number_format = "0.0"
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").rows == [["a b"]]
    wide = read_table(write(tmp_path / "a.csv", csv_text([["text"] * 9000, ["a b"] * 9000])))
    assert wide.columns[-1] == "text (9000)"


def test_parquet_without_pyarrow_names_the_package(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(TanNtmError, match="pip install pyarrow"):
        read_table(write(tmp_path / "a.parquet", "PAR1"))
