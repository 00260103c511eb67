"""A role column's values as labels, with one name for all spellings of a value."""

from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forsetiml.schema import Floats
from forsetiml.tables.cells import categorize, tally
from forsetiml.tables.numerals import parse_numbers
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.spelling import FEW_TEXTS, find, fold, listing, quote
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class Labels:
    column: str
    rows: pd.Categorical
    merged: dict[str, list[str]]
    """The other spellings of each name that has several."""
    numbers: dict[float, str]
    """In a numeric column, the name of each value."""

    @property
    def names(self) -> list[str]:
        return list(self.rows.categories)

    def find(self, wanted: str) -> str | None:
        return find_label(wanted, self.names, self.numbers)

    def notices(self) -> list[Notice]:
        if not self.merged:
            return []
        pairs = [f"{listing(others)} as {quote(name)}" for name, others in self.merged.items()]
        more = f"; and {len(pairs) - 5:,} more" if len(pairs) > 5 else ""
        message = (
            f"Spellings in {quote(self.column)} are counted together: {'; '.join(pairs[:5])}{more}."
        )
        return [Notice(kind="merged_spellings", column=self.column, message=message)]


def find_label(wanted: str, names: Collection[str], numbers: dict[float, str]) -> str | None:
    return find(wanted, names) or numbers.get(parse_numbers([wanted.strip()], ".")[0])


def numbers_by_text(table: Table, name: str) -> Floats:
    """The value of each distinct text of a numeric column."""
    cells = table.cells.coded(name)
    numbers = np.full(len(cells.categories) + 1, np.nan)
    codes, values = cells.codes, table.values[name].to_numpy()
    if 0 < len(cells.categories) <= FEW_TEXTS and len(codes):  # one row of each is enough
        rows = [(codes == code).argmax() for code in range(len(cells.categories))]
        codes, values = codes[rows], values[rows]
    numbers[codes] = values
    return numbers[:-1]


def read_labels(table: Table, name: str, shortest: int = 1) -> Labels:
    """The most frequent spelling names a value, so that row order does not matter.

    Texts of fewer than `shortest` characters stay apart however alike they are.
    """
    cells = table.cells.coded(name)
    texts: list[str] = cells.categories.tolist()
    numeric = table.kind(name) == "numeric"
    keys: list[Hashable] = (
        [None if np.isnan(number) else number for number in numbers_by_text(table, name).tolist()]
        if numeric
        else [fold(text) if len(text) >= shortest else (text,) for text in texts]
    )
    spellings: dict[Hashable, list[str]] = defaultdict(list)
    apart = len(set(keys)) == len(keys) and None not in keys
    if apart:
        named = zip(keys, texts, strict=True)
        return Labels(name, cells, {}, {key: text for key, text in named if isinstance(key, float)})
    for index in np.argsort(-tally(cells, table.repeats), kind="stable").tolist():
        if keys[index] is not None:
            spellings[keys[index]].append(texts[index])
    return Labels(
        name,
        categorize(cells.codes, [None if key is None else spellings[key][0] for key in keys]),
        {first: others for first, *others in spellings.values() if others},
        {key: alike[0] for key, alike in spellings.items() if isinstance(key, float)},
    )
