"""One row as it is, and with some of its values edited."""

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.individual.cohort import Cohort, Person, RowResult, Value, values_of
from forsetiml.individual.drivers import Drivers, find_drivers
from forsetiml.schema import Ints, Result, Spec
from forsetiml.tables.spelling import quote, require

_NEIGHBORS = 5


class Neighbor(Person):
    distance: float


class Inspection(Person):
    tested: bool
    """False for a row that the model was trained on."""
    values: dict[str, Value]
    """The columns that can be edited, typed."""
    drivers: Drivers
    neighbors: list[Neighbor]
    """Other people's nearest test rows by Gower distance, leaving the sensitive columns aside."""


class RowEdit(Spec):
    changes: dict[str, float | str | None]


class EditedRow(Result):
    result: RowResult
    group: str
    implied: dict[str, Value]
    """What changed with the edit, so that a set of one-hot columns still names one category."""
    unseen: list[str]
    """The columns whose category training met at most once, and which count as missing."""


def inspect_row(cohort: Cohort, row: int) -> Inspection:
    place = cohort.locate(row)
    prepared, tested = cohort.rows(place), np.flatnonzero(cohort.test == place[0])
    person = cohort.person(place[0], cohort.decide_alone(prepared))
    if cohort.batch_note and tested.size:
        person = cohort.tested_person(tested[0])
    return Inspection(
        **dict(person),
        tested=bool(tested.size),
        values=values_of(cohort.problem.columns, place[0]),
        drivers=find_drivers(cohort, prepared),
        neighbors=_neighbors(cohort, place),
    )


def _neighbors(cohort: Cohort, place: Ints) -> list[Neighbor]:
    point = cohort.space.points(cohort.neutral.iloc[place])
    distances = cohort.space.between(point, cohort.test_points)[0]
    order = np.lexsort((cohort.test, distances))
    order = order[~cohort.same_person(place, cohort.test[order])[0]]
    # Counted rows were expanded, and one row of the file is listed once.
    repeats = pd.Index(cohort.problem.positions[np.append(place, cohort.test[order])]).duplicated()
    return [
        Neighbor(**dict(cohort.tested_person(index)), distance=distances[index])
        for index in order[~repeats[1:]][:_NEIGHBORS]
    ]


def edit_row(cohort: Cohort, row: int, edit: RowEdit) -> EditedRow:
    """The row keeps its draw, so that only the edit can move the result."""
    place, columns = cohort.locate(row), cohort.problem.columns
    changes: dict[str, Value] = {}
    for wanted, value in edit.changes.items():
        name = require(wanted, list(columns.columns), "input column", "changes")
        if columns[name].dtype == float and isinstance(value, str):
            raise InputError(f"{quote(name)} takes a number, not {quote(value)}.", "changes")
        changes[name] = value
    implied: dict[str, Value] = {}
    for one_hot in cohort.one_hot:
        implied |= one_hot.implied(values_of(columns, place[0]), changes)
    edited, reader = [values_of(columns, place[0]) | changes | implied], cohort.pipeline.reader
    coded, unseen = cohort.decider.schema_.code_new(reader.features(edited))
    groups = reader.groups(edited)
    prepared = cohort.decider.rows(coded.frame(), groups, cohort.rows(place).draws)
    return EditedRow(
        result=cohort.decide_alone(prepared),
        group=str(groups[0]),
        implied=implied,
        unseen=list(unseen),
    )
