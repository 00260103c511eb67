"""New rows, typed, spelled and grouped as the training rows were."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Floats
from forsetiml.tables.cells import categorical, categorize
from forsetiml.tables.grid import Grid
from forsetiml.tables.groups import against_rest, bands, cross, unknown_rows
from forsetiml.tables.kinds import type_columns
from forsetiml.tables.labels import numbers_by_text, read_labels
from forsetiml.tables.numerals import matches, parse_numbers
from forsetiml.tables.problem import BLANK_GROUP, Problem
from forsetiml.tables.reader import read_table
from forsetiml.tables.spelling import close_matches, find, fold, is_marker, listing, quote
from forsetiml.tables.table import DecimalMark, ReadOptions, ReadReport, Table


@dataclass(frozen=True)
class _Numbers:
    """A column that was read as numbers."""

    tolerated: frozenset[str]
    """The words that counted as missing in training."""
    decimal: DecimalMark | None

    def values(self, new: Table, name: str) -> Floats:
        return self._typed(new, name).values[name].to_numpy()

    def _typed(self, new: Table, name: str) -> Table:
        cells = categorical(new.cells[name])
        grid = Grid({name: cells})
        if new.kind(name) != "numeric":
            options = ReadOptions(column_kinds={name: "numeric"}, expected_decimal=self.decimal)
            new = type_columns(grid, options, None).table
        texts = cells.categories
        words = np.isnan(numbers_by_text(new, name)) & ~is_marker(texts)
        if (strays := words & ~texts.isin(self.tolerated)).any():
            raise InputError(
                f"The column {quote(name)} held numbers in training, but here it has "
                f"{grid.locate(name, strays)}.",
                "file",
            )
        return new

    def labels(self, new: Table, name: str, names: dict[float, str]) -> pd.Categorical:
        cells = categorical(new.cells[name])
        numbers = numbers_by_text(self._typed(new, name), name)
        spelled = [
            None if np.isnan(number) else names.get(number, text)
            for number, text in zip(numbers, cells.categories, strict=True)
        ]
        return categorize(cells.codes, spelled)


@dataclass(frozen=True)
class RowReader:
    """What training made of each column. A row reads the same alone as in any batch."""

    feature_names: list[str]
    sensitive: list[str]
    cuts: dict[str, list[float]]
    sides: tuple[str, str] | None
    """The unprivileged group and the rest."""
    numbers: dict[str, _Numbers]
    codes: dict[str, dict[float, str]]
    """For numbers that served as categories or groups, the name of each."""
    coded_features: frozenset[str]
    categories: dict[str, list[str]]
    read_options: ReadOptions

    @classmethod
    def learn(cls, table: Table, problem: Problem) -> Self:
        roles, columns = problem.roles, problem.columns
        numeric = [name for name in columns.columns if table.kind(name) == "numeric"]
        decimal = _decimal_mark(table)
        coded = [name for name in numeric if name in roles.categorical]
        labelled = [name for name in roles.sensitive if name not in roles.cuts]
        labels = {name: read_labels(table, name) for name in {*coded, *labelled}}
        rest = set(problem.groups.categories) - {problem.unprivileged, BLANK_GROUP}
        return cls(
            feature_names=problem.feature_names,
            sensitive=roles.sensitive,
            cuts=roles.cuts,
            sides=(problem.unprivileged, rest.pop())
            if problem.unprivileged and not problem.reference
            else None,
            numbers={name: _Numbers(_words(table, name), decimal) for name in numeric},
            codes={name: labels[name].numbers for name in labels if name in numeric},
            coded_features=frozenset(coded),
            categories={
                name: list(columns[name].cat.categories)
                for name in columns.columns
                if name not in numeric
            },
            read_options=ReadOptions(
                expected_decimal=decimal,
                # Columns that the model does not read stay text, so that they cannot be refused.
                column_kinds={
                    name: "numeric" if name in numeric else "categorical"
                    for name in table.cells.columns
                },
            ),
        )

    def read(self, data: bytes, stated: ReadOptions) -> tuple[Table, ReadReport]:
        """A new file, with the training file's column types whatever else is stated."""
        corrections = stated.model_dump(exclude_defaults=True, exclude={"column_kinds"})
        return read_table(data, self.read_options.model_copy(update=corrections))

    def features(self, new: Table) -> pd.DataFrame:
        """A category that training never saw keeps its spelling, for the model to count."""
        columns: dict[str, Floats | pd.Categorical] = {}
        for name, found in _locate(self.feature_names, new).items():
            if name in self.numbers and name not in self.coded_features:
                columns[name] = self.numbers[name].values(new, found)
            else:
                columns[name] = self._labels(new, name, found)
        return pd.DataFrame(columns, index=new.cells.index, copy=False)

    def groups(self, new: Table) -> pd.Categorical:
        """A group that training never saw keeps its own name, for the model to refuse."""
        parts = {
            name: bands(self.numbers[name].values(new, found), self.cuts[name])
            if name in self.cuts
            else self._labels(new, name, found)
            for name, found in _locate(self.sensitive, new).items()
        }
        groups = cross(parts)
        if self.sides is None:
            return groups
        unprivileged, rest = self.sides
        if rest == f"not {unprivileged}":
            return against_rest(groups, unknown_rows(parts, markers=True), unprivileged, rest)
        # The rest was one value, such as Male, and a new value is not that one.
        names = np.asarray(groups, dtype=object)
        names[unknown_rows(parts, markers=True) & (names != unprivileged)] = BLANK_GROUP
        return pd.Categorical(names)

    def _labels(self, new: Table, name: str, found: str) -> pd.Categorical:
        if name in self.codes:
            return self.numbers[name].labels(new, found, self.codes[name])
        cells = categorical(new.cells[found])
        exact = set(self.categories[name])
        alike = {fold(category): category for category in reversed(self.categories[name])}
        # A spreadsheet drops the leading zeros of postal codes.
        unpadded = {text.lstrip("0") or "0": text for text in sorted(exact) if text.isdigit()}
        spelled = [
            text if text in exact else alike.get(fold(text)) or unpadded.get(fold(text), text)
            for text in cells.categories
        ]
        return categorize(cells.codes, spelled)


def _locate(names: list[str], new: Table) -> dict[str, str]:
    """Each training column's name in the new table."""
    columns = list(new.cells.columns)
    found = {name: match for name in names if (match := find(name, columns))}
    if absent := [name for name in names if name not in found]:
        close = close_matches(absent[0], set(columns) - set(names))
        hint = f" Is {quote(close[0])} meant to be {quote(absent[0])}?" if close else ""
        raise InputError(f"The model needs {listing(absent)}, which these rows lack.{hint}", "file")
    return found


def _words(table: Table, name: str) -> frozenset[str]:
    return frozenset(table.cells[name].cat.categories[np.isnan(numbers_by_text(table, name))])


def _decimal_mark(table: Table) -> DecimalMark | None:
    """The mark that the training file's numbers were read with, if they had any."""
    for name in table.cells.columns:
        if table.kind(name) == "numeric":
            texts, numbers = table.cells[name].cat.categories, numbers_by_text(table, name)
            marked = np.flatnonzero(matches(texts, "[.,]") & ~np.isnan(numbers))[:1]
            if marked.size:
                return "." if parse_numbers(texts[marked], ".")[0] == numbers[marked[0]] else ","
    return None
