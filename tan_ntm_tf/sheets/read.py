"""A file or a folder as a `Table`, by its suffix."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tan_ntm_tf.errors import EmptyFileError, NotTextError, TanNtmError, warn
from tan_ntm_tf.sheets.delimited import read_delimited
from tan_ntm_tf.sheets.lines import Lines
from tan_ntm_tf.sheets.mail import is_mbox, read_eml, read_mbox
from tan_ntm_tf.sheets.not_lines import WEB_PAGE, require_lines
from tan_ntm_tf.sheets.pages import OLD_FORMAT, UnreadableError, read_docx, read_pdf
from tan_ntm_tf.sheets.records import MAX_JSON, read_json, read_parquet
from tan_ntm_tf.sheets.references import read_references
from tan_ntm_tf.sheets.table import Cell, Reread, Table, as_cell

TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
PAGE_READERS = {".pdf": read_pdf, ".docx": read_docx, ".eml": read_eml}
OLD_FORMATS = (".doc", ".odt", ".rtf")
OTHER_FORMATS = (".xls", ".ods", ".numbers", ".zip", ".tar", ".bib", ".enw", ".xml", *OLD_FORMATS)
NAMED_FORMATS = {
    **dict.fromkeys((".html", ".htm", ".xhtml", ".mht", ".mhtml"), "a web page (HTML)"),
    **dict.fromkeys(
        (".vtt", ".srt", ".sbv", ".ass", ".ssa", ".ttml", ".sub", ".lrc"), "a file of subtitles"
    ),
    **dict.fromkeys((".msg", ".pst", ".ost"), "Outlook's mail"),
}
MAX_NAMED = 5  # files in one warning


def read_table(
    path: Path, sheet: str | None = None, encoding: str | None = None, expected: Sequence[str] = ()
) -> Table:
    """With its rows in memory."""
    return open_table(path, sheet, encoding, expected).loaded()


def open_table(
    path: Path, sheet: str | None = None, encoding: str | None = None, expected: Sequence[str] = ()
) -> Table:
    """Its rows stay in the file. `expected` are names of columns, which help to find the header."""
    suffix = suffix_of(path)
    if sheet and suffix not in (".xlsx", ".xlsm"):
        raise TanNtmError(
            f"{path} is not an xlsx workbook, so it has no sheets. Leave out --sheet."
        )
    if path.is_dir():
        table = _read_folder(path, encoding)
    elif suffix in PAGE_READERS:
        raise TanNtmError(
            f"{path} would be only one document. Give the folder that holds your PDF, Word or "
            "e-mail files, or save its text as .txt to make each line a document."
        )
    elif suffix in NAMED_FORMATS:
        raise TanNtmError(
            f"{path} is {NAMED_FORMATS[suffix]}, which cannot be read. Save it as CSV, with a row "
            "for each document."
        )
    elif suffix in OTHER_FORMATS:
        raise TanNtmError(
            f"{path} is in a format that cannot be read. Save it as CSV, xlsx, RIS or text, or "
            "unpack it and give the folder."
        )
    elif suffix in (".xlsx", ".xlsm"):
        from tan_ntm_tf.sheets.workbook import read_workbook

        table = read_workbook(path, sheet, expected)
    elif suffix == ".parquet":
        table = read_parquet(path)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        table = read_json(path, Lines(path, encoding, MAX_JSON))
    elif suffix in (".csv", ".tsv", ".tab"):
        lines = Lines(path, encoding)
        if suffix == ".csv" and re.match(WEB_PAGE, next(iter(lines), "")):  # as some sites export
            raise TanNtmError(
                f"{path} is a web page. Open it in a spreadsheet, and save it as CSV."
            )
        table = read_delimited(path, lines, expected)
    elif is_mbox(path):
        table = read_mbox(path)
    else:
        table = _read_lines(path, Lines(path, encoding), expected)
    if next(iter(table.rows), None) is None:
        raise EmptyFileError(
            f"{path} has no documents in it. Give one a row, a line or a text file."
        )
    return table


def open_document(path: Path, encoding: str | None = None) -> Table | None:
    """One text, PDF, Word or e-mail file, as a folder's table would have it. Otherwise None."""
    suffix = suffix_of(path)
    if suffix not in (*TEXT_SUFFIXES, *PAGE_READERS) or path.is_dir():
        return None
    if not path.exists():
        raise TanNtmError(f"There is no file {path}. Check the path.")
    if suffix in TEXT_SUFFIXES and path.is_file():  # a pipe can be read only once
        lines = Lines(path, encoding)
        if is_mbox(path) or read_references(path, lines) or _is_tabbed(lines):
            return None
    try:
        text = "".join(_open_file(path, encoding)).strip()
    except UnreadableError as error:
        raise TanNtmError(f"Skipped {path}, {error}") from error
    if not text:
        remedy = "A scan needs OCR first" if suffix == ".pdf" else "Check that this is the file"
        raise EmptyFileError(f"{path} has no text in it. {remedy}.")
    return Table(path, ["file", "text"], [[as_cell(path.name), text]])


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _read_lines(path: Path, lines: Lines, expected: Sequence[str]) -> Table:
    if references := read_references(path, lines):
        return references
    require_lines(path, lines)
    filled = Reread(lambda: (line.rstrip("\r\n") for line in lines if line.strip()))
    if _is_tabbed(filled):
        return read_delimited(path, lines, expected)
    return Table(path, ["text"], Reread(lambda: ([line] for line in filled)))


def _is_tabbed(lines: Iterable[str]) -> bool:
    """A spreadsheet's "Unicode text" is TSV under the name .txt."""
    has_tab = Counter("\t" in line.lstrip() for line in lines if line.strip())
    return has_tab[True] > 0.9 * has_tab.total()


def _read_folder(folder: Path, encoding: str | None) -> Table:
    names = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    # Word keeps a hidden `~$` file beside each document that is open.
    names = [name for name in names if not any(part.startswith((".", "~$")) for part in name.parts)]
    files: dict[Path, Iterable[str]] = {}
    skipped, empty = defaultdict(list), defaultdict(list)
    for name in names:
        try:
            files[name] = _open_file(folder / name, encoding)
        except UnreadableError as error:
            skipped[str(error)].append(name)
        else:
            if not any(map(str.strip, files[name])):
                is_pdf = suffix_of(name) == ".pdf"
                empty["A scan needs OCR first" if is_pdf else "Add text to each"].append(name)
    for cause, some in skipped.items():
        warn(f"Skipped {_named(some)}, {cause}")
    for remedy, some in empty.items():
        warn(f"Found no text in {_named(some)}. {remedy}, or its row stays empty.")
    is_nested = any(len(name.parts) > 1 for name in files)

    def rows() -> Iterator[list[Cell]]:
        for name, lines in files.items():
            subfolder = [as_cell("/".join(name.parts[:-1]))] if is_nested else []
            yield [as_cell(name.as_posix()), *subfolder, "".join(lines).strip()]

    columns = ["file", "folder", "text"] if is_nested else ["file", "text"]
    return Table(folder, columns, Reread(rows))


def _open_file(path: Path, encoding: str | None) -> Iterable[str]:
    """A text file is read on every loop. The others are slow to parse, so their text is kept."""
    suffix = suffix_of(path)
    if suffix in PAGE_READERS:
        return [PAGE_READERS[suffix](path)]
    if suffix in OLD_FORMATS:
        raise UnreadableError(OLD_FORMAT)
    if suffix not in TEXT_SUFFIXES:
        raise UnreadableError("for not being .txt, .md, .pdf, .docx or .eml. Convert any you need.")
    try:
        return Lines(path, encoding)
    except NotTextError as error:
        raise UnreadableError(
            "for looking binary. If they are text, give --encoding, such as utf-8 or latin-1."
        ) from error


def _named(names: Sequence[Path]) -> str:
    shown, more = ", ".join(map(str, names[:MAX_NAMED])), len(names) - MAX_NAMED
    return f"{shown} and {more:,} more" if more > 0 else shown
