"""Outcomes and decisions with several values, of which none is named favorable."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.dividing import used_labels
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.metrics.assess import group_results
from forsetiml.metrics.assessment import Assessment, GroupPair, Tolerances
from forsetiml.metrics.comparison import LevelComparison
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.samples import Proportions
from forsetiml.metrics.verdict import evaluate_notion
from forsetiml.schema import Floats
from forsetiml.tables.cells import tally
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.labels import Labels, read_labels
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.scope import narrow
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import listing, quote, suggestion
from forsetiml.tables.table import Table

FEWEST_CLASSES, MOST_CLASSES = 3, 20
NO_FAVORABLE = "It needs a favorable value, or the order of the values."


def is_neutral(roles: Roles) -> bool:
    """Whether nothing says which of the audited values a person would want."""
    return roles.multiclass and not (
        roles.favorable_decision if roles.decision else roles.favorable
    )


def with_favorable(table: Table, roles: Roles, order: list[str]) -> Roles:
    """The best of the order is favorable. Without one the commonest value stands in for it, only
    so that the rows can be prepared."""
    if not is_neutral(roles):
        return roles
    roles = resolve_names(roles, list(table.values.columns))
    if not (column := roles.decision or roles.target):
        raise InputError("Classes need a target or a column of decisions.", "target")
    role = "decision" if roles.decision else "target"
    selected = narrow(table, roles, [role], roles.sensitive).table
    labels = read_labels(selected, column)
    if not FEWEST_CLASSES - 1 <= len(labels.names) <= MOST_CLASSES:
        raise InputError(
            f"{quote(column)} has {len(labels.names):,} values, and classes are 2 to "
            f"{MOST_CLASSES}. For an amount, set the problem to regression.",
            role,
        )
    commonest = labels.names[tally(labels.rows, selected.repeats).argmax()]
    best = in_order(labels, order)[-1] if order else commonest
    if not roles.decision:
        return roles.model_copy(update={"favorable": [best]})
    changes: dict[str, object] = {"favorable_decision": [best]}
    if roles.target and not roles.favorable:
        if order and read_labels(table, roles.target).find(best):
            changes["favorable"] = [best]
        else:
            changes |= {"target": None, "ignore": [*roles.ignore, roles.target]}
    return roles.model_copy(update=changes)


def check_against(table: Table, roles: Roles) -> Problem:
    """What a data set's roles give. They may be of classes, which only an audit can use."""
    problem = prepare(table, with_favorable(table, roles, []))
    if not is_neutral(roles):
        return problem
    notices = [each for each in problem.notices if each.kind != "unfavorable_values"]
    roles = resolve_names(roles, list(table.values.columns))
    return replace(problem, roles=roles, labels=None, notices=notices)


def in_order(labels: Labels, order: list[str], used: Iterable[str] = ()) -> list[str]:
    """The order as the column spells its values. It must hold each of those `used`."""
    found = []
    for wanted in order:
        if (name := labels.find(wanted)) is None:
            advice = suggestion(wanted, labels.names)
            raise InputError(
                f"{quote(labels.column)} has no value {quote(wanted)}. {advice}", "order"
            )
        if name in found:
            raise InputError(f"The order has {quote(name)} twice.", "order")
        found.append(name)
    if lacking := [name for name in used if name not in found]:
        raise InputError(f"The order of {quote(labels.column)} lacks {listing(lacking)}.", "order")
    return found


def used_classes(problem: Problem, outcomes: bool, spec: AuditSpec) -> pd.Categorical | None:
    table, roles = problem.scope.table, problem.roles
    column, asked = roles.target if outcomes else roles.decision, spec.asks_for_classes()
    # Spellings may merge, so the count of texts only bounds that of the values.
    if column and (FEWEST_CLASSES - asked) <= table.cells.distinct(column) <= 5 * MOST_CLASSES:
        classes = used_labels(problem, column, "order")
        if FEWEST_CLASSES - asked <= len(names := list(classes.categories)) <= MOST_CLASSES:
            order = in_order(read_labels(table, column), spec.order, names) if spec.order else names
            return classes.reorder_categories([name for name in order if name in names])
    if asked:
        message = f"Classes need a decision or an outcome with 2 to {MOST_CLASSES} values."
        raise InputError(message, "order" if spec.order else "problem")
    return None


def class_flags(classes: pd.Categorical, cumulative: bool = False) -> dict[str, Floats]:
    """For each value, the rows that have it, or that have it or a later one."""
    holds = np.greater_equal if cumulative else np.equal
    return {
        name: holds(classes.codes, code).astype(float)
        for code, name in enumerate(classes.categories)
    }


def assess_shares(
    grouped: GroupedRows,
    classes: pd.Categorical,
    pair: GroupPair,
    tolerances: Tolerances,
    alpha: float,
) -> Assessment:
    """Statistical parity is then that each value is as common in one group as in another."""
    shares = [
        LevelComparison(Proportions.of(flags, grouped.domains), "no rows")
        for flags in class_flags(classes).values()
    ]
    notions = {"statistical_parity": evaluate_notion(shares, grouped, tolerances, 0, alpha)}
    absent = [
        "disparate_impact",
        *(name for name in NOTIONS["classification"] if name not in notions),
    ]
    return Assessment(
        groups=group_results(grouped, {}),
        pair=pair,
        metrics={},
        notions=notions,
        absent=dict.fromkeys(absent, NO_FAVORABLE),
    )
