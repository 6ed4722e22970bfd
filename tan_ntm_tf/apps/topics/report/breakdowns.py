"""What else a table says of its documents: their groups, periods and values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from tan_ntm_tf.apps.topics.model.summary import ReportColumns
from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.sheets.dates import read_dates
from tan_ntm_tf.sheets.numbers import read_numbers
from tan_ntm_tf.sheets.table import NUMBER, Table, key
from tan_ntm_tf.text.entities import unescape

MAX_GROUPS = 24
BLANK = "(blank)"
MAX_PERIODS = 40
PERIOD_DOCUMENTS = 10  # on average; with fewer, shares are noise

Found = TypeVar("Found")


@dataclass(frozen=True, eq=False)
class Breakdown:
    """`parts` gives each document's index in `labels`, or -1."""

    title: str
    labels: list[str]
    parts: NDArray[np.int64]
    values: Sequence[str] = ()  # each document's group, as it is written
    has_rest: bool = False  # whether the last label stands for all other groups
    days: NDArray[np.int64] | None = None  # each one's ordinal or -1, if periods are longer

    def select(self, rows: NDArray[np.int64]) -> Self:
        values = [self.values[row] for row in rows.tolist()] if len(self.values) else ()
        days = None if self.days is None else self.days[rows]
        return replace(self, parts=self.parts[rows], values=values, days=days)


@dataclass(frozen=True, eq=False)
class Values:
    title: str
    numbers: NDArray[np.float64]  # NaN for a document without one


@dataclass(frozen=True)
class Breakdowns:
    groups: Breakdown | None = None
    periods: Breakdown | None = None
    values: Values | None = None

    def select(self, rows: NDArray[np.int64]) -> Self:
        groups, periods = (own and own.select(rows) for own in (self.groups, self.periods))
        return type(self)(
            groups, periods, self.values and replace(self.values, numbers=self.values.numbers[rows])
        )

    def columns_in(self, table: Table) -> ReportColumns:
        """Those of its groups and its values that another table has too."""
        names = (own.title if own else "" for own in (self.groups, self.values))
        groups, values = (name if key(name) in map(key, table.columns) else None for name in names)
        return ReportColumns(group_by=groups, value_column=values)

    @classmethod
    def read(
        cls,
        table: Table,
        given: ReportColumns,
        known: ReportColumns | None = None,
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

        def groups(name: str) -> Breakdown:
            column = table.find_one(name)
            return by_group(table.columns[column], table.texts(column))

        def periods(name: str) -> Breakdown:
            name = table.columns[table.find_one(name)]
            return by_period(read_dates(table, name, given.date_format_after(remembered)))

        def values(name: str) -> Values:
            title = table.columns[table.find_one(name)]
            return Values(title, np.array(read_numbers(table, name), float))

        return cls(
            read(given.group_by, remembered.group_by, groups),
            read(given.date_column, remembered.date_column, periods),
            read(given.value_column, remembered.value_column, values),
        )


def by_group(
    title: str, values: Sequence[str], most: int = MAX_GROUPS, least: int = 1
) -> Breakdown:
    """The largest groups in natural order, then one for the rest. Case and spacing do not count."""
    written = Counter(values)
    spelled = {value: unescape(value).strip() or BLANK for value in written}
    commonest = {key(spelled[v]): spelled[v] for v, _ in reversed(written.most_common())}
    group_of = {value: commonest[key(spelled[value])] for value in written}
    sizes = Counter(map(group_of.__getitem__, values))
    largest = [v for v, n in sizes.most_common(most - (len(sizes) > most)) if n >= least]
    labels = sorted(largest, key=_natural_order)
    index = {label: number for number, label in enumerate(labels)}
    parts = np.array([index.get(group_of[value], len(labels)) for value in values])
    if rest := len(sizes) - len(labels):
        labels.append("1 other" if rest == 1 else f"{rest:,} others")
    return Breakdown(title, labels, parts, values, rest > 0)


def by_period(dates: Sequence[date | None]) -> Breakdown:
    """By the shortest period of which there are not too many. Empty periods keep their place."""
    dates = _without_strays(dates)
    known = [day for day in dates if day]
    first, last = min(known), max(known)
    allowed = min(MAX_PERIODS, max(4, len(known) // PERIOD_DOCUMENTS))
    # Dates that were given as months, quarters or years cannot be told apart more finely.
    units = ["day", "week", "month", "quarter", "year", "decade", "century"]
    if are_months := all(day.day == 1 for day in known):
        months = {day.month for day in known}
        finest = "year" if months == {1} else "quarter" if months <= {1, 4, 7, 10} else "month"
        units = units[units.index(finest) :]
    unit = next((u for u in units if _period(last, u) - _period(first, u) < allowed), units[-1])

    start = _period(first, unit)
    labels = [_label(number, unit) for number in range(start, _period(last, unit) + 1)]
    parts = np.array([_period(day, unit) - start if day else -1 for day in dates])
    days = np.array([day.toordinal() if day else -1 for day in dates])
    return Breakdown(unit, labels, parts, days=None if are_months or unit == "day" else days)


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
