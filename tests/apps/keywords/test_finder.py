"""Keywords without a fit, by `find_keywords` and `tan-ntm keywords find`."""

import subprocess
import sys

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tan_ntm_tf import TanNtmError, find_keywords
from tan_ntm_tf.apps.keywords.nouns import noun_phrases
from tan_ntm_tf.apps.keywords.phrases import Words
from tan_ntm_tf.apps.keywords.text import Reader
from tests.helpers import ROOT, csv_rows, csv_text, python_examples, write

ARTICLE = """Inspectors return to Iraq

Iraq agreed on Monday to admit weapons inspectors, regardless of the sanctions.

The weapons inspectors left Iraq in 1998. An envoy from the Czech Republic praised Iraq.
"""


def found(text, *top, **wishes):
    return [keyword.text for keyword in find_keywords(text, *top, **wishes)]


def test_the_docs_example_prints_what_its_comment_says(capsys):
    (example,) = python_examples(ROOT / "docs" / "keywords.md")
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]


def test_the_subject_comes_first_and_the_scores_fall():
    keywords, scores = zip(*find_keywords(ARTICLE, 100), strict=True)
    assert keywords[0] == "Iraq"
    assert "regardless" not in keywords
    assert list(scores) == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("language", "text", "kept", "dropped"),
    [
        ("en", "It made the carpet easier to clean", "carpet", "carpet easier"),
        ("en", "The vegan took a seat", "vegan", "vegan took"),
        ("en", "The vacuum makes cleaning a joy", "vacuum", "vacuum makes cleaning"),
        ("en", "We propose models of it", "models", "propose models"),
        ("en", "Great location Stayed for a week", "Great location", "location Stayed"),
        ("en", "A win for Manchester United", "Manchester United", "Manchester"),
        ("en", "Of asylum seekers and for asylum seekers", "asylum seekers", "seekers"),
        ("de", "Die künstliche Intelligenz lernt", "künstliche Intelligenz", "Intelligenz lernt"),
    ],
)
def test_chance_runs_and_fragments_are_no_candidates(language, text, kept, dropped):
    reader = Reader.for_texts([text], language)
    candidates = noun_phrases(Words(reader.read(text), language))
    assert reader.normalise(kept) in candidates
    assert reader.normalise(dropped) not in candidates


def test_the_length_of_a_keyword_counts_a_compound_as_one_word():
    text = "The e-mail was about a credit card and the hotel."
    assert found(text, 9, min_words=2) == ["credit card"]
    assert "e-mail" in found(text, 9, max_words=1)
    assert "credit card" not in found(text, 9, max_words=1)
    assert found(text, min_words=4) == []


def test_variety_passes_over_a_keyword_that_means_the_same():
    text = "The doctor and the physician. A doctor, a physician, and also a guitar."
    assert set(found(text, 2)) == {"doctor", "physician"}
    assert found(text, 2, variety=1)[1] == "guitar"


def test_several_texts_keep_their_places_and_do_not_sway_each_other():
    results = find_keywords([ARTICLE, None, "", "of the", "Iraq and the oil of Iraq"])
    assert results[:4] == [find_keywords(ARTICLE), [], [], []]
    assert find_keywords([]) == []


@settings(max_examples=40)
@given(st.text(st.sampled_from("aÄß\u0308 \n-.,+#'<1\u00ad½中"), max_size=25))
def test_any_text_gives_pieces_of_itself(text):
    keywords = find_keywords(text, 5, variety=0.5, language="en")
    assert all(k.text in " ".join(text.split()) and 0 < k.score <= 1 for k in keywords)


@pytest.mark.parametrize(
    "wishes",
    [{"top": 0}, {"min_words": 5}, {"min_words": 2, "max_words": 1}, {"variety": float("nan")}],
)
def test_impossible_wishes_are_refused(wishes):
    with pytest.raises(TanNtmError, match="must be a"):
        find_keywords(ARTICLE, **wishes)


def test_a_file_is_one_document_unless_its_lines_are_asked_for(tan_ntm, tmp_path):
    source, out = write(tmp_path / "story.txt", ARTICLE), tmp_path / "out.csv"
    assert tan_ntm("keywords", "find", source, "--out", out, "--top", 1)[0] == 0
    header, row = csv_rows(out)
    assert header == ["file", "text", "keywords", "keyword_scores"]
    assert row[:3] == ["story.txt", ARTICLE.strip(), "Iraq"]
    assert len(tan_ntm("keywords", "find", source, "--lines")[1].splitlines()) == 3

    word = docx.Document()
    for paragraph in ARTICLE.split("\n\n"):
        word.add_paragraph(paragraph)
    word.save(tmp_path / "story.docx")
    printed = tan_ntm("keywords", "find", tmp_path / "story.docx", "--top", 1)[1]
    assert printed.split()[1:] == ["Iraq"]

    status, _, errors = tan_ntm("keywords", "find", write(tmp_path / "empty.txt", "\n"))
    assert (status, "has no text" in errors) == (1, True)


def test_a_tables_text_becomes_no_formula_and_no_escape(tan_ntm, tmp_path):
    rows = [["id", "title", "text"], ["\x1b[2J", "Oil", "It is about the oil."], ["b", "", "=Sum"]]
    source, out = write(tmp_path / "in.csv", csv_text(rows)), tmp_path / "out.csv"
    assert tan_ntm("keywords", "find", source)[1] == "\\x1b[2J: Oil\nb: Sum\n"
    assert tan_ntm("keywords", "find", source, "--out", out)[0] == 0
    assert csv_rows(out)[2][2:4] == ["'=Sum", "Sum"]


def test_the_command_imports_nothing_slow(tmp_path):
    program = (
        "import sys; from tan_ntm_tf.cli import app; app(standalone_mode=False);"
        "print({'tensorflow', 'keras', 'sklearn', 'scipy.stats'} & sys.modules.keys())"
    )
    arguments = ["keywords", "find", write(tmp_path / "story.txt", ARTICLE), "--top", "1"]
    printed = subprocess.check_output([sys.executable, "-c", program, *arguments], cwd=ROOT)
    assert printed.split()[1:] == [b"Iraq", b"set()"]


@pytest.mark.parametrize(
    ("text", "language"), [(ARTICLE, "en"), ("Der Landtag beriet am Montag den Haushalt.", "de")]
)
def test_a_weekday_is_no_keyword(text, language):
    keywords = found(text, 50, language=language)
    assert len(keywords) > 1
    assert not {"Monday", "Montag"} & {*keywords}
