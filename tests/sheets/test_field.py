"""Exports of other programs, and rows that a guess once lost."""

import json
import mailbox
from datetime import date
from email.message import EmailMessage

import openpyxl
import pytest

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.apps.tags import read_tags, required_tags_column
from tan_ntm_tf.apps.topics.fitting.codes import read_codes
from tan_ntm_tf.apps.topics.report.breakdowns import by_group, by_period
from tan_ntm_tf.sheets.documents import find_documents
from tan_ntm_tf.sheets.read import read_table
from tests.helpers import write
from tests.sheets.test_sheets import dates_of, table_of, workbook

BLANKS = ["too slow", "", "", "far too dear", "", "fine"]


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", "question,type\nWhere is my parcel?,question\nIt is so late,complaint\n",
         ["Where is my parcel?", "It is so late"]),
        ("a.csv", "text,n\nIt came late,1\nImport IDs are wrong,2\n",
         ["It came late", "Import IDs are wrong"]),
        ("a.csv", "text\n" + "\n".join(BLANKS) + "\n\n", BLANKS),
        ("a.csv", 'text\r\n""\r\ntoo slow\r\n""\r\n', ["", "too slow", ""]),
        ("a.csv", "text\r\r\na b\r\r\nc d\r\r\ne f\r\r\n", ["a b", "c d", "e f"]),
        ("a.xlsx", workbook(Data=[["text"], *zip(BLANKS)]), BLANKS),
        ("a.json", json.dumps(["a b", "", None, "c d"]), ["a b", "", "", "c d"]),
        ("a.json", json.dumps([{"text": "très déçu".encode().decode("latin-1")}]), ["très déçu"]),
        ("a.csv", "text\n" + "it’s a café\n".encode().decode("cp1252"), ["it’s a café"]),
        ("a.json", json.dumps([{"text": ["It is ", {"type": "bold", "text": "so"}, " late"]}]),
         ["It is so late"]),
        ("a.csv", "How to reach you?\nby phone\ntext\nletter\n", ["by phone", "text", "letter"]),
        ("a.csv", "Preferred way\nby post\ntext\nfax\n",
         ["Preferred way", "by post", "text", "fax"]),
        ("a.csv", "RecordedDate,Q1\nRecorded Date,Why?\n2024-01-01,far too late\n",
         ["far too late"]),
        ("a.txt", "From Monday at 10:30 in 2024\n", ["From Monday at 10:30 in 2024"]),
        ("a.txt", "1.99 Burger: cold\n" * 3, ["1.99 Burger: cold"] * 3),
        ("a.txt", "From here to there\nTo: whom\n10:30 was late: sad\n",
         ["From here to there", "To: whom", "10:30 was late: sad"]),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)  # fmt: skip
def test_every_row_is_read_as_it_was_meant(tmp_path, name, content, texts):
    assert find_documents(read_table(write(tmp_path / name, content))).texts == texts


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.vtt", "WEBVTT\n", "subtitles"),
        ("a.txt", "1\n00:00:01,000 --> 00:00:04,000\nHello\n", "subtitles"),
        ("a.txt", "01/02/2024, 09:00 - Ann Lee: late\nagain\n" * 3, "chat"),
        ("a.txt", "\u200e[1/2/24, 9:00:05\u202fPM] Ann: late\n" * 3, "chat"),
        ("a.txt", "09:00:05 From Ann to Everyone:\n\tlate\n" * 3, "chat"),
        ("a.txt", "0:0:1.0 --> 0:0:1.9\nAnn\nHello\n", "subtitles"),
        ("a.txt", "Ann Lee  10:32 AM\nIt is late\n" * 12, "transcript"),
        ("a.csv", "<table><tr><td>Hello</td></tr></table>", "web page"),
        ("a.log", "[09:00] <ann> late\n" * 3, "chat"),
        ("a.txt", "From: a@example.org\nTo: b@example.org\nSubject: late\n\nHello\n", "one e-mail"),
        ("a.eml", "Subject: late\n\nHello\n", "only one document"),
        ("a.html", "<p>Hello</p>", "HTML"),
        ("a.txt", "<!DOCTYPE html>\n<p>Hello</p>", "web page"),
    ],
)
def test_a_format_whose_lines_are_no_documents_is_refused_by_name(tmp_path, name, content, kind):
    with pytest.raises(TanNtmError, match=kind):
        read_table(write(tmp_path / name, content))


def test_mail_gives_a_row_for_each_message_without_its_markup_or_attachments(tmp_path):
    plain, rich = EmailMessage(), EmailMessage()
    plain["Subject"], plain["Date"] = "Café", "Mon, 01 Jan 2024 09:00:00 +0000"
    plain.set_content("Très bon.\nFrom here on it is late.", cte="quoted-printable")
    plain.add_attachment(b"data", maintype="image", subtype="png")
    rich.set_content("<style>p {}</style><p>Gr&ouml;ße</p><p>zwei</p>", "html", "latin-1", "base64")
    box = mailbox.mbox(tmp_path / "Inbox")
    for number, message in enumerate([plain, rich]):
        box.add(message)
        write(tmp_path / f"folder/{number}.eml", bytes(message))
    box.close()
    bodies = ["Très bon.\nFrom here on it is late.", "Größe\nzwei"]
    assert [row[1:] for row in read_table(tmp_path / "Inbox").rows] == [
        ["2024-01-01 09:00:00+00:00", "Café", bodies[0]],
        [None, "", bodies[1]],
    ]
    assert read_table(tmp_path / "folder").texts(1) == [f"Café\n{bodies[0]}", bodies[1]]


def test_columns_of_one_name_are_read_together(tmp_path, capsys):
    table = read_table(write(tmp_path / "a.csv", "Labels,Labels,Comment,Comment\na,b,c d,e f\n"))
    assert read_tags(table, required_tags_column(table, None, "--tags-column"), None) == [
        ["a", "b"]
    ]
    assert find_documents(table, ["comment"]).texts == ["c d\ne f"]
    assert find_documents(table, ["3"]).texts == ["c d"]
    assert find_documents(table, remembered=["Comment"]).texts == ["c d"]
    three = ["Comment", "Comment (2)", "Comment (3)"]
    assert find_documents(table, remembered=three).texts == ["c d\ne f"]
    assert (table.find_one("Labels"), "2 columns named" in capsys.readouterr().err) == (0, True)


def test_a_cell_that_is_merged_down_holds_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Survey"], [], ["branch", "text"], ["North", "a"], [None, "b"], [None, "c"]]:
        book.active.append(row)
    book.active.merge_cells("A1:B2")
    book.active.merge_cells("A4:A5")
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").rows == [["North", "a"], ["North", "b"], [None, "c"]]

    book.active.merge_cells("B3:B4")  # a heading of two rows is no document
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").texts(1) == ["", "b", "c"]


@pytest.mark.parametrize(
    ("cell", "day"),
    [
        ("2020Q2", "2020-04-01"), ("Q3 2020", "2020-07-01"), ("2024-W05", "2024-01-29"),
        (45356, "2024-03-05"), ("45356.75", "2024-03-05"), ("5. März 2024", "2024-03-05"),
        ("mar. 5 août 2024 à 10:30", "2024-08-05"), ("5 de mayo de 2024", "2024-05-05"),
        ("5 марта 2024 г.", "2024-03-05"), ("Okt 2024", "2024-10-01"),
        ("5. Mrz 24", "2024-03-05"), ("5 fevrier 2024", "2024-02-05"), ("202403", "2024-03-01"),
        ("03.2024", "2024-03-01"), ("2011-12", "2011-12-01"),
        ("2024年3月5日", "2024-03-05"),
        ("Tue Mar 05 2024 23:00:00 GMT-0400 (Eastern Daylight Time)", "2024-03-05"),
    ],
)  # fmt: skip
def test_dates_as_other_programs_and_languages_write_them(cell, day):
    assert dates_of(cell) == [date.fromisoformat(day)]


def test_a_season_is_no_month_and_quarters_stay_quarters():
    assert dates_of("2008/09", "2009/10") == [date(2008, 1, 1), date(2009, 1, 1)]
    assert dates_of("2008/09", "2008/10") == [date(2008, 9, 1), date(2008, 10, 1)]
    assert dates_of("2008/09", "2011/2013") == [date(2008, 1, 1), date(2011, 1, 1)]
    assert dates_of("March 5-7, 2024", "5. listopada 2024.", *["2024-01-01"] * 2)[:2] == [None] * 2
    assert by_period(dates_of(*["2020Q1", "2020Q2"] * 50)).labels == ["2020 Q1", "2020 Q2"]
    assert dates_of("Tue Mar 05 2024 09:00 GMT", form="%a %b %d %Y") == [date(2024, 3, 5)]


def test_a_groups_case_does_not_count_and_minus_one_is_no_label():
    groups = by_group("airline", ["DELTA", "Delta", "United", "delta ", "Delta"])
    assert (groups.labels, groups.parts.tolist()) == (["Delta", "United"], [0, 0, 1, 0, 0])
    assert read_codes(table_of(["code"], ["0"], ["-1"], [-1.0]), 0) == [("0",), None, None]
