"""Long documents are modelled by passage."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tan_ntm_tf import TopicModel
from tan_ntm_tf.text.passages import PASSAGE, Passages, passage_pattern
from tests.reviews import THEMES, reviews, topic_of


@given(st.lists(st.tuples(st.text("a é.\n。", max_size=9), st.integers(0, 400)), max_size=4))
def test_the_passages_make_up_the_document(parts):
    text = "".join(part * count for part, count in parts)
    passages = Passages.of([text], PASSAGE).texts
    assert "".join(passages) == text
    assert max(map(len, passages)) <= 1103


def test_one_long_text_among_short_ones_changes_nothing():
    assert not passage_pattern(["short text " * 10] * 100 + ["long text " * 2000])


def test_speeches_that_all_mix_the_subjects_give_those_subjects(tmp_path):
    by_theme = {theme: [] for theme in THEMES}
    for text, theme in zip(*reviews(2400), strict=True):
        by_theme[theme].append(text)
    speeches = [
        " ".join(
            text
            for own in by_theme.values()
            for text in own[n * len(own) // 12 :][: len(own) // 12]
        )
        for n in range(12)
    ]
    model = TopicModel(3, epochs=10)
    proportions = model.fit_transform(speeches)
    columns = [topic_of(model, theme) for theme in THEMES]
    np.testing.assert_allclose(proportions[:, columns], [[0.5, 0.25, 0.25]] * 12, atol=0.1)
    np.testing.assert_allclose(proportions, model.transform(speeches), atol=1e-6)

    (example,) = model.representative_documents(speeches, 1)[columns[2]]
    assert (example.text in speeches[example.row], len(example.text) < 1200) == (True, True)
    words = model.explain(speeches[0], columns[2]).words
    assert all(speeches[0][word.start : word.end] == word.word for word in words)
    assert sum(word.weight for word in words if word.start > 0.7 * len(speeches[0])) > 0.8
    page = model.report(speeches, tmp_path / "report.html", groups=[*"ab" * 6]).read_text()
    assert "12 documents, read as" in page

    model.save(tmp_path / "model")
    with pytest.warns(UserWarning, match="3 of the earlier model's topics persist"):
        later = TopicModel(earlier=tmp_path / "model", epochs=4).fit(speeches[:8])
    assert [topic_of(later, theme) for theme in THEMES] == columns
