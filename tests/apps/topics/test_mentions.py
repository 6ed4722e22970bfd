"""Mentions, their quotes and their tones, on texts whose aspects are planted."""

import copy
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics.model import tone
from tan_ntm_tf.apps.topics.model.quotes import Quote
from tan_ntm_tf.apps.topics.report import quoted
from tests.helpers import contents, csv_rows, csv_text, write
from tests.reviews import ASPECTS, opinions, reviews

TEXTS, ANSWERS = opinions()
NEW, NEW_ANSWERS = opinions(40, seed=1)
CODES = ["; ".join(answer) for answer in ANSWERS[:160]] + [None] * 80
OLD_MODEL = Path(__file__).parents[2] / "saved" / "topics-2"


@pytest.fixture(scope="module")
def coded():
    return TopicModel(embeddings="builtin", tone=True, use_labels=True).fit(TEXTS, CODES)


@pytest.fixture(scope="module")
def discovered():
    return TopicModel(4, embeddings="builtin").fit(TEXTS)


def mentioned(model, texts):
    cells = model.document_table(texts)["mentions"]
    return [set(cell.split("; ")) if isinstance(cell, str) else set() for cell in cells]


def aspect_of(topic):
    return max(ASPECTS, key=lambda name: len({*topic.words[:6]} & {*ASPECTS[name].split()}))


def test_coded_rows_teach_each_mention_its_clause_and_its_tone(coded, plain_tones):
    table = coded.mentions(pd.Series(NEW, [f"r{n}" for n in range(40)]))
    assert [*table] == ["row", "id", "topic", "topic_name", "chance", "clause", "tone"]
    assert {(m.row, m.id, m.topic_name, m.clause, m.tone) for m in table.itertuples()} == {
        (row + 1, f"r{row}", aspect, *shown)
        for row, answer in enumerate(NEW_ANSWERS)
        for aspect, shown in answer.items()
    }
    assert mentioned(coded, [*NEW, "", "unheard of"]) == [*map(set, NEW_ANSWERS), set(), set()]
    assert coded.mentions([]).empty
    for topic in coded.topics_:
        assert topic.mention_share == np.mean([topic.name in answer for answer in ANSWERS])
    assert sum(topic.share for topic in coded.topics_) <= 1


def test_a_later_fit_keeps_what_the_coded_rows_taught(coded, tmp_path):
    coded.save(tmp_path / "model")
    later = TopicModel(4, earlier=tmp_path / "model", embeddings="builtin")
    with pytest.warns(UserWarning, match="4 of the earlier model's topics persist"):
        later.fit(opinions(seed=2)[0])
    assert mentioned(later, NEW) == [*map(set, NEW_ANSWERS)]


def test_a_row_coded_none_is_evidence_and_no_topic():
    texts = [*TEXTS, *[f"the weather on {day} was rainy" for day in ("monday", "friday")] * 10]
    model = TopicModel(embeddings="builtin", use_labels=True).fit(
        texts, CODES + ["none"] * 6 + [None] * 14
    )
    assert {topic.name for topic in model.topics_} == {*ASPECTS}
    assert mentioned(model, texts[-3:]) == [set()] * 3


def test_the_names_alone_find_the_mentions():
    model = TopicModel(4, seeds=[*ASPECTS], embeddings="builtin").fit(TEXTS)
    assert np.mean(np.equal(mentioned(model, NEW), [*map(set, NEW_ANSWERS)])) > 0.85


def test_clauses_are_chosen_only_where_they_differ_in_subject(discovered, fitted):
    assert discovered._model.summary.in_clauses
    assert not fitted._model.summary.in_clauses
    aspects = {topic.name: aspect_of(topic) for topic in discovered.topics_}
    found = [{aspects[name] for name in names} for names in mentioned(discovered, NEW)]
    assert found == [*map(set, NEW_ANSWERS)]
    assert (
        not TopicModel(4, embeddings="builtin", clauses=False).fit(TEXTS)._model.summary.in_clauses
    )


def test_a_model_of_whole_texts_finds_both_subjects_of_a_new_text(fitted):
    texts = reviews(30, seed=5)[0]
    table = fitted.document_table(texts)
    assert all(
        top in names
        for top, names in zip(table["top_topic_name"], mentioned(fitted, texts), strict=True)
    )
    both = fitted.explain("The pizza had garlic but the courier van lost my parcel").mentions
    assert [each.clause for each in both] == [
        "The pizza had garlic",
        "the courier van lost my parcel",
    ]


def test_edits_by_name_follow_the_mentions(coded):
    model, before = copy.copy(coded), mentioned(coded, NEW)
    model.merge("food", "Parking", X=TEXTS).drop("Staff")
    (merged,) = (topic for topic in model.topics_ if topic.name != "Price")
    expected = [{n if n == "Price" else merged.name for n in own - {"Staff"}} for own in before]
    assert mentioned(model, NEW) == expected
    assert merged.mention_share == pytest.approx(
        np.mean([bool({"Food", "Parking"} & {*a}) for a in ANSWERS])
    )

    model.split(merged.name, TEXTS)
    halves = {topic.name: aspect_of(topic) for topic in model.topics_}
    assert sorted(halves.values()) == ["Food", "Parking", "Price"]
    for own, names in zip(before, mentioned(model, NEW), strict=True):
        found = {halves[name] for name in names}
        assert found <= own
        assert len(found) == len(own - {"Staff"}) - (own == {"Food", "Parking"})
    assert mentioned(model.undo().undo().undo(), NEW) == before
    with pytest.raises(TanNtmError, match=r"No topic is named 'Fod'\. The nearest are 'Food'"):
        model.rename({"Fod": "Meals"})


def test_fit_and_transform_write_the_same_table(tan_ntm, tmp_path, monkeypatch, plain_tones):
    monkeypatch.chdir(tmp_path)
    rows = [
        [f"={n}", text, code or ""] for n, (text, code) in enumerate(zip(TEXTS, CODES, strict=True))
    ]
    write(Path("a.csv"), csv_text([["key", "text", "code"], *rows]))
    flags = ["--label-column", "code", "--id-column", "key", "--embeddings", "builtin"]
    flags += ["--tone", "--mentions"]
    assert tan_ntm("fit", "a.csv", "--out", "m", *flags, "fit.csv")[0] == 0
    monkeypatch.setattr("tan_ntm_tf.apps.topics.report.mentions_table.PART", 7)
    monkeypatch.setattr("tan_ntm_tf.apps.topics.model.runner.CHUNK_DOCUMENTS", 130)
    assert tan_ntm("transform", "m", "a.csv", "--out", "b.csv", "--mentions", "new.csv")[0] == 0
    _, *found = table = csv_rows(tmp_path / "fit.csv")
    assert csv_rows(tmp_path / "new.csv") == table
    assert {(row[1], row[3], *row[5:]) for row in found} == {
        (f"'={n}", aspect, *shown) for n, own in enumerate(ANSWERS) for aspect, shown in own.items()
    }
    assert [{*row[-1].split("; ")} for row in csv_rows(tmp_path / "b.csv")[1:]] == [
        *map(set, ANSWERS)
    ]
    assert (
        "complaint): “the bill was awful”"
        in tan_ntm("explain", "m", "Nice pizza but the bill was awful")[1]
    )

    before = contents(tmp_path / "m")
    for target in ("a.csv", "m/labelled.csv", "b.csv", "notes.txt"):
        status, _, errors = tan_ntm("fit", "a.csv", "--out", "m", *flags, target)
        assert (status, "--mentions" in errors or "format" in errors) == (1, True)
    assert contents(tmp_path / "m") == before


def test_the_workbook_and_the_frames_count_mentions(coded, tmp_path, plain_tones):
    shops = ["a", "b"] * 120
    coded.report(TEXTS, tmp_path / "report.html", groups=shops)
    book = openpyxl.load_workbook(tmp_path / "summary.xlsx")
    for _, name, count, _, praise, *_ in [*book["Mentions"].values][1:5]:
        tones = [answer[name][1] for answer in ANSWERS if name in answer]
        assert (count, praise) == (len(tones), pytest.approx(tones.count("praise") / len(tones)))
    expected = {name: sum(name in answer for answer in ANSWERS[::2]) for name in ASPECTS}
    assert coded.by_group(TEXTS, shops, counts=True, mentions=True).loc["a"].to_dict() == expected
    header, *rows = book["Mentions by group"].values
    assert dict(zip(header[2:6], rows[4][2:6], strict=True)) == expected
    assert sum([*book["By group"].values][5][2:]) == 120


def test_a_report_quotes_a_sample_and_shows_no_tone_for_facts(coded, monkeypatch, plain_tones):
    monkeypatch.setattr(quoted, "MOST", 280)
    model = coded._model
    sample = quoted.Quoted.of(model, TEXTS, model.read(TEXTS))
    assert ([*map(len, sample.mentions)], sample.is_sample, sample.note) == ([70] * 4, True, "")

    facts = [text.replace("awful", "").replace("great", "") for text in TEXTS]
    found = [Quote(text.split(" but ")[0], "") for text in facts]
    unasked = type(model.summary)(**{**vars(model.summary), "tone": None})
    assert quoted._tones(unasked, found) == ([""] * 240, quoted.NOT_OPINIONS)


def test_a_blank_tone_has_its_reason(coded, discovered):
    for model, reason in [(coded, "could not be downloaded"), (discovered, "turned off")]:
        tone._judge.cache_clear()
        with pytest.warns(UserWarning, match=reason):
            assert model.mentions(NEW)["tone"].isna().all()
    yoruba = TopicModel(4, language="yo", embeddings="builtin", tone=True).fit(TEXTS)
    with pytest.warns(UserWarning, match=r"cannot judge it in these texts' language \(yo\)"):
        yoruba.mentions(NEW)


def test_the_real_model_tells_the_tones(coded, hub):
    tones = {
        "The food was great": "praise",
        "we waited an hour": "complaint",
        "the room was not clean": "complaint",
        "the staff were not rude at all": "praise",
        "The committee meets on Tuesday": "neither",
    }
    judge = tone.tone_judge(coded._model.summary)
    assert judge.tones([Quote(text, text) for text in tones]) == [*tones.values()]


def test_an_older_model_has_no_mentions_and_says_so(tan_ntm, tmp_path):
    source, out = write(tmp_path / "a.txt", "\n".join(NEW)), tmp_path / "out.csv"
    status, _, errors = tan_ntm(
        "transform", OLD_MODEL, source, "--out", out, "--mentions", tmp_path / "m.csv"
    )
    assert (status, "earlier release has no mentions" in errors, out.exists()) == (1, True, False)
    assert json.loads(tan_ntm("topics", OLD_MODEL, "--json")[1])[0]["mention_share"] is None
