"""What a command may replace: its own output, as it left it. Anything else may be the user's work.

A table has no room for a mark, so each output's checksum is noted in the user's state folder.
"""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import replacing, require_writable_folder, write_text


@dataclass(frozen=True)
class Output:
    """`command` writes `path`. `known` is a checksum that is its own too, without a note."""

    path: Path
    command: str
    overwrite: bool = False
    known: str | None = None
    flag: str = "--out"  # that named it

    def require_replaceable(self) -> None:
        require_writable_folder(self.path.parent)
        if self.overwrite or not self.path.exists():
            return
        remedy = f"Give another {self.flag}, or --overwrite to replace it."
        if is_read_only(self.path):
            raise TanNtmError(f"{self.path} is read-only. {remedy}")
        if not self.is_untouched():
            raise TanNtmError(
                f"{self.path} exists, and is not as `tan-ntm {self.command}` left it. {remedy}"
            )

    def is_untouched(self) -> bool:
        now = checksum(self.path)
        with suppress(OSError, ValueError):
            if self._note.read_text() == f"{self.command} {now}":
                return True
        return now == self.known

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yields a file to write. The user may have saved one meanwhile, so it looks again."""
        with replacing(self.path) as draft:
            yield draft
            self.require_replaceable()
        self.remember()

    def remember(self) -> None:
        with suppress(TanNtmError):  # with no home to write to, a rerun needs --overwrite
            write_text(self._note, f"{self.command} {checksum(self.path)}")

    @property
    def _note(self) -> Path:
        name = hashlib.sha256(os.fsencode(os.path.realpath(self.path))).hexdigest()[:32]
        return platformdirs.user_state_path("tan-ntm") / "outputs" / name


def is_read_only(path: Path) -> bool:
    """By its mode too, because nothing is read-only to root."""
    return not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def checksum(path: Path) -> str:
    """Of a file, or of the names and contents in a folder."""
    if path.is_dir():
        entries = [(entry.name, checksum(entry)) for entry in sorted(path.iterdir())]
        return hashlib.sha256(ascii(entries).encode()).hexdigest()[:16]
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
