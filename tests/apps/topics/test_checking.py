"""The arithmetic of a review: what it learns, and the shares that it corrects."""

import copy

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from tan_ntm_tf import TopicModel
from tan_ntm_tf.apps.topics.model.coded_rows import text_keys
from tan_ntm_tf.apps.topics.review.checking import row_weights
from tan_ntm_tf.apps.topics.review.examples import Examples
from tan_ntm_tf.apps.topics.review.learning import Learner, Loss
from tan_ntm_tf.apps.topics.review.names import is_near
from tests.reviews import reviews, topic_of

TEXTS, THEMES = reviews(1500, seed=3)
LUCK = np.random.default_rng(0).random(len(TEXTS))
# The reviewer sees meals in only some of the texts on food, and something rare that no word shows.
TRUTH = {
    "Meals": (np.array(THEMES) == "food") & (LUCK < 0.7),
    "Rooms": np.array(THEMES) == "hotel",
    "Post": np.array(THEMES) == "post",
    "Rare": LUCK > 0.98,
}


@pytest.fixture(scope="module")
def model():
    fitted = TopicModel(3, embeddings="builtin").fit(TEXTS)
    names = {"food": "Meals", "hotel": "Rooms", "post": "Post"}
    return fitted.rename({topic_of(fitted, theme): name for theme, name in names.items()})


def reviewed(model, rows=200, truth=TRUTH, **options):
    sheet = model.review(rows, **options)
    sheet["codes"] = [[name for name, has in truth.items() if has[row - 1]] for row in sheet["row"]]
    return copy.copy(model).read_review(sheet, X=TEXTS)


def checks(model):
    return {topic.name: topic.checked for topic in model.topics_}


def test_intervals_hold_the_true_shares_and_beat_a_plain_sample(model):
    held, widths = [], []
    for seed in range(15):
        found = checks(reviewed(model, seed=seed))
        held += [own.low <= TRUTH[name].mean() <= own.high for name, own in found.items()]
        widths.append(found["Rooms"].high - found["Rooms"].low)
        assert found["Meals"].precision < 0.9
    assert np.mean(held) >= 0.9
    assert np.mean(widths) < 1.96 * (0.25 * 0.75 / 200) ** 0.5  # half of a plain interval
    assert (
        dict(zip(model.get_feature_names_out(), model.topics_, strict=True))["Meals"].share > 0.45
    )


def test_no_row_scores_a_model_that_it_trained(model):
    """Codes that no word foretells can be learned by heart, and only by heart."""
    noise = {"Noise": LUCK < 0.3}
    own = checks(reviewed(model, 120, noise))["Noise"]
    assert own.precision < 0.5
    assert own.high - own.low > 0.9 * 2 * 1.96 * (own.share * (1 - own.share) / 120) ** 0.5


def test_with_every_row_coded_the_share_is_exact(model):
    for name, own in checks(reviewed(model, 5000)).items():
        assert (own.low, own.share, own.high) == pytest.approx((TRUTH[name].mean(),) * 3)
        assert own.more_rows == 0


def test_as_many_more_rows_as_it_says_halve_an_interval(model):
    first = reviewed(model, 100)
    first._documents = model._documents
    before = checks(first)["Meals"]
    after = checks(reviewed(first, before.more_rows))["Meals"]
    assert after.rows == 100 + before.more_rows
    assert (after.high - after.low) / (before.high - before.low) == pytest.approx(0.5, abs=0.08)


def test_uncertain_rows_teach_but_check_nothing(model):
    taught = reviewed(model, 100, uncertain=True)
    assert set(checks(taught).values()) == {None}
    assert not np.allclose(taught.transform(TEXTS[:9])[:, :3], model.transform(TEXTS[:9]))

    first = reviewed(model)
    first._documents = model._documents
    wrong = {name: ~has if name == "Rooms" else has for name, has in TRUTH.items()}
    own = checks(reviewed(first, 100, wrong, uncertain=True))["Rooms"]
    assert own.rows == 200
    assert own.low <= TRUTH["Rooms"].mean() <= own.high


def test_a_row_stands_for_its_own_file_and_a_chosen_row_for_no_other():
    turns, is_random = np.array([0, 1, 1, 2, 3, 3, 3, 3]), np.array([0, 1, 1, 0, 1, 1, 1, 1], bool)
    files = np.array([0, 0, 0, 0, 0, 0, 1, 1])
    weights = row_weights(turns, is_random, files, np.array([100, 30]))
    assert weights.tolist() == pytest.approx([1, 24.625, 24.625, 0.5, 24.625, 24.625, 15, 15])
    # A file without a sample is made up for by the others.
    assert row_weights(turns, is_random, files, np.array([100, 30, 70])).sum() == pytest.approx(200)


def test_the_gradient_is_that_of_the_loss(model):
    learner, chance = Learner.of(model._model, model._documents), np.random.default_rng(0)
    examples = Examples(np.arange(30), chance.random((30, 3)) < 0.4, chance.random((30, 3)) < 0.8)
    loss = Loss(learner, examples)
    start = 0.1 * chance.normal(size=loss.size)
    steps = approx_fprime(start[:40], lambda own: loss(np.append(own, start[40:]))[0], 1e-3)
    np.testing.assert_allclose(loss(start)[1][:40], steps, rtol=0.02, atol=0.05)


def test_copies_of_a_text_have_keys_of_their_own_in_any_order():
    first, second = text_keys(["a", "b", "a", "é"]), text_keys(["Ã©", "a", "a", "b"])
    assert (len({*first}), sorted(first)) == (4, sorted(second))


@pytest.mark.parametrize(
    ("first", "second", "is_slip"),
    [
        ("delivery", "delivrey", True),
        ("food", "fodo", True),
        ("refund", "refunds", True),
        ("food & drink", "food and drink", True),
        ("cancelled flight", "canceled flights", True),
        ("late flight", "bad flight", False),
        ("gate 1", "gate 2", False),
        ("bar", "car", False),
    ],
)
def test_slips_of_the_pen_are_told_from_other_names(first, second, is_slip):
    assert (is_near(first, second), is_near(second, first)) == (is_slip, is_slip)
