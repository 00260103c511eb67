"""What each column holds, small enough to send to a browser."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
from pydantic import computed_field

from forsetiml.errors import InputError
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.amounts import Amounts, as_categories
from forsetiml.tables.cells import categorical, missing, tally
from forsetiml.tables.dates import read_dates
from forsetiml.tables.numerals import has_fractions
from forsetiml.tables.roles.labels import numbers_by_text
from forsetiml.tables.roles.protected import protected_attribute
from forsetiml.tables.roles.screening import holds_dates, is_identifier
from forsetiml.tables.spelling import is_marker, shorten
from forsetiml.tables.suggestions.bands import suggest_cuts
from forsetiml.tables.suggestions.favorable import suggest_favorable
from forsetiml.tables.table import ColumnKind, Table

_LISTED_VALUES = 50
_BINS = 20
_MOST_CLASSES = 20


class ValueCount(Result):
    value: str
    count: int


class Bin(Result):
    low: float
    high: float
    count: int


class NumberSummary(Result):
    minimum: float
    median: float
    mean: float
    maximum: float
    histogram: list[Bin]


class ColumnProfile(Result):
    name: str
    kind: ColumnKind | Literal["date"]
    missing: int
    """Blank cells, and in a numeric column those that hold no number."""
    marked_missing: int
    """Cells such as `?` or `NA` in a categorical column, where they are a category."""
    distinct: int
    values: list[ValueCount]
    """The most frequent values as the file spells them, most frequent first."""
    numbers: NumberSummary | None
    identifier: bool
    dates: bool
    """Also where format 1 stored the column's kind as categorical."""
    span: list[str] | None = None
    """The first and the last date, where all are dates and the order of day and month is clear."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def static_by_name(self) -> bool:
        """Whether it is static unless the roles list it as changeable."""
        return self.protected is not None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def protected(self) -> str | None:
        """The protected attribute that its name or values suggest, such as "sex"."""
        return protected_attribute(self.name, self._rows_by_value)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def favorable(self) -> list[str]:
        """The values that a person would want, where the words make sure of that."""
        return suggest_favorable(self.name, self._rows_by_value)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cuts(self) -> list[float]:
        """Where to cut it into bands, if it forms groups."""
        if not self.numbers:
            return []
        return suggest_cuts(self._rows_by_value, self.numbers.median, self.protected == "age")

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_amount(self) -> bool:
        """Whether it has too many different numbers to be classes."""
        return self.numbers is not None and self.distinct > _MOST_CLASSES

    @property
    def _rows_by_value(self) -> dict[str, int]:
        return {each.value: each.count for each in self.values}


def profile_table(table: Table) -> list[ColumnProfile]:
    return [_profile(table, name) for name in table.values.columns]


def _profile(table: Table, name: str) -> ColumnProfile:
    column, summary = table.values[name], None
    if table.kind(name) == "numeric":
        filled = column.to_numpy()[~missing(column)]
        numbers, rows = np.unique(filled, return_counts=True)
        cells, counts = _frequent_numbers(table, name, numbers, rows)
        distinct, present, marked = len(numbers), len(filled), 0
        summary = _summarize(filled, numbers, rows) if distinct else None
    else:
        cells = categorical(column)
        counts, distinct = tally(cells), len(cells.categories)
        present, marked = int(counts.sum()), int(counts[is_marker(cells.categories)].sum())
    frequent = _largest(counts)
    frequent = frequent[counts[frequent] > 0]
    dates, texts = holds_dates(column), pa.array(cells.categories).take(frequent).to_pylist()
    return ColumnProfile(
        name=name,
        kind="date" if dates else table.kind(name),
        missing=len(column) - present,
        marked_missing=marked,
        distinct=distinct,
        values=[
            ValueCount(value=shorten(text), count=count)
            for text, count in zip(texts, counts[frequent].tolist(), strict=True)
        ],
        numbers=summary,
        identifier=is_identifier(name, column),
        dates=dates,
        span=_span(table, name) if dates else None,
    )


def _largest(counts: Ints) -> Ints:
    least = np.sort(counts)[-_LISTED_VALUES:][:1]
    above, level = np.flatnonzero(counts > least), np.flatnonzero(counts == least)
    return np.append(above[np.argsort(-counts[above], kind="stable")], level)[:_LISTED_VALUES]


def _frequent_numbers(
    table: Table, name: str, numbers: Floats, rows: Ints
) -> tuple[pd.Categorical, Ints]:
    """Cells with the most frequent numbers among them, and how often each text is a number."""
    held = table.cells.held[name]
    if isinstance(held, Amounts):
        frequent = numbers[_largest(rows)]
        near = np.flatnonzero((held.numbers >= frequent.min()) & (held.numbers <= frequent.max()))
        cells = as_categories(held.take(near[np.isin(held.numbers[near], frequent)]))
        return cells, tally(cells)
    return held, np.where(np.isnan(numbers_by_text(table, name)), 0, tally(held))


def _span(table: Table, name: str) -> list[str] | None:
    try:
        days = read_dates(table, name, None, "").days
    except InputError:  # It is raised again where the dates are needed.
        return None
    return [str(np.nanmin(days)), str(np.nanmax(days))]


def _summarize(numbers: Floats, ascending: Floats, rows: Ints) -> NumberSummary:
    """`rows` says how often each of the `ascending` different numbers occurs."""
    middle = ascending[
        np.searchsorted(rows.cumsum(), [(len(numbers) + 1) // 2, len(numbers) // 2 + 1])
    ]
    # Halving first keeps the largest floats from overflowing.
    return NumberSummary(
        minimum=ascending[0],
        median=float(np.mean(middle / 2) * 2),
        mean=(numbers / len(numbers)).sum(),
        maximum=ascending[-1],
        histogram=_histogram(ascending, rows),
    )


def _histogram(numbers: Floats, rows: Ints) -> list[Bin]:
    """Of ascending numbers."""
    low, high = numbers[0], numbers[-1]
    if low == high:
        return [Bin(low=low, high=high, count=int(rows.sum()))]
    if max(-low, high) < 1e15 and not has_fractions(numbers):
        # Whole numbers get bins of whole width, or some bins would hold one value more.
        step = np.ceil((high - low + 1) / _BINS)
        counts = np.bincount(((numbers - low) // step).astype(np.int64), rows)
        starts = low + step * np.arange(len(counts))
        ends = np.minimum(starts + step - 1, high)
    else:
        edges = np.unique(np.linspace(low / 2, high / 2, _BINS + 1) * 2)
        starts, ends = edges[:-1], edges[1:]
        below = np.append(0, rows.cumsum())[np.searchsorted(numbers, starts)]
        counts = np.diff(below, append=rows.sum())
    return [
        Bin(low=start, high=end, count=int(count))
        for start, end, count in zip(starts.tolist(), ends.tolist(), counts.tolist(), strict=True)
    ]
