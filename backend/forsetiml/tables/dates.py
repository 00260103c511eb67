"""A column's dates, as people and spreadsheets write them."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forsetiml.errors import InputError
from forsetiml.tables.cells import categorical, spread
from forsetiml.tables.roles.spec import DateOrder
from forsetiml.tables.spelling import is_marker, quote
from forsetiml.tables.table import Table

Grain = Literal["day", "week", "month", "quarter", "year"]
GRAINS: tuple[Grain, ...] = get_args(Grain)
Days = NDArray[np.datetime64]

_TIME_OF_DAY = r"(?i)[t, ]+\d\d?:\d\d.*$"
_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
_YEAR = r"(?P<y>(1[89]|2\d)\d\d)"
_ANY_YEAR = r"(?P<y>\d\d|\d{4})"
_NAME = r"(?P<name>[a-z]{3,9})"
_DAY = r"(?P<d>\d\d?)(st|nd|rd|th)?"
_FORMS: list[tuple[Grain, str]] = [
    ("day", r"(?P<y>\d{4})[-/.](?P<m>\d\d?)[-/.](?P<d>\d\d?)"),
    ("day", rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)"),
    ("day", rf"{_DAY}[-./ ]*{_NAME}[-./, ]*{_ANY_YEAR}"),
    ("day", rf"{_NAME}[-. ]*{_DAY}(, *|[- ]){_ANY_YEAR}"),
    ("week", rf"{_YEAR}-?w(?P<w>\d\d)"),
    ("month", rf"{_YEAR}([-/]|(?=\d\d))(?P<m>\d\d?)"),
    ("month", rf"(?P<m>\d\d?)[-/]{_YEAR}"),
    ("month", rf"{_NAME}[-., ]*{_ANY_YEAR}"),
    ("quarter", rf"{_YEAR}[- ]?q(?P<q>[1-4])"),
    ("quarter", rf"q(?P<q>[1-4])[- /]?{_YEAR}"),
    ("year", _YEAR),
]
_IN_ANY_ORDER = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d|\d{4})")
_ORDERS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_LAST_SHORT_YEAR = 68
"""As POSIX reads two digits: 68 is 2068, and 69 is 1969."""

_Read = tuple[datetime.date, Grain]


@dataclass(frozen=True)
class Dates:
    days: Days
    """Each row's day, or NaT where it is blank. A month or a quarter is its first day."""
    grain: Grain
    """The coarsest way in which a date is written."""
    order: DateOrder | None
    """Where they are written like 03/04/2026, how that was read."""


def read_dates(table: Table, name: str, order: DateOrder | None, field: str) -> Dates:
    """Days as written, without any time or zone. `field` is the option that an error blames."""
    cells = categorical(table.cells[name])
    written = pa.array(cells.categories.where(~is_marker(cells.categories)), pa.large_string())
    distinct = without_times(written).dictionary_encode()
    texts = distinct.dictionary.to_pylist()
    if not texts:
        raise InputError(f"The column {quote(name)} holds no date.", field)
    read, order = _read_all(texts, order, f"The column {quote(name)}", field)
    days = np.array([*(day for day, _ in read), None], "datetime64[D]")
    by_text = days[distinct.indices.fill_null(-1).to_numpy()]
    grain = max((grain for _, grain in read), key=GRAINS.index)
    return Dates(spread(by_text, cells, "NaT"), grain, order)


def without_times(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, _TIME_OF_DAY, "")


def read_date(text: str, order: DateOrder | None, field: str) -> np.datetime64:
    """One date that the user typed; pass the column's `order`, so that both are read alike."""
    ((day, _),), _ = _read_all([re.sub(_TIME_OF_DAY, "", text.strip())], order, "The date", field)
    return np.datetime64(day, "D")


def periods_of(days: Days, every: Grain) -> pd.Categorical:
    """Each day's period by name, such as 2026-11, oldest first. Only those that occur are named."""
    codes, distinct = pd.factorize(days, sort=True)
    style = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}.get(every, "%Y")
    names = [
        f"{day:{style}}" + (f"-Q{(day.month + 2) // 3}" if every == "quarter" else "")
        for day in distinct.astype("datetime64[D]").tolist()
    ]
    of_day, periods = pd.factorize(pd.Index(names))
    return pd.Categorical.from_codes(np.append(of_day, -1)[codes], periods)


def _read_all(
    texts: Sequence[str], order: DateOrder | None, subject: str, field: str
) -> tuple[list[_Read], DateOrder | None]:
    open_ones = [text for text in texts if _IN_ANY_ORDER.fullmatch(text)]
    order = (order or _settle(open_ones, subject)) if open_ones else None
    found = []
    for text in texts:
        if (read := read_day(text, order)) is None:
            how = f", {_ORDERS[order]}" if order and text in open_ones else " such as 2026-11-30"
            raise InputError(f"{subject} has {quote(text)}, which is not a date{how}.", field)
        found.append(read)
    return found, order


def _settle(texts: Sequence[str], subject: str) -> DateOrder:
    """The one order in which all of them are dates."""
    readings = {order: [read_day(text, order) for text in texts] for order in _ORDERS}
    days = {order: [each[0] for each in read if each] for order, read in readings.items()}
    fitting = [order for order in _ORDERS if len(days[order]) == len(texts)]
    if not fitting:
        return max(_ORDERS, key=lambda order: len(days[order]))  # and its first misfit is refused
    if all("." in text for text in texts) and "dmy" in fitting and "mdy" in fitting:
        fitting.remove("mdy")  # nobody writes the month first with dots
    # Nearly any short date can be read year first, which counts only if it spans less time.
    spans = {order: max(days[order]) - min(days[order]) for order in fitting}
    if "ymd" in fitting and any(spans[order] <= spans["ymd"] for order in fitting[:-1]):
        fitting.remove("ymd")
    first, *others = fitting
    for other in others:
        for text, one, two in zip(texts, days[first], days[other], strict=True):
            if one != two:
                raise InputError(
                    f"{subject} has {quote(text)}, which could be {one} or {two}, and nothing "
                    f"else tells which. Set the order of dates to {first} ({_ORDERS[first]}) or "
                    f"{other} ({_ORDERS[other]}).",
                    "date_order",
                )
    return first


def read_day(text: str, order: DateOrder | None) -> _Read | None:
    try:
        if order and (numbers := _IN_ANY_ORDER.fullmatch(text)):
            return _day(dict(zip(order, numbers.groups(), strict=True))), "day"
        for grain, form in _FORMS:
            if found := re.fullmatch(form, text.lower()):
                return _day(found.groupdict()), grain
    except ValueError:
        pass
    return None


def _day(parts: dict[str, str]) -> datetime.date:
    year, month = int(parts["y"]), int(parts.get("m", 1))
    if len(parts["y"]) <= 2:
        year += 2000 if year <= _LAST_SHORT_YEAR else 1900
    if "w" in parts:
        return datetime.date.fromisocalendar(year, int(parts["w"]), 1)
    if "q" in parts:
        month = 3 * int(parts["q"]) - 2
    if "name" in parts:
        month = 1 + [name.startswith(parts["name"]) for name in _MONTHS].index(True)
    return datetime.date(year, month, int(parts.get("d", 1)))
