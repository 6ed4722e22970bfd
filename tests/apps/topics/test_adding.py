"""Next week's file: the history, what changed, and the new subjects in it."""

import json
import random
import shutil

import numpy as np
import pandas as pd
import pytest

from tan_ntm_tf import TanNtmError, TopicModel, cli
from tan_ntm_tf.apps.topics.review.adding import unseen_rows
from tests.helpers import csv_text, write
from tests.reviews import reviews

WORDS = [
    "battery",
    "charger",
    "screen",
    "cable",
    "laptop",
    "keyboard",
    "software",
    "update",
    "wifi",
]
FIRST, LATER = reviews(240)[0], reviews(80, seed=1)[0]
GADGETS = [
    "The {} and the {} have a {} with {} and {}.".format(*random.Random(n).sample(WORDS, 5))
    for n in range(50)
]
OLD = [[n, text, f"{13 + n % 9}/01/2024", "4.5" if n % 2 else "4"] for n, text in enumerate(FIRST)]
NEW = [
    [500 + n, text, f"0{1 + n % 5}/02/2024", "1,5"] for n, text in enumerate(LATER + GADGETS[:40])
]
HEADER = ["id", "text", "day", "rating"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weeks")
    source = write(folder / "week1.csv", csv_text([HEADER, *OLD]))
    flags = "--date-column", "day", "--value-column", "rating", "--embeddings", "builtin"
    cli.app(
        ["fit", str(source), "--topics", "3", *flags, "--out", str(folder / "model")],
        standalone_mode=False,
    )
    # It repeats some of last week, and has another order, delimiter and decimal mark.
    again = [[*row[:3], row[3].replace(".", ",")] for row in OLD[-30:]]
    later = pd.DataFrame([*again, *NEW], columns=HEADER).assign(shop="north")
    later[later.columns[::-1]].to_csv(folder / "week2.csv", sep=";", index=False)
    return folder


@pytest.fixture
def model(original, tmp_path):
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return tmp_path / "model"


def table(model):
    return pd.read_csv(model / "labelled.csv", dtype=str, keep_default_na=False)


def test_a_file_is_added_once_and_can_be_taken_out(model, tan_ntm, tmp_path):
    before, names = table(model), TopicModel.load(model).get_feature_names_out().tolist()
    status, out, errors = tan_ntm("add", model, tmp_path / "week2.csv")
    assert (status, "has 30 of these rows already" in errors) == (0, True)
    assert "The mean rating fell from 4.25 in week1.csv to 1.50 in week2.csv" in out
    after = table(model)
    assert after[:240][before.columns].equals(before)
    assert after["source_file"].tolist() == ["week1.csv"] * 240 + ["week2.csv"] * 120
    assert TopicModel.load(model).get_feature_names_out().tolist() == names
    assert "2024-02-05" in (model / "report.html").read_text()

    written = {path: path.read_bytes() for path in model.iterdir()}
    for name in ("week2.csv", "week1.csv"):
        assert "nothing was changed" in tan_ntm("add", model, tmp_path / name)[2]
    assert written == {path: path.read_bytes() for path in model.iterdir()}
    assert tan_ntm("topics", model, "--undo")[0] == 0
    assert table(model).equals(before)
    assert tan_ntm("topics", model, "--merge", "0,1")[0] == 0


def test_a_new_subject_is_offered_and_accepted_with_its_words(model, tan_ntm, tmp_path):
    assert "--accept 3" in tan_ntm("add", model, tmp_path / "week2.csv")[1]
    before = table(model)
    assert {*before["top_topic"][320:]} == {""}
    assert "Choose from '3: " in tan_ntm("topics", model, "--accept", 9)[2]
    assert tan_ntm("topics", model, "--split", 0)[0] == 0
    split = table(model)
    new = json.loads(tan_ntm("topics", model, "--accept", 3, "--json")[1])[3]
    assert (new["topic"], {*new["words"]} <= {*WORDS}) == (3, True)
    after = table(model)
    assert after[["top_topic", "mentions"]][:320].equals(split[["top_topic", "mentions"]][:320])
    assert {*after["top_topic_name"][320:], *after["mentions"][320:]} == {new["name"]}

    loaded = TopicModel.load(model)
    assert loaded.predict(GADGETS[40:]).tolist() == [3] * 10
    assert loaded.explain("pizza and a battery", 3).most_attended(1)[0].word == "battery"
    assert tan_ntm("topics", model, "--undo")[0] == 0
    assert table(model).equals(split)


def test_the_next_sample_catches_up_with_an_added_file_and_exports(model, tmp_path):
    import tensorflow as tf

    from tan_ntm_tf.apps.topics.export import Server

    loaded = TopicModel.load(model)
    first = loaded.review(80)
    loaded.read_review(first.assign(codes=first["suggestion"])).add(LATER + GADGETS[:40], "week2")
    texts = FIRST + LATER + GADGETS[:40]
    assert "few or no rows of week2" in loaded.report(texts, tmp_path / "a.html").read_text()
    assert loaded.offered_topics()["texts"].tolist() == [40]
    second = loaded.accept(3).review(30)
    assert np.mean(second["row"] > 240) > 0.9
    loaded.read_review(second.assign(codes=second["suggestion"])).merge(0, 1)
    assert loaded.checked_table()["rows"].tolist() == [110, 110, 30]

    unseen = [*reviews(20, seed=9)[0], *GADGETS[40:], "nothing that is known"]
    server = Server(loaded._model)
    served = server.serve(tf.constant(unseen))
    np.testing.assert_allclose(served["proportions"][:-1], loaded.transform(unseen[:-1]), atol=1e-5)
    assert served["top_topic"].numpy().tolist() == loaded.predict(unseen).tolist()
    with pytest.raises(TanNtmError, match="lacks the added texts"):
        loaded.save(model)
    loaded.save(tmp_path / "other")
    assert TopicModel.load(tmp_path / "other").topics_ == loaded.topics_


def test_bare_texts_are_repeats_only_where_the_files_overlap():
    def unseen(old, new):
        return unseen_rows([*zip(old)], [*zip(new)])

    assert unseen(["ok", "fine", *FIRST], ["ok", *LATER]) == [*range(81)]
    assert unseen(["ok", *FIRST], ["ok", "ok", *FIRST[-50:], "new"]) == [1, 52]
    short = random.Random(0).choices(["ok", "good", "bad"], k=300)
    assert unseen(short[:200], short[200:]) == [*range(100)]
    assert unseen(short[:200], short[150:210]) == [*range(50, 60)]
    assert unseen(short, short[100:200]) == []
    assert unseen_rows([("ok", 1), ("ok", 2)], [("ok", 2), ("ok", 3)], are_named=True) == [1]


def test_the_codebook_seeds_the_same_topics(model, tan_ntm, tmp_path):
    path = tmp_path / "codebook.csv"
    assert tan_ntm("topics", model, "--rename", "1==Odd, name", "--codebook", path)[0] == 0
    first, again = (
        TopicModel.load(model),
        TopicModel(3, seeds=path, embeddings="builtin").fit(FIRST),
    )
    assert again.get_feature_names_out().tolist() == first.codebook()["name"].tolist()
    assert np.mean(again.predict(FIRST) == first.predict(FIRST)) > 0.95


def test_a_report_without_documents_names_no_offer_and_compares_groups(model, tan_ntm, tmp_path):
    private = [text.replace("battery", "Zorblatt").replace("The", "Zorblatt:") for text in GADGETS]
    rows = ([900 + n, text, "20/02/2024", n % 2] for n, text in enumerate([*LATER, *private[:24]]))
    source = write(tmp_path / "week3.csv", csv_text([HEADER, *rows]))
    assert "zorblatt" in tan_ntm("add", model, source)[1].lower()
    flags = "--no-documents", "--group-by", "rating", "--out", tmp_path / "a.html"
    assert tan_ntm("report", model, model / "labelled.csv", *flags)[0] == 0
    offered = (tmp_path / "a.html").read_text()
    assert tan_ntm("topics", model, "--accept", 3)[0] == 0
    assert tan_ntm("report", model, model / "labelled.csv", *flags)[0] == 0
    assert "zorblatt" not in (offered + (tmp_path / "a.html").read_text()).lower()
