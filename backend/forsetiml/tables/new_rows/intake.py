"""Which new rows a model can decide, and how they differ from those that it was trained on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.cells import missing
from forsetiml.tables.new_rows.given import Columns, Given, Texts
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.numerals import parse_numbers
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.spelling import find, fold, is_missing, n_rows, quote

_NO_ROWS = np.empty(0, np.int64)


@dataclass(frozen=True)
class NewRows:
    """The rows that can be decided, as the model reads them."""

    positions: Ints
    features: Columns
    groups: Texts | None
    identifiers: pd.Categorical | None
    blank: dict[str, int]
    """By column, the blank cells, where training had none."""
    notes: list[str]


@dataclass(frozen=True)
class Intake:
    filled: frozenset[str] = frozenset()
    """The features that no training row left blank."""
    met_empty_rows: bool = False
    """Whether training had rows with every feature blank, as it does with one optional feature."""
    identifier: str | None = None
    where: tuple[tuple[str, list[str]], ...] = ()

    @classmethod
    def learn(cls, problem: Problem, train: Ints, identifier: str | None) -> Self:
        features = problem.features.iloc[train]
        filled = frozenset(features.columns[features.notna().all()])
        empty = np.all([missing(column) for _, column in features.items()], axis=0)
        return cls(filled, bool(empty.any()), identifier, (*problem.roles.where.items(),))

    def admit(self, reader: RowReader, given: Given, with_groups: bool) -> NewRows:
        names = [*reader.feature_names, *(reader.sensitive if with_groups else ())]
        remarks: list[str] = []
        columns = reader.columns(given, names, remarks)
        features = reader.features_of(columns)
        empty = _empty(features, given.count)
        if self.met_empty_rows and empty.any():
            empty &= given.all_blank()
        kept = np.flatnonzero(~empty)
        if len(kept) < given.count:
            features = {name: column.take(kept) for name, column in features.items()}
        identifiers = self._identifiers(given, kept)
        blanks = {
            name: rows
            for name, column in features.items()
            if name in self.filled and len(rows := _blanks(column))
        }
        notes = [
            f"{quote(name)} is blank in {n_rows(len(rows))} and never was in training, so the "
            "model has not learned what a blank there means. The first is row "
            f"{kept[rows[0]] + 1:,}."
            for name, rows in blanks.items()
        ]
        blank = {name: len(rows) for name, rows in blanks.items()}
        if empty.any():
            notes.insert(
                0,
                f"No decision is made for {n_rows(empty.sum())} in which everything that the "
                f"model reads is blank. The first is row {empty.argmax() + 1:,}.",
            )
        if identifiers is not None and (nameless := pd.isna(identifiers).sum()):
            notes.append(
                f"{quote(str(self.identifier))} is blank in {n_rows(nameless)}. Their random draws "
                "come from their values, so they may be decided otherwise once it is filled in."
            )
        groups = reader.groups_of(columns).take(kept) if with_groups else None
        notes += [*remarks, *self._unselected(given, kept)]
        return NewRows(kept, features, groups, identifiers, blank, notes)

    def _identifiers(self, given: Given, rows: Ints) -> pd.Categorical | None:
        if self.identifier is None:
            return None
        if (found := find(self.identifier, given.names)) is None:
            raise InputError(
                f"The model needs {quote(self.identifier)}, which these rows lack. It decides "
                "partly by a random draw that comes from this column, so that a person gets the "
                "same decision every time.",
                "file",
            )
        return given.texts(found).take(rows).categorical()

    def _unselected(self, given: Given, rows: Ints) -> list[str]:
        notes = []
        for name, values in self.where:
            if found := find(name, given.names):
                meets = _among(given.texts(found), values)
                if count := int((~meets[rows]).sum()):
                    notes.append(
                        f"The model was trained only where {quote(name)} is "
                        f"{' or '.join(map(quote, values))}, which is not so in {n_rows(count)}."
                    )
        return notes


UNCHECKED = Intake()
"""For a model of which nothing is known about its training rows."""


def _empty(features: Columns, count: int) -> Bools:
    empty = np.ones(count, bool)
    for column in features.values():
        if isinstance(column, Texts):
            empty &= np.asarray(column.for_rows([is_missing(text) for text in column.texts]), bool)
        else:
            empty &= np.isnan(column)
        if not empty.any():
            break
    return empty


def _blanks(column: Floats | Texts) -> Ints:
    """Their places."""
    if not isinstance(column, Texts):
        return np.isnan(column).nonzero()[0]
    if None not in column.texts:
        return _NO_ROWS
    return np.flatnonzero(column.for_rows([text is None for text in column.texts]))


def _among(column: Texts, values: list[str]) -> Bools:
    """The rows that hold one of the values, however either is spelled."""
    wanted, texts = set(map(fold, values)), [text or "" for text in column.texts]
    meets = np.array([fold(text) in wanted for text in texts])
    if not meets.all():
        meets |= np.isin(parse_numbers(texts, "."), parse_numbers(values, "."))
    return meets[column.places]
