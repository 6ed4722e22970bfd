"""The errors and the messages that commands show to their users."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NoReturn

# Control codes, line separators, changes of writing direction, and halves of a surrogate pair.
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_is_quiet = ContextVar("is_quiet", default=False)


class TanNtmError(Exception):
    """A problem that the user can fix. The message gives the cause, then the remedy."""


class InputError(TanNtmError, ValueError):
    """Documents or settings that cannot be used. scikit-learn's users expect a `ValueError`."""


class EmptyFileError(TanNtmError):
    """A file without a row."""


class NotTextError(TanNtmError):
    """A file that looks binary."""


class MissingExtraError(TanNtmError):
    """An optional package is not installed. The message says how to install it."""


def say(message: str, verbose: bool = True) -> None:
    """Progress goes to standard error, so that results can be piped."""
    if verbose:
        print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    say(f"Warning: {message}", verbose=not _is_quiet.get())


@contextmanager
def quietly() -> Iterator[None]:
    """Without warnings, for a trial reading of what will be read again."""
    token = _is_quiet.set(True)
    try:
        yield
    finally:
        _is_quiet.reset(token)


def complain(error: TanNtmError | OSError) -> None:
    """One line on standard error."""
    message = str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        remedy = "Check the path, its permissions and the free space, then run the command again."
        message = f"{place}{error.strerror or error}. {remedy}"
    say(f"Error: {message}")


def leave_at_once(status: int) -> NoReturn:
    """After a broken-off `fit`, an ordinary exit waits many seconds for TensorFlow's threads."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def printable(text: str) -> str:
    """Spells out control characters, so that a user's words and paths cannot steer a terminal."""
    return UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def plural(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def abridged(items: Sequence[object], most: int) -> str:
    """The first few, with a sign that there are more."""
    shown = ", ".join(map(str, items[:most]))
    return f"{shown}, …" if len(items) > most else shown
