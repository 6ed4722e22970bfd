"""Writing files that are never left half done, and never by two commands at once."""

import glob
import gzip
import os
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tan_ntm_tf.errors import TanNtmError

# What a cut or altered gzip file raises.
GZIP_ERRORS = (EOFError, gzip.BadGzipFile, zlib.error)


def damaged(path: Path, cause: str) -> TanNtmError:
    return TanNtmError(f"{path} is damaged ({cause}). Delete it or replace it with a good copy.")


@contextmanager
def replacing(path: Path, like: Path | None = None) -> Iterator[Path]:
    """Yields a file to write, which becomes `path` in one step if the block succeeds.

    It is never open to more people than `like` is, which by default is the file that it replaces.
    """
    with writing(path):
        target = Path(os.path.realpath(path))  # a link stays one
        draft = target.with_name(f".{os.getpid()}.{target.name}")  # Keras goes by the suffix
        discard_drafts(target)
        old = (like or target).stat() if (like or target).exists() else None
        try:
            if old:
                draft.touch(stat.S_IMODE(old.st_mode) | stat.S_IRUSR | stat.S_IWUSR)
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written)
            if old:
                _copy_access(old, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _copy_access(old: os.stat_result, path: Path) -> None:
    with suppress(
        OSError, AttributeError
    ):  # one may give only one's own groups, and not on Windows
        os.chown(path, -1, old.st_gid)
        os.chown(path, old.st_uid, -1)
    with suppress(OSError):  # some file systems have no modes
        path.chmod(stat.S_IMODE(old.st_mode))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Makes its folder, and explains a failure."""
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        yield


def require_writable_folder(folder: Path) -> None:
    """Or the nearest one above it, if it is yet to be made. Only trying shows a read-only disk."""
    with _explained(folder):
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.NamedTemporaryFile(prefix=".", dir=nearest).close()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TanNtmError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Free some space or choose another folder, then run the command again."
        ) from error


@contextmanager
def locked(lock: Path, refusal: str | None = None) -> Iterator[None]:
    """Waits for whoever holds it, or refuses. The system frees it however a process ends."""
    import filelock  # not at the top: the rest of this module is used before anything is installed

    with writing(lock):
        try:
            held = filelock.FileLock(lock).acquire(blocking=refusal is None)
        except filelock.Timeout:
            raise TanNtmError(refusal) from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # whoever waits on this file then makes another
                lock.unlink()


def discard_drafts(path: Path) -> None:
    """Removes what killed writers of `path` left."""
    for draft in path.parent.glob(f".*.{glob.escape(path.name)}"):
        writer = draft.name[1 : -len(path.name) - 1]
        if writer.isdecimal() and not _is_another_process(int(writer)):
            with suppress(OSError):  # it may be another user's
                draft.unlink()


def _is_another_process(number: int) -> bool:
    if os.name != "posix":  # Windows would end the process, and refuses to delete an open file
        return False
    try:
        os.kill(number, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return number != os.getpid()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_bytes(text.encode())
