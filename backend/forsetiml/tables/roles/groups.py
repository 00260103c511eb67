"""Sensitive columns become named groups."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Floats
from forsetiml.tables.cells import compact, spread
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.numerals import format_number
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.outcomes import read_numbers
from forsetiml.tables.roles.problem import BLANK_GROUP, CROSSING
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import among, find, is_marker, listing, quote, require
from forsetiml.tables.table import Table


def band_names(cuts: Sequence[float]) -> list[str]:
    """Each band includes its upper end: <=25, 25-60, >60."""
    points = [format_number(cut) for cut in cuts]
    inner = (f"{low}-{high}" for low, high in pairwise(points))
    return [f"<={points[0]}", *inner, f">{points[-1]}"]


def band_places(numbers: Floats, cuts: Sequence[float]) -> np.ndarray:
    return np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers))


def bands(numbers: Floats, cuts: Sequence[float]) -> pd.Categorical:
    return _named(band_places(numbers, cuts), band_names(cuts))


def _check_group_count(count: int, columns: Sequence[str]) -> None:
    if count > MAX_GROUPS:
        raise InputError(
            f"{listing(columns)} would make more than the limit of {MAX_GROUPS:,} groups. Cut a "
            "numeric column into bands, or choose columns with fewer values.",
            "sensitive",
        )


def cross(parts: dict[str, pd.Categorical]) -> pd.Categorical:
    """Every combination that occurs, in the parts' own order with blanks last."""
    only, *others = parts.values()
    if not others and BLANK_GROUP not in only.categories.tolist() and not only.isna().any():
        _check_group_count(len((only := compact(only)).categories), list(parts))
        return only
    codes = np.zeros(len(next(iter(parts.values()))), np.int32)
    names: list[tuple[str, ...]] = [()]
    for part in parts.values():
        labels = [*part.categories, BLANK_GROUP]
        codes *= len(labels)
        codes += np.arange(len(labels), dtype=np.int32)[part.codes]
        occurs = np.zeros(len(names) * len(labels), bool)
        occurs[codes] = True
        pairs = np.flatnonzero(occurs)
        _check_group_count(len(pairs), list(parts))
        codes = (np.cumsum(occurs, dtype=np.int32) - 1)[codes]
        names = [(*names[pair // len(labels)], labels[pair % len(labels)]) for pair in pairs]
    return _named(codes, [CROSSING.join(name) for name in names])


def _named(codes: np.ndarray, names: Sequence[str]) -> pd.Categorical:
    """The names that occur, in the given order; -1 is blank."""
    merged, distinct = pd.factorize(pd.Index(names))
    return compact(
        pd.Categorical.from_codes(np.append(merged, -1).astype(np.int32)[codes], distinct)
    )


def unknown_rows(parts: dict[str, pd.Categorical], markers: bool) -> Bools:
    """Rows with a blank in any sensitive column, or with `markers` one such as `?`."""
    masks = [
        spread(
            is_marker(part.categories) & markers | among(part.categories, [BLANK_GROUP]), part, True
        )
        for part in parts.values()
    ]
    return np.asarray(np.any(masks, axis=0))


def against_rest(
    groups: pd.Categorical, unknown: Bools, unprivileged: str, rest: str
) -> pd.Categorical:
    """The unprivileged group, the other known values, and the rows whose group is not known."""
    named = spread(np.asarray(groups.categories == unprivileged), groups, False)
    return _named(np.where(named, 0, np.where(unknown, 2, 1)), [unprivileged, rest, BLANK_GROUP])


def sensitive_parts(table: Table, roles: Roles, notices: list[Notice]) -> dict[str, pd.Categorical]:
    """Each sensitive column as bands or labels."""
    parts = {}
    for name in roles.sensitive:
        if name in roles.cuts:
            parts[name] = bands(read_numbers(table, name, "cuts").values, roles.cuts[name])
            continue
        # Refused before any spelling is compared; merging cannot save ten times the limit.
        if (distinct := table.cells.distinct(name)) > 10 * MAX_GROUPS:
            _check_group_count(distinct, [name])
        labels = read_labels(table, name)
        notices += labels.notices()
        in_order = [labels.numbers[number] for number in sorted(labels.numbers)]
        parts[name] = labels.rows.reorder_categories(in_order) if in_order else labels.rows
    return parts


@dataclass(frozen=True)
class Grouping:
    groups: pd.Categorical
    unprivileged: str | None = None
    reference: str | None = None
    unpooled: pd.Categorical | None = None


def form_groups(parts: dict[str, pd.Categorical], roles: Roles, sizes: Floats | None) -> Grouping:
    """`sizes` says how many people each row stands for, where that is not one."""
    groups, unknown = cross(parts), unknown_rows(parts, markers=roles.rules == 1)
    known = list(compact(groups[~unknown]).categories)
    names = (
        known if roles.rules > 1 else [name for name in groups.categories if name != BLANK_GROUP]
    )
    if len(names) < 2:
        found = f"only one group, {quote(names[0])}" if names else "no group: it is blank"
        aside = ", beside people whose group is not known" if names and unknown.any() else ""
        raise InputError(
            f"{listing(roles.sensitive)} gives {found}{aside}. At least two are needed to compare.",
            "cuts" if roles.cuts else "sensitive",
        )
    unprivileged = roles.unprivileged and require(
        roles.unprivileged, names, "group", "unprivileged"
    )
    if roles.reference:
        rows = ~unknown & _meets(roles.reference, parts, groups, names)
        reference = _largest(groups, rows & (groups != unprivileged), sizes, roles.reference)
        return Grouping(groups, unprivileged, reference)
    if not unprivileged:
        return Grouping(groups)
    others = [name for name in known if name != unprivileged]
    if not others:
        raise InputError(
            f"No other known group is left to compare {quote(unprivileged)} with.", "unprivileged"
        )
    rest = others[0] if len(others) == 1 else f"not {unprivileged}"
    pooled = against_rest(groups, unknown, unprivileged, rest)
    return Grouping(pooled, unprivileged, unpooled=groups if len(others) > 1 else None)


def _meets(
    wanted: Sequence[str],
    parts: dict[str, pd.Categorical],
    groups: pd.Categorical,
    names: list[str],
) -> Bools:
    """The rows that fit each of: a group's name, COL=VALUE, or a value of just one column."""
    rows = np.ones(len(groups), bool)
    for text in wanted:
        column, _, value = text.partition("=")
        holders = [name for name, part in parts.items() if find(text, part.categories)]
        if len(holders) == 1:
            column, value = holders[0], text
        if not find(text, names) and (name := find(column, parts)):
            part = parts[name]
            rows &= part == require(value, part.categories, f"known {quote(name)}", "reference")
        else:
            rows &= groups == require(text, names, "known group", "reference")
    return rows


def _largest(groups: pd.Categorical, rows: Bools, sizes: Floats | None, named: list[str]) -> str:
    if not rows.any():
        message = f"No group other than the unprivileged one is {' and '.join(map(quote, named))}."
        raise InputError(message, "reference")
    totals = np.bincount(groups.codes[rows], None if sizes is None else sizes[rows])
    return str(groups.categories[int(totals.argmax())])
