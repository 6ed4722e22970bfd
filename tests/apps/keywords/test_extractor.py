"""Keywords from users' own documents, in Python and by `tan-ntm keywords`."""

import csv
import json
import pickle
import random
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone

from tan_ntm_tf import KeywordExtractor, TanNtmError
from tan_ntm_tf.apps.keywords import network, neural_context
from tan_ntm_tf.apps.keywords.candidates import KnownKeywords, count_phrases, find_candidates
from tan_ntm_tf.apps.keywords.choice import choose
from tan_ntm_tf.apps.keywords.features import describe
from tan_ntm_tf.apps.keywords.text import Reader
from tan_ntm_tf.training.converging import schedule
from tests.helpers import ROOT, contents, csv_rows, csv_text, write

GERMAN = Reader.for_texts([], "de")
SUBJECTS = ["Straßenbau", "Künstliche Intelligenz", "E-Learning", "C++", "Recht auf Bildung"]
FILLERS = ["Übersicht", "Anleitung", "Forschung", "Beispielen", "Geschichte", "Hinweisen"]


def abstracts(count, seed):
    """The keyword is neither in the title nor repeated, so only the labels can tell it."""
    chance, rows = random.Random(seed), []
    for subject in chance.choices(SUBJECTS, k=count):
        a, b, c = chance.sample(FILLERS, 3)
        name = "".join(chance.choices("bcdfghjklm", k=9)).title()
        text = f"Über {name}\nDie {a} zu {name} ist mit {b} und {c} für {subject} da."
        rows.append((text, [subject], name))
    return zip(*rows, strict=True)


@pytest.fixture(scope="module", autouse=True)
def few_epochs():
    """Planted keywords are so easy that the held-out loss would go on falling."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "MAX_EPOCHS", 8)
        yield


@pytest.fixture(scope="module")
def taught():
    texts, keywords, _ = abstracts(80, 0)
    return KeywordExtractor().fit(texts, keywords)


@pytest.fixture(scope="module")
def untaught():
    return KeywordExtractor().fit(next(abstracts(40, 0)))


def test_labels_teach_what_the_shipped_weights_cannot_know(taught, untaught):
    texts, keywords, names = abstracts(20, 1)
    assert taught.predict(texts) == list(keywords)
    assert taught.score(texts, keywords) == 1
    assert untaught.predict(texts, top=1) == [[name] for name in names]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_keywords_come_back_as_they_are_written(taught, form):
    written = ["STRASSENBAU", "künstlichen Intelligenzen", "E‑Learning", "Straßenbaus"]
    written = [unicodedata.normalize(form, keyword) for keyword in written]
    texts = [f"Über Xqz\nDie Anleitung zu Xqz ist für {keyword} da." for keyword in written]
    assert taught.predict(texts, top=1) == [[keyword] for keyword in written]


def test_empty_documents_keep_their_place_and_one_word_is_enough(taught, untaught):
    for model in (taught, untaught):
        assert model.predict(["", None, "Größe", "und!", " "]) == [[], [], ["Größe"], [], []]
        assert (model.predict([""]), model.surprisal([""])) == ([[]], [[]])


@given(st.text(st.sampled_from("aÄß\u0308 \n-.,+#'<1\u00ad½"), max_size=25))
def test_any_text_gives_pieces_of_itself(taught, text):
    (keywords,), (words,) = taught.extract([text], top=5), taught.surprisal([text])
    assert all(k.text in " ".join(text.split()) and 0 <= k.score <= 1 for k in keywords)
    assert all(text[w.start : w.end] == w.word and 0 <= w.surprisal < 99 for w in words)


def test_candidates_are_whole_words_between_stop_words_or_known_keywords():
    document = GERMAN.read("Das Plug-in für die Industrie 4.0, Recht auf Bildung")

    def found(*keywords):
        candidates = find_candidates(document, KnownKeywords(dict.fromkeys(GERMAN.keys(keywords))))
        return {document.written(at[0], len(key.split())) for key, at in candidates.items()}

    assert found() == {"Plug-in", "Industrie", "Industrie 4.0", "Recht", "Bildung"}
    assert found("Plug", "Recht auf Bildung", "0 Recht") - found() == {"Plug", "Recht auf Bildung"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Das ist ASP.NET.Und für 1,5 Meter", {"ASP.NET", "1,5 Meter", "Meter"}),
        ("Lehrer*innen und Schüler:innen", {"Lehrer*innen", "Schüler:innen"}),
        ("Betriebs- und Personalrat", {"Personalrat"}),
        ("Die Daten des MIT. DER KRIEG", {"Daten", "KRIEG"}),
        ("Die Daten des MIT sind da", {"Daten", "MIT"}),
    ],
)
def test_no_candidate_is_a_fragment_and_an_acronym_is_no_stop_word(text, expected):
    document = GERMAN.read(text)
    found = find_candidates(document, KnownKeywords()).items()
    assert {document.written(at[0], len(key.split())) for key, at in found} == expected


def test_lines_broken_to_fit_a_page_read_as_unbroken_ones(taught):
    text = "Neue Verfahren\n\nWir zeigen, wie neuronale Netze und Maschinelles Lernen helfen."
    broken = text.replace("neuronale ", "neuronale\n").replace("les ", "les \r\n")
    clean, saved = GERMAN.read(text), GERMAN.read(broken)
    assert (saved.joints, saved.title_length) == (clean.joints, 2)
    assert "wald baum" not in find_candidates(GERMAN.read("Liste\nWald\nBaum"), KnownKeywords())
    wrapped = "Über Xqz\nDie Anleitung zu Xqz ist für Recht\r\nauf Bildung da."
    assert taught.predict([wrapped], top=1) == [["Recht auf Bildung"]]


def test_a_training_document_looks_as_it_would_if_it_were_new():
    own, *others = map(GERMAN.read, ["Netz\nNetz, Baum", "Netz\nNetz", "Netz, Baum", "Ein Netz"])
    candidates = find_candidates(own, KnownKeywords())
    seen = describe(own, candidates, count_phrases([own, *others]), in_collection=True)
    new = describe(own, candidates, count_phrases(others), in_collection=False)
    np.testing.assert_array_equal(seen, new)


def test_the_number_of_keywords_makes_the_expected_f1_highest():
    keys, chances = ["netz", "neu netz", "baum", "wald"], np.array([0.5, 0.9, 0.6, 0.1])
    assert choose(keys, chances, None) == [("neu netz", 0.9), ("baum", 0.6)]  # 1.5 / 4.1
    assert [key for key, _ in choose(keys, chances, 9)] == ["neu netz", "baum", "wald"]


def test_an_extractor_gives_keywords_of_the_length_that_is_asked_for(taught):
    text = "Über Xqz\nDie Anleitung zu Xqz ist für Recht auf Bildung da."
    assert taught.predict([text], 9, min_words=2) == [["Recht auf Bildung"]]
    assert "Recht auf Bildung" not in taught.predict([text], 9, max_words=2)[0]


def test_a_saved_or_pickled_extractor_gives_the_same(taught, tmp_path):
    texts = next(abstracts(3, 2))
    taught.save(tmp_path / "model")
    loaded = pickle.loads(pickle.dumps(KeywordExtractor.load(tmp_path / "model")))
    assert loaded.extract(texts, 3) == taught.extract(texts, 3)
    assert loaded.surprisal(texts) == taught.surprisal(texts)
    assert clone(taught).get_params() == taught.get_params()

    next(tmp_path.glob("model/context-*")).write_bytes(b"cut off")
    with pytest.raises(TanNtmError, match="is damaged"):
        KeywordExtractor.load(tmp_path / "model")


@pytest.mark.parametrize("context", ["lsa", "lda", "tan-ntm"])
def test_a_version_1_extractor_still_opens_and_gives_its_recorded_output(context):
    """The files under `tests/saved` must never be made again."""
    folder = ROOT / f"tests/saved/extractor-1-{context}"
    expected = json.loads(folder.with_suffix(".json").read_bytes())
    model = KeywordExtractor.load(folder)
    (found,), (words,) = model.extract([expected["text"]], 3), model.surprisal([expected["text"]])
    assert dict(found) == pytest.approx(expected["keywords"], abs=1e-4)
    assert [word.surprisal for word in words] == pytest.approx(expected["surprisal"], abs=1e-3)


def test_the_commands_keep_every_row_and_its_text(tan_ntm, tmp_path):
    texts, keywords, _ = abstracts(60, 0)
    rows = [[*text.split("\n"), own] for text, (own,) in zip(texts, keywords, strict=True)]
    rows += [["", "", "Nichts"], ["", "=Formel", ""]]
    content = csv_text([["Titel", "Abstract", "Schlagwörter"], *rows], delimiter=";")
    source, model = write(tmp_path / "in.csv", content.encode("cp1252")), tmp_path / "model"
    status, printed, _ = tan_ntm("keywords", "fit", source, "--out", model)
    assert (status, "5 different keywords of 60 documents" in printed) == (0, True)

    out = tmp_path / "out.csv"
    assert tan_ntm("keywords", "extract", model, source, "--out", out, "--top", 1)[0] == 0
    header, *written = csv_rows(out)
    assert header == ["Titel", "Abstract", "Schlagwörter", "keywords", "keyword_scores"]
    assert [row[:4] for row in written[:60]] == [[*row, row[2]] for row in rows[:60]]
    assert [row[1:4] for row in written[60:]] == [["", "Nichts", ""], ["'=Formel", "", "Formel"]]

    for predicted, gold in ((model, source), (out, source), (out, out)):
        _, printed, errors = tan_ntm("keywords", "score", predicted, gold, "--top", 1, "--json")
        scores = json.loads(printed)
        assert (scores["f1"], scores["f1_present"], "Left out 1" in errors) == (60 / 61, 1, True)

    english = write(tmp_path / "other.csv", "Abstract\nThis is about the roads of our town\n")
    errors = " ".join(tan_ntm("keywords", "extract", model, english, "--out", out)[2].split())
    assert "look like en" in errors
    assert "fitted on 'Titel', 'Abstract'" in errors

    out = tmp_path / "words.csv"
    assert tan_ntm("keywords", "surprisal", model, source, "--out", out)[0] == 0
    words = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    first = {word["word"]: float(word["surprisal"]) for word in words if word["document"] == "1"}
    assert max(first, key=first.get) == rows[0][0].split()[1]
    assert first["Die"] < 0.1
    assert [(word["document"], word["word"]) for word in words[-2:]] == [
        ("61", ""),
        ("62", "Formel"),
    ]


def test_scoring_matches_rows_that_were_sorted_and_splits_both_sides_alike(tan_ntm, tmp_path):
    rows = [[f"Das Netz {n} und der Baum", f"Netz {n}/Baum"] for n in range(5)]
    gold = write(tmp_path / "gold.csv", csv_text([["text", "Schlagwörter (GND)"], *rows]))
    theirs = write(tmp_path / "theirs.csv", csv_text([["text", "Keywords"], *rows[2:], *rows[:2]]))
    extracted = [[*row, row[1].replace("/", "; "), "0.9; 0.8"] for row in rows]
    header = ["text", "Keywords", "keywords", "keyword_scores"]
    ours = write(tmp_path / "ours.csv", csv_text([header, *extracted[::-1]]))
    for pair in ((theirs, gold), (ours, gold), (ours, ours)):
        printed = tan_ntm("keywords", "score", *pair, "--separator", "/", "--json")[1]
        assert json.loads(printed)["f1"] == 1


def test_tan_ntm_as_the_context_adds_attention(tan_ntm, tmp_path, monkeypatch):
    monkeypatch.setattr(neural_context, "schedule", lambda documents, _: schedule(documents, 2))
    source = write(tmp_path / "in.csv", csv_text([["text"], *zip(next(abstracts(40, 0)))]))
    model, out = tmp_path / "model", tmp_path / "out.csv"
    assert tan_ntm("keywords", "fit", source, "--out", model, "--context", "tan-ntm")[0] == 0
    assert tan_ntm("keywords", "surprisal", model, source, "--out", out)[0] == 0
    header, *words = csv_rows(out)
    assert header[-1] == "attention"
    assert sum(float(word[-1]) for word in words) == pytest.approx(40, abs=0.01)


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        ("text,keywords\nEin Netz,Netz\n", [], "fit without the keywords (--no-labels)"),
        ("text\n???\n", ["--text-column", "text"], "None of the documents has a word"),
        ("text,tags,Stichwörter\nEin Netz,a,b\n", [], "Give --keyword-column"),
        ("text\nEin Netz\n", ["--topics", "3"], "Ask for fewer"),
        ("text\nEin Netz\n", ["--keyword-column", "tags"], "'text'"),
    ],
)
def test_a_mistake_gets_its_cause(tan_ntm, tmp_path, content, flags, message):
    source = write(tmp_path / "in.csv", content)
    status, _, errors = tan_ntm("keywords", "fit", source, "--out", tmp_path / "model", *flags)
    assert (status, message in errors, list(contents(tmp_path))) == (1, True, ["in.csv"])
