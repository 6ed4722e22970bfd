"""Fetching a file into the data folder. It appears there only once it has been verified."""

import hashlib
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pooch
import requests

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.files import discard_drafts, replacing


class UnavailableError(TanNtmError):
    """A file is not in the data folder and could not be fetched."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause, self.remedy = cause, remedy

    def __reduce__(self) -> tuple[type, tuple[str, str]]:  # to come back from another process
        return type(self), (self.cause, self.remedy)


@dataclass(frozen=True)
class Download:
    """A published file. `path` is its place in the data folder, and on a mirror."""

    path: str
    url: str
    megabytes: float  # roughly: it is only told to the user
    is_intact: Callable[[Path], bool]

    def fetch(self, data_folder: Path) -> Path:
        target = data_folder / self.path
        if target.exists():
            return target
        mirror = os.environ.get("TAN_NTM_MIRROR")
        url = f"{mirror.rstrip('/')}/{self.path}" if mirror else self.url
        remedy = f"Try again, or save {self.url} as {target}."
        print(f"Downloading {url} (about {self.megabytes:g} MB)", file=sys.stderr)
        downloader = pooch.HTTPDownloader(progressbar=True, chunk_size=1 << 16, timeout=20)
        with replacing(target) as draft:
            try:
                downloader(url, str(draft), None)
            except requests.RequestException as error:
                cause = error if isinstance(error, requests.HTTPError) else "connection failed"
                raise UnavailableError(f"Cannot fetch {self.path} ({cause}).", remedy) from error
            if not self.is_intact(draft):
                raise UnavailableError(f"{url} is not the published file.", remedy)
        discard_drafts(target, idle_seconds=60)
        return target


def default_data_folder() -> Path:
    return Path(os.environ.get("TAN_NTM_DATA") or pooch.os_cache("tan-ntm")).expanduser()


def find(data_folder: Path, path: str) -> Path | None:
    """The file at `path` in the data folder, or its gzipped form, if either is there."""
    candidates = (data_folder / path, data_folder / f"{path}.gz")
    return next((candidate for candidate in candidates if candidate.exists()), None)


def has_hash(algorithm: str, expected: str) -> Callable[[Path], bool]:
    return lambda path: bool(pooch.file_hash(str(path), algorithm) == expected)


def is_git_blob(expected: str) -> Callable[[Path], bool]:
    def matches(path: Path) -> bool:
        content = path.read_bytes()
        return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() == expected

    return matches
