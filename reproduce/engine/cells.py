"""What a study gives the engine, and where a cell keeps its record.

A `Job` names one run, and can be sent to another machine. The study's `plan` turns it into a
`Cell` there, which has the data and the settings and has not yet done any work.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from reproduce.data.inputs import Inputs
from reproduce.paper.settings import Changes
from reproduce.records import Record, read_record, write_record
from tan_ntm_tf.files import locked

Save = Callable[[Path], object]  # writes the trained model to a stem, plus a suffix of its own


@dataclass(frozen=True)
class Job:
    study: str  # the module that has its `plan(job, inputs)`
    dataset: str
    method: str
    seed: int
    trial: Changes | None = None  # what a trial of the search changes
    epochs: int | None = None  # in place of the profile's
    is_mirrored: bool = False
    bfloat16: bool = False

    @property
    def name(self) -> str:
        return f"{self.method}-{self.dataset}-seed{self.seed}"

    def cell(self, inputs: Inputs) -> "Cell":
        return cast(Cell, import_module(self.study).plan(self, inputs))


@dataclass(frozen=True)
class Cell:
    title: str
    path: Path  # of its record
    identity: Record  # the fields of the record on which the result depends
    run: Callable[[Path], tuple[Record, Save | None]]  # given its checkpoint, the other fields
    later_scores: Callable[[Record], Record] = lambda record: {}  # that need only the record

    @property
    def checkpoint(self) -> Path:
        name = f"{self.path.stem}-{fingerprint(self.identity)}.npz"
        return self.path.parent / "checkpoints" / name

    def claimed(self) -> AbstractContextManager[None]:
        return locked(
            self.checkpoint.with_name(f"{self.path.stem}.lock"),
            f"{self.title} is already running in another process. "
            "Wait for it to end, or choose another --out.",
        )

    def differences(self, record: Record) -> list[str]:
        return [name for name, value in self.identity.items() if record.get(name) != value]

    def finished(self) -> Record | None:
        """The record at `path`, if it is of the same data and settings."""
        record = read_record(self.path) if self.path.exists() else None
        return None if record is None or self.differences(record) else record

    def keep(self, results: Record, save: Save | None = None) -> Record:
        """A run with other settings may have taken hours, so its record and model are set aside."""
        if self.path.exists():
            earlier = read_record(self.path)
            name = fingerprint({name: earlier.get(name) for name in self.identity})
            (folder := self.path.parent / "superseded" / name).mkdir(parents=True, exist_ok=True)
            for file in self.path.parent.glob(f"{self.path.stem}.*"):
                file.replace(folder / file.name)
        if save:
            save(self.path.with_suffix(""))
        write_record(self.path, record := {**self.identity, **results})
        return record


def digest_of_constants(modules: Iterable[ModuleType], kinds: Any = int | float) -> str:
    """So that a record of other settings is not reused. It cannot notice a change of logic."""
    return fingerprint(
        {
            f"{module.__name__}.{name}": value
            for module in modules
            for name, value in vars(module).items()
            if name.isupper() and isinstance(value, kinds)
        }
    )


def fingerprint(identity: Record) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:12]
