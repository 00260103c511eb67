"""New rows, typed, spelled and grouped as the training rows were."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import categorical, categorize, spread, tally
from forsetiml.tables.new_rows.magnitudes import Magnitudes
from forsetiml.tables.new_rows.non_answers import NonAnswers
from forsetiml.tables.numerals import matches, parse_numbers
from forsetiml.tables.reading.grid import Grid
from forsetiml.tables.reading.kinds import type_columns
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.groups import against_rest, bands, cross, unknown_rows
from forsetiml.tables.roles.labels import numbers_by_text, read_labels
from forsetiml.tables.roles.non_answers import blanked
from forsetiml.tables.roles.problem import BLANK_GROUP, Problem
from forsetiml.tables.spelling import close_matches, find, fold, is_marker, listing, n_rows, quote
from forsetiml.tables.table import DecimalMark, ReadOptions, ReadReport, Table

_PERCENT = "[%\uff05]"


@dataclass(frozen=True)
class _Numbers:
    """A column that was read as numbers."""

    tolerated: frozenset[str]
    """The words that counted as missing in training, without those of a single row."""
    decimal: DecimalMark | None
    takes_notes: bool = False
    """Whether training had words of a single row too, so that any word is missing."""
    magnitudes: Magnitudes | None = None

    @classmethod
    def learn(cls, table: Table, name: str, decimal: DecimalMark | None, known: pd.Series) -> Self:
        """`known` is the column in the training rows."""
        cells, numbers = categorical(table.cells[name]), numbers_by_text(table, name)
        texts = cells.categories
        words, once = np.isnan(numbers) & ~is_marker(texts), tally(cells) == 1
        signs = set(matches(texts, _PERCENT)[np.abs(numbers) > 0].tolist())
        magnitudes = None
        if known.dtype == float:
            magnitudes = Magnitudes.learn(
                known.to_numpy(), signs.pop() if len(signs) == 1 else None
            )
        return cls(frozenset(texts[words & ~once]), decimal, bool((words & once).any()), magnitudes)

    def values(self, new: Table, name: str) -> Floats:
        return self._typed(new, name).values[name].to_numpy()

    def on_training_scale(self, new: Table, name: str) -> tuple[Floats, float]:
        """With the factor of the cells that differ from training by a percent sign."""
        numbers, cells = self.values(new, name), categorical(new.cells[name])
        if self.magnitudes is None or self.magnitudes.percent is None:
            return numbers, 1
        other = spread(matches(cells.categories, _PERCENT) != self.magnitudes.percent, cells, False)
        factor = self.magnitudes.percent_factor(name, numbers[other])
        if factor != 1:
            numbers = np.where(other, np.round(numbers * factor, 12), numbers)
        return numbers, factor

    def _typed(self, new: Table, name: str) -> Table:
        cells = categorical(new.cells[name])
        grid = Grid({name: cells})
        if new.kind(name) != "numeric":
            options = ReadOptions(column_kinds={name: "numeric"}, expected_decimal=self.decimal)
            new = type_columns(grid, options, None).table
        texts = cells.categories
        words = np.isnan(numbers_by_text(new, name)) & ~is_marker(texts)
        if (strays := words & ~texts.isin(self.tolerated)).any() and not self.takes_notes:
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
    non_answers: dict[str, NonAnswers] | None = None

    @classmethod
    def learn(
        cls,
        whole: Table,
        problem: Problem,
        train: Ints | None = None,
        used: Mapping[str, list[str] | None] | None = None,
    ) -> Self:
        """`train` is the rows that a model was fitted on, and `used` the categories that it knows.

        The reader travels with the model, so it keeps no other text of a feature.
        """
        roles, table = problem.roles, problem.scope.table
        names = list(dict.fromkeys([*problem.feature_names, *roles.sensitive]))
        columns = problem.columns[names]
        known = columns if train is None else columns.iloc[train]
        numeric = [name for name in names if table.kind(name) == "numeric"]
        decimal = _decimal_mark(whole) or _decimal_mark(table)
        coded = [name for name in numeric if name in roles.categorical]
        labelled = [name for name in roles.sensitive if name not in roles.cuts]
        codes = {n: read_labels(table, n).numbers for n in numeric if n in (*coded, *labelled)}
        categories = {n: list(columns[n].cat.categories) for n in names if n not in numeric}
        for name, texts in (used or {}).items():
            if name in roles.sensitive or texts is None:
                continue
            if name in codes:
                wanted = set(texts)
                codes[name] = {code: text for code, text in codes[name].items() if text in wanted}
            else:
                categories[name] = _spelled_like(texts, categories[name])
        rest = set(problem.groups.categories) - {problem.unprivileged, BLANK_GROUP}
        return cls(
            feature_names=problem.feature_names,
            sensitive=roles.sensitive,
            cuts=roles.cuts,
            sides=(problem.unprivileged, rest.pop())
            if problem.unprivileged and not problem.reference
            else None,
            numbers={name: _Numbers.learn(table, name, decimal, known[name]) for name in numeric},
            codes=codes,
            coded_features=frozenset(coded),
            categories=categories,
            read_options=ReadOptions(
                expected_decimal=decimal,
                # Columns that the model does not read stay text, so that they cannot be refused.
                column_kinds={
                    name: "numeric" if name in numeric else "categorical"
                    for name in table.cells.columns
                },
            ),
            non_answers={
                name: found for name in names if (found := NonAnswers.learn(problem, name))
            },
        )

    def read(self, data: bytes, stated: ReadOptions) -> tuple[Table, ReadReport]:
        """A new file, with the training file's column types whatever else is stated."""
        corrections = stated.model_dump(exclude_defaults=True, exclude={"column_kinds"})
        return read_table(data, self.read_options.model_copy(update=corrections))

    def in_training_units(self, new: Table, names: list[str]) -> tuple[Table, list[str]]:
        """The table with these columns' percentages on the training scale, and what to say of it.

        Refuses a column that seems to have another unit.
        """
        located = _locate(names, new)
        new, notes = self._answered(new, located), []
        values = new.values.copy(deep=False)
        for name, found in located.items():
            if name not in self.numbers or not (magnitudes := self.numbers[name].magnitudes):
                continue
            numbers, factor = self.numbers[name].on_training_scale(new, found)
            if name not in self.codes:
                magnitudes.check(name, numbers)
            values[found] = numbers
            if factor != 1:
                example = "0.6 is read as 60%" if magnitudes.percent else "60% is read as 0.6"
                notes.append(f"{quote(name)} is put on its training scale: {example}.")
            if count := int(magnitudes.outside(numbers).sum()):
                notes.append(
                    f"In {n_rows(count)}, {quote(name)} lies outside its training range, "
                    f"{magnitudes.span}. The model was not tested there."
                )
        return Table(new.cells, values), notes

    def features(self, new: Table) -> pd.DataFrame:
        """A category that training never saw keeps its spelling, for the model to count."""
        located = _locate(self.feature_names, new)
        new = self._answered(new, located)
        columns: dict[str, Floats | pd.Categorical] = {}
        for name, found in located.items():
            if name in self.numbers and name not in self.coded_features:
                columns[name] = self.numbers[name].values(new, found)
            else:
                columns[name] = self._labels(new, name, found)
        return pd.DataFrame(columns, index=new.cells.index, copy=False)

    def groups(self, new: Table) -> pd.Categorical:
        """A group that training never saw keeps its own name, for the model to refuse."""
        located = _locate(self.sensitive, new)
        new = self._answered(new, located)
        parts = {
            name: bands(self.numbers[name].values(new, found), self.cuts[name])
            if name in self.cuts
            else self._labels(new, name, found)
            for name, found in located.items()
        }
        groups = cross(parts)
        if self.sides is None:
            return groups
        unprivileged, rest = self.sides
        unknown = unknown_rows(parts, markers=not self._blanks_markers)
        if rest == f"not {unprivileged}":
            return against_rest(groups, unknown, unprivileged, rest)
        # The rest was one value, such as Male, and a new value is not that one.
        names = np.asarray(groups, dtype=object)
        names[unknown & (names != unprivileged)] = BLANK_GROUP
        return pd.Categorical(names)

    @property
    def _blanks_markers(self) -> bool:
        """Where it does, a `?` that is still there was named an answer."""
        return any(each.words for each in (self.non_answers or {}).values())

    def _answered(self, new: Table, located: dict[str, str]) -> Table:
        marked = {
            located[name]: non_answers.among(new, located[name])
            for name, non_answers in (self.non_answers or {}).items()
            if name in located
        }
        return blanked(new, marked, as_text=marked)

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


def _spelled_like(used: list[str], met: list[str]) -> list[str]:
    """With `Aa` beside `AA`: training told them apart, so one must not be read as the other."""
    if len(used) == len(met):
        return met
    keys = {fold(text).lstrip("0") for text in used}
    return [text for text in met if fold(text).lstrip("0") in keys]


def _decimal_mark(table: Table) -> DecimalMark | None:
    """The mark that the training file's numbers were read with, if they had any."""
    for name in table.cells.columns:
        if table.kind(name) == "numeric":
            texts, numbers = table.cells[name].cat.categories, numbers_by_text(table, name)
            marked = np.flatnonzero(matches(texts, "[.,]") & ~np.isnan(numbers))[:1]
            if marked.size:
                return "." if parse_numbers(texts[marked], ".")[0] == numbers[marked[0]] else ","
    return None
