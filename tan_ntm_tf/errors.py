"""The one exception that commands show to their users, and how they show it."""

import os
import sys
from typing import NoReturn


class TanNtmError(Exception):
    """A problem that the user can fix. The message gives the cause, then the remedy."""


def complain(error: TanNtmError | OSError) -> None:
    """One line on standard error."""
    message = str(error)
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        remedy = "Check the path, its permissions and the free space, then run the command again."
        message = f"{place}{error.strerror or error}. {remedy}"
    print(f"Error: {printable(message)}", file=sys.stderr)


def leave_at_once(status: int) -> NoReturn:
    """After a broken-off `fit`, an ordinary exit waits many seconds for TensorFlow's threads."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def printable(text: str) -> str:
    """Spells out control characters, so that a user's words and paths cannot steer a terminal."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
