import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.dates import periods_of, read_date, read_dates
from forsetiml.tables.profile import profile_table
from forsetiml.tables.reading.frames import table_from_frame

DAYS = pd.date_range("2025-11-20", "2027-01-10", freq="5D") + pd.Timedelta("13h 5min")


def read(values, order=None):
    return read_dates(table_from_frame(pd.DataFrame({"when": values})), "when", order, "time")


@pytest.mark.parametrize(
    "style",
    [
        *("%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y-%m-%dT%H:%M:%S+09:00", "%Y%m%d", "%y-%m-%d"),
        *("%d/%m/%Y", "%m/%d/%Y", "%m/%d/%y %I:%M %p", "%d.%m.%y", "%d-%m-%Y"),
        *("%d %B %Y", "%d-%b-%y", "%b %d, %Y", "%d%b%Y"),
    ],
)
def test_days_are_read_as_they_are_written(style):
    order = "ymd" if style == "%y-%m-%d" else None
    found = read([*DAYS.strftime(style), None], order).days
    assert (found[:-1] == DAYS.to_numpy("datetime64[D]")).all()
    assert np.isnat(found[-1])


@pytest.mark.parametrize("style", ["%Y-%m", "%m/%Y", "%B %Y", "%b-%y", "%Y%m"])
def test_a_month_is_its_first_day(style):
    found = read(DAYS.strftime(style))
    assert found.grain == "month"
    assert (found.days == DAYS.to_numpy().astype("datetime64[M]")).all()


@pytest.mark.parametrize(
    ("values", "could_be"),
    [
        (["03/04/2026", "05/04/2026"], "2026-04-03 or 2026-03-04"),
        (["26-01-15", "26-02-03"], "2015-01-26 or 2026-01-15"),
    ],
)
def test_an_order_that_nothing_shows_is_asked_for(values, could_be):
    with pytest.raises(InputError, match=could_be) as refusal:
        read(values)
    assert refusal.value.field == "date_order"


def test_a_typed_date_is_read_like_its_column():
    found = read(["03/04/2026", "03/25/2026"])
    assert read_date("03/04/2026", found.order, "test_from") == found.days[0]
    assert str(read(["03/04/2026"], "dmy").days[0]) == "2026-04-03"


@pytest.mark.parametrize("stray", ["soon", "2026-02-30", "04/25/2026", "45123"])
def test_what_is_no_date_is_named(stray):
    with pytest.raises(InputError, match=f"'{stray}', which is not a date"):
        read(["25/03/2026", "26/03/2026", stray])


@pytest.mark.parametrize(
    ("every", "names"),
    [
        ("week", ["2026-W53", "2026-W53", "2026-W45"]),
        ("month", ["2027-01", "2026-12", "2026-11"]),
        ("quarter", ["2027-Q1", "2026-Q4", "2026-Q4"]),
        ("year", ["2027", "2026", "2026"]),
    ],
)
def test_periods_are_named_oldest_first(every, names):
    periods = periods_of(read(["2027-01-01", "2026-12-31", "2026-11-05", "n/a"]).days, every)
    assert list(periods[:3]) == names
    assert pd.isna(periods[3])
    assert list(periods.categories) == sorted(set(names))
    assert list(periods_of(read(names).days, every)) == names


def test_a_column_of_dates_has_its_own_kind():
    [profile] = profile_table(table_from_frame(pd.DataFrame({"when": DAYS})))
    assert (profile.kind, profile.span) == ("date", ["2025-11-20", "2027-01-09"])
