"""A run's progress on standard error: one live line in a terminal, occasional lines in a log."""

import sys
import time
from datetime import timedelta
from typing import Self

from tan_ntm_tf.training.run import History

LOG_INTERVAL = 30  # seconds


class StatusLine:
    """For use in a `with` block."""

    def __init__(self) -> None:
        self._last_line = -float(LOG_INTERVAL)
        self._is_live = sys.stderr.isatty()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._replace_live_line("")

    def show(self, line: str, is_last: bool = False) -> None:
        if self._is_live:
            self._replace_live_line(line)
        elif is_last or time.monotonic() - self._last_line >= LOG_INTERVAL:
            self._last_line = time.monotonic()
            print(line, file=sys.stderr, flush=True)

    def _replace_live_line(self, line: str) -> None:
        if self._is_live:
            # Wrapping is off while it is written: a wrapped line could not be replaced.
            print(f"\r\x1b[K\x1b[?7l{line}\x1b[?7h", end="", file=sys.stderr, flush=True)


class Progress(StatusLine):
    """Pass as `train`'s `report`. `epochs` is None if not known."""

    def __init__(self, title: str, epochs: int | None) -> None:
        super().__init__()
        self.title = title
        self.epochs = epochs
        self._first_epoch: int | None = None

    def __call__(self, history: History) -> None:
        epoch = len(history.loss)
        if self._first_epoch is None:
            self._first_epoch = epoch
            if epoch:
                print(f"{self.title}: resuming after epoch {epoch}", file=sys.stderr)
            self._replace_live_line(f"{self.title}: starting")
            return

        scores = f"loss {history.loss[-1]:.4g}, NPMI {history.npmi[-1]:.3f}"
        if self.epochs:
            left = timedelta(seconds=round(history.seconds / epoch * (self.epochs - epoch)))
            line = f"{self.title}: epoch {epoch}/{self.epochs}, {scores}, {left} left"
        else:
            spent = timedelta(seconds=round(history.seconds))
            line = f"{self.title} until converged: epoch {epoch}, {scores}, {spent} so far"
        self.show(line, is_last=epoch == self.epochs)
