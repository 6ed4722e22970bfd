"""Processes of their own, for what is a property of a process: memory, threads and devices."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, Self, TypeVar

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.training.devices import start_keras

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1"}

Result = TypeVar("Result")


class Worker:
    """Starts at its first call, again after it has died, and ends with its `with` block."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        self._environment = dict(environment)
        self._pool: ProcessPoolExecutor | None = None
        self._pid: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, *details: object) -> None:
        if kind and self._pid:  # it may be hours from its end, and a run has a checkpoint
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
        if self._pool:
            self._pool.shutdown(wait=not kind)

    def call(self, function: Callable[..., Result], *arguments: Any) -> Result:
        try:
            if self._pool is None:
                context = multiprocessing.get_context("spawn")  # TensorFlow does not survive a fork
                self._pool = ProcessPoolExecutor(1, context, _start, (self._environment,))
                self._pid = self._pool.submit(os.getpid).result()
            return self._pool.submit(function, *arguments).result()
        except BrokenExecutor as error:
            self._pool = self._pid = None
            raise TanNtmError(
                "A worker process died, probably for want of memory. Free some, or run fewer "
                "at once, and try again."
            ) from error


def call_apart(pickled_call: bytes) -> Any:
    """For a dask worker. Its own threads draw from `random`, from which Keras takes its seeds, so
    a run in its process would not repeat. Only the child unpickles, and so imports TensorFlow."""
    multiprocessing.current_process().daemon = False  # or it could have no child
    with Worker({}) as worker:
        return worker.call(_unpickle_and_call, pickled_call)


def _unpickle_and_call(pickled_call: bytes) -> Any:
    function, *arguments = pickle.loads(pickled_call)
    return function(*arguments)


def _start(environment: dict[str, str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update(environment)
    # Several processes cannot all redraw a terminal's last line, so each writes occasional ones.
    vars(sys.stderr)["isatty"] = lambda: False
    start_keras()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
