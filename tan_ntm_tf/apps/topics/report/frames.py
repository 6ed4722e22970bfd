"""A model's results as data frames."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from tan_ntm_tf.apps.checks import aligned, is_missing
from tan_ntm_tf.apps.topics.fitting.codes import NONE, as_label
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.summary import CHECKED_FIELDS
from tan_ntm_tf.apps.topics.model.tone import ToneJudge
from tan_ntm_tf.apps.topics.report.analysis import CrossTable
from tan_ntm_tf.apps.topics.report.labelled_table import CODED, MENTIONS, TOP, columns, labels
from tan_ntm_tf.apps.topics.report.mentions_table import COLUMNS, Mentions
from tan_ntm_tf.errors import InputError, MissingExtraError
from tan_ntm_tf.sheets.table import Cell, Table, as_cell


def topic_table(model: Fitted, sentences: list[str] | None) -> Any:
    frame = _pandas().DataFrame(topic.public_fields() for topic in model.topics)
    frame = frame.drop(columns="checked")
    return frame.astype({"npmi": float, "mention_share": float}).assign(sentence=sentences)


def checked_table(model: Fitted) -> Any:
    rows = (topic.public_fields() for topic in model.topics)
    own = ({"topic": row["topic"], "name": row["name"], **(row["checked"] or {})} for row in rows)
    frame = _pandas().DataFrame(own, columns=["topic", "name", *CHECKED_FIELDS])
    return frame.astype(
        dict.fromkeys(CHECKED_FIELDS, float) | {"rows": "Int64", "more_rows": "Int64"}
    )


def offer_table(model: Fitted) -> Any:
    rows = [[own.topic, own.name, own.words, len(own.rows)] for own in model.summary.offers]
    return as_frame(["topic", "name", "words", "texts"], rows)


def as_frame(names: Sequence[str], rows: list[list[Any]]) -> Any:
    return _pandas().DataFrame(rows, columns=[*names])


def from_frame(frame: Any) -> Table:
    """A cell may hold a list of codes."""

    def cell(value: Any) -> Cell:
        is_list = isinstance(value, list | tuple | set | np.ndarray)
        return "; ".join(map(as_label, value)) or NONE if is_list else _cell(value)

    rows = [[*map(cell, row)] for row in frame.to_numpy(object).tolist()]
    return Table(Path("the sheet"), [*map(str, frame.columns)], rows)


def mentions_table(model: Fitted, texts: list[str], index: Any, judge: ToneJudge | None) -> Any:
    pandas, mentions = _pandas(), Mentions()
    mentions.add(model.read(texts))
    ids = list(index) if hasattr(index, "dtype") else []
    frame = pandas.DataFrame(mentions.rows(model, texts, ids, judge), columns=COLUMNS)
    return frame.astype({"row": int, "topic": int, "chance": float})


def document_table(model: Fitted, texts: list[str], index: Any) -> Any:
    """The columns of `labelled.csv`."""
    rows = [[text, *own] for text, own in zip(texts, labels(model, model.read(texts)), strict=True)]
    names = ["text", *columns(model)]
    frame = _pandas().DataFrame(rows, index if hasattr(index, "dtype") else None, names)
    return frame.astype(
        {TOP: "Int64"} | {name: float for name in names[3:] if name not in (MENTIONS, CODED)}
    )


def crossed(model: Fitted, table: CrossTable, counts: bool) -> Any:
    values = table.counts if counts else np.where(table.sizes > 0, table.shares, np.nan)
    pandas, names = _pandas(), [topic.name for topic in model.topics]
    return pandas.DataFrame(values.T, pandas.Index(table.labels, name=table.title), names)


def as_table(documents: Any, count: int, **given: Any) -> tuple[Table, dict[str, str]]:
    """Of the lists that are not None, and each one's column. A series keeps its name."""
    names: dict[str, str] = {}
    cells = []
    for kind, values in given.items():
        if values is None:
            continue
        is_list = isinstance(values, Iterable) and not isinstance(values, str)
        cells.append([*map(_cell, aligned(values, documents))] if is_list else [])
        if len(cells[-1]) != count:
            raise InputError(f"Give {kind} as a list with one for each of the {count:,} documents.")
        name = getattr(values, "name", None)
        is_usable = isinstance(name, str) and name.strip() and name not in (*given, *names.values())
        names[kind] = str(name) if is_usable else kind.removesuffix("s")
    rows = [[*row] for row in zip(*cells, strict=True)]
    return Table(Path("your data"), [*names.values()], rows), names


def _cell(value: Any) -> Cell:
    if is_missing(value):
        return None
    value = value.item() if isinstance(value, np.number) else value
    return int(value) if isinstance(value, float) and value.is_integer() else as_cell(value)


def _pandas() -> Any:
    try:
        return import_module("pandas")
    except ImportError as error:
        raise MissingExtraError("A data frame needs pandas: pip install pandas") from error
