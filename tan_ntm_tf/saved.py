"""The saved form of any model: a folder with `model.json`, a network, a vocabulary, and others.

The other files are named after their content, and `model.json` is replaced last. So at any moment
the folder holds the whole of the old model or the whole of the new one.
"""

import hashlib
import json
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import replacing, write_text

MANIFEST = "model.json"
SUFFIXES = {"network": "keras", "vocabulary": "json", "context": "npz", "topics": "keras"}
PART = re.compile("|".join(rf"{part}-[0-9a-f]{{16}}\.{end}" for part, end in SUFFIXES.items()))
DRAFT = re.compile(rf"\.\d+\.({PART.pattern}|model\.json)")

Fields = dict[str, Any]
Files = dict[str, str]
Parsed = TypeVar("Parsed")


@dataclass(frozen=True)
class Format:
    kind: str
    version: int
    command: str  # that writes such a folder

    @property
    def name(self) -> str:
        return f"tan-ntm {self.kind}"

    def save(
        self, folder: Path, network: Any, vocabulary: Fields, fields: Fields, **others: bytes
    ) -> None:
        self.require_replaceable(folder)
        words = json.dumps(vocabulary, ensure_ascii=False, indent=0).encode()

        files = {}
        for part, content in {"network": archive(network), "vocabulary": words, **others}.items():
            files[part] = f"{part}-{_digest(content)}.{SUFFIXES[part]}"
            with replacing(folder / files[part]) as draft:
                draft.write_bytes(content)
        self.write_manifest(folder, files, fields)
        for path in folder.iterdir():
            if PART.fullmatch(path.name) and path.name not in files.values():
                path.unlink()

    def require_replaceable(self, folder: Path) -> None:
        """A new path, a model of this kind, or the leavings of a killed first save."""
        if not folder.exists():
            return
        if folder.is_dir():
            manifest = folder / MANIFEST
            if manifest.is_file() and f'"{self.name}"'.encode() in manifest.read_bytes():
                return
            if all(PART.fullmatch(p.name) or DRAFT.fullmatch(p.name) for p in folder.iterdir()):
                return
        raise TanNtmError(
            f"{folder} exists and is not a model of this kind, so it was left alone. "
            "Name another folder."
        )

    def write_manifest(self, folder: Path, files: Files, fields: Fields) -> None:
        manifest = {"format": self.name, "format_version": self.version, "files": files, **fields}
        write_text(folder / MANIFEST, json.dumps(manifest, indent=1) + "\n")

    def read_manifest(
        self, folder: Path, parse: Callable[[Fields], Parsed]
    ) -> tuple[Files, Parsed]:
        """`parse` gets the model's own fields. If it fails on them, the file counts as damaged."""
        remedy = f"Give the folder that `{self.command}` or `save` wrote."
        if not (folder / MANIFEST).is_file():
            cause = f"has no {MANIFEST}" if folder.exists() else "does not exist"
            raise TanNtmError(f"{folder} {cause}. {remedy}")
        try:
            fields: Fields = json.loads((folder / MANIFEST).read_bytes())
            if fields.pop("format", None) != self.name:
                raise TanNtmError(f"{folder} is not a {self.kind}. {remedy}")
            if (version := fields.pop("format_version")) > self.version:
                raise TanNtmError(
                    f"{folder} was saved by a newer release (format version {version}; this one "
                    f"reads up to {self.version}). Upgrade tan-ntm-tf."
                )
            named = fields.pop("files")
            files = {part: named[part] for part in ("network", "vocabulary", *named)}
            if not all(PART.fullmatch(n) and n.startswith(part) for part, n in files.items()):
                raise ValueError(files)
            return files, parse(fields)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged_model(folder, f"{MANIFEST} cannot be read") from error


def checked_parts(folder: Path, files: Files) -> tuple[Path, Fields]:
    """The network's file and the vocabulary, if both are as they were saved."""
    for name in files.values():
        if not (folder / name).is_file():
            raise damaged_model(folder, f"{name} is missing")
        if _digest((folder / name).read_bytes()) not in name:
            raise damaged_model(folder, f"{name} has changed")
    return folder / files["network"], json.loads((folder / files["vocabulary"]).read_bytes())


def archive(network: Any) -> bytes:
    """The content of a `.keras` file."""
    with tempfile.TemporaryDirectory() as scratch:
        network.save(Path(scratch, "network.keras"))
        return Path(scratch, "network.keras").read_bytes()


def damaged_model(folder: Path, cause: str) -> TanNtmError:
    return TanNtmError(
        f"The model in {folder} is damaged: {cause}. Restore a copy, or fit into a new folder."
    )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
