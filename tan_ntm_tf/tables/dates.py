"""A column of dates, without guessing whether 01/02/2024 is in January."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime

from dateutil import parser

from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.tables.table import Table

SHORT_DATE = re.compile(r"(\d\d?)([./-]) ?(\d\d?)\2 ?\d\d")


def read_dates(table: Table, name: str, date_format: str | None = None) -> list[date | None]:
    """None for a blank cell, and with a warning for one that is no date."""
    texts = [text.strip() for text in table.texts(table.find(name))]
    distinct = [text for text in dict.fromkeys(texts) if text]
    day_first = not date_format and _is_day_first(distinct, name)
    dates = {text: _parse(text, date_format, day_first) for text in distinct}

    unread = [text for text in texts if text and not dates[text]]
    remedy = "Write dates as 2024-12-31, or give their form, as in --date-format %d/%m/%Y."
    if not distinct or len(unread) > sum(map(bool, texts)) / 2:
        example = f"{unread[0][:40]!r} is not a date" if unread else "every cell is blank"
        raise TanNtmError(f"In column {name!r}, {example}. {remedy}")
    if unread:
        example = repr(unread[0][:40])
        warn(f"{len(unread):,} cells of {name!r}, such as {example}, are not dates. {remedy}")
    return [dates.get(text) for text in texts]


def _is_day_first(texts: Sequence[str], name: str) -> bool:
    matches = [match for match in map(SHORT_DATE.match, texts) if match]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in matches)
    month_first = any(int(match[3]) > 12 for match in matches)
    unclear = [match for match in matches if int(match[1]) != int(match[3])]
    if day_first == month_first and unclear:
        form = unclear[0][2].join(["{}", "{}", "%Y"])
        raise TanNtmError(
            f"In column {name!r}, {unclear[0].string[:40]!r} may start with the day or month. "
            f"Give --date-format {form.format('%d', '%m')} or {form.format('%m', '%d')}."
        )
    return day_first


def _parse(text: str, date_format: str | None, day_first: bool) -> date | None:
    try:
        if date_format:
            day = text if "%H" in date_format or " " in date_format else text.split()[0]
            return datetime.strptime(day, date_format).date()
        if re.fullmatch(r"\d{10}(\d{3}|\.\d+)?", text):  # Unix seconds or milliseconds
            return datetime.fromtimestamp(int(text[:10]), UTC).date()
        if re.fullmatch(r"[\d.]{1,7}", text) and not re.fullmatch(
            r"(1[5-9]|20)\d\d|\d+\.\d+\.\d+", text
        ):
            return None  # a number, which the parser would take for a day
        first = day_first and bool(SHORT_DATE.match(text))
        parsed = parser.parse(text[:80], default=datetime(1, 1, 1), dayfirst=first, ignoretz=True)
    except (ValueError, OverflowError, re.error):
        return None
    return parsed.date() if parsed.year > 1 else None
