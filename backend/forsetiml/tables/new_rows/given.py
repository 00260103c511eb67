"""A caller's rows, column by column.

One row must not pay for pandas and Arrow, which take longer to start on a column than a model
takes to decide. So a few rows stay Python values, and a table's text is read once a distinct value.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.cells import categorical, categorize, tidy
from forsetiml.tables.limits import check_shape
from forsetiml.tables.reading.frames import spell, table_from_frame
from forsetiml.tables.table import ReadOptions, Table

FEW_ROWS = 32
_NUMBERS = frozenset({float, int, np.float64, np.int64})


@dataclass(frozen=True)
class Caching:
    """A base whose cached lookups are made again after loading, and so are never pickled."""

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


class Texts(NamedTuple):
    """A column of text, in which None is blank."""

    texts: list[str | None]
    codes: NDArray[np.integer] | None = None
    """Each row's place among the texts. None where there is one text for each row."""

    @classmethod
    def of(cls, column: pd.Categorical) -> "Texts":
        return cls([*column.categories.tolist(), None], column.codes)

    @classmethod
    def naming(cls, numbers: Floats, name: Callable[[float], str]) -> "Texts":
        distinct, codes = numbers, None
        if len(numbers) > FEW_ROWS:
            codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
        return cls([name(each) if each == each else None for each in distinct.tolist()], codes)

    @property
    def places(self) -> Ints:
        count = len(self.texts)
        return np.arange(count) if self.codes is None else self.codes.astype(np.int64) % count

    def renamed(self, name: Callable[[str], str | None]) -> "Texts":
        return Texts([text and name(text) for text in self.texts], self.codes)

    def for_rows(self, per_text: Sequence[float]) -> ArrayLike:
        return per_text if self.codes is None else np.array(per_text)[self.codes]

    def take(self, rows: Ints) -> "Texts":
        """Without the texts of other rows."""
        codes, used = pd.factorize(self.places[rows])
        return Texts([self.texts[place] for place in used.tolist()], codes)

    def categorical(self) -> pd.Categorical:
        used = self.take(np.arange(len(self.places)))
        return categorize(used.places, used.texts)


Columns = dict[str, Floats | Texts]


class Given(Protocol):
    @property
    def count(self) -> int: ...

    @property
    def names(self) -> Collection[str]: ...

    @property
    def table(self) -> Table:
        """It holds at least the columns of numbers for which `numbers` has no answer."""

    def texts(self, name: str) -> Texts: ...

    def numbers(self, name: str) -> list[float] | None:
        """None unless the column came as plain numbers, which need no reading."""

    def all_blank(self) -> Bools: ...


@dataclass(frozen=True)
class GivenTable:
    table: Table

    @property
    def count(self) -> int:
        return len(self.table.cells)

    @cached_property
    def names(self) -> Collection[str]:
        return dict.fromkeys(self.table.cells.columns)

    def texts(self, name: str) -> Texts:
        return Texts.of(categorical(self.table.cells[name]))

    def numbers(self, name: str) -> None:
        return None

    def all_blank(self) -> Bools:
        blank: Bools = self.table.values.isna().all(axis=1).to_numpy(copy=True)
        if blank.any():  # A marker among numbers is no value, but not blank either.
            blank[blank] = self.table.cells.take(np.flatnonzero(blank)).frame().isna().all(axis=1)
        return blank


@dataclass(frozen=True)
class GivenValues:
    values: Mapping[str, Sequence[Any]]
    count: int
    options: ReadOptions

    @property
    def names(self) -> Collection[str]:
        return self.values

    @cached_property
    def table(self) -> Table:
        kinds = self.options.column_kinds
        written = {
            name: pd.Series(self.texts(name).texts, dtype="str")
            for name in self.values
            if kinds.get(name) != "categorical" and self.numbers(name) is None
        }
        return table_from_frame(pd.DataFrame(written), self.options)

    def texts(self, name: str) -> Texts:
        return Texts([_text(value) for value in self.values[name]])

    def numbers(self, name: str) -> list[float] | None:
        numbers = []
        for value in self.values[name]:
            if type(value) in _NUMBERS and -1e308 < value < 1e308:
                numbers.append(value + 0.0)
            elif _is_blank(value):
                numbers.append(np.nan)
            else:
                return None
        return numbers

    def all_blank(self) -> Bools:
        rows = zip(*self.values.values(), strict=True)
        return np.array([not any(map(_text, row)) for row in rows])


def given_of(
    rows: Table | pd.DataFrame | Sequence[Mapping[str, Any]], options: ReadOptions
) -> Given:
    """`options` holds the training table's column types."""
    if isinstance(rows, Table):
        return GivenTable(rows)
    if not len(rows):
        raise InputError("The table has no rows.", "file")
    if isinstance(rows, pd.DataFrame):
        dtypes = rows.dtypes.tolist()
        if len(rows) > FEW_ROWS or any(map(_is_narrow_float, dtypes)):
            return GivenTable(table_from_frame(rows.infer_objects(), options))
        names = rows.columns.tolist()
        if len(rows) == 1 and any(isinstance(dtype, pd.StringDtype) for dtype in dtypes):
            columns = [[value] for value in rows.iloc[0].tolist()]  # far quicker on Arrow's text
        else:
            columns = rows.to_numpy(dtype=object).T.tolist()
    else:
        names = list({name: None for row in rows for name in row})
        columns = [[row.get(name) for row in rows] for name in names]
    check_shape(len(rows), len(names))
    known = options.column_kinds
    tidied = [name if name in known else " ".join(tidy(str(name)).split()) for name in names]
    values = dict(zip(tidied, columns, strict=True))
    if len(values) < len(names) or "" in values or not values:
        frame = pd.DataFrame(dict(enumerate(columns)), range(len(rows))).set_axis(names, axis=1)
        return GivenTable(table_from_frame(frame, options))
    return GivenValues(values, len(rows), options)


def _is_narrow_float(dtype: Any) -> bool:
    """As a Python float, the 0.1 of such a column would be 0.10000000149."""
    return bool(dtype.kind == "f" and dtype.itemsize < 8)


def _is_blank(value: object) -> bool:
    return value is None or pd.isna(value) is True


def _text(value: object) -> str | None:
    if not isinstance(value, str):
        if _is_blank(value):
            return None
        value = spell(value)
    return tidy(value) or None
