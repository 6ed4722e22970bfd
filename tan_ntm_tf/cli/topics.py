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
from tan_ntm_tf.apps.topics.storage.companions import LABELLED
from tan_ntm_tf.apps.topics.storage.folder import TOPIC_FOLDER
from tan_ntm_tf.cli import options, revising, shell
from tan_ntm_tf.cli.revising import load
from tan_ntm_tf.cli.shell import Input
from tan_ntm_tf.errors import TanNtmError, abridged, printable, say, warn
from tan_ntm_tf.sheets.write import write_rows

if TYPE_CHECKING:
    from tan_ntm_tf.apps.topics.editing.language_model import LanguageModel
    from tan_ntm_tf.apps.topics.model.fitted import Fitted
    from tan_ntm_tf.apps.topics.model.results import NetworkOutput
    from tan_ntm_tf.apps.topics.storage.editing_in_place import Revision


def topics(
    model: options.Folder,
    as_json: options.Json = False,
    tree: Annotated[
        bool, Option("--tree", help="Show the topics as a tree of broader themes.")
    ] = False,
    rename: Annotated[
        list[str] | None,
        Option(metavar="N=NAME", help="Name a topic, as in 3=Delivery. You can repeat this."),
    ] = None,
    merge: Annotated[
        list[str] | None,
        Option(
            metavar="N,N",
            help="Join topics under the lowest of their numbers. You can repeat this.",
        ),
    ] = None,
    drop: Annotated[list[str] | None, Option(metavar="N", help="Remove topics.")] = None,
    split: Annotated[list[str] | None, Option(metavar="N", help="Divide topics in two.")] = None,
    reduce: Annotated[
        int | None,
        Option(metavar="COUNT", help="Merge the most similar topics until this many are left."),
    ] = None,
    accept: Annotated[
        list[str] | None,
        Option(metavar="N", help="Make topics of the new subjects that `add` has offered."),
    ] = None,
    codebook: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write the topics as a codebook, for `fit --seeds`."),
    ] = None,
    undo: Annotated[bool, Option("--undo", help="Reverse the last command's edits.")] = False,
    name_with: options.NameWith = None,
    name_model: options.NameModel = None,
    documents: options.OwnDocuments = None,
    text_column: options.TextColumns = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    overwrite: options.EditAnyway = False,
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
    offers = [number for each in accept or () for number in _numbers("--accept", each)]
    kinds = (
        any(changes.values()) + (reduce is not None) + undo + bool(language_model) + bool(offers)
    )
    if kinds > 1:
        raise TanNtmError(
            "--undo, --reduce, --accept and --name-with each need a command of their own."
        )
    written = codebook and shell.claim_table(
        codebook, "topics --codebook", overwrite, model / LABELLED, "--codebook"
    )
    if kinds:
        given = Input(documents, text_column, sheet, encoding) if documents else None
        revision = revising.revise(model, given)
        if undo:
            summary = revising.undo(revision, overwrite).summary
        else:
            after = _edited(revision, changes, reduce, offers, language_model)
            revising.save(revision, after, overwrite)
            summary = after.summary
    if written:
        with shell.writing(written) as draft:
            write_rows(draft, iter(summary.codebook()))

    if tree:
        from tan_ntm_tf.apps.topics.editing.tree import hierarchy

        root = hierarchy(revising.open_model(model))
        print(json.dumps(asdict(root), indent=1) if as_json else root)
    elif as_json:
        print(json.dumps([topic.public_fields() for topic in summary.topics], indent=1))
    else:
        print_topics(summary)
        if summary.reviewed:
            print()
            print_checked(summary)
        print_offers(summary)


def _edited(
    revision: "Revision",
    changes: dict[str, Any],
    count: int | None,
    offers: Sequence[int],
    language_model: "LanguageModel | None",
) -> "Fitted":
    from tan_ntm_tf.apps.topics.editing.edits import edited, redescribed
    from tan_ntm_tf.apps.topics.editing.tree import merges_to

    before = revising.corrected(revision)
    if offers:
        from tan_ntm_tf.apps.topics.review.offers import accepted

        return accepted(before, revision.own_output, offers, is_typed=True)[0]
    if language_model:
        if not revision.evidence:
            raise TanNtmError("--name-with needs the documents. Give them as --documents FILE.")
        return redescribed(before, described(language_model, before, revision.evidence), True)
    if count is not None:
        changes = {"merge": merges_to(before, count), "names_all": True}
    after = edited(before, revision.evidence, **changes, is_typed=True)
    if after is before or not after.coded:
        return after
    from tan_ntm_tf.apps.topics.review.checking import with_merges_checked

    return with_merges_checked(after, revision.output)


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


def print_checked(summary: TopicSummary) -> None:
    def percent(share: float | None) -> str:
        return "" if share is None else f"{share:.0%}"

    print("topic  corrected share    95% interval  precision  recall  name")
    for topic in summary.topics:
        figures = f"{'unchecked':>15}{'':35}"
        if own := topic.checked:
            interval = f"{own.low:.1%} to {own.high:.1%}"
            figures = f"{own.share:15.1%}{interval:>16}"
            figures += f"{percent(own.precision):>11}{percent(own.recall):>8}"
        print(printable(f"{topic.topic:5}  {figures}  {topic.name}"))
    print(
        f"These are shares of mentions, by a random sample of {summary.reviewed:,} reviewed rows."
    )
    if unused := [own.name for own in summary.topics if own.checked and own.checked.recall is None]:
        print(printable(f"You gave no row of the sample these topics: {abridged(unused, 10)}."))
    steps = [edit for edit in summary.edits if edit.file or edit.coded]
    if steps and (added := steps[-1].file):
        print(printable(f"The sample has no row of {added.name}. We assume the same errors there."))
    if summary.rows_to_halve:
        print(f"About {summary.rows_to_halve:,} more rows would halve the intervals.")


def print_offers(summary: TopicSummary) -> None:
    if not summary.offers:
        return
    print("\nThese groups of added texts fit no topic well:\ntopic  texts  name and words")
    for own in summary.offers:
        print(printable(f"{own.topic:5}  {len(own.rows):5,}  {own.name}: {', '.join(own.words)}"))
    print(
        f"To make one a topic, give `tan-ntm topics` the option --accept {summary.offers[0].topic}."
    )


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
