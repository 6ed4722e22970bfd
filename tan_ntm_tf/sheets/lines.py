"""Reading a file as people save it: plain or gzipped, and in whichever encoding."""

import gzip
import io
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, cast

from tan_ntm_tf.errors import NotTextError, TanNtmError
from tan_ntm_tf.files import GZIP_ERRORS, damaged

SAMPLE_BYTES = 2**20
MAX_CHARACTERS = 5_000_000  # of one document
MAX_LINE = 50_000_000  # characters
# Text packs to a tenth, or as a sheet's XML to a fiftieth. Only filler packs far better.
MAX_EXPANSION, HARMLESS_BYTES = 200, 200_000_000


def require_plausible_size(path: Path, unpacked: int, packed: int) -> None:
    if unpacked > max(HARMLESS_BYTES, MAX_EXPANSION * packed):
        raise TanNtmError(
            f"{path} expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If it is sound, unpack it or save it as CSV."
        )


class _Unpacking(gzip.GzipFile):
    """Every read of a buffered stream comes through `read` or `read1`, or is one line."""

    def __init__(self, path: Path, packed: IO[bytes]) -> None:
        super().__init__(fileobj=packed)
        self._path, self._packed = path, packed

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(partial(self.read, SAMPLE_BYTES), b""))
        return self._checked(super().read(size))

    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))

    def readline(self, size: int | None = -1) -> bytes:
        line = super().readline(size)
        return self._checked(line) if len(line) == size else line

    def _checked(self, content: bytes) -> bytes:
        require_plausible_size(self._path, self.tell(), self._packed.tell())
        return content


class Source:
    """A plain or gzipped file, which can be opened again and again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._piped: bytes | None = None

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        path = self.path
        try:
            if self._piped is None and not path.is_file():  # a pipe can be read only once
                self._piped = path.read_bytes()
            with path.open("rb") if self._piped is None else io.BytesIO(self._piped) as file:
                is_packed = path.suffix.lower() == ".gz"
                yield cast(IO[bytes], _Unpacking(path, file)) if is_packed else file
        except GZIP_ERRORS as error:
            raise damaged(path, str(error)) from error
        except OSError as error:
            raise TanNtmError(f"Cannot read {path}: {error.strerror}. Check the path.") from error


class Lines:
    """A file's lines as they are written, with their ends. Each loop reads it afresh."""

    def __init__(self, path: Path, encoding: str | None = None, longest: int = MAX_LINE) -> None:
        self._source, self._longest = Source(path), longest
        self._codec = encoding or _encoding(self._source)

    def __iter__(self) -> Iterator[str]:
        path, done = self._source.path, 0
        try:
            for done, line in enumerate(self._read("strict"), start=1):
                if len(line) > self._longest:
                    raise TanNtmError(
                        f"Line {done} of {path} has over {self._longest:,} characters, which is "
                        "the limit. Give one document a line."
                    )
                yield line
        except UnicodeDecodeError as error:  # somewhere in the block after the lines that are done
            rest = islice(enumerate(self._read("replace"), start=1), done, None)
            number = next((number for number, line in rest if "\ufffd" in line), done + 1)
            raise TanNtmError(
                f"Line {number} of {path} cannot be read as {self._codec}. Mend that line, or "
                "name the file's encoding with --encoding."
            ) from error
        except (LookupError, UnicodeError) as error:
            raise TanNtmError(
                f"Cannot read {path} as {self._codec} ({error}). Name another --encoding, or "
                "leave it out."
            ) from error

    def _read(self, errors: str) -> Iterator[str]:
        with self._source.open() as file:
            text = io.TextIOWrapper(cast(Any, file), self._codec, errors, newline="")
            read_line = partial(text.readline, self._longest + 1)
            if first := read_line().removeprefix("\ufeff"):
                yield first
            yield from iter(read_line, "")


def _encoding(source: Source) -> str:
    """UTF-8 if the file is that, or is that with a few stray bytes, whose line is then named."""
    accents = 0
    with source.open() as file:
        while block := file.read(SAMPLE_BYTES):
            block += file.readline(4 * MAX_LINE)  # so that no letter is cut in two
            text = block.decode(errors="replace")
            faults = text.count("\ufffd") - block.count("\ufffd".encode())
            accents += len(text) - len(text.encode("ascii", "ignore")) - faults
            if "\0" in text or faults >= max(1, accents):  # UTF-16 is full of zeros
                if codec := detected(block):
                    return codec
                raise NotTextError(
                    f"{source.path} is not text. Give a text file, or a gzipped one ending in .gz."
                )
    return "utf-8"


def detected(content: bytes) -> str | None:
    """Its encoding, or None if it looks binary."""
    import chardet

    return chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True)["encoding"]


def tidy(text: str) -> str:
    """With composed accents, and `\\n` ending its lines, however they were saved."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def mended(text: str) -> str:
    """`tidy`, and with `Ã©` read as `é`, where some program has encoded the text twice."""
    if text.isascii():
        return tidy(text)
    import ftfy

    return tidy(ftfy.fix_encoding(text, fix_c1_controls=False))


def read_bytes(path: Path) -> bytes:
    with Source(path).open() as file:
        return file.read()


def read_text(path: Path, encoding: str | None = None) -> str:
    return "".join(map(tidy, Lines(path, encoding)))


def read_lines(path: Path, encoding: str | None = None) -> list[str]:
    """Lines, without the blank ones that editors leave at the end. A form feed ends none."""
    text = read_text(path, encoding).rstrip()
    return text.split("\n") if text else []
