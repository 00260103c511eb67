"""Who gains and who loses between two sets of decisions for the same rows."""

from collections.abc import Sequence

from forsetiml.metrics.changes import GroupChange
from forsetiml.metrics.wording import Unit
from forsetiml.present.report import Axis, Cell, Column, IntervalChart, ResultTable

_MOST_CHARTED = 30


def changes_chart(changes: Sequence[GroupChange], amounts: bool) -> IntervalChart:
    title = f"Change in {'mean prediction' if amounts else 'selection rate'}"
    largest = sorted(changes, key=lambda one: -one.n)[:_MOST_CHARTED]
    return IntervalChart(
        title,
        Axis(title, _unit(amounts), marks={"No change": 0}),
        [(one.name, one.decision_change) for one in changes if one in largest],
    )


def changes_table(changes: Sequence[GroupChange], amounts: bool) -> ResultTable:
    gained, lost, error = (
        ("Predicted higher", "Predicted lower", "mean error")
        if amounts
        else ("Turned favorable", "Turned unfavorable", "error rate")
    )
    columns = [Column("Group"), *(Column(title, "count") for title in ("Rows", gained, lost))]
    if any(one.error_change.value is not None for one in changes):
        columns.append(Column(f"Change in {error}", _unit(amounts)))
    rows: list[list[Cell]] = [
        [one.name, one.n, one.gained, one.lost, one.error_change] for one in changes
    ]
    return ResultTable("Changes by group", columns, [row[: len(columns)] for row in rows])


def _unit(amounts: bool) -> Unit:
    return "number" if amounts else "points"
