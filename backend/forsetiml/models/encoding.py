"""Feature frames as the training rows defined them, and as dense matrices."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Floats, Ints, ProblemKind
from forsetiml.tables.cells import categorical, compact

MAX_CATEGORIES = 1000
MAX_ONE_HOT_CATEGORIES = 100
FEWEST_HOLDERS = 2
"""One person's category can only be memorized, and may be a note about them."""
_MANY = 1000


def _named_codes(column: pd.Series) -> tuple[list[str], np.ndarray]:
    """A column's categories as text, and each row's place among them or -1."""
    values = column.array if isinstance(column.array, pd.Categorical) else pd.Categorical(column)
    return list(map(str, values.categories.tolist())), values.codes


def _conforms(dtype: object, categories: list[str] | None) -> bool:
    if not isinstance(dtype, pd.CategoricalDtype):
        return categories is None and dtype == np.float64
    if categories is None or len(dtype.categories) != len(categories):
        return False
    return bool(dtype.categories.tolist() == categories)


def _without_most_unused(column: pd.Series) -> pd.Series:
    """A few rows of free text still carry every other row's text among their categories."""
    if column.dtype == "category" and len(column.cat.categories) > max(len(column), _MANY):
        return pd.Series(compact(categorical(column)))
    return column


def _places(column: pd.Series, known: pd.Index) -> Ints:
    """Each row's place among the known categories or -1. Codes match by value: 1 is 1.0."""
    values = pd.Categorical(_without_most_unused(column))
    given = values.categories.tolist()
    places = known.get_indexer(pd.Index(list(map(str, given)), dtype="str"))
    if codes := [at for at in np.flatnonzero(places < 0) if isinstance(given[at], int | float)]:
        numbers = pd.to_numeric(known.to_series(), errors="coerce").tolist()
        by_value = {number: place for place, number in enumerate(numbers)}
        places[codes] = [by_value.get(given[at], -1) for at in codes]
    return np.asarray(np.append(places, -1)[values.codes])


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
class FeatureSchema:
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
        columns: dict[str, Any] = {}
        for name, categories in self.categories.items():
            if name not in frame:
                raise InputError(f"The model reads the column {name!r}, which these rows lack.")
            column = frame[name]
            if categories is None:
                try:
                    columns[name] = column.astype("float64")
                except (TypeError, ValueError):
                    raise InputError(
                        f"The model reads numbers in the column {name!r}, and these rows hold "
                        "other values."
                    ) from None
            elif _conforms(column.dtype, categories):
                columns[name] = column
            else:
                known = pd.Index(categories, dtype="str")
                columns[name] = pd.Categorical.from_codes(_places(column, known), known)
        return pd.DataFrame(columns, index=frame.index, copy=False)

    def count_unseen(self, frame: pd.DataFrame) -> dict[str, int]:
        """How many cells of each column hold a category that training lacked or had too rarely."""
        lost = self.conform(frame).isna().sum() - frame[list(self.categories)].isna().sum()
        return {str(name): int(count) for name, count in lost.items() if count}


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
        frame = self.schema_.conform(frame)
        numbers = frame.select_dtypes("number")
        self.means_ = numbers.mean().fillna(0.0)
        self.scales_ = numbers.std(ddof=0).where(numbers.max() > numbers.min(), 1.0)
        self.incomplete_ = set(numbers.columns[numbers.isna().any()])
        return self

    def transform(self, frame: pd.DataFrame) -> Floats:
        frame = self.schema_.conform(frame)
        blocks = []
        for name, categories in self.schema_.categories.items():
            if categories is not None:
                _, codes = _named_codes(frame[name])
                blocks.append(codes[:, None] == np.arange(len(categories)))
                continue
            scaled = (frame[name].to_numpy()[:, None] - self.means_[name]) / self.scales_[name]
            blocks.append(np.nan_to_num(scaled))
            if name in self.incomplete_:
                blocks.append(np.isnan(scaled))
        return np.hstack(blocks, dtype=np.float64)
