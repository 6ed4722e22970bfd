"""Merging, dropping, splitting, the tree, and undoing them."""

import copy
import json
import pickle
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics.editing.edits import edited
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.steps import Move
from tan_ntm_tf.apps.topics.storage import editing_in_place
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tests.helpers import ROOT, contents, csv_rows, csv_text, write
from tests.reviews import THEMES, reviews, topic_of

TEXTS, LABELS = reviews()
NEW_TEXTS, NEW_LABELS = reviews(60, seed=1)


@pytest.fixture
def model(fitted):
    return copy.copy(fitted)


def with_table(model, folder, tan_ntm):
    source = write(folder.parent / "in.csv", csv_text([["id", "text"], *enumerate(TEXTS)]))
    shutil.copytree(model, folder)
    tan_ntm("transform", folder, source, "--out", folder / "labelled.csv")
    return folder


@pytest.fixture
def folder(saved, tan_ntm, tmp_path):
    return with_table(saved, tmp_path / "model", tan_ntm)


def test_a_merged_topic_is_the_sum_of_its_parts(fitted, model):
    model.rename({2: "Mine"}).merge([2, 0], X=TEXTS)
    before, after = fitted.transform(NEW_TEXTS), model.transform(NEW_TEXTS)
    np.testing.assert_allclose(after, np.stack([before[:, 0] + before[:, 2], before[:, 1]], 1))
    assert model.predict(NEW_TEXTS).tolist() == (fitted.predict(NEW_TEXTS) % 2).tolist()
    merged, untouched = model.topics_
    assert (merged.name, untouched) == ("Mine", fitted.topics_[1])
    assert merged.share == pytest.approx(fitted.topics_[0].share + fitted.topics_[2].share)
    assert model.top_words()[0] == merged.words
    assert model.coherence() == pytest.approx(model.coherence(TEXTS))
    assert model.explain(NEW_TEXTS[before[:, 2].argmax()]).name == "Mine"


def step_choices(moves, before):
    step, before = Move(np.float32(moves)), np.array(before)
    after = step.proportions(np, before, None)
    chosen, texts = np.eye(3)[before.argmax(axis=1)], SimpleNamespace(joined=np.asarray)
    return after, step.choices(np, chosen, before, after, texts).tolist()


def test_a_merge_takes_no_document_from_another_topic():
    after, chosen = step_choices([[1, 0], [0, 1], [0, 1]], [[0.4, 0.3, 0.3]])
    assert (after.tolist(), chosen) == ([[0.4, 0.6]], [[1, 0]])


def test_a_dropped_topics_text_goes_to_its_next_topic_only_if_that_is_near():
    after, chosen = step_choices([[0, 0], [1, 0], [0, 1]], [[0.6, 0.1, 0.3], [0.9, 0.06, 0.04]])
    np.testing.assert_allclose(after, [[0.25, 0.75], [0.6, 0.4]])
    assert chosen == [[0, 1], [0, 0]]


def test_a_split_finds_the_two_subjects_of_a_topic_in_new_texts_too(fitted, model):
    hotel, post = topic_of(fitted, "hotel"), topic_of(fitted, "post")
    model.merge(hotel, post).split(1, TEXTS)
    assert [topic.topic for topic in model.topics_] == [0, 1, 3]
    assert model.topics_[0] == fitted.topics_[0]
    assert model.predict(NEW_TEXTS).tolist() == [topic_of(model, label) for label in NEW_LABELS]
    after = model.transform(NEW_TEXTS)
    np.testing.assert_allclose(after[:, 0], fitted.transform(NEW_TEXTS)[:, 0])
    np.testing.assert_allclose(after.sum(axis=1), 1)
    explanation = model.explain("a towel and a parcel", topic_of(model, "post"))
    assert explanation.most_attended()[0].word == "parcel"
    with pytest.raises(ValueError, match="too few different documents"):
        model.split(0, [TEXTS[LABELS.index("food")]] * 20)


EDITS = st.tuples(
    st.sampled_from(["merge", "drop", "split", "rename", "reduce"]), st.integers(0, 9)
)


@settings(max_examples=12)
@given(st.lists(EDITS, min_size=2, max_size=5))
def test_random_edits_leave_other_topics_alone_and_are_all_undone(fitted, edits):
    model, states = copy.copy(fitted), []
    model._documents = fitted._model.run(TEXTS)
    for kind, pick in edits:
        state = model.topics_, model.transform(TEXTS), model.predict(TEXTS), model._model.parts()
        one, other = (model.topics_[(pick + n) % len(model.topics_)].topic for n in (0, 1))
        change = {"merge": [[one, other]], "rename": [{one: f"{len(states)}"}], "reduce": [2]}
        try:
            getattr(model, kind)(*change.get(kind, [one]))
        except ValueError:
            assert model.topics_ == state[0]
        if model.topics_ == state[0]:
            continue
        states.append(state)
        edit, tops = model._model.summary.edits[-1], model.predict(TEXTS)
        touched = np.concatenate([[-1], *edit.merged, edit.dropped, *edit.split, edit.renamed])
        assert np.all((tops == state[2]) | np.isin(state[2], touched))
        names = {(topic.topic, topic.name) for topic in model.topics_}
        assert {(t.topic, t.name) for t in state[0] if t.topic not in touched} <= names
        shares = [np.mean(tops == topic.topic) for topic in model.topics_]
        assert [topic.share for topic in model.topics_] == pytest.approx(shares)
        np.testing.assert_allclose(model.transform(TEXTS).sum(axis=1), 1)
    for topics, proportions, _, parts in reversed(states):
        assert (model.undo().topics_, model._model.parts()) == (topics, parts)
        np.testing.assert_array_equal(model.transform(TEXTS), proportions)


def test_the_tree_joins_the_halves_of_a_subject_first(model):
    model.split(0, TEXTS)
    root = model.hierarchy()
    assert (root.topics, root.share) == ([0, 1, 2, 3], pytest.approx(1))
    assert [theme.topics for theme in root.walk() if theme.level == 3] == [[0, 3]]
    assert len(str(root).splitlines()) == 7
    assert set(model.reduce(3, TEXTS).top_words()[0]) <= {*THEMES["food"].split(), "ice cream"}


def test_a_command_updates_the_folder_and_undo_restores_it(folder, tan_ntm):
    before = contents(folder)
    assert tan_ntm("topics", folder, "--merge", "1,2", "--split", 0, "--rename", "1=Both")[0] == 0
    header, *rows = csv_rows(folder / "labelled.csv")
    assert header[4:] == ["topic_0", "topic_1", "topic_3", "fit_score", "mentions"]
    assert [row[3] == "Both" for row in rows] == [label != "food" for label in LABELS]
    assert [int(row[2]) for row in rows] == TopicModel.load(folder).predict(TEXTS).tolist()
    assert b"Both" in contents(folder)["report.html"]
    assert json.loads(tan_ntm("topics", folder, "--tree", "--json")[1])["topics"] == [0, 1, 3]
    assert tan_ntm("search", folder, "a late shipment")[1].splitlines()[1].split()[0] == "1"

    assert "Undid this: merged 1 and 2" in tan_ntm("topics", folder, "--undo")[2]
    del before["model.json"]
    assert before.items() <= contents(folder).items()
    assert not TOPIC_FOLDER.summary(folder).has_users_work


def test_a_version_1_model_can_be_edited_and_keeps_its_report(tan_ntm, tmp_path):
    folder = with_table(ROOT / "tests/saved/version-1", tmp_path / "model", tan_ntm)
    before = TopicModel.load(folder)
    write(folder / "report.html", "as 0.1.0 wrote it")
    for edit in ("--reduce 2", "--split 0", "--drop 3"):
        assert tan_ntm("topics", folder, *edit.split())[0] == 0
    assert next(folder.glob("earlier-*")).read_text() == "as 0.1.0 wrote it"
    TopicModel.load(folder).undo().undo().undo().save(folder)
    after = TopicModel.load(folder)
    assert after.topics_ == before.topics_
    np.testing.assert_array_equal(after.transform(TEXTS), before.transform(TEXTS))


def test_an_edit_keeps_the_users_columns_and_refuses_to_lose_their_corrections(folder, tan_ntm):
    table = folder / "labelled.csv"
    write(table, csv_text([*row, f"topic_20{n}"] for n, row in enumerate(csv_rows(table))))
    assert tan_ntm("topics", folder, "--merge", "1,2")[0] == 0
    header, *rows = csv_rows(table)
    assert (header[2], rows[4][2], len(header)) == ("topic_200", "topic_205", 9)
    with pytest.raises(TanNtmError, match="may hold your edits"):
        TOPIC_FOLDER.require_replaceable(folder, False, TOPIC_FOLDER.summary(folder))

    rows[0][4] = "My own verdict"
    write(table, csv_text([header, *rows]))
    before = contents(folder)
    assert "corrections" in tan_ntm("topics", folder, "--undo")[2]
    assert contents(folder) == before
    assert tan_ntm("topics", folder, "--rename", "0=Food")[0] == 0
    assert table.read_bytes() == before["labelled.csv"]
    assert tan_ntm("topics", folder, "--drop", 1, "--overwrite")[0] == 0
    assert csv_rows(table)[0][-3:-1] == ["topic_0", "fit_score"]
    assert next(folder.glob("earlier-*.csv")).read_bytes() == before["labelled.csv"]


def test_python_never_saves_over_edits_that_were_typed(folder, tan_ntm):
    stale = TopicModel.load(folder)
    tan_ntm("topics", folder, "--merge", "0,1")
    before = contents(folder)
    for model in (stale.rename({2: "Mine"}), TopicModel.load(ROOT / "tests/saved/version-1")):
        with pytest.raises(TanNtmError, match="named or edited"):
            model.save(folder)
    assert contents(folder) == before


def test_an_edit_adds_no_document_to_a_report_that_has_none(folder, tan_ntm):
    flags = "--out", folder / "report.html", "--no-documents", "--group-by", "text"
    assert tan_ntm("report", folder, folder.parent / "in.csv", *flags)[0] == 0
    assert b"were by a" not in contents(folder)["report.html"]
    assert tan_ntm("topics", folder, "--rename", "0=Food")[0] == 0
    assert b"Food" in contents(folder)["report.html"]
    assert b"were by a" not in contents(folder)["report.html"]


def test_an_edit_that_another_overtook_is_refused(folder, tan_ntm):
    saved = TOPIC_FOLDER.open(folder)
    slow = editing_in_place.Revision(saved, Fitted.load(saved))
    merged = edited(slow.model, slow.output, merge=[[0, 1]])
    tan_ntm("topics", folder, "--rename", "0=Food")
    with pytest.raises(TanNtmError, match="changed meanwhile"):
        slow.save(merged)
    assert TOPIC_FOLDER.summary(folder).topics[0].name == "Food"


def test_a_loaded_model_splits_by_its_folders_table_and_a_pickle_holds_no_document(folder):
    model = TopicModel.load(folder).split(0)
    assert len(model.topics_) == 4
    assert TEXTS[0].encode() not in pickle.dumps(model)


def test_reducing_says_that_a_named_topic_has_taken_in_another(model):
    names = [topic.name for topic in model.rename({0: "Food"}).reduce(1, TEXTS).topics_]
    assert names == ["Food and 2 other topics"]
