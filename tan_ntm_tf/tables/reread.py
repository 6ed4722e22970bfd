"""Items that are read afresh for every loop over them, so that none has to be kept."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Generic, TypeVar

from tan_ntm_tf.errors import TanNtmError

Item = TypeVar("Item")


class Reread(Generic[Item]):
    """Every loop gives as many items as the first whole one, even from a log that is growing."""

    def __init__(self, read: Callable[[], Iterable[Item]]) -> None:
        self._read = read
        self._count: int | None = None

    def __iter__(self) -> Iterator[Item]:
        count = 0
        for item in islice(self._read(), self._count):
            count += 1
            yield item
        if self._count not in (None, count):
            raise TanNtmError("The input changed while it was being read. Run the command again.")
        self._count = count

    def __len__(self) -> int:
        return sum(1 for _ in self) if self._count is None else self._count
