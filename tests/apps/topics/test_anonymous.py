"""A report without documents names no one, and neither does its workbook."""

import shutil
from types import SimpleNamespace

import pytest
from openpyxl import load_workbook

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.report.anonymous import _ordinary_words, with_ordinary_labels
from tan_ntm_tf.apps.topics.report.breakdowns import by_group
from tan_ntm_tf.text.vocabulary import learn_lexicon
from tests.helpers import csv_text, write
from tests.reviews import reviews

PRIVATE = {
    "food": ["Gwendolyn Pemberton", "booking XK7Q2P", "at Elm Street"],
    "hotel": ["ask for Rose Baker", "and for mrs hill", "call tel07700900123"],
    "post": ["thanks to mike", "from priya", "signed by Mark"],
}
SECRETS = "gwendolyn pemberton xk7q2p elm rose baker hill 0770 mike priya example.org"
PLAIN, THEMES = reviews(90)
TEXTS = [
    f"{PRIVATE[theme][n % 3]}, {text.lower() if n % 3 == 0 and theme == 'post' else text}"
    for n, (text, theme) in enumerate(zip(PLAIN, THEMES, strict=True))
]


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    rows = [[text, f"user{n % 3}@example.org"] for n, text in enumerate(TEXTS)]
    return write(tmp_path_factory.mktemp("private") / "in.csv", csv_text([["text", "to"], *rows]))


@pytest.fixture
def folder(tan_ntm, source, tmp_path):
    """Fitted once, without documents."""
    if not (model := source.with_name("model")).exists():
        flags = "--topics", 3, "--epochs", 8, "--no-documents", "--group-by", "to"
        assert tan_ntm("fit", source, "--out", model, *flags)[0] == 0
    return shutil.copytree(model, tmp_path / "model")


def shown(page):
    body = page.read_text().partition("<body>")[2].partition("<script")[0]
    cells = [list(sheet.values) for sheet in load_workbook(page.with_name("summary.xlsx"))]
    return f"{body} {cells}".lower().replace("what rose and fell", "")


def leaks(page):
    text = shown(page)
    return [secret for secret in SECRETS.split() if secret in text]


def test_a_fit_its_edits_and_later_reports_name_no_one(folder, source, tan_ntm, tmp_path):
    assert {"gwendolyn pemberton", "rose baker", "xk7q2p"} <= {*TopicModel.load(folder).vocabulary_}
    assert leaks(folder / "report.html") == []
    assert all(word in shown(folder / "report.html") for word in ("garlic", "towel", "group 3"))

    tan_ntm("topics", folder, "--rename", "0=Dinner", "--rename", "1=fees, vat, sepa")
    assert "fees, vat, sepa" in shown(folder / "report.html")
    assert tan_ntm("topics", folder, "--split", 0)[0] == 0
    assert (leaks(folder / "report.html"), "dinner" in shown(folder / "report.html")) == ([], True)

    page = tmp_path / "later" / "a.html"
    assert tan_ntm("report", folder, source, "--out", page)[0] == 0
    assert leaks(page) == leaks(TopicModel.load(folder).report(TEXTS, page)) == []
    assert tan_ntm("report", folder, source, "--out", page, "--with-documents")[0] == 0
    assert "gwendolyn" in leaks(page)


def test_a_rerun_without_documents_leaves_no_workbook_with_quotes(
    folder, source, tan_ntm, tmp_path
):
    page = tmp_path / "out" / "a.html"
    report = "report", folder, source, "--out", page
    tan_ntm(*report, "--with-documents")
    load_workbook(page.with_name("summary.xlsx")).save(page.with_name("summary.xlsx"))
    with page.with_name("summary.xlsx").open("ab") as opened_and_saved:
        opened_and_saved.write(b" ")
    assert "summary.xlsx exists" in tan_ntm(*report)[2]
    assert tan_ntm(*report, "--overwrite")[0] == 0
    assert (leaks(page), len([*page.parent.iterdir()])) == ([], 2)

    tan_ntm(*report[:-1], page.with_name("b.html"), "--with-documents")
    assert "b-summary.xlsx is of another report, and quotes" in tan_ntm(*report)[2]


@pytest.mark.parametrize(
    ("column", "label", "is_shown"),
    [
        ("airline", "Virgin America", True),
        ("customer type", "Business", True),
        ("x", "north", True),
        ("x", "4", True),
        ("x", "2024 Q1", True),
        ("user_rating", "5", True),
        ("reason", "Late Flight", True),
        ("branch", "Leeds", True),
        ("store", "Gwendolyn Pemberton", False),
        ("store", "12 Elm Street, Leeds", False),
        ("store", "BK7X92Q", False),
        ("PIN", "4471", False),
        ("shop", "ann@example.org", False),
        ("shop", "+44 7700 900123", False),
        ("customer", "Hill", False),
        ("x", "Rose Baker", False),
        ("x", "Mark", False),
        ("x", "12 elm street", False),
        ("x", "BK-20931", False),
    ],
)
def test_a_groups_name_is_shown_only_if_it_is_no_persons(fitted, column, label, is_shown):
    groups = with_ordinary_labels(by_group(column, [label] * 5 + ["rare"]), fitted._model)
    assert groups.labels == [label if is_shown else "Group 1", "1 other"]
    assert groups.parts.tolist() == [0] * 5 + [1]


def test_a_german_name_is_hidden_although_it_has_an_article_and_is_in_the_dictionary():
    texts = ["Die Sabine, und meine Rechnung.", "Der Müller, und ihre Rechnung."] * 20
    lexicon, forms = learn_lexicon(texts, "de", chosen=[["Rechnung"], ["Sabine"], ["Müller"]])
    output = SimpleNamespace(
        passages=SimpleNamespace(texts=texts), corpus=lexicon.encode_forms(forms)
    )
    found = _ordinary_words(SimpleNamespace(lexicon=lexicon), output, range(len(lexicon.words)))
    assert found & {"Rechnung", "Sabine", "Müller"} == {"Rechnung"}
