"""The table, the report and the workbook in a model's folder, which change in step with it.

Their names are fixed, so they cannot wait beside the old ones as the model's parts do. While
`model.json` changes they are hidden, under the checksum of the manifest that they belong to.
Whoever next opens the folder brings back those of the manifest that it finds.
"""

import hashlib
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from tan_ntm_tf.apps.outputs import Output, checksum
from tan_ntm_tf.apps.saved import MANIFEST, manifest_or_nothing
from tan_ntm_tf.files import replacing, write_text

LABELLED, REPORT, WORKBOOK = "labelled.csv", "report.html", "summary.xlsx"
COMMANDS = {LABELLED: "transform", REPORT: "report", WORKBOOK: "report"}  # which write them too
HIDDEN = re.compile(rf"(\.\d+\.)?\.(new|[0-9a-f]{{16}})\.({'|'.join(COMMANDS)})")

Writers = Mapping[str, Callable[[Path], object]]  # by a companion's name


def as_output(path: Path, command: str, overwrite: bool = False) -> Output:
    """What a fit wrote may be written again by the command that makes the same."""
    listed = manifest_or_nothing(path.parent).get("companions", {})
    known = listed.get(path.name) if COMMANDS.get(path.name) == command else None
    return Output(path, command, overwrite, known)


def users_own(folder: Path) -> list[str]:
    """Those that are not as a command left them."""
    there = (name for name in COMMANDS if (folder / name).exists())
    return [name for name in there if not as_output(folder / name, COMMANDS[name]).is_untouched()]


def checksums(folder: Path) -> dict[str, str]:
    return {name: checksum(folder / name) for name in COMMANDS if (folder / name).exists()}


def prepare(folder: Path, writers: Writers) -> dict[str, str]:
    """Writes the new ones out of sight, and gives their checksums."""
    for name, write in writers.items():
        with replacing(_hidden(folder, "new", name), like=folder / name) as draft:
            write(draft)
    return {name: checksum(_hidden(folder, "new", name)) for name in writers}


def commit(folder: Path, manifest: str, prepared: Mapping[str, str]) -> None:
    for name in COMMANDS:
        if (folder / name).exists():
            (folder / name).replace(_hidden(folder, _owner(folder), name))
    owner = hashlib.sha256(manifest.encode()).hexdigest()[:16]
    for name in prepared:
        _hidden(folder, "new", name).replace(_hidden(folder, owner, name))
    write_text(folder / MANIFEST, manifest)


def bring_back(folder: Path) -> None:
    for name in COMMANDS:
        with suppress(OSError):  # there is none, or the folder is someone else's
            if (hidden := _hidden(folder, _owner(folder), name)).exists():
                hidden.replace(folder / name)


def has_hidden(folder: Path) -> bool:
    return any(HIDDEN.fullmatch(path.name) for path in folder.glob(".*"))


def tidy(folder: Path) -> None:
    """Discards the hidden ones, but for any of this manifest's that could not be brought back."""
    bring_back(folder)
    for path in folder.iterdir():
        if HIDDEN.fullmatch(path.name) and _owner(folder) not in path.name:
            path.unlink()


def _owner(folder: Path) -> str:
    return checksum(folder / MANIFEST) if (folder / MANIFEST).is_file() else "0" * 16


def _hidden(folder: Path, owner: str, name: str) -> Path:
    return folder / f".{owner}.{name}"
