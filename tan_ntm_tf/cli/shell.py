"""What the commands of all three applications do alike: read, fit, open a model, and write."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from typer import Exit

from tan_ntm_tf.apps.checks import require_short
from tan_ntm_tf.apps.outputs import Output
from tan_ntm_tf.apps.saved import MANIFEST, Format, Model, Own, Saved, Summary
from tan_ntm_tf.apps.topics.storage.companions import as_output
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import TanNtmError, printable, say
from tan_ntm_tf.files import locked
from tan_ntm_tf.sheets.documents import Documents, find_documents
from tan_ntm_tf.sheets.lines import read_lines
from tan_ntm_tf.sheets.read import open_table
from tan_ntm_tf.sheets.table import Table, listed
from tan_ntm_tf.sheets.write import require_format, write_table

if TYPE_CHECKING:
    from tan_ntm_tf.training.checkpoint import Checkpoints

Kind = TypeVar("Kind", bound=Model)


@dataclass(frozen=True)
class Input:
    """A user's file, and what they have said about it."""

    path: Path
    text_columns: Sequence[str] | None = None
    sheet: str | None = None
    encoding: str | None = None
    id_column: str | None = None

    def table(self, remembered: Sequence[str] = (), also: Sequence[str] = ()) -> Table:
        """Its rows stay in the file. The names of columns help to find the header."""
        names = [*(self.text_columns or remembered), *also]
        table = open_table(self.path, self.sheet, self.encoding, names)
        say(table.note, verbose=bool(table.note))
        return table

    def documents(
        self, table: Table | None = None, remembered: Sequence[str] = (), other: int | None = None
    ) -> Documents:
        """`remembered` are a model's text columns, and `other` is a column that is not the text."""
        table = table or self.table(remembered).loaded()
        found = find_documents(table, self.text_columns or (), self.id_column, remembered, other)
        require_short(found.each_text(str))  # before TensorFlow is loaded
        columns = listed(found.text_columns)
        say(f"Read {len(table.rows):,} documents, with the text in column {columns}")
        return found

    def default_out(self, ending: str) -> Path:
        return Path(Path(self.path.resolve().name.removesuffix(".gz")).stem + ending)


def say_example(table: Table, column: int, tags: Sequence[Sequence[str]], kind: str) -> None:
    example = " | ".join(max(tags, key=len)[:6])[:200]
    say(f"{kind} are in column {table.columns[column]!r}, such as: {example}")


@contextmanager
def resumable(out: Path, has_epochs: bool = True) -> Iterator["Checkpoints"]:
    """Claims `out`, and starts Keras for a fit that `has_epochs` to resume from.

    The checkpoints go only once the block has saved the model.
    """
    # Beside the model, so that an unfinished fit leaves an earlier model as it was.
    checkpoints = out.resolve().with_name(f".{out.resolve().name}.checkpoints")
    busy = f"Another fit is writing {out}. Wait for it to end, or give another --out."
    with locked(checkpoints.with_suffix(".lock"), busy):
        if (out / MANIFEST).exists():
            say(
                f"When it ends, this replaces the model in {out}, and what was written with it. "
                "To keep them, press Ctrl-C and give another --out."
            )
        if has_epochs:
            start_keras()
        from tan_ntm_tf.training.checkpoint import Checkpoints

        resuming = " Run the same command to resume from the last epoch." if has_epochs else ""
        try:
            yield Checkpoints(checkpoints)
        except KeyboardInterrupt:
            say("Stopped." + resuming)
            raise Exit(130) from None
        with suppress(OSError):
            for checkpoint in checkpoints.glob("*checkpoint-*.npz"):
                checkpoint.unlink()
            checkpoints.rmdir()


def claim(out: Path, command: str, overwrite: bool, source: Path, flag: str = "--out") -> Output:
    """Before any work, so that a refusal costs none."""
    require_distinct(out, source, flag)
    if out.is_dir():
        raise TanNtmError(f"{out} is a folder. Give the name of a file as {flag}.")
    output = replace(as_output(out, command, overwrite), flag=flag)
    output.require_replaceable()
    return output


def require_distinct(out: Path, source: Path, flag: str = "--out") -> None:
    if out.exists() and source.exists() and out.samefile(source):
        raise TanNtmError(f"Writing {out} would replace the input. Give another {flag}.")


def remembering(model: Kind, documents: Documents) -> Kind:
    """With the names of its text columns, for later commands."""
    summary = replace(model.summary, text_columns=documents.text_columns)
    return cast(Kind, replace(cast(Any, model), summary=summary))


def print_choices(summary: Summary, more: Mapping[str, object]) -> None:
    choices = {"Text column": ", ".join(summary.text_columns), **summary.choices(), **more}
    for name, value in choices.items():
        print(printable(f"{name + ':':18}{value}"))


def open_model(kind: Format[Own], folder: Path) -> Saved[Own]:
    """A wrong folder is refused before Keras starts."""
    saved = kind.open(folder)
    start_keras()
    return saved


def claim_table(
    out: Path, command: str, overwrite: bool, source: Path, flag: str = "--out"
) -> Output:
    require_format(out)
    return claim(out, command, overwrite, source, flag)


@contextmanager
def writing(output: Output) -> Iterator[Path]:
    with output.writing() as draft:
        yield draft
    say(f"Wrote {output.path}")


def write_lists(
    output: Output, table: Table, columns: Sequence[str], results: Sequence[Sequence[Sequence[Any]]]
) -> None:
    """The input's rows with their phrases. Each field of a phrase has one of the new `columns`."""

    def shown(field: object) -> str:
        if isinstance(field, list | tuple):
            return ", ".join(map(str, field))
        return field if isinstance(field, str) else f"{field:.3f}"

    cells = (
        ["; ".join(shown(phrase[field]) for phrase in own) for field in range(len(columns))]
        for own in results
    )
    with writing(output) as draft:
        write_table(draft, table, columns, cells)


def read_words(given: str | None) -> tuple[str, ...]:
    return tuple(sorted({word for line in _word_lines(given, ",;") for word in line}))


def read_synonyms(given: Sequence[str] | None) -> tuple[tuple[str, ...], ...]:
    """In the argument itself, a semicolon starts another group."""
    parts = (
        part for each in given or () for part in ([each] if _is_file(each) else each.split(";"))
    )
    return tuple(line for part in parts for line in _word_lines(part, ",;=:\t") if line)


def _word_lines(given: str | None, separators: str) -> list[tuple[str, ...]]:
    if not given:
        return []
    if not _is_file(given) and ("/" in given or given.lower().endswith((".txt", ".csv"))):
        raise TanNtmError(f"There is no file {given}. Check the path, or give words as a,b,c.")
    has_notes = _is_file(given)
    lines = read_lines(Path(given)) if has_notes else [given]
    words = ([w.strip(' \t"') for w in re.split(f"[{separators}]", line)] for line in lines)
    return [
        tuple(dict.fromkeys(w for w in own if w and not (has_notes and w[0] == "#")))
        for own in words
    ]


def _is_file(given: str) -> bool:
    return os.path.isfile(given)  # noqa: PTH113 (unlike Path, it takes a list of any length)
