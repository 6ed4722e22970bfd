"""Processes of their own, for what is a property of a process: peak memory and visible devices."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from tan_ntm_tf.errors import TanNtmError
from tan_ntm_tf.training.devices import start_keras


@contextmanager
def worker(hide_gpu: bool) -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("spawn")  # TensorFlow does not survive a fork
    try:
        with ProcessPoolExecutor(1, context, _start, (hide_gpu,)) as process:
            yield process
    except BrokenExecutor as error:
        raise TanNtmError(
            "A worker process died, probably for want of memory. Free about 8 GB and try again."
        ) from error


def _start(hide_gpu: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    if hide_gpu:
        os.environ["CUDA_VISIBLE_DEVICES"] = "-1"
    start_keras()
