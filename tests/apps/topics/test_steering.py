"""Seeds, coded rows, an earlier model, and the user's own choice of words."""

import random

import numpy as np
import pandas as pd
import pytest

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.fitting.codebook import Known, as_seeds
from tan_ntm_tf.apps.topics.model.settings import TopicSettings
from tan_ntm_tf.cli.shell import read_synonyms
from tan_ntm_tf.text.vocabulary import learn_lexicon
from tests.helpers import csv_rows, csv_text, write
from tests.reviews import reviews, topic_of

TEXTS, LABELS = reviews()
OFFLINE = {"embeddings": "builtin"}


def test_seeds_come_first_an_absent_one_gets_nothing_and_the_rest_is_discovered():
    model = TopicModel(
        seeds={"Shipping": "mail, delivery", "Astronomy": None, "Food": None}, **OFFLINE
    )
    with pytest.warns(UserWarning, match="No documents are about 'Astronomy'"):
        model.fit(TEXTS)
    assert list(model.get_feature_names_out()[:3]) == ["Shipping", "Astronomy", "Food"]
    assert (model.topics_[1].share, model.topics_[1].words) == (0, [])
    expected = [{"post": 0, "food": 2, "hotel": 3}[label] for label in LABELS]
    assert model.predict(TEXTS).tolist() == expected
    assert "Astronomy" in str(model.merge(0, 2).hierarchy())


def test_coded_rows_decide_what_belongs_together(tan_ntm, tmp_path):
    """By their words, the hotel and the post are as far apart as either is from the food."""
    names = ["Inside" if label != "post" else "Outside" for label in LABELS]
    rows = [
        [text, (name, name.upper())[n > 9] if n < 20 else ""]
        for n, (text, name) in enumerate(zip(TEXTS, names, strict=True))
    ]
    source = write(tmp_path / "in.csv", csv_text([["text", "code"], *rows]))
    flags = "--label-column", "code", "--out", tmp_path / "model", "--epochs", 10
    assert "Steered by:       20 coded rows" in tan_ntm("fit", source, *flags)[1]
    assert [row[3] for row in csv_rows(tmp_path / "model/labelled.csv")[1:]] == names


def test_a_supervised_pipelines_y_is_not_taken_for_coded_rows():
    assert TopicModel()._codes(LABELS, ()) == TopicModel()._codes(np.eye(150), ()) == []
    assert TopicModel(use_labels=False)._codes(["a", None], ()) == []
    assert TopicModel()._codes(pd.Series([2, None, None]), ()) == [("2",), None, None]
    assert TopicModel(use_labels=True)._codes([0, -1, 1], ()) == [("0",), None, ("1",)]


def test_next_months_file_keeps_numbers_and_names_and_says_what_changed(fitted, saved, tmp_path):
    chance, sport = random.Random(0), "goal referee striker penalty league coach stadium match"
    texts = [text for text, label in zip(*reviews(seed=3), strict=True) if label != "hotel"]
    matches = [
        "The {} and the {} were by a {}, with {}.".format(*chance.sample(sport.split(), 4))
        for _ in range(40)
    ]
    with pytest.warns(UserWarning, match="persist|New|Gone"):
        model = TopicModel(earlier=saved, **OFFLINE).fit(texts + matches)
    hotel = fitted.topics_[topic_of(fitted, "hotel")]
    kept = [(topic.topic, topic.name) for topic in fitted.topics_ if topic != hotel]
    assert [(topic.topic, topic.name) for topic in model.topics_[:2]] == kept
    assert model.predict(texts + matches).tolist() == [*fitted.predict(texts), *[3] * 40]
    new, gone = f"New: 3 ({model.topics_[2].name})", f"Gone: {hotel.topic} ({hotel.name})"
    assert model._model.summary.notes[1:] == [new, gone]
    model.save(tmp_path)
    assert TopicModel.load(tmp_path).explain(matches[0]).topic == 3


def test_a_codebook_is_read_as_people_save_it(tmp_path):
    path = write(tmp_path / "a.csv", "\ufeffName;Words\r\nPrice;cost, fee\r\n;\r\nStaff;\r\n")
    assert as_seeds(path) == {"Price": "cost, fee", "Staff": ""}
    assert as_seeds(write(tmp_path / "b.csv", "name\nPrice\nStaff\n")) == {"Price": "", "Staff": ""}
    assert as_seeds(pd.DataFrame({"name": ["Price"], "words": [None]})) == {"Price": ""}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,words\n", "codebook is empty"),
        ("name\nPrice\n price\n", "Two seeds are named"),
        ("name,words\nPrice,\n,fee\n", "Give seed 2 a name"),
        ("topic,words\nPrice,fee\n", "no column 'name'"),
    ],
)
def test_a_bad_codebook_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        as_seeds(write(tmp_path / "codebook.csv", content))


@pytest.mark.parametrize(
    ("known", "settings", "cause"),
    [
        (Known(codes=[None, ()]), {}, "No row has a label"),
        (Known(codes=[("a",)]), {}, "2 documents and 1 labels"),
        (Known({"a": "", "b": ""}, [("c",), ("A",)]), {"n_topics": 2}, "3 seeds and labels"),
        (Known({"a": ""}), {"preset": "paper"}, "takes no seeds"),
    ],
)
def test_impossible_steering_is_refused(known, settings, cause):
    with pytest.raises(ValueError, match=cause):
        known.require_usable(TopicSettings(**settings), 2)


def test_synonyms_become_one_word_and_kept_words_stay(tmp_path):
    texts = [*TEXTS, "The parcels came in room 101", "Two parcels, and only one zebra"]
    groups = read_synonyms(
        ["mail=parcel,courier;snack=ice cream", str(write(tmp_path / "s.txt", "# none\n"))]
    )
    lexicon, _ = learn_lexicon(texts, "en", chosen=[*groups, ["only"], ["101"], ["unicorn"]])
    tokens = lexicon.encode(["Parcels, a courier, mail, ice cream, only 101, zebra"]).tokens
    assert [lexicon.words[n - 1] for n in tokens] == ["mail"] * 3 + ["snack", "only", "101"]
    assert not {"parcel", "courier", "ice cream", "unicorn"} & {*lexicon.words}


@pytest.mark.parametrize(
    ("word", "answer"),
    [
        ("Pizza", "known as 'pizza'. It ranks highest in topic 0"),
        ("the", "function word"),
        ("1984", "a number"),
        ("zebra", "too few documents"),
        ("pizzas", "knows 'pizza', but fewer than two documents"),
        ("cold pizza", "read as 'pizza'"),
        ("a@example.org", "skipped"),
    ],
)
def test_why_names_the_cause(fitted, word, answer):
    assert answer in fitted.why(word)
