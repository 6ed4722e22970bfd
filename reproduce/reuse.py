"""Running something once: its record is reused while the data and settings are the same."""

import fcntl
import hashlib
import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from reproduce.records import Record, read_record, write_record
from tan_ntm_tf.errors import TanNtmError

Model = TypeVar("Model")

_may_run = ContextVar("may_run", default=True)


class NotRunError(Exception):
    """What `recorded` would have run, had it been allowed to."""

    def __init__(self, path: Path, identity: Record, title: str) -> None:
        super().__init__(title)
        self.path, self.identity, self.title = path, identity, title


@contextmanager
def only_reusing() -> Iterator[None]:
    token = _may_run.set(False)
    try:
        yield
    finally:
        _may_run.reset(token)


def recorded(
    path: Path,
    identity: Record,
    title: str,
    run: Callable[[], tuple[Record, Model]],
    save: Callable[[Model], None] = lambda model: None,
) -> Record:
    """The record at `path` if it has `identity`. Otherwise `run` gives the rest, and a model."""
    with only_run(path.parent / "checkpoints" / f"{path.stem}.lock", title):
        earlier = read_record(path) if path.exists() else None
        if earlier and all(earlier.get(name) == identity[name] for name in identity):
            return earlier
        if not _may_run.get():
            raise NotRunError(path, identity, title)
        results, model = run()
        if earlier:
            _set_aside(path, fingerprint({name: earlier.get(name) for name in identity}))
        save(model)
        write_record(path, record := {**identity, **results})
        return record


def fingerprint(identity: Record) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:12]


def _set_aside(path: Path, name: str) -> None:
    """A run with other settings may have taken hours, so its record and model are kept."""
    folder = path.parent / "superseded" / name
    folder.mkdir(parents=True, exist_ok=True)
    for file in path.parent.glob(f"{path.stem}.*"):
        file.replace(folder / file.name)


@contextmanager
def taking_turns(lock: Path) -> Iterator[None]:
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


@contextmanager
def only_run(lock: Path, title: str) -> Iterator[None]:
    """The system releases the lock however its process ends, so none is ever stale."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    with lock.open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise TanNtmError(
                f"{title} is already running in another process. "
                "Wait for it to end, or choose another --out."
            ) from None
        yield
