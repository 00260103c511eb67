"""A table and its roles become a validated problem, with every row accounted for."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.cells import compact, missing, take
from forsetiml.tables.limits import MAX_CELLS, MAX_ROWS
from forsetiml.tables.numerals import format_number
from forsetiml.tables.roles import features
from forsetiml.tables.roles.accounting import NO_VALUE, gaps_in, rows_among, use_rows
from forsetiml.tables.roles.checks import resolve_roles
from forsetiml.tables.roles.groups import cross, form_groups, sensitive_parts
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.outcomes import Coded, read_decisions, read_numbers, read_outcome
from forsetiml.tables.roles.people import find_identifiers, may_number_rows, read_people
from forsetiml.tables.roles.problem import Problem, RowAccount, Sampling
from forsetiml.tables.roles.recent import once
from forsetiml.tables.roles.row_weights import read_weights, unnamed_weights
from forsetiml.tables.roles.scope import narrow
from forsetiml.tables.roles.screening import SCREENED_ROWS
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import listing, quote
from forsetiml.tables.table import Table

_NOTABLE_SHARE = 0.05


def prepare(
    whole: Table,
    roles: Roles,
    reading: Collection[str] = tuple(NO_VALUE),
    also_grouping: Collection[str] = (),
    unusable: Mapping[str, Bools] | None = None,
) -> Problem:
    """Of the target, the decision and the score, only those in `reading` are read and needed.

    In the columns of `also_grouping`, unknown groups are blank as in the sensitive ones. `unusable`
    gives further rows of the table to leave out, by reason.
    """
    roles = resolve_roles(roles, whole.values.columns.tolist())
    read = [role for role in reading if getattr(roles, role) is not None]
    left_out = [(reason, np.packbits(rows).tobytes()) for reason, rows in (unusable or {}).items()]
    key = (repr(dict(roles)), tuple(read), tuple(also_grouping), *left_out)
    return once(whole, key, lambda table: _prepare(table, roles, read, also_grouping, unusable))


def _prepare(
    whole: Table,
    roles: Roles,
    reading: Collection[str],
    also_grouping: Collection[str],
    unusable: Mapping[str, Bools] | None,
) -> Problem:
    scope = narrow(whole, roles, reading, list(dict.fromkeys([*roles.sensitive, *also_grouping])))
    table, screens = scope.table, roles.rules > 1
    coded = _read_judgements(table, roles, reading)
    notices = [*scope.notices, *(notice for column in coded.values() for notice in column.notices)]
    parts = sensitive_parts(table, roles, notices)
    identifiers = find_identifiers(table, roles, cross(parts)) if screens else []
    identifier = roles.person or next(iter(identifiers), None)
    sampling = read_sampling(table, roles, identifier)
    notices += unnamed_weights(table, roles) if screens and table.repeats is None else []
    columns = features.describe(table, roles, parts, identifiers, notices)

    gaps = {reason: rows[scope.positions] for reason, rows in (unusable or {}).items()}
    gaps |= gaps_in(scope, coded, sampling)
    rows, account = use_rows(gaps, whole, table)
    worded = coded.get("target") or coded.get("decision")
    # Where the sensitive columns are all there is, nothing can be screened out.
    alone = set(features.hidden_columns(roles)).issuperset(columns.columns.tolist())
    screened = rows[:0] if alone else screened_rows(rows, sampling)
    all_rows = len(screened) == len(columns) and (screened == np.arange(len(columns))).all()
    sample, withheld = columns if alone or all_rows else take(columns, screened), []
    if screens and not alone:
        if worded:
            afterwards = features.known_afterwards(sample, worded.values[screened], roles)
            columns = columns.drop(columns=[notice.column for notice in afterwards])
            notices += afterwards
        sampled_parts = {name: part[screened] for name, part in parts.items()}
        copied = features.copies_of_groups(sample[columns.columns], sampled_parts, roles)
        others = columns.columns.difference([notice.column for notice in copied], sort=False)
        withheld = [*copied, *features.other_protected(table, others, roles)]
    hidden = [*features.hidden_columns(roles), *(notice.column for notice in withheld)]
    feature_names = [name for name in columns.columns if name not in hidden]
    if roles.missing == "drop":
        gaps["missing values"] = np.any([missing(columns[name]) for name in columns], axis=0)
        rows, account = use_rows(gaps, whole, table)

    if len(rows) < len(columns):
        parts = {name: compact(part[rows]) for name, part in parts.items()}
        columns = take(columns, rows)
    used = {role: column.values[rows] for role, column in coded.items()}
    sampling, account = _settle(sampling.take(rows), account, roles)
    repeats = None if table.repeats is None else table.repeats[rows]
    notices += [*withheld, *_about_rows(roles, identifier, account, used, repeats)]
    if "target" in used:
        with scope.blamed([roles.target]):
            _check_varies(roles, coded["target"], used["target"])
    if "target" in used and feature_names:
        outcome = coded["target"].values[screened]
        notices += features.stand_ins(sample[feature_names], outcome, roles)
    with scope.blamed(roles.sensitive):
        grouping = form_groups(parts, roles, sampling.counts)
    return Problem(
        roles=roles,
        columns=columns,
        feature_names=feature_names,
        **vars(grouping),
        outcome=used.get("target"),
        decisions=used.get("decision"),
        scores=used.get("score"),
        labels=worded.labels if worded and roles.problem == "classification" else None,
        positions=scope.positions[rows],
        sampling=sampling,
        identifier=identifier,
        scope=scope,
        account=account,
        notices=notices,
    )


def prepare_outcome(table: Table, roles: Roles, also: Collection[str] = ()) -> Problem:
    """For work on the target alone, which must not lose the rows without a decision or score.

    In a table without a target, the decisions stand in for it. Counted rows are expanded, since
    models and splits need each person as a row. `also` names further roles to read and need.
    """
    problem = prepare(table, roles, ["target" if roles.target else "decision", *also])
    counts = problem.sampling.counts
    if counts is None:
        return problem
    most = min(MAX_ROWS, MAX_CELLS // len(table.cells.columns))
    if counts.sum() > most:
        raise InputError(
            f"This analysis needs a row for each person, and the count {quote(str(roles.count))} "
            f"makes {counts.sum():,.0f}, over the limit of {most:,}. An audit takes them all.",
            "count",
        )
    rows = np.repeat(np.arange(len(counts)), counts.astype(np.int64))
    by_row = ("groups", "unpooled", "outcome", "decisions", "scores", "positions")
    return replace(
        problem,
        columns=take(problem.columns, rows),
        sampling=problem.sampling._replace(counts=None).take(rows),
        **{name: values[rows] for name in by_row if (values := getattr(problem, name)) is not None},
    )


def read_existing(whole: Table, problem: Problem) -> tuple[Floats | None, Floats | None]:
    """The decisions and the scores of a problem that was prepared without them; NaN where blank."""
    roles, reading = problem.roles, ("decision", "score")
    scope = narrow(whole, roles, reading, roles.sensitive)
    coded = _read_judgements(scope.table, roles, reading)
    rows = scope.positions.searchsorted(problem.positions)
    decisions, scores = (coded[role].values[rows] if role in coded else None for role in reading)
    return decisions, scores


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


def read_sampling(table: Table, roles: Roles, identifier: str | None) -> Sampling:
    """For all rows, also those whose weight or count is blank or 0."""
    weights = read_weights(table, roles.weight, "weight") if roles.weight else None
    counts = read_weights(table, roles.count, "count") if roles.count else table.repeats
    if not identifier or roles.no_person:
        return Sampling(weights, counts, None)
    of_lines = not roles.person and may_number_rows(identifier)
    repeats = table.repeats if counts is None or of_lines else np.nan_to_num(counts)
    return Sampling(weights, counts, read_people(table, identifier, repeats))


def screened_rows(rows: Ints, sampling: Sampling) -> Ints:
    """A row for each of some people: among a person's own rows, any column gives all others."""
    _, counts, people = sampling.take(rows)
    rng = np.random.default_rng(0)
    if people is not None:
        rows = rows[np.unique(people, return_index=True)[1]]
    elif counts is not None and counts.sum() > SCREENED_ROWS:
        return rng.choice(rows, SCREENED_ROWS, p=counts / counts.sum())
    elif counts is not None:
        return np.repeat(rows, counts.astype(np.int64))
    return rows if len(rows) <= SCREENED_ROWS else rng.choice(rows, SCREENED_ROWS, replace=False)


def _settle(sampling: Sampling, account: RowAccount, roles: Roles) -> tuple[Sampling, RowAccount]:
    """Without what says nothing about the used rows, so that plain rows stay on the quick path."""
    weights, counts, people = sampling
    counted = int(counts.sum()) if counts is not None and roles.count else None
    distinct = None if people is None else np.count_nonzero(np.bincount(people))
    if distinct == (counted or account.used):
        people = distinct = None
    # Scaled, so that their fourth powers cannot overflow.
    weights = weights / weights.max() if weights is not None and np.ptp(weights) else None
    totals = {"counted": counted, "people": distinct and int(distinct)}
    return Sampling(weights, counts, people), account.model_copy(update=totals)


def _about_rows(
    roles: Roles,
    identifier: str | None,
    account: RowAccount,
    used: dict[str, Floats],
    repeats: Floats | None,
) -> Iterator[Notice]:
    if roles.count:
        message = f"By {quote(roles.count)}, {account.used:,} rows stand for {account.counted:,}."
        yield Notice(kind="count", column=roles.count, message=message)
    if identifier and account.people:
        message = (
            f"Rows with the same {quote(identifier)} are taken for one person or cluster: "
            f"{account.counted or account.used:,} rows come from {account.people:,}. Every row "
            "counts in a rate, but a person is one piece of evidence, and on one side of any split."
        )
        yield Notice(kind="person", column=identifier, message=message)
    if roles.weight:
        message = (
            f"Rates, means and models are weighted by {quote(roles.weight)}; row counts are not."
        )
        yield Notice(kind="weight", column=roles.weight, message=message)
    if "decision" in used and account.dropped.get("no outcome", 0) > _NOTABLE_SHARE * account.read:
        yield _selective_outcomes(str(roles.target))
    if "score" in used and (unscored := np.isnan(used["score"])).any():
        yield _unscored(str(roles.score), rows_among(unscored, repeats), account)


def _check_varies(roles: Roles, target: Coded, outcome: np.ndarray) -> None:
    if outcome.min() < outcome.max():
        return
    name = quote(str(roles.target))
    if roles.problem == "regression":
        raise InputError(
            f"The target {name} is {format_number(outcome[0])} in every row.", "target"
        )
    if len(target.favorable) > 1 and not target.unfavorable:
        raise InputError(f"Every value of {name} is named favorable; leave one out.", "favorable")
    words = listing(target.favorable if outcome[0] else target.unfavorable)
    raise InputError(
        f"The target {name} has only one class: every usable row is {words}. "
        "Both favorable and unfavorable outcomes are needed.",
        "target",
    )


def _unscored(score: str, rows: int, account: RowAccount) -> Notice:
    if rows == account.used:
        raise InputError(f"No usable row has a {quote(score)}.", "score")
    message = (
        f"{quote(score)} is blank in {rows:,} of the rows used. Their decisions count, but "
        "whatever is measured on scores leaves them out."
    )
    return Notice(kind="unknown_values", column=score, message=message)


def _selective_outcomes(target: str) -> Notice:
    message = (
        f"Rows without {quote(target)} are left out. If only accepted people have an outcome, "
        "that hides the rejections: audit the decisions without a target as well."
    )
    return Notice(kind="unknown_values", column=target, message=message)
