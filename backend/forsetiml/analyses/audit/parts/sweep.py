"""What the rates, the gaps and the utility would be at other cutoffs."""

import math
from collections.abc import Iterator

import numpy as np

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.cutoff import direction
from forsetiml.analyses.audit.part import Compared, Part, line
from forsetiml.metrics import confusion
from forsetiml.metrics.binning import quantile_marks
from forsetiml.metrics.grouped import NO_SCORES, GroupedRows, UnanswerableError
from forsetiml.present.assessment_tables import title_of
from forsetiml.present.report import Axis, Block, Column, LineChart, ResultTable
from forsetiml.schema import Floats, Result

_MOST_CUTOFFS = 101
_UTILITY = ("accuracy", "balanced_accuracy", "precision", "recall")
_RATES = ("true_positive_rate", "false_positive_rate", "positive_predictive_value")
_NOTIONS = ("equal_opportunity", "predictive_equality", "predictive_parity")

Series = list[float | None]
"""One value for each cutoff; None where it is undefined there."""


class SweptGroup(Result):
    name: str
    rates: dict[str, Series]


class Sweep(Result):
    cutoffs: list[float]
    """Rising, in the file's units. A score equal to a cutoff is favorable."""
    overall: dict[str, Series]
    """Everyone's selection rate and, with outcomes, the utility metrics."""
    gaps: dict[str, Series]
    """By notion, among all groups that may set a headline gap."""
    disparate_impact: Series
    groups: list[SweptGroup]


def _measure(context: Context) -> Sweep:
    grouped, scores, pair = context.scored, context.scores, context.pair
    if grouped.regression:
        raise UnanswerableError("Regression has no cutoff.")
    if scores is None:
        raise UnanswerableError(NO_SCORES)
    current = [context.cutoff.value] if context.cutoff else []
    cutoffs = np.union1d(quantile_marks(scores, _MOST_CUTOFFS, grouped.design), current)
    counts = _counts_at(cutoffs, scores, direction(context.spec.roles), grouped)
    checked = grouped.given.outcome is not None
    rates = ["selection_rate", *(_RATES if checked else ())]
    sides = grouped.names.index(pair.unprivileged), grouped.names.index(pair.privileged)
    return Sweep(
        cutoffs=cutoffs.tolist(),
        overall={
            name: _series(confusion.rate(counts.sum(axis=1), name))
            for name in ["selection_rate", *(_UTILITY if checked else ())]
        },
        gaps={
            notion: _series(confusion.gap(counts, notion, grouped.headline))
            for notion in ["statistical_parity", *(_NOTIONS if checked else ())]
        },
        disparate_impact=_series(confusion.signed_metric(counts, "disparate_impact", *sides)),
        groups=[
            SweptGroup(
                name=name,
                rates={rate: _series(confusion.rate(counts[:, code], rate)) for rate in rates},
            )
            for name, code in context.shown.items()
        ],
    )


def _counts_at(cutoffs: Floats, scores: Floats, sign: int, grouped: GroupedRows) -> Floats:
    """Confusion counts shaped (cutoffs, groups, 2, 2), from one pass over the rows."""
    groups, nothing = len(grouped.names), np.zeros(len(scores))
    outcome = nothing if grouped.given.outcome is None else grouped.given.outcome
    reached = np.searchsorted((sign * cutoffs)[::sign], sign * scores, side="right")
    cells = confusion.tally(
        reached * groups + grouped.codes,
        (len(cutoffs) + 1) * groups,
        outcome,
        nothing,
        grouped.design.mass,
    )
    short = np.cumsum(cells[..., 0].reshape(-1, groups, 2), axis=0)
    refused, everyone = short[:-1], short[-1]
    return np.stack([refused, everyone - refused], axis=-1)[::sign]


def _series(values: Floats) -> Series:
    return [None if math.isnan(value) else value for value in values.tolist()]


def _charts(audit: Compared, sweep: Sweep) -> Iterator[Block]:
    marks = {"cutoff": audit.cutoff.value} if audit.cutoff else {}
    charts = {
        ("Selection rate by cutoff", "Selection rate"): {
            group.name: group.rates["selection_rate"] for group in sweep.groups
        },
        ("Gaps by cutoff", "Largest gap, in points"): {
            title_of(name): values for name, values in sweep.gaps.items()
        },
        ("Quality by cutoff", "All groups together"): {
            title_of(name): values
            for name, values in sweep.overall.items()
            if name != "selection_rate"
        },
    }
    for (title, axis), series in charts.items():
        lines = [line(name, sweep.cutoffs, values) for name, values in series.items()]
        if any(each.points for each in lines):
            across = Axis(f"Cutoff on {audit.spec.roles.score}", marks=marks)
            yield LineChart(title, across, Axis(axis, "percent", spans=(0,)), lines)


def _tables(_: Compared, sweep: Sweep) -> dict[str, ResultTable]:
    series = {
        **{title_of(name): values for name, values in sweep.overall.items()},
        **{f"{title_of(name)} gap": values for name, values in sweep.gaps.items()},
        title_of("disparate_impact"): sweep.disparate_impact,
    }
    columns = [Column("Cutoff", "exact"), *(Column(title, "number") for title in series)]
    rows = [list(row) for row in zip(sweep.cutoffs, *series.values(), strict=True)]
    return {"cutoffs": ResultTable("Other cutoffs", columns, rows)}


PART = Part(
    "sweep",
    "Other cutoffs",
    _measure,
    charts=_charts,
    tables=_tables,
    export_only=("cutoffs",),
)
