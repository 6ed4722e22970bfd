"""The sheet that a person fills in: which rows it has, and reading it back."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.checks import require_whole
from tan_ntm_tf.apps.topics.fitting.codes import NONE, as_label
from tan_ntm_tf.apps.topics.model.coded_rows import Origin
from tan_ntm_tf.apps.topics.model.fitted import Fitted
from tan_ntm_tf.apps.topics.model.fitted_rows import checksum_of
from tan_ntm_tf.apps.topics.model.results import MENTIONED, NetworkOutput, RowTopics
from tan_ntm_tf.apps.topics.review.names import Answers, as_answers
from tan_ntm_tf.errors import InputError
from tan_ntm_tf.sheets.table import Cell, Table, as_text, key
from tan_ntm_tf.sheets.write import xlsx_escaped

COLUMNS = ROW, TEXT, SUGGESTION, CODES, PLACE = "row", "text", "suggestion", "codes", "place"
ROWS, MOST_ROWS = 200, 100_000
SHOWN = 30_000  # characters of a text, which a cell of a workbook can hold
SKIPPED = 0.1  # of a sample, beyond which it may be biased
# How the rows were drawn, from which model after how many edits, and a row's place among them.
MARK = re.compile(r"(random|uncertain)-([0-9a-f]{8})-(\d{1,9})-(\d{1,9})-of-(\d{1,9})")


@dataclass(frozen=True)
class FilledSheet:
    answers: Answers
    origin: Origin
    warning: str


def draw(
    model: Fitted, output: NetworkOutput, count: int = ROWS, uncertain: bool = False, seed: int = 0
) -> list[list[Cell]]:
    """The cells of up to `count` of its own rows that nobody has coded.

    They are in random order, so that someone who stops early has still coded a random sample. Each
    row keeps its turn in that order, so an added file's rows come first until they have caught up.
    """
    require_whole("The number of rows", count, 1, MOST_ROWS)
    require_whole("The seed", seed, 0, 2**32 - 1)
    found, fit = model.topics_of(output), _fit_id(model)
    turns = np.random.default_rng([seed, int(fit, 16)]).random(len(found.choices))
    rows = np.flatnonzero(found.is_counted & ~found.is_coded)
    rows = rows[np.argsort(turns[rows])]
    chosen = _most_doubtful(found, rows, count) if uncertain else rows[:count].tolist()
    kind, digits = "uncertain" if uncertain else "random", len(str(len(chosen)))
    return [
        [
            row + 1,
            _shown(output.documents[row]),
            "; ".join(model.topics[k].name_in_a_list for k in _suggested(found, row)) or NONE,
            None,
            f"{kind}-{fit}-{len(model.summary.edits)}-{place:0{digits}}-of-{len(chosen)}",
        ]
        for place, row in enumerate(chosen, start=1)
    ]


def read_sheet(
    table: Table, model: Fitted, output: NetworkOutput, new: Collection[str] = ()
) -> FilledSheet:
    """It refuses a sheet whose codes may belong to other texts."""
    names, name = [*map(key, table.columns)], table.source
    for wanted in (ROW, CODES) if PLACE in names else (ROW, CODES, TEXT):
        if wanted not in names:
            raise _refusal(f"{name} has no column {wanted!r}", "Give the sheet that `review` wrote")
    lines = [line for line in table.rows if any(as_text(cell).strip() for cell in line)]
    cells = {column: [line[n] for line in lines] for n, column in reversed([*enumerate(names)])}

    kind, edits, drawn, places = "", None, len(lines), [*range(1, len(lines) + 1)]
    if PLACE in cells:
        kind, edits, drawn, places = _drawing(cells[PLACE], model, table)
    rows = _rows(cells[ROW], model, table)
    if TEXT in cells:
        _require_texts(cells[TEXT], [output.documents[row] for row in rows], rows, table)
    _require_unsorted(cells[CODES], table, is_drawn=bool(kind))
    answers = as_answers(dict(zip(rows, cells[CODES], strict=True)), model.summary, new, edits)
    if not answers.codes:
        raise _refusal(f"No row of {name} is coded", f"Fill in its column {CODES!r}, and save it")

    warning, skipped = "", drawn - len(answers.codes)
    if not kind:
        warning = f"{name} has no column {PLACE!r}, so its rows do not count as a random sample."
    elif kind == "random" and skipped > SKIPPED * drawn:
        last = max(place for place, row in zip(places, rows, strict=True) if row in answers.codes)
        warning = (
            f"{skipped:,} of the {drawn:,} rows were skipped, so the sample may be biased. Code "
            f"those too, with {NONE!r} where no topic fits, and read the sheet again."
        )
        if last - len(answers.codes) <= SKIPPED * last:
            warning = (
                f"The last {drawn - last:,} of the {drawn:,} rows were skipped. Stopping early "
                "does not bias the sample, but it widens the intervals."
            )
    return FilledSheet(answers, "random" if kind == "random" else "chosen", warning)


def _suggested(found: RowTopics, row: int) -> list[int]:
    return sorted(np.flatnonzero(found.mentions[row]), key=lambda k: k != found.tops[row])


def _shown(text: str) -> str:
    if len(xlsx_escaped(text[: SHOWN + 1])) <= SHOWN:
        return text
    return re.sub(r"[\x00-\x08\x0b-\x1f]|_(?=x)", " ", text[:SHOWN]) + " …"


def _most_doubtful(found: RowTopics, rows: NDArray[np.int64], count: int) -> list[int]:
    """Each topic in turn takes the text whose chance is nearest to its cut."""
    assert found.chances is not None
    nearest = np.argsort(np.abs(found.chances[rows] - MENTIONED), axis=0, kind="stable")
    queues = (own[found.chances[rows[own], k] > 0.1] for k, own in enumerate(nearest.T))
    chosen: dict[bytes, int] = {}  # by their words, since a copy teaches nothing more
    for place in chain(*zip_longest(*(own[: 5 * count] for own in queues)), range(len(rows))):
        if place is not None and len(chosen) < count:
            chosen.setdefault(found.corpus.document(rows[place]).tobytes(), int(rows[place]))
    return [*chosen.values()]


def _fit_id(model: Fitted) -> str:
    """No edit changes it."""
    summary = model.summary
    own = [(topic.name, topic.words, round(topic.share, 6)) for topic in summary.first_topics]
    return checksum_of([summary.seed, summary.files[0][1], *own])[:8]


def _drawing(cells: Sequence[Cell], model: Fitted, table: Table) -> tuple[str, int, int, list[int]]:
    """How the rows were drawn, after how many edits, how many there were, and their places."""
    name, marks = table.source, [MARK.fullmatch(as_text(cell).strip()) for cell in cells]
    found = [mark for mark in marks if mark]
    if len(found) < len(marks) or len({mark.group(1, 2, 3, 5) for mark in found}) != 1:
        raise _refusal(
            f"Not all rows of {name} are from one sheet, by its column {PLACE!r}",
            "Take out the rows that were added",
        )
    if found[0][2] != _fit_id(model):
        raise _refusal(
            f"{name} was drawn from another model", "Give that model, or draw a new sheet"
        )
    places = [int(mark[4]) for mark in found]
    if len({*places}) == len(places) and places != sorted(places):
        raise _refusal(
            f"The rows of {name} have been sorted, which can part codes from their texts",
            f"Sort the whole sheet by its column {PLACE!r}, and check a few codes",
        )
    return found[0][1], int(found[0][3]), int(found[0][5]), places


def _rows(cells: Sequence[Cell], model: Fitted, table: Table) -> list[int]:
    rows: dict[int, None] = {}
    for cell in cells:
        number = re.sub(r"[.,]0+$|[.,](?=\d{3})", "", as_label(cell).strip())
        if (
            not re.fullmatch("[0-9]{1,12}", number)
            or not 0 < int(number) <= model.summary.documents
        ):
            raise _refusal(
                f"{table.source} has the row {as_label(cell)[:20]!r}, and the model's are 1 to "
                f"{model.summary.documents:,}",
                f"Leave the column {ROW!r} as it was drawn",
            )
        if int(number) - 1 in rows:
            raise _refusal(f"{table.source} has row {number} twice", "Delete one of the two")
        rows[int(number) - 1] = None
    return [*rows]


def _require_texts(cells: Sequence[Cell], texts: list[str], rows: list[int], table: Table) -> None:
    """A spreadsheet changes a few texts, such as those that look like a formula or a date."""

    def start(text: str) -> str:
        letters = re.sub(r"[\W_]", "", key(text[:400]))
        return (re.sub("[^a-z0-9]", "", letters) or letters)[:60]  # an encoding may lack the others

    ours, theirs = [*map(start, texts)], [start(as_text(cell)) for cell in cells]
    unlike = [place for place, own in enumerate(ours) if own != theirs[place]]
    moved = [place for place in unlike if theirs[place] and theirs[place] in ours]
    if moved or len(unlike) > len(rows) / 10:
        raise _refusal(
            f"Row {rows[(moved or unlike)[0]] + 1} has another text in {table.source}",
            "Undo any sorting of single columns, and save the sheet as xlsx or as UTF-8",
        )


def _require_unsorted(cells: Sequence[Cell], table: Table, is_drawn: bool) -> None:
    """In a random order, equal codes do not all stand together."""
    codes = [code for cell in cells if (code := key(as_text(cell)))]
    runs = [len([*run]) for _, run in groupby(codes)]
    if (
        is_drawn
        and len(runs) == len({*codes})
        and len(codes) - max(runs, default=0) - len(runs) >= 8
    ):
        raise _refusal(
            f"The column {CODES!r} of {table.source} has been sorted by itself",
            "Undo that, so that each code is beside its text",
        )


def _refusal(cause: str, remedy: str) -> InputError:
    return InputError(f"{cause}. Nothing was changed. {remedy}.")
