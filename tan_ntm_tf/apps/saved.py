"""The saved form of any model: a folder with `model.json`, a network, a vocabulary, and others.

The other files are named after their content, and `model.json` is replaced last. So at any moment
the folder holds the whole of the old model or the whole of the new one.
"""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar

from tan_ntm_tf.apps.outputs import checksum, is_read_only
from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import locked, replacing, require_writable_folder, write_text, writing

VERSION = 3
MANIFEST, LOCK = "model.json", ".lock"
SUFFIXES = {
    "network": "keras",
    "attention": "npz",
    "mentions": "npz",
    "codes": "npz",
    "ranker": "npz",
    "vocabulary": "json",
    "gauge": "npz",
    "view": "npz",
    "context": "npz",
    "topics": "keras",
    "NOTICE": "txt",
}
PART = re.compile("|".join(rf"{part}-[0-9a-f]{{16}}\.{end}" for part, end in SUFFIXES.items()))
DRAFT = re.compile(rf"\.\d+\.({PART.pattern}|model\.json)")

Fields = dict[str, Any]
Files = dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Summary:
    """A model's own fields of `model.json`: what is known of it without its network."""

    text_columns: list[str] = field(default_factory=list)

    @classmethod
    def from_fields(cls, fields: Fields) -> Self:
        return cls(**fields)

    def choices(self) -> dict[str, str]:
        """For a terminal or a report."""
        raise NotImplementedError


Own = TypeVar("Own", bound=Summary)


class Model(Protocol):
    @property
    def summary(self) -> Summary: ...

    def parts(self) -> dict[str, bytes]:
        """The content of its files, by the names in `SUFFIXES`."""


@dataclass(frozen=True)
class Saved(Generic[Own]):
    """A folder whose files are as they were saved."""

    folder: Path
    files: Files
    summary: Own

    def path(self, part: str) -> Path:
        if part not in self.files:
            raise damaged_model(self.folder, f"{MANIFEST} names no {part}")
        return self.folder / self.files[part]

    def vocabulary(self) -> Fields:
        return dict(json.loads(self.path("vocabulary").read_bytes()))

    def mismatch(self) -> TanNtmError:
        return damaged_model(self.folder, "its files are of different models")


@dataclass(frozen=True)
class Format(Generic[Own]):
    kind: str
    command: str  # that writes such a folder
    summary_class: type[Own]

    @property
    def name(self) -> str:
        return f"tan-ntm {self.kind}"

    def summary(self, folder: Path) -> Own:
        return self._read_manifest(folder)[1]

    def open(self, folder: Path) -> Saved[Own]:
        files, summary = self._read_manifest(folder)
        for name in files.values():
            if not (folder / name).is_file():
                raise damaged_model(folder, f"{name} is missing")
            if checksum(folder / name) not in name:
                raise damaged_model(folder, f"{name} has changed")
        return Saved(folder, files, summary)

    def save(self, model: Model, folder: Path, overwrite: bool = False) -> None:
        with self._saving(folder, model.parts(), overwrite) as files:
            write_text(folder / MANIFEST, self._manifest(files, asdict(model.summary)))

    @contextmanager
    def _saving(
        self, folder: Path, contents: Mapping[str, bytes], overwrite: bool
    ) -> Iterator[Files]:
        """Writes the parts, for the block to name in a manifest. Those left unnamed then go."""
        Format.require_replaceable(self, folder, overwrite)
        files = {
            part: f"{part}-{_digest(data)}.{SUFFIXES[part]}" for part, data in contents.items()
        }
        with locked(folder / LOCK), writing(folder / MANIFEST):
            before = set(folder.iterdir())
            try:
                for part, data in contents.items():
                    with replacing(folder / files[part], like=folder / MANIFEST) as draft:
                        draft.write_bytes(data)
                yield files
            finally:
                is_saved = manifest_or_nothing(folder).get("files") == files
                kept = {folder / name for name in files.values()} if is_saved else before
                for path in set(folder.iterdir()) - kept:
                    if PART.fullmatch(path.name) or DRAFT.fullmatch(path.name):
                        path.unlink()

    def require_replaceable(self, folder: Path, overwrite: bool) -> None:
        """A new path, a model of this kind, or the leavings of a killed first save."""
        if folder.exists() and not folder.is_dir():
            raise TanNtmError(f"{folder} is a file, and not a model's folder. Name another.")
        require_writable_folder(folder)
        if overwrite or not folder.exists():
            return
        if any(path.exists() and is_read_only(path) for path in (folder, folder / MANIFEST)):
            raise refusal(folder, "is read-only")
        names = (path.name for path in folder.iterdir())
        is_unused = all(name.startswith(".") or PART.fullmatch(name) for name in names)
        if not is_unused and manifest_or_nothing(folder).get("format") != self.name:
            raise refusal(folder, "exists and is not a model of this kind")

    def _manifest(self, files: Files, fields: Fields) -> str:
        return as_json({"format": self.name, "format_version": VERSION, "files": files, **fields})

    def _read_manifest(self, folder: Path) -> tuple[Files, Own]:
        remedy = f"Give the folder that `{self.command}` or `save` wrote."
        if not (folder / MANIFEST).is_file():
            cause = f"has no {MANIFEST}" if folder.exists() else "does not exist"
            raise TanNtmError(f"{folder} {cause}. {remedy}")
        try:
            fields: Fields = json.loads((folder / MANIFEST).read_bytes())
            if fields.pop("format", None) != self.name:
                raise TanNtmError(f"{folder} is not a {self.kind}. {remedy}")
            if (version := fields.pop("format_version")) > VERSION:
                raise TanNtmError(
                    f"{folder} was saved by a newer release (format version {version}; this one "
                    f"reads up to {VERSION}). Upgrade tan-ntm-tf."
                )
            files = dict(fields.pop("files"))
            if not all(PART.fullmatch(n) and n.startswith(part) for part, n in files.items()):
                raise ValueError(files)
            summary = self.summary_class.from_fields(fields)
            summary.choices()  # fails on a field of the wrong type
            return files, summary
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged_model(folder, f"{MANIFEST} cannot be read") from error


def manifest_or_nothing(folder: Path) -> Fields:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / MANIFEST).read_bytes()))
    return {}


def vocabulary_part(vocabulary: Fields) -> dict[str, bytes]:
    return {"vocabulary": json.dumps(vocabulary, ensure_ascii=False, indent=0).encode()}


def archive(network: Any) -> bytes:
    """The content of a `.keras` file."""
    with tempfile.TemporaryDirectory() as scratch:
        network.save(Path(scratch, "network.keras"))
        return Path(scratch, "network.keras").read_bytes()


def refusal(folder: Path, cause: str) -> TanNtmError:
    return TanNtmError(
        f"{folder} {cause}, so it was left alone. Name another folder, or replace the model with "
        "--overwrite (in Python, overwrite=True)."
    )


def damaged_model(folder: Path, cause: str) -> TanNtmError:
    return TanNtmError(
        f"The model in {folder} is damaged: {cause}. Restore a copy, or fit into a new folder."
    )


def as_json(manifest: Fields) -> str:
    return json.dumps(manifest, indent=1) + "\n"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
