"""Checks on what users pass: their documents, and their choices."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Number
from typing import Any, get_args

from tan_ntm_tf.errors import InputError
from tan_ntm_tf.sheets.lines import MAX_CHARACTERS

MAX_TOPICS = 200

PathLike = str | os.PathLike[str]
Texts = Iterable[Any]  # strings, or lists of tokens; None and NaN are empty
DOCUMENTS_PER_TOPIC = 3


def require_ranges(seed: Any, topics: Any = None, epochs: Any = None) -> None:
    if topics is not None:
        require_whole("The number of topics", topics, 2, MAX_TOPICS)
    if epochs is not None:
        require_whole("The number of epochs", epochs, 1, 100_000)
    require_whole("The seed", seed, 0, 2**32 - 1)


def require_choice(name: str, given: Any, literal: Any) -> None:
    if given not in (choices := get_args(literal)):
        raise InputError(f"There is no {name} {given!r}. Choose from {', '.join(choices)}.")


def require_aligned(texts: Sequence[str], tags: Sequence[Sequence[str]]) -> None:
    if len(texts) != len(tags):
        raise InputError(
            f"There are {len(texts):,} documents, but tags or keywords for {len(tags):,}. "
            "Give an empty list for a document that has none."
        )


def require_whole(name: str, value: Any, low: int, high: int) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low} to {high:,}, not {value!r}.")


def as_texts(documents: Any) -> list[str]:
    """From strings or lists of tokens, or a table's one column. A missing value is empty."""
    if len(getattr(documents, "shape", ())) == 2:
        if documents.shape[1] != 1:
            raise InputError(
                f"This table has {documents.shape[1]} columns. Pass the one with the text."
            )
        documents = documents.__array__()[:, 0]
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise InputError(f"Pass a list of documents, not a single {type(documents).__name__}.")

    texts = [_as_text(document) for document in documents]
    require_short(texts)
    return texts


def aligned(values: Any, documents: Any) -> Any:
    """A series in the order of the documents' index, as pandas would match the two."""
    if not (hasattr(values, "reindex") and hasattr(documents, "reindex")):
        return values
    ours, theirs = documents.index, values.index
    if ours.equals(theirs):
        return values
    if theirs.is_unique and ours.isin(theirs).all():
        return values.reindex(ours)
    # An index that only counts the rows says no more than a list does.
    if any(list(index) == list(range(len(index))) for index in (ours, theirs)):
        return values
    raise InputError(
        "The documents and their values have different indexes, so they cannot be matched. Take "
        "both from one data frame, or pass lists to match them by position."
    )


def require_short(texts: Iterable[str]) -> None:
    for number, text in enumerate(texts, start=1):
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"Document {number} has {len(text):,} characters, and the limit is "
                f"{MAX_CHARACTERS:,}. Split it into chapters or paragraphs."
            )


def is_missing(value: Any) -> bool:
    return not isinstance(value, str) and str(value) in ("None", "nan", "<NA>", "NaT")


def _as_text(document: Any) -> str:
    if isinstance(document, str):
        return document
    if isinstance(document, Iterable) and not isinstance(document, bytes | Mapping):
        return " ".join(map(str, document))
    if is_missing(document):
        return ""
    if isinstance(document, Number):
        return str(document)
    raise InputError(f"A document must be a string, not {type(document).__name__}. Convert it.")


def most_topics(documents: int, words: int, wanted: int | None, given: int) -> int:
    """That there is text for. It refuses fewer than `wanted`. `given` counts empty documents."""
    possible, topics = min(documents // DOCUMENTS_PER_TOPIC, words // 2), wanted or 2
    if topics <= possible:
        return possible

    remedy = "Give more documents" + (
        f", or ask for at most {possible} topics." if possible > 1 else "."
    )
    if given < topics * DOCUMENTS_PER_TOPIC:
        raise InputError(
            f"Too few documents: {topics} topics need {topics * DOCUMENTS_PER_TOPIC}, and there "
            f"are {given}. {remedy}"
        )
    raise InputError(
        f"Too little text for {topics} topics: {words} words recur, in "
        f"{documents} of the {given:,} documents. Check that this is the text. {remedy}"
    )
