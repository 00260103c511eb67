"""Feature frames as the training rows defined them, and as dense matrices."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Floats, Ints, ProblemKind
from forsetiml.tables.cells import categorical, compact, spread
from forsetiml.tables.new_rows.given import Caching, Columns, Texts

MAX_CATEGORIES = 1000
MAX_ONE_HOT_CATEGORIES = 100
FEWEST_HOLDERS = 2
"""One person's category can only be memorized, and may be a note about them."""
_MANY = 1000
_UNSEEN = -2

_Translation = tuple[list[int] | None, dict[int, Ints]]


def _named_codes(column: pd.Series) -> tuple[list[str], np.ndarray]:
    """A column's categories as text, and each row's place among them or -1."""
    values = categorical(column)
    return list(map(str, values.categories.tolist())), values.codes


def _conforms(dtype: object, categories: list[str] | None) -> bool:
    if not isinstance(dtype, pd.CategoricalDtype):
        return categories is None and dtype == np.float64
    if categories is None or len(dtype.categories) != len(categories):
        return False
    return bool(dtype.categories.tolist() == categories)


def _without_most_unused(column: pd.Series) -> pd.Categorical:
    """A few rows of free text still carry every other row's text among their categories."""
    values = categorical(column)
    return compact(values) if len(values.categories) > max(len(values), _MANY) else values


def _places(column: pd.Series, known: dict[str | None, int]) -> Ints:
    """Each row's place among the known categories or -1. Codes match by value: 1 is 1.0."""
    values = _without_most_unused(column)
    given = values.categories.tolist()
    places = np.array([known.get(str(each), -1) for each in given], np.int64)
    if codes := [at for at in np.flatnonzero(places < 0) if isinstance(given[at], int | float)]:
        numbers = pd.to_numeric(pd.Series(list(known), dtype="str"), errors="coerce").tolist()
        by_value = dict(zip(numbers, known.values(), strict=True))
        places[codes] = [by_value.get(given[at], -1) for at in codes]
    return spread(places, values, -1)


def _frequent_categories(
    column: pd.Series, least_rows: int, most: int | None, people: Ints | None
) -> list[str]:
    names, codes = _named_codes(column)
    held = codes >= 0
    codes = codes[held]
    if people is not None and names:
        codes = pd.unique(people[held] * len(names) + codes) % len(names)
    counts = np.bincount(codes, minlength=len(names))
    ranked = sorted(zip((-counts).tolist(), names, strict=True))[:most]
    return sorted({name for negated, name in ranked if -negated >= least_rows})


@dataclass(frozen=True)
class FeatureSchema(Caching):
    """The training rows' columns, each with its categories, or None where it is numeric."""

    categories: dict[str, list[str] | None]

    @classmethod
    def learn(
        cls,
        frame: pd.DataFrame,
        least_rows: int = 1,
        most: int | None = None,
        people: Ints | None = None,
    ) -> Self:
        """Keeps each column's `most` frequent categories among those with `least_rows`.

        The rows of one of `people` count once.
        """
        return cls(
            {
                str(name): None
                if pd.api.types.is_numeric_dtype(column)
                else _frequent_categories(column, least_rows, most, people)
                for name, column in frame.items()
            }
        )

    def conform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The known columns as float64 or fixed categories; an unseen category becomes missing."""
        # Every link of a chain asks again, and on few rows rebuilding costs as much as a fit.
        if frame.columns.tolist() == list(self.categories) and all(
            map(_conforms, frame.dtypes, self.categories.values())
        ):
            return frame.copy(deep=False)
        columns = {name: self._conformed(frame, name) for name in self.categories}
        return pd.DataFrame(columns, index=frame.index, copy=False)

    def _conformed(self, frame: pd.DataFrame, name: str) -> pd.Series | pd.Categorical:
        if name not in frame:
            raise InputError(f"The model reads the column {name!r}, which these rows lack.")
        column, categories = frame[name], self.categories[name]
        if _conforms(column.dtype, categories):
            return column
        if categories is not None:
            codes = _places(column, self._places[name])
            return pd.Categorical.from_codes(codes, dtype=self.dtypes[name], validate=False)
        try:
            return column.astype("float64")
        except (TypeError, ValueError):
            raise InputError(
                f"The model reads numbers in the column {name!r}, and these rows hold other values."
            ) from None

    def code(self, features: "pd.DataFrame | Coded") -> "Coded":
        """The known columns of a frame, or of rows that another schema has coded."""
        if isinstance(features, pd.DataFrame):
            return Coded(self, as_matrix(self.conform(features)))
        if features.schema is self:
            return features
        columns, tables = self._translation(features.schema)
        values = features.values if columns is None else features.values[:, columns]
        for column, table in tables.items():
            values[:, column] = table[values[:, column].astype(np.int64)]
        return Coded(self, values)

    def code_new(self, columns: Columns) -> tuple["Coded", dict[str, int]]:
        """New rows, and by column how many cells hold a category that training lacked."""
        values = []
        for name, places in self._places.items():
            column = columns[name]
            if isinstance(column, Texts):
                values.append(column.for_rows([places.get(t, _UNSEEN) for t in column.texts]))
            else:
                values.append(column)
        matrix = np.array(values, dtype=np.float64).T
        unseen = (matrix == _UNSEEN) & self.is_category
        if not unseen.any():
            return Coded(self, matrix), {}
        matrix[unseen] = -1
        counts = zip(self.categories, unseen.sum(axis=0).tolist(), strict=True)
        return Coded(self, matrix), {name: count for name, count in counts if count}

    @cached_property
    def is_category(self) -> Bools:
        return np.array([kinds is not None for kinds in self.categories.values()], dtype=bool)

    @cached_property
    def dtypes(self) -> dict[str, pd.CategoricalDtype]:
        return {
            name: pd.CategoricalDtype(pd.Index(kinds, dtype="str"))
            for name, kinds in self.categories.items()
            if kinds is not None
        }

    @cached_property
    def _places(self) -> dict[str, dict[str | None, int]]:
        return {
            name: {None: -1, **{text: place for place, text in enumerate(kinds or ())}}
            for name, kinds in self.categories.items()
        }

    def _translation(self, other: "FeatureSchema") -> _Translation:
        """Which of the other's columns are these, and the new codes where categories differ."""
        found: _Translation
        known, found = vars(self).get("_translated", (None, (None, {})))
        if known is not other:
            order = {name: place for place, name in enumerate(other.categories)}
            tables = {
                column: np.array([*(places.get(t, -1) for t in other.categories[name] or ()), -1])
                for column, (name, places) in enumerate(self._places.items())
                if other.categories[name] != self.categories[name]
            }
            same = not tables and list(order) == list(self.categories)
            found = None if same else [order[name] for name in self.categories], tables
            vars(self)["_translated"] = other, found
        return found


def as_matrix(features: pd.DataFrame) -> Floats:
    """Numbers as they are, and categories as their codes."""
    matrix = np.empty(features.shape, order="F")
    for at, (_, column) in enumerate(features.items()):
        held = column.values
        matrix[:, at] = held.codes if isinstance(held, pd.Categorical) else np.asarray(held)
    return matrix


@dataclass(frozen=True)
class Coded:
    """Rows as one matrix, which costs no time for each column, as a frame does."""

    schema: FeatureSchema
    values: Floats
    """Numbers, NaN where missing, and the places of categories, -1 where missing."""

    def __len__(self) -> int:
        return len(self.values)

    def frame(self) -> pd.DataFrame:
        types = self.schema.dtypes
        columns = {
            name: pd.Categorical.from_codes(c.astype(np.int64), dtype=types[name], validate=False)
            if name in types
            else c
            for name, c in zip(self.schema.categories, self.values.T, strict=True)
        }
        return pd.DataFrame(columns)

    def with_nan(self) -> np.ndarray:
        """As XGBoost reads rows: in 32 bits, with NaN for a missing category too."""
        matrix = self.values.astype(np.float32, order="C")
        if self.schema.dtypes:
            matrix[(matrix == -1) & self.schema.is_category] = np.nan
        return matrix


@dataclass(frozen=True)
class OutcomeScale:
    """Brings a regression target to mean 0 and spread 1, where the learners' settings suit it."""

    center: float = 0.0
    spread: float = 1.0

    @classmethod
    def learn(cls, outcome: Floats, problem: ProblemKind) -> Self:
        if problem == "classification":
            return cls()
        return cls(float(outcome.mean()), float(outcome.std()) or 1.0)

    def apply(self, outcome: Floats) -> Floats:
        return (outcome - self.center) / self.spread

    def restore(self, scores: Floats) -> Floats:
        return scores * self.spread + self.center


def row_products(matrix: Floats, weights: Floats) -> Floats:
    """`matrix @ weights`, to the last bit the same for a row alone and in any batch."""
    return np.asarray(np.matmul(np.ascontiguousarray(matrix)[:, None, :], weights)[:, 0])


class DenseEncoder:
    """Standardized numbers and one-hot categories, for learners that need a matrix.

    A missing number becomes the mean, with an indicator where training rows had any. A missing
    category, or one beyond the most frequent, is all zeros.
    """

    def fit(self, frame: pd.DataFrame) -> Self:
        self.schema_ = FeatureSchema.learn(frame, most=MAX_ONE_HOT_CATEGORIES)
        is_number = ~self.schema_.is_category
        names = pd.Index(list(compress(self.schema_.categories, is_number)), dtype=object)
        numbers = self.schema_.code(frame).values.T[is_number]
        blank = np.isnan(numbers)
        numbers[blank.all(axis=1)] = 0
        varies = np.nanmax(numbers, axis=1) > np.nanmin(numbers, axis=1)
        self.means_ = pd.Series(np.nanmean(numbers, axis=1), names)
        self.scales_ = pd.Series(np.where(varies, np.nanstd(numbers, axis=1), 1.0), names)
        self.incomplete_ = set(names[np.flatnonzero(blank.any(axis=1))])
        return self

    @cached_property
    def starts(self) -> Ints:
        """Where each column's part of the matrix starts, and where the last one ends."""
        widths = [
            1 + (name in self.incomplete_) if kinds is None else len(kinds)
            for name, kinds in self.schema_.categories.items()
        ]
        return np.cumsum([0, *widths])

    def transform(self, features: pd.DataFrame | Coded) -> Floats:
        values, is_category = self.schema_.code(features).values, self.schema_.is_category
        starts, matrix = self.starts[:-1], np.zeros((len(values), self.starts[-1]))
        scaled = (values[:, ~is_category] - self.means_.to_numpy()) / self.scales_.to_numpy()
        matrix[:, starts[~is_category]] = np.nan_to_num(scaled)
        marked = ~is_category & (np.diff(self.starts) == 2)
        matrix[:, starts[marked] + 1] = np.isnan(values[:, marked])
        rows, columns = np.nonzero((values >= 0) & is_category)
        matrix[rows, starts[columns] + values[rows, columns].astype(np.int64)] = 1
        return matrix
