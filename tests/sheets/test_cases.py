"""Files that other tools have misread, from `cases/` beside the data folder."""

from collections import Counter
from datetime import date

import pytest

from tan_ntm_tf import TanNtmError
from tan_ntm_tf.apps.tags import as_tag_lists, read_tags
from tan_ntm_tf.sheets.dates import read_dates
from tan_ntm_tf.sheets.documents import find_documents
from tan_ntm_tf.sheets.read import read_table
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.vocabulary import learn_lexicon

ROWS = "leading-quote.tsv two-lists.json no-header.csv cell-says-text.csv qualtrics.csv "
ROWS += "surveymonkey.csv undoubled-quotes.csv references.ris"


@pytest.fixture
def case(real):
    return lambda name: read_table(real(f"../cases/{name}"), expected=["text"])


@pytest.mark.parametrize("name", ROWS.split())
def test_every_row_is_read(case, name):
    texts = find_documents(case(name)).texts
    assert len(texts) == (30 if name.endswith(".ris") else 90)
    assert all(text.count(".") >= 3 for text in texts)


def test_a_stray_byte_dates_and_tags(case):
    with pytest.raises(TanNtmError, match=r"Line 42 .*--encoding"):
        case("stray-byte.csv")
    assert {day.year // 10 for day in read_dates(case("two-digit-years.csv"), "date")} == {196}
    months = {day.replace(day=1) for day in read_dates(case("dotted-times.csv"), "date")}
    assert months == {date(2015, 2, 1)}
    assert {*map(len, as_tag_lists(case("tag-cells.csv").texts(1)))} == {2}


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("templated", "parcel,refund,password", ""),
        ("main-subject", "battery", ""),
        ("names-and-codes", "C++,C#,R,401k,IT,WHO,US", "it,who,us"),
        ("content-words", "top up,call,back,not working", ""),
        ("russian-nouns", "работа,город,дорога,вода,земля", ""),
        ("greek", "δέμα", "είναι,από,της"),
        ("turkish", "iptal", "i̇ptal"),
        ("chinese", "包裹,密码", ""),
        ("korean", "배송", "배송이,배송은,배송을"),
        ("line-end-hyphens", "information", "infor,mation"),
        ("phrase-across-lines", "london,pizza", "london pizza"),
        ("handles-and-non-answers", "parcel", "rt,acmehelp,nil,applicable,comment"),
        ("field/messenger.json", "crème,dépôt,reçu", "trã,crã"),
        ("field/telegram.json", "parcel", "type,bold,italic,text"),
        ("field/html-mail", "parcel", "color,0pt,msonormal,0cm,serif,font,h2,blockquote"),
        ("field/slack.json", "parcel", "u01abcdef,smiling,mark,joined,channel"),
    ],
)
def test_the_words_that_carry_the_subject_survive(case, name, wanted, unwanted):
    table = case(name if "." in name else f"{name}.csv")
    texts, _ = without_boilerplate(find_documents(table).texts)
    words = learn_lexicon(texts, "auto")[0].words
    known = {*words, *(part for word in words for part in word.split())}
    assert set(wanted.split(",")) <= known
    assert not known & set(unwanted.split(","))


def test_exports_from_the_field(case, capsys):
    assert len(case("field/inbox.mbox").rows) == 60
    assert "My van is lost" in case("field/forms").texts(1)[0]
    assert len(case("field/unmapped-font").rows) == 24
    assert "letter4.pdf and 1 more, for having a font without" in capsys.readouterr().err
    assert len({tag for own in read_tags(case("field/jira.csv"), 3, None) for tag in own}) == 14
    book = case("field/merged-cells.xlsx")
    assert Counter(book.texts(book.find("Branch"))) == {"North": 40, "South": 40, "East": 40}
    days = read_dates(case("field/js-dates.csv"), "Timestamp")
    assert (min(days), max(days).month) == (date(2024, 1, 1), 8)
    for name, kind in (("whatsapp.txt", "WhatsApp"), ("zoom.vtt", "subtitles")):
        with pytest.raises(TanNtmError, match=kind):
            case(f"field/{name}")
