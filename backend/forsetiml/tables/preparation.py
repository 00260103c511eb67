"""A table and its roles become a validated problem, with every row accounted for."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Ints
from forsetiml.tables.cells import categorical, compact, spread
from forsetiml.tables.groups import form_groups, sensitive_parts
from forsetiml.tables.labels import read_labels
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.numerals import spell_number
from forsetiml.tables.outcomes import Coded, read_decisions, read_numbers, read_outcome
from forsetiml.tables.problem import Notice, Problem, RowAccount
from forsetiml.tables.role_checks import resolve_roles
from forsetiml.tables.roles import Roles
from forsetiml.tables.screening import determines, holds_dates, is_identifier
from forsetiml.tables.spelling import is_marker, listing, quote
from forsetiml.tables.table import Table

_NO_VALUE = {"target": "no outcome", "decision": "no decision", "score": "no score"}
_NOTABLE_SHARE = 0.05
# In a feature, short codes such as the grades AA and Aa can differ by case alone.
_SHORTEST_WORD = 4


def prepare(table: Table, roles: Roles, reading: Collection[str] = tuple(_NO_VALUE)) -> Problem:
    """Of the target, the decision and the score, only those in `reading` are read and needed."""
    roles = resolve_roles(roles, list(table.values.columns))
    coded = _read_judgements(table, roles, reading)
    notices = [notice for column in coded.values() for notice in column.notices]
    parts = sensitive_parts(table, roles, notices)
    columns = _describe(table, roles, parts, notices)
    positions, account = _use_rows(roles, coded, columns)
    if "decision" in coded and account.dropped.get("no outcome", 0) > _NOTABLE_SHARE * account.read:
        notices.append(_selective_outcomes(str(roles.target)))

    if account.dropped:
        parts = {name: compact(part[positions]) for name, part in parts.items()}
        columns = pd.DataFrame(
            {name: _take(columns[name], positions) for name in columns.columns},
            index=pd.RangeIndex(len(positions)),
            copy=False,
        )
    used = {role: column.values[positions] for role, column in coded.items()}
    if "score" in used and (unscored := np.isnan(used["score"])).any():
        notices.append(_unscored(str(roles.score), unscored))
    if "target" in used:
        _check_varies(roles, coded["target"], used["target"])
    groups, unprivileged = form_groups(parts, roles, notices)

    hidden = [name for name in roles.sensitive if not roles.use_sensitive or name in roles.ignore]
    feature_names = [name for name in columns.columns if name not in hidden]
    if "target" in used:
        notices += [
            _stand_in(name, str(roles.target))
            for name in feature_names
            if determines(columns[name], used["target"], roles.problem)
        ]
    worded = coded.get("target") or coded.get("decision")
    return Problem(
        roles=roles,
        columns=columns,
        feature_names=feature_names,
        groups=groups,
        unprivileged=unprivileged,
        outcome=used.get("target"),
        decisions=used.get("decision"),
        scores=used.get("score"),
        labels=worded.labels if worded and roles.problem == "classification" else None,
        positions=positions,
        account=account,
        notices=notices,
    )


def prepare_outcome(table: Table, roles: Roles) -> Problem:
    """For work on the target alone, which must not lose the rows without a decision or score.

    In a table without a target, the decisions stand in for it.
    """
    return prepare(table, roles, ["target" if roles.target else "decision"])


def _read_judgements(table: Table, roles: Roles, reading: Collection[str]) -> dict[str, Coded]:
    """The target, the decisions and the scores, by role, as far as they are given."""
    coded: dict[str, Coded] = {}
    for role in reading:
        if (name := getattr(roles, role)) is None:
            continue
        if role == "score" or roles.problem == "regression":
            coded[role] = read_numbers(table, name, role)
        elif role == "target":
            coded[role] = read_outcome(table, name, roles.favorable)
        else:
            coded[role] = read_decisions(table, name, roles.favorable_decision)
    return coded


def _describe(
    table: Table, roles: Roles, parts: dict[str, pd.Categorical], notices: list[Notice]
) -> pd.DataFrame:
    """The features and the sensitive columns, for all rows."""
    left_out = {roles.target, roles.decision, roles.score, *roles.ignore} - set(roles.sensitive)
    wanted = {*roles.sensitive, *roles.static, *roles.legitimate, *roles.keep}
    columns: dict[str, pd.Series] = {}
    for name in table.values.columns:
        if name in left_out:
            continue
        column = table.values[name]
        numeric = table.kind(name) == "numeric"
        if name not in wanted and (notice := _useless(name, column)):
            notices.append(notice)
        elif numeric and name in roles.categorical:
            columns[name] = pd.Series(read_labels(table, name).rows)
        elif numeric or len(column.cat.categories) > MAX_GROUPS:
            columns[name] = column
        elif name in parts:
            columns[name] = pd.Series(parts[name])
        else:
            labels = read_labels(table, name, _SHORTEST_WORD)
            notices += labels.notices()
            columns[name] = pd.Series(labels.rows)
    return pd.DataFrame(columns, index=table.values.index, copy=False)


def _useless(name: str, column: pd.Series) -> Notice | None:
    values = column.to_numpy() if column.dtype == "float64" else column.cat.codes.to_numpy()
    if (values == values[0]).all() or not column.count():
        message = f"{quote(name)} is the same in every row, so it is not a feature."
        return Notice(kind="constant", column=name, message=message)
    if holds_dates(column):
        message = (
            f"{quote(name)} holds dates, so it is not a feature: each date would be a category of "
            "its own, and every later one unknown. Add a number made from it, such as an age."
        )
        return Notice(kind="date", column=name, message=message)
    if is_identifier(name, column):
        message = (
            f"{quote(name)} looks like an identifier or free text, so it is not a feature. "
            "Keep it if it does describe a person."
        )
        return Notice(kind="identifier", column=name, message=message)
    return None


def _use_rows(
    roles: Roles, coded: dict[str, Coded], columns: pd.DataFrame
) -> tuple[Ints, RowAccount]:
    gaps = {_NO_VALUE[role]: np.isnan(column.values) for role, column in coded.items()}
    if {"decision", "score"} <= coded.keys():
        del gaps["no score"]
    if roles.missing == "drop":
        gaps["missing values"] = np.any([_missing(columns[name]) for name in columns], axis=0)
    kept = np.ones(len(columns), bool)
    dropped = {}
    for reason, gap in gaps.items():
        if count := int((kept & gap).sum()):
            dropped[reason] = count
        kept &= ~gap
        if not kept.any():
            role = next((role for role, text in _NO_VALUE.items() if text == reason), "missing")
            raise InputError(f"No row is left: every remaining one has {reason}.", role)
    positions = np.flatnonzero(kept)
    return positions, RowAccount(read=len(kept), used=len(positions), dropped=dropped)


def _missing(column: pd.Series) -> Bools:
    if column.dtype == "float64":
        return column.isna().to_numpy()
    texts = categorical(column)
    return spread(is_marker(texts.categories), texts, True)


def _take(column: pd.Series, positions: Ints) -> np.ndarray | pd.Categorical:
    if column.dtype == "float64":
        return column.to_numpy()[positions]
    return compact(categorical(column)[positions])


def _check_varies(roles: Roles, target: Coded, outcome: np.ndarray) -> None:
    if outcome.min() < outcome.max():
        return
    name = quote(str(roles.target))
    if roles.problem == "regression":
        raise InputError(f"The target {name} is {spell_number(outcome[0])} in every row.", "target")
    if len(target.favorable) > 1 and not target.unfavorable:
        raise InputError(f"Every value of {name} is named favorable; leave one out.", "favorable")
    words = listing(target.favorable if outcome[0] else target.unfavorable)
    raise InputError(
        f"The target {name} has only one class: every usable row is {words}. "
        "Both favorable and unfavorable outcomes are needed.",
        "target",
    )


def _stand_in(name: str, target: str) -> Notice:
    message = (
        f"{quote(name)} all but determines {quote(target)}. If it is a copy, or is known only "
        "after the outcome, ignore it: a model would learn nothing else."
    )
    return Notice(kind="determines_outcome", column=name, message=message)


def _unscored(score: str, rows: Bools) -> Notice:
    if rows.all():
        raise InputError(f"No usable row has a {quote(score)}.", "score")
    message = (
        f"{quote(score)} is blank in {rows.sum():,} of the rows used. Their decisions count, but "
        "whatever is measured on scores leaves them out."
    )
    return Notice(kind="unknown_values", column=score, message=message)


def _selective_outcomes(target: str) -> Notice:
    message = (
        f"Rows without {quote(target)} are left out. If only accepted people have an outcome, "
        "that hides the rejections: audit the decisions without a target as well."
    )
    return Notice(kind="unknown_values", column=target, message=message)
