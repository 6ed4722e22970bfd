"""What else a table says of its documents: their groups, periods and values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.summary import ReportColumns
from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.sheets.dates import read_dates
from tan_ntm_tf.sheets.numbers import read_numbers
from tan_ntm_tf.sheets.table import NUMBER, Table
from tan_ntm_tf.text.entities import unescape

MAX_GROUPS = 24
NAMED = 5  # documents that a group must have, in a report that is to reveal none
MAX_PERIODS = 40
PERIOD_DOCUMENTS = 10  # on average; with fewer, shares are noise

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`parts` gives each document's index in `labels`, or -1."""

    title: str
    labels: list[str]
    parts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Values:
    title: str
    numbers: NDArray[np.float64]  # NaN for a document without one


@dataclass(frozen=True)
class Breakdowns:
    groups: Breakdown | None = None
    periods: Breakdown | None = None
    values: Values | None = None

    @classmethod
    def read(
        cls,
        table: Table,
        given: ReportColumns,
        known: ReportColumns | None = None,
        has_documents: bool = True,
    ) -> Self:
        """A column that is only `known` from the fit is left out if this table cannot supply it."""
        remembered = known or ReportColumns()

        def read(
            name: str | None, otherwise: str | None, make: Callable[[str], Found]
        ) -> Found | None:
            if name is not None or not otherwise:
                return make(name) if name else None
            try:
                return make(otherwise)
            except TanNtmError as error:
                warn(f"The report leaves out {otherwise!r}, which the fit had. {error}")
                return None

        def title(name: str) -> str:
            return table.columns[table.find(name)]

        def groups(name: str) -> Breakdown:
            return by_group(
                title(name), table.texts(table.find(name)), least=1 if has_documents else NAMED
            )

        def periods(name: str) -> Breakdown:
            return by_period(read_dates(table, name, given.date_format_after(remembered)))

        def values(name: str) -> Values:
            return Values(title(name), np.array(read_numbers(table, name), float))

        return cls(
            read(given.group_by, remembered.group_by, groups),
            read(given.date_column, remembered.date_column, periods),
            read(given.value_column, remembered.value_column, values),
        )


def by_group(
    title: str, values: Sequence[str], most: int = MAX_GROUPS, least: int = 1
) -> Breakdown:
    """The largest groups in natural order, then one for the rest."""
    values = [unescape(value).strip() or "(blank)" for value in values]
    sizes = Counter(values)
    largest = [v for v, n in sizes.most_common(most - (len(sizes) > most)) if n >= least]
    labels = sorted(largest, key=_natural_order)
    index = {label: number for number, label in enumerate(labels)}
    parts = np.array([index.get(value, len(labels)) for value in values])
    rest = len(sizes) - len(labels)
    return Breakdown(title, labels + [f"{rest:,} other{'s' * (rest > 1)}"] * (rest > 0), parts)


def by_period(dates: Sequence[date | None]) -> Breakdown:
    """By the shortest period of which there are not too many. Empty periods keep their place."""
    dates = _without_strays(dates)
    known = [day for day in dates if day]
    first, last = min(known), max(known)
    allowed = min(MAX_PERIODS, max(4, len(known) // PERIOD_DOCUMENTS))
    # Dates that were given as months or years cannot be told apart more finely.
    coarse = all(day.day == 1 for day in known)
    yearly = coarse and all(day.month == 1 for day in known)
    units = ["day", "week", "month", "quarter", "year", "decade", "century"][
        4 if yearly else 2 * coarse :
    ]
    unit = next((u for u in units if _period(last, u) - _period(first, u) < allowed), units[-1])

    start = _period(first, unit)
    labels = [_label(number, unit) for number in range(start, _period(last, unit) + 1)]
    return Breakdown(unit, labels, np.array([_period(d, unit) - start if d else -1 for d in dates]))


def _without_strays(dates: Sequence[date | None]) -> Sequence[date | None]:
    """A 1970 or a 9999 that stands for no date would squeeze all others into one period."""
    days = sorted(day.toordinal() for day in dates if day)
    few = max(1, len(days) // 20) if len(days) >= 10 else 0
    low, high = days[few], days[-1 - few]
    reach = max(3 * (high - low), 366)
    strays = {day for day in dates if day and not low - reach <= day.toordinal() <= high + reach}
    if strays:
        warn(f"The chart leaves out dates that are far from all others, such as {min(strays)}.")
    return [None if day in strays else day for day in dates]


def _period(day: date, unit: str) -> int:
    months = 12 * day.year + day.month - 1
    return {
        "day": day.toordinal(),
        "week": (day.toordinal() - 1) // 7,  # day 1 was a Monday
        "month": months,
        "quarter": months // 3,
        "year": day.year,
        "decade": day.year // 10,
        "century": day.year // 100,
    }[unit]


def _label(number: int, unit: str) -> str:
    if unit in ("day", "week"):
        return str(date.min + timedelta(number - 1 if unit == "day" else 7 * number))
    return {
        "month": f"{number // 12}-{number % 12 + 1:02}",
        "quarter": f"{number // 4} Q{number % 4 + 1}",
        "year": str(number),
        "decade": f"{number}0s",
        "century": f"{number}00s",
    }[unit]


def _natural_order(label: str) -> tuple[bool, float, str]:
    try:
        return False, float(label.replace(",", ".") if NUMBER.fullmatch(label) else ""), label
    except ValueError:
        return True, 0, re.sub(r"\d+", lambda digits: digits[0].zfill(12), label.casefold())
