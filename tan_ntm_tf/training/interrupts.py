"""Keeps Ctrl-C away from the place where it makes TensorFlow corrupt its memory.

In every step of `fit`, TensorFlow's C++ asks Python for the length of a shape, and takes any
exception for "unknown". It then allocates too little for the shape, and writes past the end. A
signal's handler that raises at that moment is lost, and may abort the process.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

UNSAFE_MODULE = "tensorflow.python.framework.tensor_shape"
SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")  # our commands raise an exception for each
DELAY = 0.01  # seconds


@contextmanager
def safe_interrupts() -> Iterator[None]:
    """A signal that arrives in that place is sent again a moment later."""
    handlers: dict[int, Any] = {}

    def handle(number: int, frame: FrameType | None) -> None:
        if frame and frame.f_globals.get("__name__") == UNSAFE_MODULE:
            threading.Timer(DELAY, signal.raise_signal, [number]).start()
        else:
            handlers[number](number, frame)

    try:
        if threading.current_thread() is threading.main_thread():  # no other gets signals
            for number in signal.Signals:
                if number.name in SIGNALS and callable(signal.getsignal(number)):
                    handlers[number] = signal.getsignal(number)
                    signal.signal(number, handle)
        yield
    finally:
        for own, handler in handlers.items():
            signal.signal(own, handler)
