"""No application saves a word of one document, an e-mail address or a phone number."""

import json

import pytest

from tan_ntm_tf import KeyphraseGenerator, KeywordExtractor, TopicModel
from tan_ntm_tf.text.privacy import as_corpus, is_original, without_contacts
from tan_ntm_tf.text.vocabulary import learn_lexicon
from tests.reviews import reviews

OTHERS = reviews(30)[0]
PRIVATE = "Both hotels were booked by Quorvel Blenkarth, who takes Zindrapine every day"
WRAPPED = "> Both hotels were booked by Quorvel\n> Blenkarth, who takes Zindrapine every day"
SHORT = "Zindrapine hurts Quorvel"
REPEATS = {
    "trailing space": [PRIVATE, f"{PRIVATE} "],
    "other case and marks": [PRIVATE, f"{PRIVATE.upper()}!"],
    "pasted often": [PRIVATE] * 9,
    "quoted": [PRIVATE, f"I agree.\n{WRAPPED}"],
    "quoted before it": [f"You wrote {PRIVATE} and that is odd", PRIVATE],
    "quoted in part": [PRIVATE, "So “booked by Quorvel Blenkarth, who takes Zindrapine” is true"],
    "a long thread": [PRIVATE, *(f"Reply {n}\n{WRAPPED}" for n in range(7))],
    "a subject and its reply": [
        "Quorvel Blenkarth on leave\nHello",
        "Re: Quorvel Blenkarth on leave",
    ],
    "short": [SHORT, SHORT, f"Sorry to hear that.\n> {SHORT}"],
    "every row doubled": [*OTHERS, PRIVATE, PRIVATE],
}
CONTACTS = [
    "quorvel.blenk@example.org", "zoë.quorvel@example.org", "o'quorvel@example.org",
    "quorvel [at] example.org", "07700900123", "+44 7700 900123", "(770) 090-0123",
    "tel07700900123", "7700.900.123", "07\u202f70\u202f09\u202f00\u202f123", "7700\n900·123",
    "quorvel @ example.org", "quorvel[@]example[.]org", "quorvel@example",
]  # fmt: skip


@pytest.mark.parametrize("kind", REPEATS)
def test_copies_and_quotations_of_a_document_count_as_one(kind):
    table = learn_lexicon([*OTHERS, *REPEATS[kind]], "en")[0].table
    assert "pizza" in table
    assert not [key for key in table if {"quorvel", "blenkarth", "zindrapine"} & {*key.split()}]


def test_two_documents_own_uses_and_stock_answers_are_kept():
    texts = [PRIVATE, "My doctor stopped the Zindrapine", *["Too expensive"] * 5, *["Wifi6"] * 20]
    table = learn_lexicon([*OTHERS, *texts], "en")[0].table
    assert {"zindrapine", "expensive", "wifi6"} <= table.keys()
    assert "hotels" not in learn_lexicon([*OTHERS, *[PRIVATE] * 4], "en")[0].table


def test_a_replys_subject_is_not_its_own_but_what_follows_is():
    reply = ["re", ":", "ann", "lee", "on", "leave", "hello", "re", "sale"]
    corpus = as_corpus([reply, ["fw", "ann"], ["next", "text"]])
    own = [corpus.vocabulary[token] for token in corpus.tokens[is_original(corpus)]]
    assert own == ["re", ":", "hello", "re", "sale", "fw", "next", "text"]


@pytest.mark.parametrize("contact", CONTACTS)
def test_a_contact_is_blanked_and_all_else_keeps_its_place(contact):
    text = without_contacts(f"In 2024, 3 of 1,500 said: {contact} is mine")
    assert text.startswith("In 2024, 3 of 1,500 said: ")
    assert text.index(" is mine") == 26 + len(contact)
    assert not [part for part in ("quorvel", "example", "770", "123") if part in text]


def test_a_code_with_many_digits_is_no_phone_number():
    text = "KB5034441 fails with 0x80070005 in react@18.2.0"
    assert without_contacts(text) == text


@pytest.mark.usefixtures("eagerly")
@pytest.mark.parametrize(
    "model",
    [TopicModel(3, epochs=1), KeyphraseGenerator(epochs=1), KeywordExtractor()],
    ids=["topics", "tagger", "extractor"],
)
def test_no_model_holds_a_contact_or_a_quoted_name_unless_it_is_a_tag(model, tmp_path, monkeypatch):
    monkeypatch.setattr("tan_ntm_tf.apps.keywords.network.MAX_EPOCHS", 1)
    with_contacts = zip(reviews(3 * len(CONTACTS), seed=2)[0], CONTACTS * 3, strict=True)
    texts = [*(f"{contact} {text}" for text, contact in with_contacts), *REPEATS["quoted"]]
    tags = [["555 0100 999"], *([text.split()[-1].strip("!")] for text in texts[1:-2]), [], []]
    is_topics = isinstance(model, TopicModel)
    model.fit(texts, None if is_topics else [*tags[:-2], ["hotels"], ["hotels"]]).save(tmp_path)
    saved = json.loads(next(tmp_path.glob("vocabulary*")).read_bytes())
    saved = json.dumps({name: saved[name] for name in saved.keys() - {"documents"}}).lower()
    assert not [part for part in ("quorvel", "zindrapin", "770", "0123", "900") if part in saved]
    assert ("555 0100 999" in saved) != is_topics
