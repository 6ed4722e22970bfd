"""`TopicModel`, as its users call it."""

import copy
import pickle
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from gensim.models import CoherenceModel
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.fitting.training import vectors_from_file
from tan_ntm_tf.corpus.demo import news_texts
from tan_ntm_tf.training.progress import Progress
from tests.helpers import ROOT, write
from tests.reviews import PHRASES, THEMES, reviews, topic_of

TEXTS, LABELS = reviews()
NEW_TEXTS, NEW_LABELS = reviews(40, seed=1)


def test_planted_topics_are_found_and_new_documents_get_them(fitted):
    for theme, words in THEMES.items():
        planted = {*words.lower().split(), PHRASES[theme].lower()}
        assert set(fitted.top_words()[topic_of(fitted, theme)]) <= planted
    proportions = fitted.transform(NEW_TEXTS)
    assert proportions.argmax(axis=1).tolist() == [topic_of(fitted, label) for label in NEW_LABELS]
    np.testing.assert_allclose(proportions.sum(axis=1), 1)


def test_topic_k_is_the_same_everywhere(fitted):
    words = np.array(list(fitted.vocabulary_))
    assert list(fitted.vocabulary_.values()) == list(range(fitted.components_.shape[1]))
    np.testing.assert_allclose(fitted.components_.sum(axis=1), 1)
    ranked = words[np.argsort(-fitted.components_)[:, :10]].tolist()
    assert ranked == fitted.top_words() == [topic.words for topic in fitted.topics_]
    assert [name.lower() for name in fitted.get_feature_names_out()] == [top[0] for top in ranked]
    assert set(fitted.top_words(1000)[0]) == set(words)

    shares = np.bincount(fitted.transform(TEXTS).argmax(axis=1)) / len(TEXTS)
    assert [topic.share for topic in fitted.topics_] == sorted(shares, reverse=True) == [*shares]


def test_scores_are_those_of_the_coherence_command(fitted, tan_ntm, tmp_path):
    def lines(rows):
        return "\n".join(" ".join(word.replace(" ", "_") for word in row) for row in rows)

    topics = write(tmp_path / "topics", lines(fitted.top_words()))
    _, out, _ = tan_ntm(
        "coherence", topics, write(tmp_path / "texts", lines(fitted.tokenize(TEXTS)))
    )
    assert f"NPMI {fitted.coherence():.3f}" in out
    assert fitted.coherence(TEXTS) == pytest.approx(fitted.coherence())
    assert fitted.score(NEW_TEXTS) == fitted.coherence(NEW_TEXTS) * fitted.diversity() > 0


def test_a_document_gets_the_same_proportions_in_any_company_and_container(fitted):
    expected = fitted.transform(NEW_TEXTS)
    series = pd.Series(NEW_TEXTS, index=range(100, 140))
    tokens = [text.split() for text in NEW_TEXTS]
    for documents in (series, series.to_frame(), np.array(NEW_TEXTS), iter(NEW_TEXTS), tokens):
        np.testing.assert_array_equal(fitted.transform(documents), expected)
    among_long = fitted.transform(["bed " * 300, NEW_TEXTS[3]])
    np.testing.assert_allclose(among_long[1], expected[3], atol=1e-6)
    assert fitted.transform([]).shape == (0, 3)


def test_documents_without_a_known_word_get_equal_proportions_and_one_warning(fitted):
    with pytest.warns(UserWarning, match="5 of 6 documents have no known word") as caught:
        proportions = fitted.transform(["", None, np.nan, pd.NA, 42, "pizza"])
    assert len(caught) == 1
    np.testing.assert_allclose(proportions[:5], 1 / 3)
    assert fitted.explain("unheard of").topic is None


def test_explain_puts_the_reported_topics_attention_on_the_original_words(fitted):
    text = "<i>My</i> PARCEL & its Tracking  label, but also Ice  Cream"
    explanation = fitted.explain(text)
    (proportions,) = fitted.transform([text])
    assert explanation.topic == proportions.argmax() == topic_of(fitted, "post")
    assert explanation.proportion == pytest.approx(proportions.max(), abs=1e-6)
    written = ["PARCEL", "Tracking", "label", "Ice  Cream"]
    assert [text[word.start : word.end] for word in explanation.words] == written
    assert sum(word.weight for word in explanation.words) == pytest.approx(1)
    assert explanation.most_attended()[-1].word == "Ice  Cream"
    assert fitted.explain(text, topic_of(fitted, "food")).most_attended()[0].word == "Ice  Cream"
    assert "".join(piece for piece, _ in explanation.pieces()) == text
    assert "<i>" not in explanation._repr_html_()


def test_deleting_attended_words_costs_the_top_topic_more_than_deleting_random_ones():
    texts = [text[:400] for text in news_texts()]
    model = TopicModel(8, epochs=10).fit(texts)
    explanations = [model.explain(text) for text in texts[::3]]

    def loss(choose):
        shortened = []
        for explanation in explanations:
            text = explanation.text
            for word in choose(explanation, len(explanation.words) // 5):
                text = text[: word.start] + "," * len(word.word) + text[word.end :]
            shortened.append(text)
        after = zip(explanations, model.transform(shortened), strict=True)
        return np.mean([before.proportion - shares[before.topic] for before, shares in after])

    chance = random.Random(0)
    at_random = loss(lambda explanation, n: chance.sample(explanation.words, n))
    attended = loss(lambda explanation, n: explanation.most_attended(n))
    assert attended > max(2 * at_random, at_random + 0.03)


def test_a_signature_makes_no_topic_and_the_table_reads_as_transform_does():
    signature = "\nKind regards from Acme Widgets, where pizza is served"
    texts = [text + signature * (n % 3 == 0) for n, text in enumerate(reviews()[0])]
    model = TopicModel(3, epochs=2)
    proportions = model.fit_transform(texts)
    assert not [word for word in model.vocabulary_ if "acme" in word]
    np.testing.assert_allclose(proportions, model.transform(texts), atol=1e-6)
    assert model.coherence() == pytest.approx(model.coherence(texts))


def test_representative_documents_are_the_topics_own_and_do_not_repeat(fitted):
    for topic, examples in enumerate(fitted.representative_documents(NEW_TEXTS * 2, n=4)):
        assert len({example.text for example in examples}) == 4
        assert all(topic_of(fitted, NEW_LABELS[example.row]) == topic for example in examples)
    assert sorted(map(len, fitted.representative_documents(["pizza"]))) == [0, 0, 1]


def test_names_survive_pickling_and_reach_a_data_frame(fitted):
    model = pickle.loads(pickle.dumps(copy.copy(fitted).rename({1: "Delivery"})))
    frame = model.set_output(transform="pandas").transform(pd.Series(NEW_TEXTS[:2], index=[7, 9]))
    assert (frame.columns[1], list(frame.index)) == ("Delivery", [7, 9])
    np.testing.assert_allclose(frame, fitted.transform(NEW_TEXTS[:2]), atol=1e-6)
    for names, cause in (({0: "Delivery"}, "Two"), ({3: "x"}, "0 to 2"), ({0: " "}, "name")):
        with pytest.raises(ValueError, match=cause):
            model.rename(names)


def test_it_works_in_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(TopicModel(epochs=12), LogisticRegression())
    one_split = [(np.arange(100), np.arange(100, 150))]
    search = GridSearchCV(pipeline, {"topicmodel__n_topics": [3]}, cv=one_split, refit=False)
    assert search.fit(pd.Series(TEXTS), LABELS).best_score_ > 0.9


def test_an_interrupted_fit_resumes_to_the_result_of_an_unbroken_one(
    tmp_path, monkeypatch, eagerly
):
    fitted, texts, epochs = TopicModel(3, preset="paper", epochs=4), TEXTS[:20], []
    fitted.fit(texts)

    def report(self, history):
        epochs.append(len(history.loss))
        if epochs == [0, 1, 2]:
            raise KeyboardInterrupt

    monkeypatch.setattr(Progress, "__call__", report)
    model = clone(fitted).set_params(checkpoint_dir=tmp_path, verbose=True)
    callers_states = random.getstate(), np.random.get_state()[1].tolist()
    with pytest.raises(KeyboardInterrupt):
        model.fit(texts)
    proportions = model.fit_transform(texts)

    assert epochs == [0, 1, 2, 2, 3, 4]
    np.testing.assert_array_equal(model.components_, fitted.components_)
    np.testing.assert_allclose(proportions, fitted.transform(texts), atol=1e-6)
    assert not list(tmp_path.glob("*.npz"))
    assert callers_states == (random.getstate(), np.random.get_state()[1].tolist())


def test_it_hands_over_to_gensim_and_pyldavis(fitted):
    assert CoherenceModel(**fitted.to_gensim(TEXTS), processes=1).get_coherence() > 0.5
    given = fitted.to_pyldavis(["pizza pizza bed", "parcel"])
    assert given["doc_lengths"].tolist() == [3, 1]
    assert given["term_frequency"][given["vocab"].index("pizza")] == 2
    assert given["topic_term_dists"].shape == (3, len(given["vocab"]))


def test_a_phrase_starts_from_the_mean_of_its_words_vectors(tmp_path):
    path = write(tmp_path / "v.txt", "a 1 0 0\nb 0 1 0\n")
    vectors = vectors_from_file(path, ["<pad>", "a", "a b", "c"])
    np.testing.assert_array_equal(vectors.matrix[1:], [[1, 0, 0], [0.5, 0.5, 0], [np.nan] * 3])


def test_a_file_of_word_vectors_may_lack_most_words(tmp_path):
    path = write(tmp_path / "v.txt", "pizza 1 0 0\nbed 0 1 0\nvan 0 0 1\n")
    model = TopicModel(3, vectors=path).fit(TEXTS)
    assert model.predict(NEW_TEXTS).tolist() == [topic_of(model, n) for n in NEW_LABELS]
    assert model._model.summary.vectors.endswith("for 3 words")


@pytest.mark.parametrize(
    ("settings", "documents", "message"),
    [
        ({"stop_words": 5}, TEXTS, "list of words"),
        ({"vectors": np.eye(2)}, TEXTS, "path of a GloVe"),
        ({"random_state": "x"}, TEXTS, "seed must be"),
        ({}, "one string", "list of documents"),
        ({}, pd.DataFrame({"a": ["x"], "b": ["y"]}), "2 columns"),
        ({}, [b"bytes"], "not bytes"),
        ({}, [], "Too few documents"),
        ({}, [""] * 50, "Too little text"),
        ({}, ["x" * 5_000_001], "limit is 5,000,000"),
        ({"n_topics": 20}, TEXTS[:30], "20 topics need 60, and there are 30.*at most 10"),
        ({"n_topics": 1}, TEXTS, "from 2 to 200"),
        ({"epochs": 2.5}, TEXTS, "whole number"),
        ({"stop_words": "english"}, TEXTS, "list of words"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_a_value_error_with_its_cause(settings, documents, message):
    with pytest.raises(ValueError, match=message):
        TopicModel(**settings).fit(documents)


def test_an_unfitted_model_says_so():
    with pytest.raises(NotFittedError):
        TopicModel().transform(TEXTS)


def test_importing_changes_no_global_setting_and_loads_no_tensorflow():
    check = """
import logging, os, random, warnings, numpy, sklearn.base
def state():
    return dict(os.environ), [*warnings.filters], [*logging.root.handlers], random.getstate()
before = state()
from tan_ntm_tf import KeyphraseGenerator, TopicModel
assert state() == before
from tan_ntm_tf import KeywordExtractor
import sys, tan_ntm_tf.cli, reproduce.data.inputs, reproduce.studies.topics.evaluation
assert not {"keras", "tensorflow"} & sys.modules.keys()
"""
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT).returncode == 0
