"""Folders of format 2 give the outputs that they gave. Those in `tests/saved` are never made again.

The topic models there have a few random word vectors in place of WordLlama's, to keep them small.
"""

import json

import numpy as np
import pytest

from tan_ntm_tf import KeyphraseGenerator, KeywordExtractor, TopicModel
from tests.helpers import ROOT

pytestmark = pytest.mark.filterwarnings("ignore:.*no known word")


@pytest.fixture(params=["small", "real"])
def released(request):
    """Gives a kind of model's folder, and what the release gave for a few texts."""

    def find(kind):
        if request.param == "small":
            folder = ROOT / "tests/saved" / f"{kind}-2"
            return folder, json.loads(folder.with_suffix(".json").read_bytes())
        folder = request.getfixturevalue("real")("../saved/dbf9e5b")
        return folder / kind, json.loads((folder / "expected.json").read_bytes())[kind]

    return find


def test_a_topic_model_with_every_kind_of_edit(released):
    check_topics(*released("topics"))


@pytest.mark.parametrize("encoder", ["words", "transformer", "pretrained"])
def test_a_topic_model_with_another_encoder_and_after_saving_it_again(encoder, tmp_path):
    folder = ROOT / "tests/saved" / f"topics-2-{encoder}"
    expected = json.loads(folder.with_suffix(".json").read_bytes())
    TopicModel.load(folder).save(tmp_path / "again")
    summary = check_topics(tmp_path / "again", expected)._model.summary
    assert summary.choices()["Encoder"] == encoder + " (tiny)" * (encoder == "pretrained")


def check_topics(folder, expected):
    model = TopicModel.load(folder)
    assert list(model.get_feature_names_out()) == expected["names"]
    assert model.predict(expected["texts"]).tolist() == expected["top"]
    proportions = model.transform(expected["texts"])
    np.testing.assert_allclose(proportions, expected["proportions"], atol=1e-5)
    return model


@pytest.mark.parametrize(
    ("kind", "estimator", "field"),
    [("tagger", KeyphraseGenerator, "tags"), ("extractor", KeywordExtractor, "keywords")],
)
def test_a_tagger_and_an_extractor(released, kind, estimator, field):
    folder, expected = released(kind)
    top = max(map(len, expected[field]))
    assert estimator.load(folder).predict(expected["texts"], top=top) == expected[field]
