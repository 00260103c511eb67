"""Which new rows a model can decide, and how they differ from those that it was trained on."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Ints
from forsetiml.tables.cells import categorical, compact, missing, spread, take
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.roles.non_answers import spelled
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.spelling import find, n_rows, quote
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class NewRows:
    """The rows that can be decided, as the model reads them."""

    positions: Ints
    features: pd.DataFrame
    groups: pd.Categorical | None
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
        return cls(
            filled, bool(_empty(features).any()), identifier, (*problem.roles.where.items(),)
        )

    def admit(self, reader: RowReader, given: Table, with_groups: bool) -> NewRows:
        names = [*reader.feature_names, *(reader.sensitive if with_groups else ())]
        table, remarks = reader.in_training_units(given, names)
        features = reader.features(table)
        empty = _empty(features)
        if self.met_empty_rows:
            empty &= given.cells.isna().all(axis=1).to_numpy()
        kept = np.flatnonzero(~empty)
        features, identifiers = take(features, kept), self._identifiers(given, kept)
        blank = {
            name: count
            for name in reader.feature_names
            if name in self.filled and (count := int(features[name].isna().sum()))
        }
        notes = [
            f"{quote(name)} is blank in {n_rows(count)} and never was in training, so the model "
            "has not learned what a blank there means."
            for name, count in blank.items()
        ]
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
        groups = compact(reader.groups(table)[kept]) if with_groups else None
        notes += [*remarks, *self._unselected(given, kept)]
        return NewRows(kept, features, groups, identifiers, blank, notes)

    def _identifiers(self, table: Table, rows: Ints) -> pd.Categorical | None:
        if self.identifier is None:
            return None
        if (found := find(self.identifier, list(table.cells.columns))) is None:
            raise InputError(
                f"The model needs {quote(self.identifier)}, which these rows lack. It decides "
                "partly by a random draw that comes from this column, so that a person gets the "
                "same decision every time.",
                "file",
            )
        return compact(categorical(table.cells[found])[rows])

    def _unselected(self, table: Table, rows: Ints) -> list[str]:
        notes = []
        for name, values in self.where:
            if found := find(name, list(table.cells.columns)):
                meets = spread(
                    spelled(table, found, values), categorical(table.cells[found]), False
                )
                if count := int((~meets[rows]).sum()):
                    notes.append(
                        f"The model was trained only where {quote(name)} is "
                        f"{' or '.join(map(quote, values))}, which is not so in {n_rows(count)}."
                    )
        return notes


UNCHECKED = Intake()
"""For a model of which nothing is known about its training rows."""


def _empty(features: pd.DataFrame) -> Bools:
    return np.asarray(np.all([missing(features[name]) for name in features], axis=0))
