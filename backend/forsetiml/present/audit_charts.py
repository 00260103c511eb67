"""The charts of an audit's report."""

from collections.abc import Sequence

from forsetiml.analyses.audit.curves import Curves
from forsetiml.analyses.audit.headline import main_rate
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.sweep import Sweep
from forsetiml.present.assessment_tables import meaning_of, title_of, unit_of
from forsetiml.present.report import (
    Axis,
    IntervalChart,
    Line,
    LineChart,
)

_MOST_GROUPS = 30
_ERROR_RATES = ("false_negative_rate", "false_positive_rate", "mae")


def group_charts(audit: Audit) -> list[IntervalChart]:
    largest = sorted(audit.groups, key=lambda group: -group.n)[:_MOST_GROUPS]
    groups = [group for group in audit.groups if group in largest]
    by = "by group" if len(groups) == len(audit.groups) else f"in the {len(groups)} largest groups"
    rates = [rate for rate in (main_rate(audit), *_ERROR_RATES) if rate in groups[0].rates]
    return [
        IntervalChart(
            f"{title_of(rate)} {by}",
            Axis(title_of(rate), unit_of(rate), [0]),
            [(group.name, group.rates[rate]) for group in groups],
            audit.captions.get(rate, meaning_of(rate)),
        )
        for rate in rates
    ]


def notion_chart(audit: Audit) -> IntervalChart:
    marks = {"ratio tolerance": audit.spec.tolerances.ratio}
    return IntervalChart(
        "How far each notion is met",
        Axis("Score, from 0 (not met) to 1 (met)", "number", [0, 1], marks),
        [(title_of(name), notion.score) for name, notion in audit.notions.items()],
    )


def _lines(series: dict[str, list[tuple[float, float]]]) -> list[Line]:
    return [Line(name, points) for name, points in series.items()]


def known_points(xs: list[float], ys: Sequence[float | None]) -> list[tuple[float, float]]:
    return [(x, y) for x, y in zip(xs, ys, strict=True) if y is not None]


def score_charts(audit: Audit) -> list[LineChart]:
    if audit.curves is None:
        return []
    marks = {"cutoff": audit.cutoff.value} if audit.cutoff else {}
    charts = [_distribution(audit.curves), _calibration(audit), _roc(audit.curves)]
    if audit.sweep:
        charts += _by_cutoff(audit.sweep, audit.curves.column, marks)
    return [chart for chart in charts if any(line.points for line in chart.lines)]


def _distribution(curves: Curves) -> LineChart:
    return LineChart(
        f"Distribution of {curves.column}",
        Axis(curves.column),
        Axis("Share of the group", "percent", [0]),
        _lines(
            {
                group.name: known_points(curves.centers, group.distribution)
                for group in curves.groups
            }
        ),
    )


def _calibration(audit: Audit) -> LineChart:
    curves = audit.curves
    assert curves is not None
    return LineChart(
        "Calibration",
        Axis(curves.column),
        Axis(curves.observed)
        if audit.spec.roles.problem == "regression"
        else Axis(curves.observed, "percent", [] if curves.diagonal else [0]),
        _lines(
            {
                group.name: [
                    (point.score, point.observed.value or 0) for point in group.calibration
                ]
                for group in curves.groups
            }
        ),
        diagonal=curves.diagonal,
    )


def _roc(curves: Curves) -> LineChart:
    unit = [0.0, 1.0]
    return LineChart(
        "ROC curves",
        Axis("False positive rate", "percent", unit),
        Axis("True positive rate", "percent", unit),
        _lines(
            {
                group.name: known_points(
                    group.roc.false_positive_rate, group.roc.true_positive_rate
                )
                if group.roc
                else []
                for group in curves.groups
            }
        ),
        diagonal=True,
    )


def _by_cutoff(sweep: Sweep, column: str, marks: dict[str, float]) -> list[LineChart]:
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
    return [
        LineChart(
            title,
            Axis(f"Cutoff on {column}", marks=marks),
            Axis(axis, "percent", [0]),
            _lines({name: known_points(sweep.cutoffs, values) for name, values in series.items()}),
        )
        for (title, axis), series in charts.items()
    ]
