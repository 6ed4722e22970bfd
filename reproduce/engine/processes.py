"""Processes of their own, each with its memory, threads and devices. `--jobs` runs several."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from tan_ntm_tf import devices
from tan_ntm_tf.devices import start_keras
from tan_ntm_tf.errors import TanNtmError

NO_GPU = {"CUDA_VISIBLE_DEVICES": "-1", "JAX_PLATFORMS": "cpu"}

Result = TypeVar("Result")

THREAD_VARIABLES = (
    *("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"),
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
)

Submit = Callable[..., Future[Any]]  # takes a function and its arguments


class Process:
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
    with Process({}) as process:
        return process.call(_unpickle_and_call, pickled_call)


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


def thread_limits(count: int) -> dict[str, str]:
    return dict.fromkeys(THREAD_VARIABLES, str(max(1, devices.cores() // count)))


def gpu_shares(count: int) -> list[dict[str, str]]:
    """Each of `count` processes sees one GPU, in turn. The shares are empty if there is none."""
    found = devices.count_gpus()
    names = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(found)))).split(",")
    return [{"CUDA_VISIBLE_DEVICES": names[n % found]} if found else {} for n in range(count)]


@contextmanager
def side_by_side(count: int) -> Iterator[Submit]:
    free: SimpleQueue[Process] = SimpleQueue()

    def run(*call: Any) -> Any:
        process = free.get()
        try:
            return process.call(*call)
        finally:
            free.put(process)

    with ExitStack() as stack:
        for gpu in gpu_shares(count):
            free.put(stack.enter_context(Process({**thread_limits(count), **gpu})))
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        yield lambda *call: threads.submit(run, *call)
