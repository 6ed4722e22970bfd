"""The weights of `tan-ntm keywords find`, and their record."""

import json

from benchmarks.catalogue import RESULTS
from benchmarks.keywords.corpora import Part
from benchmarks.keywords.weights import Examples, fit_weights
from reproduce.data.abstracts import planted_abstracts
from tan_ntm_tf.apps.keywords.finder import Finder
from tan_ntm_tf.apps.keywords.settings import Wishes
from tan_ntm_tf.apps.keywords.text import Reader
from tan_ntm_tf.apps.keywords.weights import WEIGHTS


def test_fitted_weights_find_planted_keywords():
    data = planted_abstracts(40)
    weights = fit_weights([Examples.of(Part("en", data.texts["train"], data.keywords["train"]))])
    assert list(weights) == list(WEIGHTS)
    finder = Finder(Reader.for_texts(data.texts["test"], "en"), weights)
    for text, keywords in zip(data.texts["test"], data.keywords["test"], strict=True):
        assert finder.find(text, Wishes(1))[0].text in keywords


def test_the_record_is_of_the_weights_that_ship_and_of_a_clean_commit():
    record = json.loads((RESULTS / "keywords.json").read_bytes())
    assert (record["weights"], len(record["commit"])) == (WEIGHTS, 12)
