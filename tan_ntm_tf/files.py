"""Reading text as people save it, and writing files that are never left half done."""

import glob
import gzip
import math
import os
import time
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tan_ntm_tf.errors import NotTextError, TanNtmError

# What a cut or altered gzip file raises.
GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)


def read_bytes(path: Path) -> bytes:
    """A plain or gzipped file's content."""
    try:
        data = path.read_bytes()
        return gzip.decompress(data) if path.suffix.lower() == ".gz" else data
    except GZIP_ERRORS as error:
        raise damaged(path, str(error)) from error
    except OSError as error:
        raise TanNtmError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


def read_text(path: Path, encoding: str | None = None) -> str:
    """A plain or gzipped file's text, with composed accents and `\\n` ending its lines."""
    import chardet  # not at the top: the rest of this module is used before anything is installed

    data = read_bytes(path)
    codec = (
        encoding or chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    )
    if codec is None:
        raise NotTextError(f"{path} is not text. Give a text file, or a gzipped one ending in .gz.")
    try:
        text = data.decode(codec, errors="strict" if encoding else "replace")
    except (LookupError, UnicodeError) as error:
        raise TanNtmError(
            f"Cannot read {path} as {codec} ({error}). Name another encoding, or leave it out."
        ) from error
    text = unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_lines(path: Path) -> list[str]:
    """Lines, without the blank ones that editors leave at the end. A form feed ends none."""
    text = read_text(path).rstrip()
    return text.split("\n") if text else []


def damaged(path: Path, cause: str) -> TanNtmError:
    return TanNtmError(f"{path} is damaged ({cause}). Delete it or replace it with a good copy.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file to write, which becomes `path` in one step if the block succeeds."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")  # Keras and NumPy go by the suffix
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TanNtmError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Free some space or choose another folder, then run the command again."
        ) from error


def discard_drafts(path: Path, idle_seconds: float = -math.inf) -> None:
    """Removes what killed writers of `path` left. Where one may be at work, give `idle_seconds`."""
    for draft in path.parent.glob(f".*.{glob.escape(path.name)}"):
        if time.time() - draft.stat().st_mtime > idle_seconds:
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")
