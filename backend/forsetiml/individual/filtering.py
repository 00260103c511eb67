"""Finding test rows by their values."""

import numpy as np
from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.individual.cohort import Cohort, Person
from forsetiml.individual.columns import typed_column
from forsetiml.schema import Bools, Result, Spec
from forsetiml.tables.cells import categorical, spread
from forsetiml.tables.spelling import fold, quote, require


class ValueFilter(Spec):
    """A category, whatever its case, or the ends of a range of numbers."""

    column: str
    category: str | None = None
    low: float | None = None
    high: float | None = None


class PeopleQuery(Spec):
    filters: list[ValueFilter] = Field(default_factory=list, max_length=50)
    favorable: bool | None = None
    offset: int = Field(default=0, ge=0)
    limit: int = Field(default=10, ge=1, le=100)


class FoundPeople(Result):
    total: int
    people: list[Person]
    """In the order of the file."""


def find_people(cohort: Cohort, query: PeopleQuery) -> FoundPeople:
    kept = np.ones(len(cohort.test), bool)
    for wanted in query.filters:
        kept &= _matches(cohort, wanted)
    if query.favorable is not None:
        if not cohort.classifies:
            raise InputError("A regression has no favorable decision to filter by.", "favorable")
        kept &= cohort.decisions == query.favorable
    found = np.flatnonzero(kept)
    # A counted row stands for several test rows, and is listed once.
    found = found[np.unique(cohort.problem.positions[cohort.test[found]], return_index=True)[1]]
    page = found.tolist()[query.offset :][: query.limit]
    return FoundPeople(total=len(found), people=[cohort.tested_person(index) for index in page])


def _matches(cohort: Cohort, wanted: ValueFilter) -> Bools:
    name = require(wanted.column, list(cohort.table.cells.columns), "column", "filters")
    column = typed_column(cohort, name).iloc[cohort.test]
    kept = np.ones(len(column), bool)
    if column.dtype == float:
        if wanted.category is not None:
            raise InputError(f"{quote(name)} holds numbers: filter it by a range.", "filters")
        if wanted.low is not None:
            kept &= column.to_numpy() >= wanted.low
        if wanted.high is not None:
            kept &= column.to_numpy() <= wanted.high
    elif wanted.low is not None or wanted.high is not None:
        raise InputError(f"{quote(name)} holds categories, which have no range.", "filters")
    elif wanted.category is not None:
        texts, key = categorical(column), fold(wanted.category)
        kept = spread(np.array([fold(text) == key for text in texts.categories]), texts, False)
    return kept
