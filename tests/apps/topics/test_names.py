"""Names from the documents, and from a stand-in for the user's language model."""

import copy
import json
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tan_ntm_tf import TanNtmError, TopicModel
from tan_ntm_tf.apps.topics.editing import language_model
from tan_ntm_tf.corpus.demo import news_texts
from tests.helpers import csv_rows, write
from tests.reviews import PHRASES, THEMES, reviews

TEXTS = reviews()[0]


def complaints(subjects, count=120):
    """Each has its subject's phrase among some of its words."""
    chance = random.Random(0)
    return [
        "Why {} or {}? It is {}, or {}.".format(*words[:2], phrase, words[2])
        for phrase, own in [*subjects.items()] * (count // len(subjects))
        for words in [chance.sample(own.split(), 3)]
    ]


def test_a_name_is_a_phrase_as_the_texts_write_it_and_has_a_sentence():
    subjects = {
        "hours on hold": "phone call line music operator number queue",
        "lost luggage": "bag suitcase baggage carousel tag claim trolley",
        "check-in desk": "counter kiosk passport ticket boarding agent terminal",
    }
    model = TopicModel(3, embeddings="builtin", clauses=False).fit(complaints(subjects))
    table = model.topic_table()
    assert {*table["name"]} == {*subjects}
    assert all(name in sentence for name, sentence in table[["name", "sentence"]].to_numpy())
    first, second, _ = table["name"]
    assert model.merge(first, second).topics_[0].name == f"{first} and {second}"


def test_no_two_names_are_alike_and_a_group_without_a_subject_is_mixed():
    chance = random.Random(0)
    words = [*TopicModel(2, embeddings="builtin").fit(news_texts()[:80]).vocabulary_]
    strays = [" ".join(chance.sample(words[:700], 4)) for _ in range(400)]
    model = TopicModel(4, embeddings="builtin").fit([*TEXTS, *strays])
    names = [topic.name for topic in model.topics_]
    assert (names[0], len({*names})) == ("mixed", 4)


def test_a_persons_name_is_no_name_without_documents(tmp_path):
    subjects = {"Gordon Quimby": THEMES["food"], "lost parcel": THEMES["post"]}
    model = TopicModel(2, embeddings="builtin", clauses=False).fit(texts := complaints(subjects))
    assert "lost parcel" in model.get_feature_names_out()
    model._model.summary.topics[0] = type(model.topics_[0])(
        **{**vars(model.topics_[0]), "name": "Gordon Quimby", "suggested_name": "Gordon Quimby"}
    )
    for shown in (model, copy.copy(model).merge(0, 1)):
        page = shown.report(texts, tmp_path / "a.html", documents=False).read_text()
        assert "quimby" not in page.lower()


@pytest.fixture
def chat():
    """A server's address, its requests, and the replies that it is to give in turn."""
    requests, replies, is_over = [], [], threading.Event()

    class Chat(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, {"data": [{"id": "tiny"}]} if self.path == "/v1/models" else {})

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append((self.path, body))
            if (reply := replies.pop(0)) is None:
                is_over.wait()
            elif isinstance(reply, int):
                self.answer(reply, {})
            else:
                content = reply if isinstance(reply, str) else json.dumps(reply)
                self.answer(200, {"choices": [{"message": {"content": content}}]})

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as http:
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}", requests, replies
        is_over.set()
        http.shutdown()


def reply(name, definition="About it."):
    return {"name": name, "definition": definition}


def test_a_language_models_replies_are_text_and_are_undone(chat, tan_ntm, tmp_path):
    address, requests, replies = chat
    texts = [f"{text} Call 0161 496 0{n:03}" for n, text in enumerate(TEXTS)]
    source, folder = write(tmp_path / "a.txt", "\n".join(texts)), tmp_path / "model"
    flags = "--topics", 3, "--embeddings", "builtin", "--out", folder
    replies += [
        reply("=SUM(meals)"),
        f"<think>{{}}</think>```json\n{json.dumps(reply('Rooms'))}```",
    ]
    replies += [reply("Post", "<script>late</script>")]
    assert tan_ntm("fit", source, *flags, "--name-with", address)[0] == 0
    assert [(path, body["model"]) for path, body in requests] == [
        ("/v1/chat/completions", "tiny")
    ] * 3
    prompt = requests[0][1]["messages"][0]["content"]
    assert (PHRASES["food"] in prompt, "0161" in prompt) == (True, False)
    assert {row[2] for row in csv_rows(folder / "labelled.csv")[1:]} == {
        "'=SUM(meals)",
        "Rooms",
        "Post",
    }
    assert "&lt;script&gt;late" in (folder / "report.html").read_text()

    assert tan_ntm("topics", folder, "--rename", "1=Mine")[0] == 0
    replies += [reply("Meals"), reply("Beds", "Where guests sleep."), reply("Parcels")]
    assert tan_ntm("topics", folder, "--name-with", f"{address}/v1/", "--name-model", "big")[0] == 0
    listed = json.loads(tan_ntm("topics", folder, "--json")[1])
    assert [topic["name"] for topic in listed] == ["Meals", "Mine", "Parcels"]
    assert (listed[1]["definition"], requests[-1][1]["model"]) == ("Where guests sleep.", "big")
    assert "=SUM(meals)" in tan_ntm("topics", folder, "--undo")[1]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("Sure! Here is a name.", "had no name and definition"),
        (reply(["Meals"]), "had no name and definition"),
        (reply("meals " * 20), "up to 60"),
        (reply("\x1b[2JMeals"), "printable"),
        (reply("Rooms of Quimby"), "may be private"),
        (reply("rooms"), "another topic's name"),
        (500, "error 500"),
    ],
)
def test_a_bad_reply_keeps_our_name_and_says_so(chat, fitted, bad, cause):
    address, _, replies = chat
    replies += [reply("Rooms"), bad, reply("Post")]
    with pytest.warns(UserWarning, match=f"Topic 1 keeps its name.*{cause}"):
        model = copy.copy(fitted).name_with(address, X=[f"Quimby: {text}" for text in TEXTS])
    assert [*model.get_feature_names_out()] == ["Rooms", fitted.topics_[1].name, "Post"]


@pytest.mark.parametrize(("failure", "cause"), [(None, "did not answer"), (307, "answered 307")])
def test_a_server_that_fails_is_not_asked_again(chat, fitted, monkeypatch, failure, cause):
    address, requests, replies = chat
    replies.append(failure)
    monkeypatch.setattr(language_model, "TIMEOUT", 0.3 if failure is None else 60)
    with pytest.warns(UserWarning, match=f"{cause}.*keep their names"):
        assert copy.copy(fitted).name_with(address, "tiny", TEXTS).topics_ == fitted.topics_
    assert len(requests) == 1


@pytest.mark.parametrize("url", ["localhost:11434", "file:///a", "http://a:b@127.0.0.1", "http://"])
def test_an_address_that_is_none_is_refused(url):
    with pytest.raises(TanNtmError, match="as in http://localhost:11434"):
        language_model.LanguageModel.at(url)
