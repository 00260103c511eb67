"""What changes between two sets of decisions for the same rows, and for whom."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from forsetiml.metrics import confusion
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import TAIL, Interval, difference
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import gap_changes, mean_changes, resampled_counts
from forsetiml.metrics.ranking import auc_terms
from forsetiml.metrics.replicates import Resampled
from forsetiml.metrics.samples import Means, correlations_among
from forsetiml.schema import Floats, Result

_QUALITIES = ("accuracy", "balanced_accuracy", "precision", "recall")


class GroupChange(Result):
    """How one group's rows fare, against themselves under the earlier decisions."""

    name: str
    n: int
    gained: int
    """Rows whose decision turned favorable; for regression, whose prediction rose."""
    lost: int
    decision_change: Estimate
    """The change in selection rate; for regression in the mean prediction."""
    error_change: Estimate
    """The change in error rate; for regression in mean absolute error."""


def decision_shifts(before: Floats, after: Floats) -> Floats:
    """Each row's change, where a difference in the last digits is none."""
    return np.where(np.isclose(before, after, rtol=1e-9, atol=0), 0.0, after - before)


def group_changes(before: Floats, after: Observations) -> list[GroupChange]:
    grouped = GroupedRows(after)
    groups, shifts = grouped.domains, decision_shifts(before, grouped.decisions)
    gained, lost = groups.where(shifts > 0).rows, groups.where(shifts < 0).rows
    decision_changes = mean_changes(shifts, groups, after.kind).estimates("The group has no rows.")
    error_changes = [Estimate.undefined("It needs recorded outcomes.")] * groups.size
    if after.outcome is not None:
        errors = np.abs(grouped.decisions - after.outcome) - np.abs(before - after.outcome)
        error_changes = mean_changes(errors, groups, after.kind).estimates("The group has no rows.")
    return [
        GroupChange(
            name=name,
            n=int(groups.rows[code]),
            gained=int(gained[code]),
            lost=int(lost[code]),
            decision_change=decision_changes[code],
            error_change=error_changes[code],
        )
        for code, name in enumerate(grouped.names)
    ]


def paired_changes(
    first: Observations, second: Observations, pair: GroupPair, seed: int
) -> dict[str, Estimate]:
    """Second minus first by id, for metrics, notions' gaps and utility. Each holds on its own."""
    grouped = GroupedRows(first)
    codes = grouped.names.index(pair.unprivileged), grouped.names.index(pair.privileged)
    if grouped.regression:
        found = _of_amounts(grouped, GroupedRows(second), codes, pair.tail)
    else:
        found = _of_decisions(first, second, codes, pair.tail, seed) | _of_scores(first, second)
    return {name: band.estimate("It is not defined for both.") for name, band in found.items()}


def _of_decisions(
    first: Observations, second: Observations, codes: tuple[int, int], tail: float, seed: int
) -> dict[str, Interval]:
    checked = first.outcome is not None
    outcome = first.outcome if checked else np.zeros(len(first.groups))
    counts, everyone = resampled_counts(
        [replace(each, outcome=outcome) for each in (first, second)], seed
    )

    def change(
        tables: Resampled, measure: Callable[[Floats], Floats], tail: float = TAIL
    ) -> Interval:
        return tables.map(measure).less(0, -1).band(tail).at(1)

    signed = confusion.DIFFERENCE_RATES if checked else ["statistical_parity_difference"]
    found = {
        name: change(counts, partial(_signed, name, codes), tail)
        for name in ("disparate_impact", *signed)
    }
    compared = GroupedRows(first).headline
    for name in confusion.NOTION_RATES if checked else ["statistical_parity"]:
        found[name] = gap_changes(counts, name, compared).band().at(1)
    for name in ("selection_rate", *_QUALITIES * checked):
        found[name] = change(everyone, partial(confusion.rate, name=name))
    return found


def _signed(name: str, codes: tuple[int, int], tables: Floats) -> Floats:
    return confusion.signed_metric(tables, name, *codes)


def _of_scores(first: Observations, second: Observations) -> dict[str, Interval]:
    outcome, design = first.outcome, first.design
    if outcome is None or first.scores is None or second.scores is None or not np.ptp(outcome):
        return {}
    terms = auc_terms(outcome, second.scores, design) - auc_terms(outcome, first.scores, design)
    return {"auc": mean_changes(terms, design.whole(len(terms)), "regression").at(0)}


def _of_amounts(
    first: GroupedRows, second: GroupedRows, codes: tuple[int, int], tail: float
) -> dict[str, Interval]:
    shifts = Means.of(decision_shifts(first.decisions, second.decisions), first.domains)
    sides = (shifts.band(tail).at(code) for code in codes)
    gap = difference(next(sides), next(sides), correlations_among(shifts, *codes))
    found = {"statistical_parity_difference": gap}
    if first.given.outcome is not None:
        everyone = first.design.whole(len(first.codes))
        errors = np.sqrt(second.losses) - np.sqrt(first.losses)
        found["mae"] = mean_changes(errors, everyone, "regression").at(0)
    return found
