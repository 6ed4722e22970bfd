"""From raw strings to word ids."""

import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tan_ntm_tf.errors import InputError
from tan_ntm_tf.text import privacy, tokens, vocabulary
from tan_ntm_tf.text.boilerplate import without_boilerplate
from tan_ntm_tf.text.languages import LANGUAGES, language_code, stop_words
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.patterns import TOKEN, fold
from tan_ntm_tf.text.tokens import Tokeniser, split
from tan_ntm_tf.text.vocabulary import learn_lexicon

TABLE = {"a": 1, "b": 2, "a b": 3, "b c": 4, "ss": 5}
LEXICON = Lexicon("en", ["a", "b", "ab", "bc", "ß"], TABLE, Tokeniser(TOKEN, unescapes=True))


@pytest.fixture(autouse=True)
def copies_count_as_documents(monkeypatch):
    """So that a test can repeat one line. test_privacy.py has the real rule."""
    for module in (privacy, vocabulary):
        monkeypatch.setattr(module, "is_original", lambda corpus: np.ones(len(corpus.tokens), bool))


def learn(texts, language="auto", stop_words=()):
    """Other documents are added, among which a phrase can stand out."""
    others = [f"filler{number // 2}" for number in range(2 * len(texts))]
    return learn_lexicon([*texts, *others], language, stop_words)[0]


def alone(lines, language="auto"):
    """A lexicon in which no two words make a phrase."""
    return learn_lexicon([line for line in lines for _ in range(3)], language)[0]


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
    assert words_of(lexicon, "It is new. York") == ["new", "new york"]
    assert lexicon.encode(["new", "york"]).lengths.tolist() == [1, 1]


def test_addresses_markup_and_mail_headers_give_no_words():
    lexicon = learn(["pizza, won, br", "pizza, won, br"], "none")
    text = "www.pizza.org a@pizza.org <br /> won't\nOrganization: pizza\n\x1b[32mpizza"
    assert words_of(lexicon, text) == ["pizza"]


def test_a_users_stop_word_stops_its_inflections_and_may_be_a_phrase():
    lexicon = learn(["Hotels, hotel, room service, bed"] * 6, "en", ["HOTELS", "Room Service"])
    assert words_of(lexicon, "hotel hotels room service") == ["room", "service"]


def test_a_rare_word_is_left_out_and_the_main_subject_stays():
    texts = ["common once", "common twice", "common twice", "common", "common"]
    assert learn_lexicon(texts, "none")[0].words == ["common", "twice"]


def test_of_two_overlapping_phrases_the_first_wins():
    assert words_of(LEXICON, "a b c, b c a") == ["ab", "bc", "a"]


@given(
    st.lists(st.sampled_from([*"abcß ,\n😀\u0301A", "&amp;", "&szlig;"]), max_size=20).map("".join)
)
def test_spans_cut_out_the_tokens_of_the_original_text(text):
    pieces = [text[start:end] for start, end in next(LEXICON.spans([text]))]
    assert [words_of(LEXICON, piece) for piece in pieces] == [[w] for w in words_of(LEXICON, text)]


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("zh", "我的包裹还没有送到，忘记密码了。", ["包裹", "送到", "忘记", "密码"]),
        ("ja", "パスワードを忘れました。配達が遅いです。", ["パスワード", "忘れ", "配達", "遅い"]),
        ("th", "พัสดุยังไม่มาถึงและฉันลืมรหัส", ["พัสดุ", "ลืม", "รหัส"]),
    ],
)
def test_text_without_spaces_is_split(language, text, words):
    lexicon = alone([text])
    assert (lexicon.language, words_of(lexicon, text)) == (language, words)
    assert [text[start:end] for start, end in next(lexicon.spans([text]))] == words


def test_text_that_the_user_has_split_stays_so_however_long_its_words():
    lexicon = alone(["クレジットカード会社 の 支払い が 遅い"])
    assert not lexicon.tokeniser.segments
    assert "クレジットカード会社" in lexicon.words


def test_names_and_codes_are_words_apart_from_the_stop_words_that_they_look_like():
    lines = ["We ask the IT desk, and it helps us", "The WHO warned the US, who then left"]
    lines += ["Plots in R, builds in C++ or C#", "My 401k fell on the 2nd, as did the R&D"]
    lexicon = alone(lines)
    assert words_of(lexicon, "IT, it, US, U.S., us, WHO, who") == ["IT", "US", "US", "WHO"]
    assert words_of(lexicon, "R, r, c++, C#, 401K, 2nd, R&amp;D") == [
        "R",
        "C++",
        "C#",
        "401k",
        "R&D",
    ]
    assert {"WHO", "C++"} <= set(alone(lines * 2).words)  # often enough for phrases
    assert words_of(lexicon, "WE ASK WHO DID IT") == ["ask"]


def test_emphasis_makes_no_acronym():
    assert alone(["The soup was NOT hot, and SO very thin"]).tokeniser.cased == []


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("Frames on the CAN bus are lost", "CAN"),
        ("Children with ALL were treated", "ALL"),
        ("We measured NO in the breath", "NO"),
        ("IT Support never calls", "IT"),
        ("The SOON programme ended", "SOON"),
    ],
)
def test_an_acronym_may_spell_any_function_word(line, word):
    lexicon = alone([line, "We can do it all soon, and no one is the worse"], "en")
    assert words_of(lexicon, f"{word}, {word.lower()}") == [word]


def test_among_emphasis_an_acronym_shows_by_the_word_before_it():
    plain = ["I can see that it is all there, and we can say that all is well"] * 30
    stressed = ["It is NOT good, and it is ALL there, and it is SO late"] * 6
    acronym = ["The fault is on the CAN bus"] * 4
    assert learn_lexicon(plain + stressed + acronym, "en")[0].tokeniser.cased == ["CAN"]


@pytest.mark.parametrize(
    "markup",
    [
        "<style>\np.MsoNormal {color:black}\n</style><h2>", '<o:p></o:p><blockquote\n class="a b">',
        "<script>if (width<size) { color() }</script>", "<!--[if mso]><b>color</b><![endif]-->",
        "<!DOCTYPE html>", "<@U01ABCDEF> has joined the channel", "<#C024BE7LR|general> <!here>",
        ":slightly_smiling_face::wave:", "'@acmehelp",
    ],
)  # fmt: skip
def test_what_html_and_chats_put_around_a_text_gives_no_words(markup):
    lexicon = alone([f"{markup} pizza", "if size < width, std::vector::size: 3"], "en")
    assert words_of(lexicon, f"{markup} pizza") == ["pizza"]
    assert words_of(lexicon, "size < width > std::vector::size") == [
        "size", "width", "std", "vector", "size",
    ]  # fmt: skip


def test_content_words_survive_and_a_particle_or_a_negation_makes_a_phrase():
    lines = ["I cannot top up", "The lift is not working", "They took my call", "It is my back"]
    lexicon = learn([f"{line}, on day{n}" for n in range(6) for line in lines])
    assert {"top up", "not working", "call", "back"} <= set(lexicon.words)
    assert not {"up", "not", " up"} & set(lexicon.words)


@pytest.mark.parametrize(
    ("language", "nouns", "function_words"),
    [
        ("ru", "работа город дорога вода земля время жизнь дом", "и в не что который"),
        ("pt", "trabalho tempo sistema estado valor casa", "de não uma também"),
        ("it", "lavoro casa governo giorno stato paese", "di non dell anche"),
        ("vi", "nhà nước người việc năm ngày", "và của là không"),
        ("fr", "été état valeur force avions or", "le qu très"),
        ("el", "κουτί δέμα", "είναι από της ΕΙΝΑΙ"),
        ("en", "call back top bill fire system move name part side front show", "the of was"),
    ],
)
def test_stop_lists_have_function_words_alone(language, nouns, function_words):
    assert not stop_words(language) & {*map(fold, nouns.split())}
    assert {*map(fold, function_words.split())} <= stop_words(language)


def test_every_language_has_stop_words():
    assert min(len(stop_words(language)) for language in LANGUAGES) >= 5


@pytest.mark.parametrize(
    ("lines", "variants", "word"),
    [
        (["iptal"], ["İPTAL", "İptal", "I\u0307ptal"], "iptal"),
        (["bu ışık ve bir şey için"], ["IŞIK", "Işık"], "ışık"),
        (["می\u200cخواهم"], ["میخواهم", "می خواهم"], "می\u200cخواهم"),
        (["کتاب", "کتاب\u200cها"], ["کتابها", "کتاب\u200cهای", "کتاب"], "کتاب"),
        (["배송이", "배송은"], ["배송", "배송을", "배송에서"], "배송"),
        (["고양이", "고양이가"], ["고양이", "고양이를"], "고양이"),
        (["information"], ["infor-\nmation", "in\xad\r\nfor-\n mation"], "information"),
        (["caf&eacute;"], ["café", "caf&#233;", "&lt;b&gt;caf&amp;eacute;"], "café"),
    ],
)
def test_one_word_however_it_is_written(lines, variants, word):
    lexicon = alone(lines)
    assert [words_of(lexicon, variant) for variant in variants] == [[word]] * len(variants)


@pytest.mark.parametrize("mark", ["\n", "\r\n", ". ", " । ", "。", " — ", " | ", "… ", '" "'])
def test_no_phrase_spans_a_line_or_a_sentence(mark):
    lexicon = learn([f"Sent from London{mark}Pizza for guest{n}" for n in range(8)], "en")
    assert words_of(lexicon, "London Pizza") == ["london", "pizza"]


@pytest.mark.parametrize(
    "noise",
    [
        "N/A", "nil.", "No comment", " not applicable ", "Keine Angabe", "[No abstract available]",
        "RT @acmehelp:", "It is so. © 2020 Elsevier B.V. All rights reserved.",
        "© 2018 Elsevier Ltd. It is so.", "It is so. (C) 2015 Elsevier Inc.",
    ],
)  # fmt: skip
def test_non_answers_handles_and_copyright_notes_give_no_words(noise):
    others = ["the comment is applicable", "the RT test is nil risk", "rights in an abstract"]
    lexicon = alone([noise, *others], "en")
    assert words_of(lexicon, noise) == []
    assert words_of(lexicon, "an RT comment, applicable") == ["rt", "comment", "applicable"]


def test_an_unknown_language_and_too_many_words_are_refused(monkeypatch):
    assert language_code("German") == "de"
    with pytest.raises(InputError, match=r"klingon.*de, el, en"):
        language_code("klingon")
    monkeypatch.setattr(tokens, "MAX_SPELLINGS", 3)
    with pytest.raises(InputError, match="limit"):
        split(["a b c d"], Tokeniser(TOKEN))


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
        [
            f"The parcel arrived damaged and late\nRaised at {a} {b}"
            for a, b in ["ab", "cd"] * 2 + ["ef", "gh"]
        ]
        + ["Another subject"] * 2,
        [f"Ticket of user {own}\nThe card was charged twice" for own in "abcde"]
        + ["Another subject"],
        [f"Price\nDelivery\n{own}" for own in "abcdefghi"],
        [f"The delivery was much too slow\nThe price was much too high\n{n}" for n in range(9)],
    ],
    ids=["one line", "copies", "form", "form after an id", "short lines", "no line of its own"],
)
def test_answers_that_merely_agree_are_kept(texts):
    assert without_boilerplate(texts) == (texts, 0)


def test_an_escaped_accent_leaves_no_piece_of_its_word():
    lexicon = learn([r"tr\u00e8s \u00e9t\u00e9 pizza\u2026pasta\n\u00fcber"] * 3, "none")
    assert {word for word in lexicon.words if "filler" not in word} == {"pizza", "pasta"}


def test_a_signature_after_enough_words_is_left_out():
    own = "My {} came three days late and the box was wet through on one side"
    texts = [own.format(item) for item in ("lamp", "desk", "rug", "vase")] + ["No line is shared"]
    signed = [f"{text}\nAcme Shipping, the fastest in town" for text in texts[:4]] + texts[4:]
    assert [text.strip() for text in without_boilerplate(signed)[0]] == texts
