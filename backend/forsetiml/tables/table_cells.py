"""A table's cells as its file spells them."""

from collections.abc import Iterable, Mapping

import pandas as pd
import pyarrow as pa

from forsetiml.schema import Ints
from forsetiml.tables.amounts import Amounts, Column, as_categories
from forsetiml.tables.cells import compact
from forsetiml.tables.limits import MAX_GROUPS


class TableCells:
    """Amounts are spelled only when they are asked for, which is slow for a whole column."""

    def __init__(self, held: Mapping[str, Column]) -> None:
        self.held = dict(held)
        self.columns = pd.Index(list(held), dtype="str")

    def __len__(self) -> int:
        """The number of rows."""
        return len(next(iter(self.held.values()), ()))

    def __contains__(self, name: object) -> bool:
        return name in self.held

    def __getitem__(self, name: str) -> pd.Series:
        """Categorical text with sorted categories, and NaN where blank."""
        return pd.Series(self.coded(name), name=name, copy=False)

    def coded(self, name: str) -> pd.Categorical:
        """The same without a Series around it."""
        return as_categories(self.held[name])

    def distinct(self, name: str) -> int:
        """How many different texts a column has. Among amounts, 1.5 and 1.50 count as one."""
        column = self.held[name]
        return column.distinct if isinstance(column, Amounts) else len(column.categories)

    def at_most(self, name: str, texts: int) -> bool:
        """Whether a column has no more different texts than this."""
        if texts <= MAX_GROUPS and isinstance(self.held[name], Amounts):
            return False
        return self.distinct(name) <= texts

    def few_texts(self, name: str, most: int = MAX_GROUPS) -> list[str]:
        """A column's different texts, or none if they are too many."""
        return self.coded(name).categories.tolist() if self.at_most(name, most) else []

    def take(self, rows: Ints, names: Iterable[str] | None = None) -> "TableCells":
        return TableCells({name: take_column(column, rows) for name, column in self._named(names)})

    def frame(self, names: Iterable[str] | None = None) -> pd.DataFrame:
        """Every cell as text, and NaN where blank."""
        columns = {
            name: pd.array(column.texts().cast(pa.large_string()), dtype="str")
            if isinstance(column, Amounts)
            else column
            for name, column in self._named(names)
        }
        return pd.DataFrame(columns, copy=False)

    def _named(self, names: Iterable[str] | None) -> Iterable[tuple[str, Column]]:
        return self.held.items() if names is None else ((name, self.held[name]) for name in names)


def take_column(column: Column, rows: Ints) -> Column:
    return column.take(rows) if isinstance(column, Amounts) else compact(column[rows])
