"""New rows, typed, spelled and grouped as the training rows were."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, DecimalMark, Floats, Ints
from forsetiml.tables.amounts import Amounts
from forsetiml.tables.cells import categorical, spread, tally
from forsetiml.tables.new_rows.given import Caching, Columns, Given, Texts, given_of
from forsetiml.tables.new_rows.magnitudes import Magnitudes
from forsetiml.tables.new_rows.non_answers import NonAnswers
from forsetiml.tables.numerals import format_number, matches, parse_numbers
from forsetiml.tables.reading.grid import Grid
from forsetiml.tables.reading.kinds import type_columns
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.groups import band_names, band_places
from forsetiml.tables.roles.labels import numbers_by_text, read_labels
from forsetiml.tables.roles.non_answers import Telling, blanked
from forsetiml.tables.roles.problem import BLANK_GROUP, CROSSING, Problem
from forsetiml.tables.spelling import (
    close_matches,
    find,
    fold,
    is_marker,
    is_missing,
    listing,
    n_rows,
    quote,
)
from forsetiml.tables.table import ReadOptions, ReadReport, Table
from forsetiml.tables.table_cells import TableCells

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
        telling = Telling.of(table, name)
        cells, numbers = telling.cells, numbers_by_text(telling.table, name)
        texts = cells.categories
        words, once = np.isnan(numbers) & ~is_marker(texts), tally(cells) == 1
        signs = set(matches(texts, _PERCENT)[np.abs(numbers) > 0].tolist())
        magnitudes = None
        if known.dtype == float:
            magnitudes = Magnitudes.learn(
                known.to_numpy(), signs.pop() if len(signs) == 1 else None
            )
        return cls(frozenset(texts[words & ~once]), decimal, bool((words & once).any()), magnitudes)

    def parsed(self, new: Table, name: str, non_answers: NonAnswers | None) -> tuple[Floats, Bools]:
        """A column of text as numbers, and which of its rows have a percent sign."""
        held = new.cells.held[name]
        new = Table(TableCells({name: held}), new.values[[name]])
        if non_answers:
            telling = Telling.of(new, name, non_answers.values)
            gone = np.array(list(map(non_answers.holds, telling.cells.categories.tolist())), bool)
            new = blanked(new, {name: telling.rows_with(gone)}, as_text=[name])
        if isinstance(held, Amounts):
            return new.values[name].to_numpy(), np.zeros(len(held), bool)
        cells = categorical(new.cells[name])
        grid, texts = Grid({name: cells}), cells.categories
        if new.kind(name) != "numeric":
            options = ReadOptions(column_kinds={name: "numeric"}, expected_decimal=self.decimal)
            new = type_columns(grid, options, None).table
        strays = np.isnan(numbers_by_text(new, name))
        if strays.any() and not self.takes_notes:
            strays &= ~is_marker(texts) & ~texts.isin(self.tolerated)
            if strays.any():
                raise InputError(
                    f"The column {quote(name)} held numbers in training, but here it has "
                    f"{grid.locate(name, strays)}.",
                    "file",
                )
        return new.values[name].to_numpy(), spread(matches(texts, _PERCENT), cells, False)


@dataclass(frozen=True)
class Spellings:
    """How the texts of one column become its training categories."""

    exact: frozenset[str]
    alike: dict[str, str]
    """By folded text."""
    non_answers: NonAnswers | None

    @classmethod
    def of(cls, categories: list[str], non_answers: NonAnswers | None) -> Self:
        # A spreadsheet drops the leading zeros of postal codes.
        unpadded = {text.lstrip("0") or "0": text for text in sorted(categories) if text.isdigit()}
        alike = unpadded | {fold(text): text for text in reversed(categories)}
        return cls(frozenset(categories), alike, non_answers)

    def label(self, text: str) -> str | None:
        """A category that training never saw keeps its spelling."""
        if text in self.exact:
            return text
        if self.non_answers and self.non_answers.holds(text):
            return None
        return self.alike.get(fold(text), text)


@dataclass(frozen=True)
class RowReader(Caching):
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

    def columns(self, new: Given, names: Iterable[str], notes: list[str] | None = None) -> Columns:
        """Numbers and categories as training read them.

        With `notes`, the units are checked: percentages are put on the training scale, a column
        that seems to have another unit is refused, and what there is to say is added.
        """
        located = _locate(names, new.names)
        numeric = {name: found for name, found in located.items() if name in self.numbers}
        numbers = dict(zip(numeric, self._numbers(new, numeric, notes), strict=True))
        return {
            name: numbers[name]
            if name in numbers
            else new.texts(found).renamed(self.spellings[name].label)
            for name, found in located.items()
        }

    def features_of(self, columns: Columns) -> Columns:
        return {
            name: self._labels(name, columns) if name in self.coded_features else columns[name]
            for name in self.feature_names
        }

    def groups_of(self, columns: Columns) -> Texts:
        first, *others = (self._group_part(name, columns) for name in self.sensitive)
        codes, crossed = first.codes, [(text,) for text in first.texts]
        places = first.places
        for part in others:
            width = len(part.texts)
            places, pairs = pd.factorize(places * width + part.places)
            crossed = [(*crossed[at // width], part.texts[at % width]) for at in pairs.tolist()]
            codes = places
        return Texts([self.group_name(labels) for labels in crossed], codes)

    def group_name(self, labels: Sequence[str | None]) -> str:
        """From a label of each sensitive column.

        A group that training never saw keeps its own name, for the model to refuse.
        """
        name = CROSSING.join(label or BLANK_GROUP for label in labels)
        if self.sides is None or name == self.sides[0]:
            return name
        unprivileged, rest = self.sides
        if {None, BLANK_GROUP} & {*labels} or (
            self._keeps_markers and any(map(is_missing, labels))
        ):
            return BLANK_GROUP
        # Where the rest was one value, such as Male, a new value is not that one.
        return rest if rest == f"not {unprivileged}" else name

    def features(self, new: Table | Sequence[Mapping[str, Any]]) -> Columns:
        """Of rows that are on the training scale, as those that we display are."""
        return self.features_of(self.columns(given_of(new, self.read_options), self.feature_names))

    def groups(self, new: Table | Sequence[Mapping[str, Any]]) -> pd.Categorical:
        columns = self.columns(given_of(new, self.read_options), self.sensitive)
        return self.groups_of(columns).categorical()

    @cached_property
    def spellings(self) -> dict[str, Spellings]:
        return {
            name: Spellings.of(categories, self.non_answers_of(name))
            for name, categories in self.categories.items()
        }

    def non_answers_of(self, name: str) -> NonAnswers | None:
        return self.non_answers.get(name) if self.non_answers else None

    @cached_property
    def _keeps_markers(self) -> bool:
        """Where it does not, a `?` that is still there was named an answer."""
        return not any(each.words for each in (self.non_answers or {}).values())

    @cached_property
    def _ranges(self) -> dict[str, tuple[float, float]]:
        return {
            name: (known.low, known.high) if (known := each.magnitudes) else (-np.inf, np.inf)
            for name, each in self.numbers.items()
        }

    def _numbers(self, new: Given, located: dict[str, str], notes: list[str] | None) -> Floats:
        """Shaped (columns, rows)."""
        matrix = np.empty((len(located), new.count))
        for numbers, (name, found) in zip(matrix, located.items(), strict=True):
            column, non_answers = self.numbers[name], self.non_answers_of(name)
            signed: Bools | bool = False
            if (plain := new.numbers(found)) is None:
                numbers[:], signed = column.parsed(new.table, found, non_answers)
            else:
                numbers[:] = plain
            if non_answers:
                numbers[np.isin(numbers, non_answers.numbers)] = np.nan
            if notes is not None and (magnitudes := column.magnitudes):
                if magnitudes.percent or (signed is not False and magnitudes.percent is False):
                    other = np.broadcast_to(signed != magnitudes.percent, new.count)
                    notes += _rescale(name, numbers, other, magnitudes)
                if name not in self.codes:
                    magnitudes.check(name, numbers)
        if notes is not None and located:
            low, high = np.array([self._ranges[name] for name in located]).T
            outside = ((low > matrix.T) | (high < matrix.T)).sum(axis=0).tolist()
            notes += [
                f"In {n_rows(count)}, {quote(name)} lies outside its training range, "
                f"{known.span}. The model was not tested there."
                for name, count in zip(located, outside, strict=True)
                if count and (known := self.numbers[name].magnitudes)
            ]
        return matrix

    def _labels(self, name: str, columns: Columns) -> Texts:
        if isinstance(column := columns[name], Texts):
            return column
        names = self.codes[name]
        return Texts.naming(column, lambda number: names.get(number) or format_number(number))

    def _group_part(self, name: str, columns: Columns) -> Texts:
        if name not in self.cuts:
            return self._labels(name, columns)
        numbers, cuts = np.asarray(columns[name]), self.cuts[name]
        return Texts([*band_names(cuts), None], band_places(numbers, cuts))


def _rescale(name: str, numbers: Floats, other: Bools, magnitudes: Magnitudes) -> list[str]:
    """In place, the `other` numbers, which differ from training by a percent sign."""
    if (factor := magnitudes.percent_factor(name, numbers[other])) == 1:
        return []
    numbers[other] = np.round(numbers[other] * factor, 12)
    example = "0.6 is read as 60%" if magnitudes.percent else "60% is read as 0.6"
    return [f"{quote(name)} is put on its training scale: {example}."]


def _locate(names: Iterable[str], columns: Collection[str]) -> dict[str, str]:
    """Each training column's name among the new ones."""
    found = {name: name if name in columns else find(name, columns) or "" for name in names}
    if absent := [name for name, match in found.items() if not match]:
        close = close_matches(absent[0], set(columns) - set(found))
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
            telling = Telling.of(table, name)
            texts, numbers = telling.cells.categories, numbers_by_text(telling.table, name)
            marked = np.flatnonzero(matches(texts, "[.,]") & ~np.isnan(numbers))[:1]
            if marked.size:
                return "." if parse_numbers(texts[marked], ".")[0] == numbers[marked[0]] else ","
    return None
