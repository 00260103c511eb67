"""Which columns describe a person, and which of those a model may read."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from forsetiml.schema import Floats
from forsetiml.tables.cells import categorical
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.one_hot import sets_among
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.notices import Notice, NoticeKind
from forsetiml.tables.roles.protected import TELLING_VALUES, protected_attribute
from forsetiml.tables.roles.screening import holds_dates, is_identifier
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.roles.stand_ins import copies, determines, filled_for_one_outcome
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import Table

# In a feature, short codes such as the grades AA and Aa can differ by case alone.
_SHORTEST_WORD = 4
_KEEP_IT = "Keep it if it does describe a person."


def describe(
    table: Table,
    roles: Roles,
    parts: dict[str, pd.Categorical],
    identifiers: Collection[str],
    notices: list[Notice],
) -> pd.DataFrame:
    """The features and the sensitive columns, for all rows."""
    left_out = {roles.target, roles.decision, roles.score, roles.weight, roles.count, *roles.ignore}
    left_out = (left_out | ({roles.person} - set(roles.keep))) - set(roles.sensitive)
    columns: dict[str, pd.Series] = {}
    wanted = _wanted(roles)
    for name in table.values.columns.tolist():
        if name in left_out:
            continue
        column = table.values[name]
        numeric = table.kind(name) == "numeric"
        if name not in wanted and (notice := _useless(name, column, identifiers)):
            notices.append(notice)
        elif numeric and name in roles.categorical:
            columns[name] = pd.Series(read_labels(table, name).rows)
        elif numeric or len(categorical(column).categories) > MAX_GROUPS:
            columns[name] = column
        elif name in parts:
            columns[name] = pd.Series(parts[name])
        else:
            labels = read_labels(table, name, _SHORTEST_WORD)
            notices += labels.notices()
            columns[name] = pd.Series(labels.rows)
    return pd.DataFrame(columns, index=table.values.index, copy=False)


def _wanted(roles: Roles) -> set[str]:
    return {*roles.sensitive, *roles.static, *roles.legitimate, *roles.keep}


def _notice(kind: NoticeKind, name: str, rest: str) -> Notice:
    return Notice(kind=kind, column=name, message=f"{quote(name)} {rest}")


def _useless(name: str, column: pd.Series, identifiers: Collection[str]) -> Notice | None:
    values = column.to_numpy() if column.dtype == "float64" else categorical(column).codes
    if (values == values[0]).all() or not column.count():
        return _notice("constant", name, "is the same in every row, so it is not a feature.")
    if holds_dates(column):
        rest = (
            "holds dates, so it is not a feature: each date would be a category of its own, and "
            "every later one unknown. Add a number made from it, such as an age."
        )
        return _notice("date", name, rest)
    if name in identifiers or is_identifier(name, column):
        rest = f"looks like an identifier or free text, so it is not a feature. {_KEEP_IT}"
        return _notice("identifier", name, rest)
    return None


def known_afterwards(sample: pd.DataFrame, outcome: Floats, roles: Roles) -> list[Notice]:
    if roles.problem == "regression":
        return []
    return [
        _notice(
            "known_afterwards",
            name,
            f"is filled in only where the result is {'' if side else 'un'}favorable, so it is "
            "taken to be known only afterwards, and is not a feature. Keep it if it was known "
            "before.",
        )
        for name in sample.columns
        if name not in _wanted(roles)
        and (side := filled_for_one_outcome(sample[name], outcome)) is not None
    ]


def copies_of_groups(
    sample: pd.DataFrame, parts: dict[str, pd.Categorical], roles: Roles
) -> list[Notice]:
    """They stay among the columns, where an audit names them as proxies."""
    hidden = hidden_columns(roles)
    notices = []
    # Beside race_black, race_white and race_asian spell the rest of the same column.
    sets = [each.columns for each in sets_among(sample) if each.is_one_column]
    spelled_with = {name: columns for columns in sets for name in columns}
    originals = {each: sample[each] for each in hidden}
    for name in sample.columns.difference([*roles.sensitive, *roles.keep], sort=False):
        copied = (
            each
            for each, column in originals.items()
            if each in spelled_with.get(name, ()) or copies(sample[name], column, parts[each])
        )
        if (original := next(copied, None)) is not None:
            rest = (
                f"says what {quote(original)} does, so a model would read the group through it. "
                "It is not a feature, unless you keep it."
            )
            notices.append(_notice("copy_of_group", name, rest))
    return notices


def other_protected(table: Table, names: Collection[str], roles: Roles) -> list[Notice]:
    """Auditing by sex is no leave to decide by race. Age stays, as credit scoring may read it."""
    if roles.use_sensitive:
        return []
    chosen = {*roles.sensitive, *roles.legitimate, *roles.keep}
    return [
        _notice("protected", name, f"holds {held}, so it is not a feature, unless you keep it.")
        for name in names
        if name not in chosen
        and (held := protected_attribute(name, table.cells.few_texts(name, TELLING_VALUES)))
        and held != "age"
    ]


def hidden_columns(roles: Roles) -> list[str]:
    """The sensitive columns that no model may read."""
    return [name for name in roles.sensitive if not roles.use_sensitive or name in roles.ignore]


def stand_ins(sample: pd.DataFrame, outcome: Floats, roles: Roles) -> list[Notice]:
    rest = (
        f"all but determines {quote(str(roles.target))}. If it is a copy, or is known only after "
        "the outcome, ignore it: a model would learn nothing else."
    )
    return [
        _notice("determines_outcome", name, rest)
        for name in sample.columns
        if np.ptp(outcome) and determines(sample[name], outcome, roles.problem)
    ]
