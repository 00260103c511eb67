"""Columns that name a person instead of describing one, and the rows that are one person."""

import re

import numpy as np
import pandas as pd

from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import categorical, spread, tally
from forsetiml.tables.numerals import are_numbers, has_fractions, matches
from forsetiml.tables.roles.non_answers import NOT_GIVEN
from forsetiml.tables.roles.screening import FEWEST_IDENTIFIERS, holds_dates, is_identifier
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import is_marker, words_of
from forsetiml.tables.table import Table

_PERSON = (
    "(person|people|individual|patient|pat|customer|cust|client|applicant|candidate|employee|emp"
    "|worker|staff|student|pupil|user|member|subject|respondent|participant|borrower|defendant"
    "|inmate|offender|claimant|tenant|driver|household|hh|family|account|case)"
)
_ID = "(id|uuid|guid|identifier)"
_NAMES_A_PERSON = re.compile(rf"^({_ID}|pid|ssn|mrn)$|(^| ){_PERSON} ?{_ID}$|^id {_PERSON}$")
_MAY_NAME_A_PERSON = re.compile(rf"(^| ){_PERSON} ?(no|nr|nbr|num|number|code|key|ref|name)?$")
_NAMES_SOMETHING = re.compile(rf" {_ID}$|^id ")
_SAME_GROUP = 0.95
"""Of the later rows of a value, the share that must have the first one's group."""


def find_identifiers(table: Table, roles: Roles, groups: pd.Categorical) -> list[str]:
    """The columns that name a row or its person. If one repeats, the first is the person."""
    taken = {roles.target, roles.decision, roles.score, roles.weight, roles.count, *roles.sensitive}
    described = {*roles.keep, *roles.static, *roles.legitimate, *roles.categorical}
    ranked: list[tuple[int, int, str]] = []
    for name in table.cells.columns:
        if name in taken or (certainty := _certainty(table, name, groups)) is None:
            continue
        if certainty == 0 or name not in described:
            # Of a household and its members, the household holds all that is alike.
            ranked.append((certainty, table.cells.distinct(name), name))
    ranked.sort()
    if ranked and ranked[0][0] < 2:
        # Beside people, the identifier of a job or a branch is a category.
        return [name for certainty, _, name in ranked if certainty < 2]
    return [name for *_, name in ranked]


def _certainty(table: Table, name: str, groups: pd.Categorical) -> int | None:
    """0 where the name says that it is a person, 1 where the values do, 2 for any other cluster."""
    words, column = words_of(name), table.values[name]
    if _NAMES_A_PERSON.search(words):
        return None if table.cells.at_most(name, 1) else 0
    if table.cells.at_most(name, FEWEST_IDENTIFIERS - 1):
        return None
    if _MAY_NAME_A_PERSON.search(words) or _NAMES_SOMETHING.search(words):
        if table.kind(name) == "numeric" and has_fractions(column.to_numpy()):
            return None
    elif (
        table.kind(name) == "numeric"
        or not is_identifier(name, column)
        or are_numbers(column.cat.categories[:100]).all()
        or holds_dates(column)
    ):
        return None
    people = read_people(table, name, table.repeats)
    if people is None:
        return 1 if _MAY_NAME_A_PERSON.search(words) else None
    if _keeps_its_group(people, groups):
        return 1
    return 2 if _NAMES_SOMETHING.search(words) else None


def _keeps_its_group(people: Ints, groups: pd.Categorical) -> bool:
    first = np.zeros(people.max() + 1, np.int64)
    first[people[::-1]] = groups.codes[::-1]
    later = len(people) - np.count_nonzero(np.bincount(people))
    return bool((first[people] != groups.codes).sum() <= (1 - _SAME_GROUP) * later)


def may_number_rows(name: str) -> bool:
    """Whether an identifier may name a line of a table of counts, and not whom it counts."""
    return not re.search(rf"(^| ){_PERSON} ?({_ID}|$| )|^(pid|ssn|mrn)$", words_of(name))


def read_people(table: Table, name: str, repeats: Floats | None) -> Ints | None:
    """Each row's person, or None where nobody has two. A row without a name is its own."""
    if table.kind(name) == "numeric":
        people = pd.factorize(table.values[name].to_numpy(), sort=True)[0].astype(np.int64)
    else:
        cells = categorical(table.cells[name])
        texts, repeated = cells.categories, tally(cells) > 1
        of_text = np.arange(len(texts))
        few = texts[repeated]
        of_text[np.flatnonzero(repeated)[is_marker(few) | matches(few.str.lower(), NOT_GIVEN)]] = -1
        people = spread(of_text.astype(np.int64), cells, -1)
    nameless = people < 0
    people[nameless] = table.cells.distinct(name) + np.arange(nameless.sum())
    return people if np.bincount(people, repeats).max() > 1 else None
