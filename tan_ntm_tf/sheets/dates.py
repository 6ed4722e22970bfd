"""A column of dates, without guessing whether 01/02/2024 is in January."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import cache, lru_cache
from itertools import product

from dateutil import parser

from tan_ntm_tf.errors import TanNtmError, warn
from tan_ntm_tf.sheets.table import Table

# Three numbers that do not start with a whole year, wherever they stand in the cell.
NUMBERS = re.compile(r"(?<![\d:./-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
NAMED_DATE = re.compile(
    r"\d{4}[./-]\d\d?[./-]\d|\b(jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)", re.I
)
DOTTED_TIME = re.compile(r"(?<=\d)[ ,T]+(at )?\d\d?\.\d\d(\.\d\d)?(?![\d.]).*")
MONTH_AND_YEAR = re.compile(r"([A-Za-z]{3,9})[-' ]+(\d\d)")  # Excel's Jan-23
TWO_YEARS = re.compile(r"(\d{4}) ?[/–-] ?(\d\d|\d{4})")
QUARTER = re.compile(r"(?:(\d{4})[ ./-]?)?Q([1-4])(?:[ ./-]?(\d{4})|[ '/-](\d\d))?", re.I)
MONTH = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])|(\d\d?)\.((?:19|20)\d\d)")
WEEK = re.compile(r"(\d{4})-?W(\d\d)")
YEAR_MONTH_DAY = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월](?: ?(\d\d?) ?[日일])?")
SERIAL = re.compile(r"[2-6]\d{4}([.,]\d+)?")  # Excel's days, from 1954 to 2091
EXCEL_DAY_0 = date(1899, 12, 30)
ZONE = re.compile(r" GMT[+-]\d{4}.*")  # JavaScript's, with its name in brackets
LOCALES = "de fr es it pt nl sv da nb fi pl cs sk hr hu ro ru uk bg el tr ca id"
ORDERS = ("dmy", "mdy", "ymd")
REMEDY = "Write dates as 2024-12-31, or give their form, as in --date-format %d/%m/%Y."


def read_dates(table: Table, name: str, date_format: str | None = None) -> list[date | None]:
    """None for a blank cell, and with a warning for one that is no date."""
    texts = [text.strip() for text in table.texts(table.find(name))]
    distinct = [text for text in dict.fromkeys(texts) if text]
    numbers = {} if date_format else {t: match for t in distinct if (match := _numbers(t))}
    order = _order([*numbers.values()], name)
    dates = {
        text: _in_order(numbers[text], order) if text in numbers else _parse(text, date_format)
        for text in distinct
    }
    if not date_format:
        dates |= _years_that_span_two(distinct)

    unread = [text for text in texts if text and not dates[text]]
    if not distinct or len(unread) > sum(map(bool, texts)) / 2:
        example = f"{unread[0][:40]!r} is not a date" if unread else "every cell is blank"
        raise TanNtmError(f"In column {name!r}, {example}. {REMEDY}")
    if unread:
        example = repr(unread[0][:40])
        warn(f"{len(unread):,} cells of {name!r}, such as {example}, are not dates. {REMEDY}")
    return [dates.get(text) for text in texts]


def _years_that_span_two(texts: Sequence[str]) -> dict[str, date]:
    """2008/09 is a season or a tax year, unless other cells of that form can only be months."""
    pairs = [match for text in texts if (match := TWO_YEARS.fullmatch(text))]
    short = [pair for pair in pairs if len(pair[2]) == 2]
    are_months = any((int(pair[1]) + 1) % 100 != int(pair[2]) for pair in short)
    is_iso = len(short) == 1 and "-" in short[0].string and int(short[0][2]) <= 12
    years = [pair for pair in pairs if not (are_months or is_iso) or pair not in short]
    return {pair.string: date(int(pair[1]), 1, 1) for pair in years if int(pair[1])}


def _numbers(text: str) -> re.Match[str] | None:
    """After a date in another form, three short numbers are a time."""
    match = NUMBERS.search(text[:80])
    return None if match and len(match[4]) == 2 and NAMED_DATE.search(text[:80]) else match


def _order(matches: Sequence[re.Match[str]], name: str) -> str:
    """Of day, month and year: the one in which every cell that can be a date is one."""
    matches = [match for match in matches if any(_in_order(match, order) for order in ORDERS)]
    if not matches:
        return ORDERS[0]
    readings = {order: [_in_order(match, order) for match in matches] for order in ORDERS}
    whole = {order: [*filter(None, days)] for order, days in readings.items() if all(days)}
    if all(match[2] == "." for match in matches) and "dmy" in whole:
        whole.pop("mdy", None)  # nobody who puts the month first writes dots
    # Days that are taken for years scatter the dates over decades.
    spans = {order: (max(days) - min(days)).days for order, days in whole.items()}
    if len(spans) > 1 and spans.get("ymd", 0) > 3 * min(spans.values()):
        del whole["ymd"]
    if len({tuple(days) for days in whole.values()}) == 1:
        return next(iter(whole))

    first = matches[0]
    codes = {"d": "%d", "m": "%m", "y": "%Y" if len(first[4]) == 4 else "%y"}
    forms = (first[2].join(map(codes.__getitem__, order)) for order in whole or ORDERS[:2])
    cause = "may be read in several ways" if whole else "and other cells differ in their order"
    raise TanNtmError(
        f"In column {name!r}, {first.string[:40]!r} {cause}. "
        f"Give --date-format {' or '.join(forms)}."
    )


def _in_order(match: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, match.group(1, 3, 4), strict=True))
    with suppress(ValueError):
        year = int(parts["y"]) if len(parts["y"]) == 4 else _whole_year(int(parts["y"]))
        return date(year, int(parts["m"]), int(parts["d"])) if len(parts["y"]) > 1 else None
    return None


def _whole_year(two_digits: int) -> int:
    """Documents are not from the future, though a due date may be next year's."""
    latest = date.today().year + 1
    return latest - (latest - two_digits) % 100


class _Past(parser.parserinfo):
    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year if year > 99 or century_specified else _whole_year(year)


ENGLISH = _Past()


@lru_cache(2**16)  # an edit reads its dates to check them, and again for the report
def _parse(text: str, date_format: str | None) -> date | None:
    text = re.sub(r"^(\d+)\.0+$", r"\1", text[:80])  # a column with gaps holds floats
    try:
        if date_format:
            return _as_told(text, date_format)
        if re.fullmatch(r"\d{10}(\d{3}|\.\d+)?", text):  # Unix seconds or milliseconds
            return datetime.fromtimestamp(int(text[:10]), UTC).date()
        if SERIAL.fullmatch(text):
            return EXCEL_DAY_0 + timedelta(int(text[:5]))
        if named := _period(text) or _in_another_language(text):
            return named
        if re.fullmatch(r"[\d.]{1,7}", text) and not re.fullmatch(r"(1[5-9]|20)\d\d", text):
            return None  # a number, which the parser would take for a day
        if short := MONTH_AND_YEAR.fullmatch(text):
            text = f"{short[1]} {_whole_year(int(short[2]))}" if " " not in text else text
        day = DOTTED_TIME.sub("", ZONE.sub("", text))
        parsed = parser.parse(day, ENGLISH, default=datetime(1, 1, 1), ignoretz=True)
    except (ValueError, OverflowError, re.error):
        return None
    # The parser would take the 7 of "March 5-7, 2024" for the year.
    years = [*map(int, re.findall(r"\b(?:19|20)\d\d\b", day))]
    return parsed.date() if parsed.year > 1 and parsed.year in (years or [parsed.year]) else None


def _period(text: str) -> date | None:
    """The first day of a fiscal year, a quarter, a month or an ISO week."""
    if fiscal := re.fullmatch(r"FY ?(\d{4})", text):
        return date(int(fiscal[1]), 1, 1)
    if month := MONTH.fullmatch(text):
        return date(int(month[1] or month[4]), int(month[2] or month[3]), 1)
    if quarter := QUARTER.fullmatch(text):
        before, number, after, short = quarter.groups()
        if year := int(before or after or 0) or (short and _whole_year(int(short))):
            return date(year, 3 * int(number) - 2, 1)
    week = WEEK.fullmatch(text)
    return date.fromisocalendar(int(week[1]), int(week[2]), 1) if week else None


def _in_another_language(text: str) -> date | None:
    """Such as `5. März 2024`, `5 de marzo de 2024` and `2024年3月5日`."""
    if parts := YEAR_MONTH_DAY.match(text):
        return date(int(parts[1]), int(parts[2]), int(parts[3] or 1))
    words = _words(text)
    if all(map(_is_english, words)):
        return None
    months = [_months()[word] for word in words if word in _months()]
    numbers = re.findall(r"\d+", re.sub(r"\d\d?[:h]\d\d.*|\d\d?\.\d\d Uhr", "", text))
    if len(numbers) == 2 and max(map(len, numbers)) == 2:  # 5. März 24
        numbers[1] = str(_whole_year(int(numbers[1])))
    years = [int(number) for number in numbers if len(number) == 4]
    days = [int(number) for number in numbers if len(number) != 4]
    if not months or len(years) != 1 or len(days) > 1:
        return None
    return date(years[0], months[-1], days[0] if days else 1)  # a weekday may be "mar." too


def _words(text: str) -> list[str]:
    """Without accents, which people leave off."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))
    return re.findall(r"[^\W\d]{3,}", bare)


def _is_english(word: str) -> bool:
    return ENGLISH.month(word) is not None or ENGLISH.weekday(word) is not None


@cache
def _months() -> dict[str, int]:
    """Their names and abbreviations, from ICU, but for any that two languages disagree on."""
    from icu4py.messageformat import MessageFormat

    found = defaultdict(set, mrz={3})  # as German Excel has it
    for locale, month in product(LOCALES.split(), range(1, 13)):
        names = MessageFormat("{d,date,MMMM} {d,date,MMM} {d,date,LLLL} {d,date,LLL}", locale)
        for name in _words(names.format({"d": datetime(2024, month, 15)})):
            found[name].add(month)
    return {name: months.pop() for name, months in found.items() if len(months) == 1}


def _as_told(text: str, form: str) -> date:
    """The form may be that of the day alone, whatever weekday or time is beside it."""
    if " " not in form and "%H" not in form:
        text = next((word for word in re.split(r"[\s,]+", text) if re.search(r"\d", word)), text)
    start = " ".join(text.split()[: len(form.split())])
    try:
        day = datetime.strptime(text, form).date()
    except ValueError:
        day = datetime.strptime(start.rstrip(","), form).date()
    return day.replace(year=_whole_year(day.year % 100)) if "%y" in form else day
