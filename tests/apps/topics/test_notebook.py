"""Data frames, figures, naming and display."""

import copy

import numpy as np
import pandas as pd
import pytest

from tan_ntm_tf import TopicModel
from tests.reviews import reviews, topic_of

TEXTS, LABELS = reviews(60, seed=4)
MONTHS = {"food": "2024-01-15", "hotel": "2024-02-15", "post": "2024-04-15"}
DATES = pd.to_datetime(pd.Series([MONTHS[label] for label in LABELS]))


def test_the_tables_agree_with_the_model(fitted):
    assert fitted.topic_table()["words"].tolist() == fitted.top_words()
    table = fitted.document_table(pd.Series([*TEXTS[:3], None], index=list("abcd")))
    assert table["top_topic"].tolist() == [*fitted.predict(TEXTS[:3]), pd.NA]
    np.testing.assert_allclose(
        table.filter(regex=r"topic_\d")[:3], fitted.transform(TEXTS[:3]), atol=1e-6
    )
    assert list(table.index) == list("abcd")


def test_topics_by_group_and_over_time(fitted):
    names = {label: fitted.topics_[topic_of(fitted, label)].name for label in MONTHS}
    groups = fitted.by_group(TEXTS, pd.Series(LABELS, name="shop"), counts=True)
    assert groups.index.name == "shop"
    assert [groups.loc[label, names[label]] for label in MONTHS] == [*map(LABELS.count, MONTHS)]
    months = fitted.over_time(TEXTS, DATES.mask(DATES.index == 0))
    np.testing.assert_array_equal(months[names["post"]], [0, 0, np.nan, 1])
    assert list(months.index) == ["2024-01", "2024-02", "2024-03", "2024-04"]
    with pytest.raises(ValueError, match="one for each of the 60"):
        fitted.by_group(TEXTS, "shop")


def test_search_goes_by_meaning(fitted):
    queries = {"Italian dinner": "food", "where I slept": "hotel", "slow shipment": "post"}
    for query, theme in queries.items():
        assert fitted.find_topics(query, 1)[0].topic == topic_of(fitted, theme)


def test_the_users_function_names_the_topics(fitted):
    asked = []

    def name(words, texts):
        asked.append((words, {LABELS[TEXTS.index(text)] for text in texts}, len(texts)))
        return None if len(asked) == 2 else " Same "

    model = copy.copy(fitted).name_topics(name, TEXTS, n=2)
    assert asked[topic_of(fitted, "post")] == (
        fitted.top_words()[topic_of(fitted, "post")],
        {"post"},
        2,
    )
    assert list(model.get_feature_names_out()) == ["Same", fitted.topics_[1].name, "Same (2)"]
    assert model.undo().topics_ == fitted.topics_


def test_a_name_stays_text_in_the_display_and_in_every_figure(fitted):
    name = r"<b>$\nonsense$"
    model = copy.copy(fitted).rename({0: name})
    assert "<td" in model._repr_html_()
    assert "<b>" not in model._repr_mimebundle_()["text/html"]
    assert "TopicModel" in TopicModel()._repr_html_()
    figures = (
        model.plot_topics(),
        model.plot_map(TEXTS),
        model.plot_tree(),
        model.plot_over_time(TEXTS, DATES),
    )
    for figure in figures:
        assert figure._repr_png_().startswith(b"\x89PNG")
        assert any(
            name in text.get_text() for text in figure.findobj(lambda o: hasattr(o, "get_text"))
        )


def test_a_series_is_matched_to_the_documents_by_its_index(fitted):
    texts, themes = reviews(30)
    frame = pd.DataFrame({"text": texts, "theme": themes}, index=range(100, 130))
    expected = fitted.by_group(texts, themes, counts=True)
    for groups in (frame["theme"].sort_values(), pd.Series(themes)):
        assert fitted.by_group(frame["text"], groups, counts=True).values.tolist() == (
            expected.values.tolist()
        )
    assert fitted.by_group(frame["text"][:5], frame["theme"], counts=True).sum().sum() == 5
    with pytest.raises(ValueError, match="different indexes"):
        fitted.by_group(frame["text"], frame["theme"].set_axis(range(200, 230)))
