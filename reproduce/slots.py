"""`--jobs`: runs side by side on one machine, each with its share of the cores and GPUs."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import Any

from reproduce.workers import Worker
from tan_ntm_tf.training import devices

THREAD_VARIABLES = (
    *("TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"),
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
)

Submit = Callable[..., Future[Any]]  # takes a function and its arguments


def thread_limits(count: int) -> dict[str, str]:
    return dict.fromkeys(THREAD_VARIABLES, str(max(1, devices.cores() // count)))


def gpu_shares(count: int) -> list[dict[str, str]]:
    """Each of `count` processes sees one GPU, in turn. The shares are empty if there is none."""
    found = devices.count_gpus()
    names = os.environ.get("CUDA_VISIBLE_DEVICES", ",".join(map(str, range(found)))).split(",")
    return [{"CUDA_VISIBLE_DEVICES": names[n % found]} if found else {} for n in range(count)]


@contextmanager
def side_by_side(count: int) -> Iterator[Submit]:
    free: SimpleQueue[Worker] = SimpleQueue()

    def run(*call: Any) -> Any:
        worker = free.get()
        try:
            return worker.call(*call)
        finally:
            free.put(worker)

    with ExitStack() as stack:
        for gpu in gpu_shares(count):
            free.put(stack.enter_context(Worker({**thread_limits(count), **gpu})))
        threads = ThreadPoolExecutor(count)
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        yield lambda *call: threads.submit(run, *call)
