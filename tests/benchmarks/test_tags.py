"""The benchmark of taggers, on posts whose tags follow from their words."""

from benchmarks.tags.scoring import Split, compare
from tests.reviews import reviews


def test_every_tagger_finds_planted_tags_and_our_sure_tags_are_right():
    (texts, themes), (new_texts, new_themes) = reviews(120), reviews(30, seed=1)
    tags, new_tags = ([[theme] for theme in own] for own in (themes, new_themes))
    methods = compare(Split(texts, tags, new_texts, new_tags, "en"), None, "builtin")["methods"]
    assert {name: own["f1@1"] for name, own in methods.items()} == dict.fromkeys(methods, 1)
    sure, _, right = methods["ours"]["calibration"][-1]
    assert sure == right == 30
