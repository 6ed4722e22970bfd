"""Names and definitions from the user's own language model, through OpenAI's chat API.

It calls the given address alone: it takes no proxy from the environment, and follows no redirect.
"""

import json
import os
import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any, Self
from urllib.parse import SplitResult, urlsplit

from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.quotes import telling_texts
from tan_ntm_tf.apps.topics.model.results import NetworkOutput
from tan_ntm_tf.apps.topics.model.summary import Topic
from tan_ntm_tf.errors import UNPRINTABLE, InputError
from tan_ntm_tf.sheets.table import key
from tan_ntm_tf.text.languages import has_dictionary, is_common_word
from tan_ntm_tf.text.lexicon import Lexicon
from tan_ntm_tf.text.privacy import without_contacts

KEY_VARIABLE = "TAN_NTM_API_KEY"
TIMEOUT = 90  # seconds, within which a server may have to load its model
LONGEST_REPLY = 1_000_000  # bytes
TEXTS, EXCERPT = 6, 300  # that are sent for a topic, and their characters
LONGEST = {"name": 60, "definition": 250}  # characters
PROMPT = """These texts share a topic.

{texts}

Its words: {words}

Reply with JSON that has a "name" for the topic, of one to four words, and a "definition" of one
short sentence. Write them in the language of the texts, and name no person."""
# A server cuts a field at its limit, so that must be past ours, or half a sentence would pass.
FIELDS = {field: {"type": "string", "maxLength": most + 1} for field, most in LONGEST.items()}
SCHEMA = {"type": "object", "properties": FIELDS, "required": [*FIELDS]}


class ServerError(Exception):
    """It did not answer, so it is not asked again."""


class ReplyError(Exception):
    """One answer was of no use."""


@dataclass(frozen=True)
class LanguageModel:
    address: SplitResult  # whose path ends in /v1, or whatever the server has in its place
    name: str | None  # None takes the first that the server lists

    @classmethod
    def at(cls, url: str, name: str | None = None) -> Self:
        try:
            address = urlsplit(url.strip())
            is_usable = (
                address.scheme in ("http", "https") and address.hostname and address.port != 0
            )
        except (ValueError, AttributeError):
            is_usable = False
        if not is_usable or address.username or address.query:
            raise InputError(
                "Give the language model's address as in http://localhost:11434, and any key in "
                f"the variable {KEY_VARIABLE}."
            )
        path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return cls(address._replace(path=path), name)

    def described(self, model: Fitted, output: NetworkOutput) -> tuple[list[Topic], list[str]]:
        """The topics, and notes on any that it failed at. The user's own names stay."""
        topics, notes, name = list(model.topics), list[str](), self.name
        row_topics = model.topics_of(output, by_passage=True)
        by_topic = telling_texts(model, output.passages.texts, row_topics, TEXTS)
        for column, (topic, texts) in enumerate(zip(model.topics, by_topic, strict=True)):
            try:
                name = name or self._first_model()
                if not texts:
                    continue
                reply = self._reply(name, topic, texts)
                if not topic.is_named:
                    fault = _fault("name", reply["name"], texts, model.lexicon)
                    topics[column] = _named(topic, reply["name"], fault, topics)
            except ReplyError as error:
                notes.append(f"Topic {topic.topic} keeps its name, because the reply {error}.")
                continue
            except ServerError as error:
                rest = f"Topic {topic.topic} and the later ones" if column else "The topics"
                notes.append(f"The language model {error}. {rest} keep their names.")
                break
            if fault := _fault("definition", reply["definition"], texts, model.lexicon):
                notes.append(f"Topic {topic.topic} gets no definition, because the reply {fault}.")
            else:
                topics[column] = replace(topics[column], definition=reply["definition"])
        return topics, notes

    def _first_model(self) -> str:
        try:
            return str(self._request("/models")["data"][0]["id"])
        except (ReplyError, LookupError, TypeError) as error:
            raise ServerError("lists no model. Name one with --name-model") from error

    def _reply(self, name: str, topic: Topic, texts: Sequence[str]) -> dict[str, str]:
        lines = (f"- {' '.join(without_contacts(text).split())[:EXCERPT]}" for text in texts)
        prompt = PROMPT.format(texts="\n".join(lines), words=", ".join(topic.words))
        form = {"type": "json_schema", "json_schema": {"name": "topic", "schema": SCHEMA}}
        messages = [{"role": "user", "content": prompt}]
        options = {"temperature": 0, "max_tokens": 1000, "response_format": form}
        answer = self._request(
            "/chat/completions", {"model": name, "messages": messages, **options}
        )
        try:
            # A model may think aloud first, or put its JSON in a code block.
            content = answer["choices"][0]["message"]["content"].rpartition("</think>")[2]
            fields = json.loads(content[content.index("{") : content.rindex("}") + 1])
            return {field: " ".join(fields[field].split()) for field in LONGEST}
        except (LookupError, TypeError, AttributeError, ValueError, RecursionError) as error:
            raise ReplyError("had no name and definition") from error

    def _request(self, path: str, body: dict[str, Any] | None = None) -> Any:
        kind = HTTPSConnection if self.address.scheme == "https" else HTTPConnection
        headers = {"Content-Type": "application/json"}
        if secret := os.environ.get(KEY_VARIABLE, "").strip():
            headers["Authorization"] = f"Bearer {secret}"
        try:
            with closing(kind(self.address.netloc, timeout=TIMEOUT)) as connection:
                method, content = ("POST", json.dumps(body)) if body else ("GET", None)
                connection.request(method, self.address.path + path, content, headers)
                response = connection.getresponse()
                reply = response.read(LONGEST_REPLY)
        except TimeoutError as error:
            raise ServerError(f"did not answer within {TIMEOUT} seconds") from error
        except (OSError, HTTPException, ValueError) as error:
            raise ServerError(f"cannot be reached at {self.address.geturl()}") from error
        if response.status >= 500:
            raise ReplyError(f"was the server's error {response.status}")
        if response.status != 200:
            raise ServerError(f"answered {response.status}. Check its address and --name-model")
        try:
            return json.loads(reply)
        except (ValueError, RecursionError) as error:
            raise ReplyError("was not JSON") from error


def _named(topic: Topic, name: str, fault: str, topics: Sequence[Topic]) -> Topic:
    if fault or any(key(other.name) == key(name) for other in topics if other is not topic):
        raise ReplyError(fault or "had another topic's name")
    return replace(topic, name=name, suggested_name=name)


def _fault(field: str, text: str, sent: Sequence[str], lexicon: Lexicon) -> str:
    """Empty if there is none. A model keeps no contact, and no name from a single document."""
    if not any(map(str.isalpha, text)) or len(text) > LONGEST[field] or UNPRINTABLE.search(text):
        return f"had no {field} of up to {LONGEST[field]} printable characters"
    copied = _words(text) & _words(" ".join(sent)) if has_dictionary(lexicon.language) else set()
    is_ordinary = (
        len(lexicon.encode([word]).tokens)
        or any(is_common_word(word, code) for code in (lexicon.language, "en"))
        for word in copied
    )
    is_safe = all(is_ordinary) and without_contacts(text) == text
    return "" if is_safe else "had a word that may be private"


def _words(text: str) -> set[str]:
    return {*re.findall(r"\b\w{3,}\b(?!['’]t)", text.lower())}
