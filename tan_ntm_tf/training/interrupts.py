"""Keeps Ctrl-C away from the places where it makes TensorFlow abort.

TensorFlow's C++ calls back into Python, and does not expect an exception there. If one comes while
it asks for the length of a shape, it allocates too little and corrupts the heap.
"""

import signal
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

RUNS_GRAPHS = "quick_execute"  # the function of TensorFlow to which a long step returns
SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP")  # our commands raise an exception for each
DELAY = 0.01  # seconds


@contextmanager
def safe_interrupts() -> Iterator[None]:
    """A signal that arrives in such a place is sent again a moment later."""
    handlers: dict[int, Any] = {}

    def handle(number: int, frame: FrameType | None) -> None:
        if frame and _is_unsafe(frame):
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


def _is_unsafe(frame: FrameType) -> bool:
    modules = (each.f_globals.get("__name__", "") for each, _ in traceback.walk_stack(frame))
    is_inside = any(name.startswith("tensorflow.") for name in modules)
    return is_inside and frame.f_code.co_name != RUNS_GRAPHS
