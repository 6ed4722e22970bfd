"""The commands that list, edit and search a saved model's topics."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tan_ntm_tf.apps.checks import as_texts
from tan_ntm_tf.apps.topics.model.summary import Topic, TopicSummary
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.cli import options
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.devices import spare_memory, start_keras
from tan_ntm_tf.errors import TanNtmError, printable, say, warn

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.editing.language_model import LanguageModel
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.model.results import NetworkOutput


def topics(
    model: options.Folder,
    as_json: options.Json = False,
    tree: Annotated[bool, Option("--tree", help="Show them as a tree of broader themes.")] = False,
    rename: Annotated[
        list[str] | None, Option(metavar="N=NAME", help="Name a topic: 3=Delivery. Repeatable.")
    ] = None,
    merge: Annotated[
        list[str] | None,
        Option(metavar="N,N", help="Join topics, as the lowest number. Repeatable."),
    ] = None,
    drop: Annotated[list[str] | None, Option(metavar="N", help="Remove topics.")] = None,
    split: Annotated[list[str] | None, Option(metavar="N", help="Divide topics in two.")] = None,
    reduce: Annotated[
        int | None, Option(metavar="COUNT", help="Merge along the tree until so many are left.")
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Reverse the last command's edits.")] = False,
    name_with: options.NameWith = None,
    name_model: options.NameModel = None,
    documents: Annotated[
        Path | None,
        Option(metavar="INPUT", help="The fitted file, if labelled.csv lacks its rows."),
    ] = None,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Edit although labelled.csv holds your corrections.")
    ] = False,
) -> None:
    """List a model's topics, or edit them.

    An edit updates the table and the report in MODEL, and every later command follows it.
    """
    summary = TOPIC_FOLDER.summary(model)
    say(f"Preset: {summary.preset_note}")
    changes: dict[str, Any] = {
        "merge": [_numbers("--merge", each) for each in merge or ()],
        "drop": [number for each in drop or () for number in _numbers("--drop", each)],
        "split": [number for each in split or () for number in _numbers("--split", each)],
        "names": dict(map(_number_and_name, rename or ())),
    }
    language_model = chosen_language_model(name_with, name_model)
    kinds = any(changes.values()) + (reduce is not None) + undo + bool(language_model)
    if kinds > 1:
        raise TanNtmError("--undo, --reduce and --name-with each need a command of their own.")
    if kinds:
        given = Input(documents, text_column, sheet, encoding) if documents else None
        summary = _edit(model, changes, reduce, undo, language_model, given, overwrite)

    if tree:
        from tan_ntm_tf.apps.topics.editing.tree import hierarchy

        root = hierarchy(_open(model))
        print(json.dumps(asdict(root), indent=1) if as_json else root)
    elif as_json:
        print(json.dumps([topic.public_fields() for topic in summary.topics], indent=1))
    else:
        print_topics(summary)


def _edit(
    folder: Path,
    changes: dict[str, Any],
    count: int | None,
    undo: bool,
    language_model: "LanguageModel | None",
    source: Input | None,
    overwrite: bool,
) -> TopicSummary:
    from tan_ntm_tf.apps.topics.editing.edits import edited, redescribed, undone
    from tan_ntm_tf.apps.topics.editing.tree import merges_to
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.storage.editing_in_place import Revision

    saved = TOPIC_FOLDER.open(folder)
    before = Fitted.load(saved, _start_keras)
    given = source.documents(None, saved.summary.text_columns) if source else None
    revision = Revision(saved, before, given)
    if undo:
        after = undone(before)
    elif language_model:
        if not revision.evidence:
            raise TanNtmError("--name-with needs the documents. Give them as --documents FILE.")
        after = redescribed(before, described(language_model, before, revision.evidence), True)
    else:
        if count is not None:
            changes = {"merge": merges_to(before, count), "names_all": True}
        after = edited(before, revision.evidence, **changes, is_typed=True)
    if after is before:
        say("Nothing to change.")
        return before.summary
    written = revision.save(after, overwrite)
    last = (before if undo else after).summary.edits[-1]
    say(f"Undid this: {last}." if undo else f"Done: {last}. --undo reverses it.")
    say(f"Updated {', '.join(written)}.", verbose=bool(written))
    return after.summary


def chosen_language_model(url: str | None, name: str | None) -> "LanguageModel | None":
    if url is None:
        if name:
            raise TanNtmError("--name-model needs the server's address. Give --name-with URL.")
        return None
    from tan_ntm_tf.apps.topics.editing.language_model import LanguageModel

    return LanguageModel.at(url, name)


def described(
    language_model: "LanguageModel", model: "Fitted", output: "NetworkOutput"
) -> list[Topic]:
    say(f"Asking {language_model.address.geturl()} about {len(model.topics)} topics")
    topics, notes = language_model.described(model, output)
    for note in notes:
        warn(note)
    return topics


def search(
    model: options.Folder,
    query: Annotated[str, Argument(metavar="WORDS", help="What to look for, in quotation marks.")],
    top: Annotated[int, Option(min=1, metavar="N", help="How many topics to show.")] = 5,
    as_json: options.Json = False,
) -> None:
    """Find the topics that are nearest in meaning to some words."""
    from tan_ntm_tf.apps.topics.model.questions import RELATED, find_topics

    fitted = load(model)
    matches = find_topics(fitted, as_texts([query])[0])[:top]
    if matches[0].score < RELATED:
        say("No topic is clearly about that. These are the nearest.")
    if as_json:
        print(json.dumps([match._asdict() for match in matches], indent=1))
        return
    print("topic  score  share  words")
    for number, _, score in matches:
        topic = fitted.topics[fitted.summary.column(number)]
        print(printable(f"{number:5}  {score:5.2f}  {topic.share:5.0%}  {_words(topic)}"))


def why(
    model: options.Folder,
    words: Annotated[list[str], Argument(metavar="WORD...", help="Words, or quoted phrases.")],
) -> None:
    """Say where a word is in the topics, or why it is missing."""
    from tan_ntm_tf.apps.topics.model import questions

    fitted = load(model)
    for word in as_texts(words):
        print(printable(questions.why(fitted, word)))


def print_topics(summary: TopicSummary, sentences: Sequence[str] = ()) -> None:
    """Under each is its definition, and its typical sentence if those are given."""
    has_mentions = any(topic.mention_share is not None for topic in summary.topics)
    heading = "topic  share" + ("  mentions" if has_mentions else "") + "   NPMI  "
    print(f"{heading}name and words")
    for topic, sentence in zip_longest(summary.topics, sentences):
        cells = [f"{topic.topic:5}", f"{topic.share:5.0%}"]
        if has_mentions:
            cells.append(" " * 8 if topic.mention_share is None else f"{topic.mention_share:8.0%}")
        cells += [" " * 5 if topic.npmi is None else f"{topic.npmi:5.2f}", _words(topic)]
        print(printable("  ".join(cells)))
        for line in filter(None, [topic.definition, sentence and f"“{sentence}”"]):
            print(printable(" " * len(heading) + line))
    if (rest := 1 - sum(topic.share for topic in summary.topics)) >= 0.005:
        print(f" none  {rest:5.0%}")


def _words(topic: Topic) -> str:
    name = f"{topic.name}: " if topic.is_named or topic.suggested_name else ""
    return name + (", ".join(topic.words) or "(no documents)")


def _numbers(flag: str, argument: str) -> list[int]:
    parts = argument.replace(",", " ").split()
    if not parts or not all(re.fullmatch("[0-9]{1,9}", part) for part in parts):
        raise TanNtmError(f"Cannot read {flag} {argument!r}. Give topics' numbers, such as 3,7.")
    return [*map(int, parts)]


def _number_and_name(argument: str) -> tuple[int, str]:
    match = re.fullmatch(r"\s*(\d{1,9})\s*=(.*)", argument, re.DOTALL)
    if not match:
        raise TanNtmError(f"Cannot read --rename {argument!r}. Write it as --rename 3=Delivery.")
    return int(match[1]), match[2]


def load(folder: Path) -> "Fitted":
    say(f"Preset: {TOPIC_FOLDER.summary(folder).preset_note}")
    return _open(folder)


def _open(folder: Path) -> "Fitted":
    from tan_ntm_tf.apps.topics.model.fitted import Fitted

    return Fitted.load(TOPIC_FOLDER.open(folder), _start_keras)


def _start_keras() -> None:
    spare_memory()  # which costs no time when a model is only applied
    start_keras()
