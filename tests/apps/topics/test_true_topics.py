"""Shares that follow the documents, texts that get no topic, and users' own embeddings."""

import numpy as np
import pytest

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.fitting import sample
from tan_ntm_tf.apps.topics.fitting.document_vectors import read_own_embeddings
from tan_ntm_tf.corpus.demo import news_texts
from tests.helpers import ROOT, csv_rows, write
from tests.reviews import reviews, topic_of

TEXTS, LABELS = reviews()
FOREIGN = "The senate delayed its vote on the tax law, as the minister's party had no majority."


def test_three_subjects_of_80_10_and_10_percent_are_found_unasked():
    by_theme = {}
    for text, theme in zip(*reviews(1000), strict=True):
        by_theme.setdefault(theme, []).append(text)
    texts = by_theme["food"][:320] + by_theme["hotel"][:40] + by_theme["post"][:40]
    model = TopicModel()
    proportions = model.fit_transform(texts)
    assert [topic.share for topic in model.topics_] == pytest.approx([0.8, 0.1, 0.1], abs=0.01)
    assert proportions.mean(axis=0) == pytest.approx([0.8, 0.1, 0.1], abs=0.05)


def test_every_part_of_a_long_document_counts(fitted):
    by_theme = {
        theme: " ".join(t for t, n in zip(TEXTS, LABELS, strict=True) if n == theme)
        for theme in LABELS
    }
    opening, rest = by_theme["post"] * 12, by_theme["food"] * 12
    assert len(fitted.tokenize([opening])[0]) > 2_000
    assert fitted.predict([f"{opening} {rest}"]).tolist() == [topic_of(fitted, "food")]


def test_a_texts_proportions_do_not_depend_on_the_other_texts(fitted):
    together = fitted.transform(TEXTS[:20])
    np.testing.assert_array_equal([fitted.transform([text])[0] for text in TEXTS[:20]], together)


def test_the_groups_of_a_pool_label_the_texts_outside_it(monkeypatch):
    monkeypatch.setattr(sample, "POOL", 60)
    model = TopicModel(3).fit(TEXTS)
    assert model.predict(TEXTS).tolist() == [topic_of(model, label) for label in LABELS]


@pytest.mark.filterwarnings("ignore:.*no known word")
def test_a_foreign_text_gets_no_topic_although_it_has_a_known_word(fitted):
    texts = ["The pasta and the pizza were cold.", "towel", FOREIGN + " Delay.", "unheard of", ""]
    assert fitted.tokenize(texts)[2]
    own = [topic_of(fitted, "food"), topic_of(fitted, "hotel")]
    assert fitted.predict(texts).tolist() == [*own, -1, -1, -1]
    *scores, unknown, blank = fitted.fit_scores(texts)
    assert ([score >= 0.5 for score in scores], unknown) == ([True, True, False], 0)
    assert np.isnan(blank)
    assert [fitted.explain(text).fits for text in texts] == [True, True, False, False, False]
    assert set(fitted.predict(news_texts()[:50])) == {-1}
    assert -1 not in fitted.predict(reviews(100, seed=2)[0])


def test_transform_and_the_report_count_the_texts_that_fit_nothing(saved, tan_ntm, tmp_path):
    source = write(tmp_path / "new.txt", "\n".join([*TEXTS[:3], FOREIGN + " Delay."]))
    _, _, errors = tan_ntm("transform", saved, source, "--out", tmp_path / "out.csv")
    assert "A topic fits 3 of 4 texts (75%). In training it was 100%." in errors
    header, *_, fitting, foreign = csv_rows(tmp_path / "out.csv")
    assert (header[-2], foreign[1:3]) == ("fit_score", ["", ""])
    assert float(foreign[-2]) < 0.5 <= float(fitting[-2])
    assert sum(map(float, foreign[3:6])) == pytest.approx(1, abs=1e-5)
    assert TopicModel.load(saved)._model.read([*TEXTS[:3], FOREIGN, " "]).shares.sum() == 0.75

    tan_ntm("report", saved, source, "--out", tmp_path / "out.html")
    assert "1 fits no topic" in (tmp_path / "out.html").read_text()
    assert tan_ntm("explain", saved, FOREIGN + " Delay.")[1].startswith("No topic")


def test_a_version_1_model_gives_the_table_that_it_gave(tan_ntm, tmp_path):
    source, model = write(tmp_path / "new.txt", FOREIGN + " pizza"), ROOT / "tests/saved/version-1"
    tan_ntm("transform", model, source, "--out", tmp_path / "out.csv")
    header, row = csv_rows(tmp_path / "out.csv")
    assert (header[-1], all(row)) == ("topic_2", True)


def test_embeddings_decide_which_documents_belong_together(tmp_path):
    """By their words, the food would stand alone."""
    is_post = np.array(LABELS) == "post"
    noise = np.random.default_rng(0).normal(0, 0.1, (len(TEXTS) + 1, 2))
    np.save(tmp_path / "own.npy", np.eye(2)[[0, *is_post.astype(int)]] + noise)
    model = TopicModel(2, embeddings=tmp_path / "own.npy", epochs=8)
    with pytest.warns(UserWarning, match="no known word"):
        model.fit(["", *TEXTS])
    assert model.transform(TEXTS).argmax(axis=1).tolist() == is_post.tolist()
    assert model._model.summary.embeddings == "own.npy"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.ones((3, 4)), r"shape \(3, 4\), and there are 2 documents"),
        (np.ones(2), "shape"),
        (np.zeros((2, 4)), "are the same"),
        ([[1, np.nan], [1, 1]], "not finite"),
        ([["a"], ["b"]], "array of numbers"),
        ("missing.npy", "Cannot read missing.npy"),
    ],
)
def test_bad_embeddings_are_refused_with_the_cause(source, cause):
    with pytest.raises(ValueError, match=cause):
        read_own_embeddings(source, 2)


def test_a_topic_has_only_its_own_texts_words_and_an_empty_one_has_none():
    answers = ["late; parcel; delivery", "cold; soup; food", "refund; card; payment"]
    with pytest.warns(UserWarning, match="No texts were left for 1 of the topics"):
        model = TopicModel(4, embeddings="builtin").fit(answers * 20)
    *used, empty = model.topics_
    assert {frozenset(t.words) for t in used} == {frozenset(w) for w in model.tokenize(answers)}
    assert (empty.name, empty.words, empty.npmi, empty.share) == ("no texts", [], None, 0)
    assert not model._model.summary.has_users_work
    assert {*model.merge(0, 1).topics_[0].words} == {*used[0].words, *used[1].words}


def test_one_coded_label_keeps_to_its_own_subject():
    coded = ["Post" if label == "post" and n < 40 else None for n, label in enumerate(LABELS)]
    tops = TopicModel().fit(TEXTS, coded).predict(TEXTS)
    assert (tops == 0).tolist() == [label == "post" for label in LABELS]
