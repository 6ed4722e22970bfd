"""From raw strings to word ids."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text import tokens
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.languages import language_code
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.tokens import fold, require_spaces, split
from tan_ntm_tf.text.vocabulary import learn_lexicon

LEXICON = Lexicon("en", ["a", "b", "ab", "bc", "ß"], {"a": 1, "b": 2, "a b": 3, "b c": 4, "ss": 5})


def learn(texts, language="auto", stop_words=()):
    """Other documents are added, so that no word is in too many."""
    others = [f"filler{number // 2}" for number in range(2 * len(texts))]
    return learn_lexicon(split([*texts, *others]), language, stop_words)


def words_of(lexicon, text):
    return [lexicon.words[token - 1] for token in lexicon.encode([text]).tokens]


@pytest.mark.parametrize(
    ("language", "texts", "expected"),
    [
        ("en", ["The dogs were in the houses", "It is a dog and a house"], ["dog", "house"]),
        ("de", ["Die Hunde sind in den Häusern", "Der Hund und das Haus"], ["hund", "haus"]),
        (
            "fr",
            ["Les chevaux sont dans l'église", "Le cheval et des églises"],
            ["cheval", "église"],
        ),
        ("es", ["Los perros están en las ciudades", "El perro y la ciudad"], ["perro", "ciudad"]),
    ],
)
def test_the_language_is_found_and_gives_stop_words_and_lemmas(language, texts, expected):
    lexicon = learn(texts * 2)
    assert lexicon.language == language
    assert [words_of(lexicon, text) for text in texts] == [expected, expected]


def test_a_minority_language_loses_its_stop_words_but_not_those_that_are_native_words():
    english = "They were about to pour all of the wine for us, and then it was over"
    french = "Nous avons pris le fromage pour elle et pour vous, mais ce n'est pas très cher"
    lexicon = learn([english] * 9 + [french] * 3)
    assert lexicon.language == "en"
    assert words_of(lexicon, "pour, mais, pas, fromage, et, nous") == ["pour", "fromage"]


def test_no_language_keeps_every_form():
    assert words_of(learn(["the dogs", "the dogs"], "none"), "The DOGS") == ["the", "dogs"]


def test_case_and_the_encoding_of_accents_do_not_matter():
    assert fold("Straße") == fold("STRASSE") == fold("Stra\u00adße")
    lexicon = learn(["Straße café", "Straße, Café"], "none")
    assert words_of(lexicon, unicodedata.normalize("NFD", "STRASSE CAFÉ")) == ["straße", "café"]


def test_a_frequent_pair_is_a_phrase_unless_punctuation_parts_it():
    lexicon = learn([f"We flew to New York, day{n}" for n in range(6)] + ["a new car"] * 2, "en")
    assert words_of(lexicon, "new YORK") == ["new york"]
    assert words_of(lexicon, "It is new. York") == []
    assert lexicon.encode(["new", "york"]).lengths.tolist() == [0, 0]


def test_addresses_markup_and_mail_headers_give_no_words():
    lexicon = learn(["pizza, won, br", "pizza, won, br"], "none")
    text = "www.pizza.org a@pizza.org <br /> won't\nOrganization: pizza\n\x1b[32mpizza"
    assert words_of(lexicon, text) == ["pizza"]


def test_a_users_stop_word_stops_its_inflections_and_may_be_a_phrase():
    lexicon = learn(["Hotels, hotel, room service, bed"] * 6, "en", ["HOTELS", "Room Service"])
    assert words_of(lexicon, "hotel hotels room service") == ["room", "service"]


def test_rare_and_ubiquitous_words_are_left_out():
    texts = ["common once", "common twice", "common twice", "common", "common"]
    assert learn_lexicon(split(texts), "none").words == ["twice"]


def test_of_two_overlapping_phrases_the_first_wins():
    assert words_of(LEXICON, "a b c, b c a") == ["ab", "bc", "a"]


@given(st.text("abcß ,\n😀\u0301A", max_size=20))
def test_spans_cut_out_the_tokens_of_the_original_text(text):
    pieces = [text[start:end] for start, end in LEXICON.spans(text)]
    assert [words_of(LEXICON, piece) for piece in pieces] == [[w] for w in words_of(LEXICON, text)]


def test_text_without_spaces_gets_advice_and_its_tokens_are_words():
    with pytest.raises(InputError, match="tokens"):
        require_spaces(["这家餐厅的菜非常好吃服务也很好"] * 5)
    require_spaces(["这家 餐厅 的 菜 非常 好吃"] * 5)
    assert words_of(learn(["餐厅 的 菜"] * 2, "zh"), "菜 的 餐厅") == ["菜", "餐厅"]


def test_an_unknown_language_and_too_many_words_are_refused(monkeypatch):
    assert language_code("German") == "de"
    with pytest.raises(InputError, match=r"klingon.*de, el, en"):
        language_code("klingon")
    monkeypatch.setattr(tokens, "MAX_SPELLINGS", 3)
    with pytest.raises(InputError, match="limit"):
        split(["a b c d"])


def test_a_line_that_four_texts_share_is_left_out_however_it_is_written():
    texts = [
        "one\nSent by Müller & Co., Berlin\nend",
        "two\r\n> SENT BY MÜLLER & CO., BERLIN\r\n",
        "three\nSent by Mu\u0308ller <a@example.org> & Co., Berlin",
        "Sent by Müller & Co., 10115 Berlin\nfour",
    ]
    assert without_boilerplate(texts) == (["one\n\nend", "two\r\n\n", "three\n", "\nfour"], 1)
    assert without_boilerplate(texts[:3]) == (texts[:3], 0)


@pytest.mark.parametrize(
    "texts",
    [
        ["The delivery was much too slow\n"] * 9,
        ["The delivery was much too slow\nand nobody answered the phone"] * 9,
        [f"Price\nDelivery\n{own}" for own in "abcdefghi"],
        [f"The delivery was much too slow\nThe price was much too high\n{n}" for n in range(9)],
    ],
    ids=["one line", "copies", "short lines", "no line of its own"],
)
def test_answers_that_merely_agree_are_kept(texts):
    assert without_boilerplate(texts) == (texts, 0)


def test_an_escaped_accent_leaves_no_piece_of_its_word():
    lexicon = learn([r"tr\u00e8s \u00e9t\u00e9 pizza\u2026pasta\n\u00fcber"] * 3, "none")
    assert {word for word in lexicon.words if "filler" not in word} == {"pizza", "pasta"}
