"""Creates an environment and installs the pins into it. Needs the standard library alone."""

import fcntl
import hashlib
import os
import platform
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from tan_ntm_tf.errors import TanNtmError, warn

NEWEST = (3, 13)
PINS = "reproduce/pins"
OPTIONAL = ("lda", "cluster", "sentences", "parquet")  # without which the rest still works

Command = Sequence[str | Path]
Run = Callable[[Command], bool]


def ensure_environment(root: Path, parts: Iterable[str] = ()) -> Path:
    """The Python of a finished `.venv`. Each of `parts` names more pins, which come when asked."""
    folder = root / ".venv"
    python = ensure_venv(root, folder, root / "requirements.txt", gigabytes=3, has_clone=True)
    for part in parts:
        pins, problem = root / PINS / f"{part}.txt", f"Installing the part {part!r} failed"
        try:
            _once(folder, part, [pins], partial(_add, folder, ["-r", pins]), problem)
        except TanNtmError as error:
            if part not in OPTIONAL:
                raise
            warn(f"{error} Only what needs it is left out: see {pins}.")
    return python


def ensure_venv(root: Path, folder: Path, pins: Path, gigabytes: int, has_clone: bool) -> Path:
    """Without its stamp the folder is emptied first, because a killed install can leave a
    package that looks installed and is not."""

    def install(run: Run) -> bool:
        if (platform.system(), platform.machine()) == ("Darwin", "x86_64"):
            raise TanNtmError(
                "TensorFlow has no package for Intel Macs. Use Docker (docs/reproducing.md), "
                "or on Apple silicon a Python that is built for it."
            )
        print(f"Installing about {gigabytes} GB into {folder}, once.", file=sys.stderr)
        print(f"To watch: tail -f '{folder}.log'", file=sys.stderr)
        if not run([_interpreter(root), "-I", "-m", "venv", "--clear", folder]):
            raise TanNtmError(
                "Python's venv module failed. On Debian and Ubuntu, install python3-venv, then "
                f"run the command again. Details are in {folder}.log."
            )
        _add(folder, ["-r", root / PINS / "uv.txt"], run)
        clone: Command = "--no-deps", "--no-build-isolation", "--editable", root
        return _add(folder, ["-r", pins], run) and (not has_clone or _add(folder, clone, run))

    recipe = [pins, root / "pyproject.toml"] if has_clone else [pins]
    _once(folder, "installed", recipe, install, "Installing the packages failed")
    return folder / "bin" / "python"


def _once(
    folder: Path, name: str, recipe: Sequence[Path], install: Callable[[Run], bool], problem: str
) -> None:
    """A stamp is written last. The path counts too: a moved folder's scripts name the old one."""
    stamp, log = folder / name, Path(f"{folder}.log")
    wanted = hashlib.sha256(b"".join([*map(Path.read_bytes, recipe), bytes(folder)])).hexdigest()

    def is_ready() -> bool:
        return (folder / "bin/python").exists() and stamp.exists() and stamp.read_text() == wanted

    if is_ready():
        return
    if not os.access(folder.parent, os.W_OK):
        raise TanNtmError(f"{problem}: you may not write to {folder.parent}.")
    with Path(f"{folder}.lock").open("w") as lock, log.open("a") as output:
        fcntl.flock(lock, fcntl.LOCK_EX)  # wait for another command's install

        def run(command: Command) -> bool:
            # An installer that outlives this process keeps the lock, so none runs beside it.
            held = [lock.fileno()]
            return not subprocess.call(command, stdout=output, stderr=output, pass_fds=held)

        if not is_ready():
            stamp.unlink(missing_ok=True)
            if not install(run):
                remedy = "Check the network and the free space, then run the command again."
                raise TanNtmError(f"{problem}. {remedy} Details are in {log}.")
            stamp.write_text(wanted)


def _add(folder: Path, arguments: Command, run: Run) -> bool:
    """uv is several times as quick, but pip knows the user's mirrors."""
    uv, python = folder / "bin" / "uv", folder / "bin" / "python"
    caching = ["--no-cache"] if "PIP_NO_CACHE_DIR" in os.environ else []
    if uv.exists() and run([uv, "pip", "install", *caching, "--python", python, *arguments]):
        return True
    return run([python, "-I", "-m", "pip", "install", *arguments])


def _interpreter(root: Path) -> str:
    if sys.version_info[:2] <= NEWEST:
        return sys.executable
    command: Command = "bash", root / "reproduce/engine/find_python.sh", sys.executable
    if not (found := subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.strip()):
        raise TanNtmError(
            f"This needs Python 3.11 to 3.13, and found Python {sys.version.split()[0]}. "
            "Install one from python.org, or name it: PYTHON=/path/to/python3.12 bash …"
        )
    return found
