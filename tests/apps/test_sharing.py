"""The three applications read text alike, and none saves what only one document had."""

import zipfile

import pytest

from tan_ntm_tf import KeyphraseGenerator, KeywordExtractor
from tan_ntm_tf.apps.keyphrases.text import PATTERN, read_post, tag_phrase
from tan_ntm_tf.apps.keywords.candidates import KnownKeywords, find_candidates
from tan_ntm_tf.apps.keywords.text import Reader
from tan_ntm_tf.apps.tags import as_tag_lists
from tan_ntm_tf.text.tokeniser_learning import learn_tokeniser
from tests.helpers import contents
from tests.reviews import reviews

PRIVATE = "The pizza was cold. Write to quorvel.blenk@example.org about Zindrapine for pizzas."


@pytest.mark.parametrize(
    "model",
    [KeyphraseGenerator(epochs=1, random_state=None), KeywordExtractor(random_state=None)],
    ids=["tagger", "extractor"],
)
def test_a_saved_model_has_nothing_of_one_document_but_its_tags(model, tmp_path):
    texts = [*reviews(30)[0], PRIVATE, PRIVATE]
    tags = [[text.split()[1]] for text in texts[:-1]] + [["ownword"]]
    model.fit(texts, tags).save(tmp_path / "model")
    with zipfile.ZipFile(next(tmp_path.glob("model/network*"))) as network:
        saved = b"".join([*contents(tmp_path / "model").values(), network.read("config.json")])
    assert b"ownword" in saved
    assert not [word for word in (b"quorvel", b"zindrapin", b"pizzas") if word in saved.lower()]


def test_a_word_of_one_document_is_as_surprising_as_if_it_were_kept():
    texts = ["soup bread", "soup wine", "soup bread tea"]
    (words,) = KeywordExtractor(n_topics=2).fit(texts).surprisal(texts[1:2])
    assert words[0].surprisal == pytest.approx(0, abs=1e-6)
    assert 1 < words[1].surprisal < 1.59  # weight 2, of 2 and two more from 1 to 2


def candidates(text, *others):
    reader = Reader.for_texts([text, *others] * 20)
    document = reader.read(text)
    found = find_candidates(document, KnownKeywords()).items()
    return {reader.spelled(document.written(at[0], 1 + key.count(" "))) for key, at in found}


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("Nous sommes à l'école, et c'est pour l'été", {"école", "été"}, {"l'école"}),
        ("Questo è il libro dell'anno, e non di più", {"anno"}, {"dell'anno"}),
        ("We made it in R, for the IT desk, with C++", {"R", "IT desk", "C++"}, {"it"}),
        ("It is my back pain that I call about", {"back pain"}, set()),
        ("The infor-\nmation is in the caf&eacute;", {"information", "café"}, {"mation"}),
        ("RT @acme: I am in London\nPizza is good", {"Pizza"}, {"London Pizza", "acme", "RT"}),
        ("It is about tides. © 2020 Elsevier", {"tides"}, {"Elsevier"}),
        ("배송이 지연, 배송은 문제", {"배송"}, {"배송이", "배송은"}),
        ("我的包裹还没有送到。密码错误。", {"包裹", "密码错误"}, {"送到。密码"}),
    ],
)  # fmt: skip
def test_what_can_be_a_keyword(text, wanted, unwanted):
    found = candidates(f"A title\n{text}" if text.isascii() or "©" in text else text)
    assert (wanted - found, unwanted & found) == (set(), set())


def test_surprisal_names_places_in_the_text_as_it_was_given():
    text = "fish &amp; chips at the caf&eacute; today"
    (words,) = KeywordExtractor().fit([text, "fish at the shop"]).surprisal([text])
    assert [text[word.start : word.end] for word in words] == text.replace("&amp; ", "").split()


def test_a_post_and_its_tags_are_split_alike_without_spaces():
    text = "我的包裹丢了，忘记密码。"
    tokeniser, _ = learn_tokeniser([text], "auto", PATTERN, keeps_case=False)
    phrase = tag_phrase("忘记密码", tokeniser)
    assert phrase == ("忘记", "密码")
    assert read_post(text, 99, tokeniser).spelling(phrase) == "忘记密码"


@pytest.mark.parametrize(
    "cell",
    [
        "['a b' 'c']", "['a b'\n 'c']", '{"a b",c}', "{a b,c}", "{'a b', 'c'}", "('a b', 'c')",
        "[a b, c]", 'c("a b", "c")', "array(['a b', 'c'], dtype=object)", '["a b", "c", null]',
    ],
)  # fmt: skip
def test_a_list_of_tags_however_a_program_printed_it(cell):
    assert as_tag_lists([cell, "[]", "{}", "R&amp;D; e"]) == [["a b", "c"], [], [], ["R&D", "e"]]
