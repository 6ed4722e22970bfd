"""The default tagger, on planted tags."""

import csv
import json
import pickle

import numpy as np
import pytest
from sklearn.base import clone

from tan_ntm_tf import KeyphraseGenerator, TanNtmError
from tan_ntm_tf.apps.keyphrases.ranking.evidence import Occurrences
from tan_ntm_tf.apps.keyphrases.ranking.posts import Posts
from tan_ntm_tf.apps.keyphrases.text import PATTERN
from tan_ntm_tf.text.tokens import Tokeniser
from tests.helpers import contents, csv_rows, csv_text, write
from tests.reviews import reviews

NAMES = {"food": "Eating-Out", "hotel": "=hôtel", "post": "C++"}


def tagged(count, seed):
    """A theme's tag is certain, and so is one that is in the text. "Lucky" falls on 40% of food."""
    (texts, themes), luck = reviews(count, seed), np.random.default_rng(seed).random(count)
    tags = [[NAMES[theme]] for theme in themes]
    for own, text, theme, number in zip(tags, texts, themes, luck, strict=True):
        own += ["Pillows"] if "pillow" in text else []
        own += ["Lucky"] if theme == "food" and number < 0.4 else []
    return texts, tags


@pytest.fixture(scope="module")
def ranker():
    return KeyphraseGenerator(embeddings="builtin").fit(*tagged(400, 0))


def test_sure_tags_are_found_and_a_chance_is_how_often_it_is_right(ranker):
    texts, tags = tagged(200, 1)
    assert [*map(set, ranker.predict(texts, threshold=0.75))] == [
        {*own} - {"Lucky"} for own in tags
    ]
    chances = [dict(own)["Lucky"] for own in ranker.generate(texts, top=5)]
    is_food = np.array(["Eating-Out" in own for own in tags])
    assert np.mean(chances, where=is_food) == pytest.approx(0.4, abs=0.08)
    assert np.mean(chances, where=~is_food) < 0.05
    assert ranker._model.summary.scores["f1@1"] > 0.7


def test_a_post_gets_only_known_tags_and_may_get_none(ranker):
    texts = ["It was by the way of it, and so on.", "", None, "xyzzy"]
    assert ranker.predict(texts) == [[]] * 4
    assert {*ranker.predict(["pizza"], top=50)[0]} == {*NAMES.values(), "Pillows", "Lucky"}
    with pytest.raises(TanNtmError, match="from 0 to 1"):
        ranker.predict(texts, threshold=30)


def test_tags_are_found_by_their_stems_with_their_first_place():
    def read(*texts):
        return Posts.read(texts, Tokeniser(PATTERN), "en", None)

    posts = read("Decision trees\nOne tree, or a decision tree?", "decision, then a tree")
    found = Occurrences.find(posts, read("tree", "trees", "decision tree", "forest"))
    assert found.counts.toarray().tolist() == [[3, 3, 2, 0], [1, 1, 0, 0]]
    assert found.in_title.toarray().tolist() == [[1, 1, 1, 0], [0, 0, 0, 0]]
    assert found.earliness.toarray()[:, 0].tolist() == pytest.approx([2**-0.5, 4**-0.5])


def test_a_saved_ranker_gives_the_same_and_holds_no_word(ranker, tmp_path):
    texts = tagged(5, 2)[0]
    ranker.save(tmp_path / "model")
    loaded = pickle.loads(pickle.dumps(KeyphraseGenerator.load(tmp_path / "model")))
    assert loaded.explain(texts) == ranker.explain(texts)
    assert clone(loaded).get_params() == ranker.get_params()
    assert b"pizza" not in b"".join(contents(tmp_path / "model").values())


def test_no_term_of_one_post_is_kept():
    texts, tags = tagged(40, 0)
    private = "The pizza was cold. Write to quorvel@example.org about Zindrapine today."
    model = KeyphraseGenerator(embeddings="builtin").fit(
        [*texts, private, private], [*tags, ["a"], ["a"]]
    )
    assert [*map(len, model.predict(["zindrapine quorvel", "pizza"], top=1))] == [0, 1]


@pytest.mark.parametrize(
    "texts", [["same post"] * 6, [f"post on {w}" for w in ["ab", "cd", "ef", "gh", "ij", "kl"]]]
)
def test_posts_that_share_no_tag_get_a_warning(texts):
    with pytest.warns(UserWarning, match="Few tags"):
        model = KeyphraseGenerator(embeddings="builtin").fit(texts, [*"uvwxyz"])
    assert len(model.predict(texts, top=2)[0]) == 2


def test_the_commands_say_why_by_words_and_rows(tan_ntm, tmp_path):
    texts, tags = tagged(80, 0)
    rows = [["", "lonely"], *zip(texts, map("|".join, tags), strict=True)]
    source = write(tmp_path / "posts.csv", csv_text([["text", "tags"], *rows]))
    assert (
        "could not be downloaded"
        in tan_ntm("keyphrases", "fit", source, "--out", tmp_path / "m")[2]
    )
    new = write(tmp_path / "new.csv", csv_text([["text"], ["The towel and the pillows of my bed"]]))
    assert (
        tan_ntm(
            "keyphrases", "generate", tmp_path / "m", new, "--why", "--out", tmp_path / "a.csv"
        )[0]
        == 0
    )
    (row,) = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    columns = (
        row[name].lstrip("'").split("; ")
        for name in ("keyphrases", "keyphrase_words", "similar_rows")
    )
    found = {tag: (words, numbers) for tag, words, numbers in zip(*columns, strict=True)}
    assert (found.keys(), found["Pillows"][0].split(", ")[0]) == ({"=hôtel", "Pillows"}, "pillows")
    for tag, (_, numbers) in found.items():
        assert [tag in rows[int(number) - 1][1] for number in numbers.split(", ")] == [True] * 3


def test_a_real_word_that_no_post_had_is_tagged_by_its_meaning(ranker):
    assert ranker.predict(["Spaghetti"], top=1) == [["Eating-Out"]]


def test_why_cites_rows_as_the_file_has_them_with_its_blank_ones(tan_ntm, tmp_path):
    rows = [[text, "; ".join(tags)] for text, tags in zip(*tagged(60, 0), strict=True)]
    rows[1:1] = [["", ""], []]
    posts = write(tmp_path / "posts.csv", csv_text([["text", "tags"], *rows]))
    tagger, out = tmp_path / "tagger", tmp_path / "out.csv"
    assert tan_ntm("keyphrases", "fit", posts, "--out", tagger, "--embeddings", "builtin")[0] == 0
    tan_ntm("keyphrases", "generate", tagger, posts, "--out", out, "--top", 1, "--why")
    last = csv_rows(out)[-1]
    assert last[-1].split(", ")[0] == str(len(rows))


def test_score_keeps_a_comma_that_the_other_file_shows_to_be_within_a_tag(tan_ntm, tmp_path):
    ours = write(tmp_path / "a.csv", csv_text([["id", "tags"], [1, "Food, drink"], [2, "Staff"]]))
    gold = csv_text([["id", "tags"], [1, "Food, drink; Beds"], [2, "Staff"]])
    printed = tan_ntm("keyphrases", "score", ours, write(tmp_path / "b.csv", gold), "--json")[1]
    assert json.loads(printed)["precision@1"] == 1

    write(ours, csv_text([["id", "tags"], [1, "Beds|Food"], [2, "Staff"]]))
    printed = tan_ntm("keyphrases", "score", ours, tmp_path / "b.csv", "--json")[1]
    assert json.loads(printed)["precision@1"] == 1  # bars still part tags
