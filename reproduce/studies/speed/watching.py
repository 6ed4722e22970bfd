"""Where a `tan-ntm` command spends its time and memory, seen from outside and from within."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from types import FrameType

import psutil

from reproduce.records import Record
from tan_ntm_tf.cli import app
from tan_ntm_tf.errors import TanNtmError

TAN_NTM = "from tan_ntm_tf.cli import run; run()"
USERS_ENVIRONMENT = {name: value for name, value in os.environ.items() if "ONEDNN" not in name}

# Each stage of `fit`, after the start of the message that announces it.
STAGES = {
    "": "starting, and reading the file",
    "Finding the words": "finding the words",
    "Finding groups": "the sentence model and the groups",
    "Learning": "the attention and the fit score",
    "Reading the documents": "labelling every text",
    "Writing": "the table and the report",
}
# The functions of `transform`. The innermost one that is running gets the time.
PARTS = {
    "Lexicon.forms": "cutting into tokens",
    "AttentionNetwork.proportions": "attention",
    "FitScorer.scores": "the fit score",
    "Reread.__iter__": "reading the file",
    "open_table": "reading the file",
    "NetworkRunner.find": "the rest",
    "write_rows": "writing the table",
}


def watched(folder: Path, arguments: list[str]) -> Record:
    """The time on the clock, and the most memory that it and its workers hold together."""
    process = psutil.Popen(
        [sys.executable, "-P", "-c", TAN_NTM, *arguments],
        cwd=folder,
        env=USERS_ENVIRONMENT,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    reached = [STAGES[""]]
    threading.Thread(target=_follow, args=(process.stderr, reached), daemon=True).start()
    stages: dict[str, Record] = {}
    before = time.perf_counter()
    while process.poll() is None:
        stage = stages.setdefault(reached[-1], {"seconds": 0.0, "peak_gb": 0.0})
        with suppress(psutil.Error):
            held = sum(each.memory_info().rss for each in [process, *process.children(True)])
            stage["peak_gb"] = max(stage["peak_gb"], round(held / 1e9, 2))
        time.sleep(0.1)
        now = time.perf_counter()
        stage["seconds"], before = round(stage["seconds"] + now - before, 3), now
    if process.returncode:
        raise TanNtmError(f"tan-ntm {arguments[0]} failed. If memory ran out, lower --documents.")
    return {
        "seconds": round(sum(stage["seconds"] for stage in stages.values()), 1),
        "peak_gb": max(stage["peak_gb"] for stage in stages.values()),
        **({"stages": stages} if arguments[0] == "fit" else {}),
    }


def _follow(messages: Iterable[str], reached: list[str]) -> None:
    for message in messages:
        print(message, end="", file=sys.stderr)
        reached += [stage for start, stage in STAGES.items() if start and message.startswith(start)]


def sampled(arguments: list[str]) -> dict[str, float]:
    """Each part's share of this process's time. Unlike cProfile, this does not slow Python code."""
    seconds: dict[str, float] = defaultdict(float)
    before = time.process_time()

    def note(_: int, frame: FrameType | None) -> None:
        nonlocal before
        while frame and frame.f_code.co_qualname not in PARTS:
            frame = frame.f_back
        part = PARTS[frame.f_code.co_qualname] if frame else "the rest"
        now = time.process_time()
        seconds[part], before = seconds[part] + now - before, now

    signal.signal(signal.SIGPROF, note)
    signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
    try:
        app(arguments, standalone_mode=False)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    longest_first = sorted(seconds, key=seconds.__getitem__, reverse=True)
    return {part: round(seconds[part] / sum(seconds.values()), 3) for part in longest_first}
