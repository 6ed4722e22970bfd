"""The time and the memory that other processes take."""

import resource
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from os import environ
from pathlib import Path

import psutil

from reproduce.records import Record
from tan_ntm_tf.errors import TanNtmError

TAN_NTM = sys.executable, "-P", "-c", "from tan_ntm_tf.cli import run; run()"


@contextmanager
def stopwatch() -> Iterator[Record]:
    """Of the processes that are started and waited for in the block. Its end fills the record.

    `seconds` are by the clock, and `peak_gb` is the most that all of them held together.
    """
    cost: Record = {}
    peak, has_ended = 0, threading.Event()

    def watch_memory() -> None:
        nonlocal peak
        while not has_ended.wait(0.1):
            with suppress(psutil.Error):  # a process may end meanwhile
                children = psutil.Process().children(recursive=True)
                peak = max(peak, sum(child.memory_info().rss for child in children))

    threading.Thread(target=watch_memory, daemon=True).start()
    started, used = time.perf_counter(), _processor_seconds()
    try:
        yield cost
    finally:
        has_ended.set()
    cost["seconds"] = round(time.perf_counter() - started, 2)
    cost["processor_seconds"] = round(_processor_seconds() - used, 2)
    cost["peak_gb"] = round(peak / 1e9, 2)


def timed(folder: Path, command: Sequence[str | Path], **variables: str) -> Record:
    # This process has set TensorFlow's variables, which a user's shell does not have.
    own = {name: value for name, value in environ.items() if "ONEDNN" not in name}
    with stopwatch() as cost:
        done = subprocess.run(command, cwd=folder, env=own | variables, capture_output=True)
    if done.returncode:
        shown = " ".join(map(str, command))
        raise TanNtmError(f"{shown} failed: {done.stderr.decode(errors='replace')[-400:]}")
    return cost


def _processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
