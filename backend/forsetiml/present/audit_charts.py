"""The charts of an audit's report."""

from forsetiml.analyses.audit.curves import Curves
from forsetiml.analyses.audit.headline import main_rate
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.sweep import Sweep
from forsetiml.metrics.wording import number, percent
from forsetiml.present.assessment_tables import meaning_of, style_of, title_of
from forsetiml.present.charts import Axis, IntervalChart, LineChart, known_points

_MOST_GROUPS = 30
_ERROR_RATES = ("false_negative_rate", "false_positive_rate", "mae")


def group_charts(audit: Audit) -> list[IntervalChart]:
    largest = sorted(audit.groups, key=lambda group: -group.n)[:_MOST_GROUPS]
    groups = [group for group in audit.groups if group in largest]
    by = "by group" if len(groups) == len(audit.groups) else f"in the {len(groups)} largest groups"
    rates = [rate for rate in (main_rate(audit), *_ERROR_RATES) if rate in groups[0].rates]
    return [
        IntervalChart.of(
            f"{title_of(rate)} {by}",
            audit.captions.get(rate, meaning_of(rate)),
            title_of(rate),
            [(group.name, group.rates[rate]) for group in groups],
            style_of(rate),
        )
        for rate in rates
    ]


def notion_chart(audit: Audit) -> IntervalChart:
    return IntervalChart.of(
        "How far each notion is met",
        "",
        "Score, from 0 (not met) to 1 (met)",
        [(title_of(name), notion.score) for name, notion in audit.notions.items()],
        number,
        {"ratio tolerance": audit.spec.tolerances.ratio},
        spanning=(0, 1),
    )


def score_charts(audit: Audit) -> list[LineChart]:
    if audit.curves is None:
        return []
    marks = {"cutoff": audit.cutoff.value} if audit.cutoff else {}
    charts = [_distribution(audit.curves), _calibration(audit), _roc(audit.curves)]
    if audit.sweep:
        charts += _by_cutoff(audit.sweep, audit.curves.column, marks)
    return [chart for chart in charts if any(chart.lines.values())]


def _distribution(curves: Curves) -> LineChart:
    return LineChart.of(
        f"Distribution of {curves.column}",
        (curves.column, number),
        ("Share of the group", percent),
        {group.name: known_points(curves.centers, group.distribution) for group in curves.groups},
    )


def _calibration(audit: Audit) -> LineChart:
    curves = audit.curves
    assert curves is not None
    return LineChart.of(
        "Calibration",
        (curves.column, number),
        (curves.observed, number if audit.spec.roles.problem == "regression" else percent),
        {
            group.name: [(point.score, point.observed.value or 0) for point in group.calibration]
            for group in curves.groups
        },
        diagonal=curves.diagonal,
    )


def _roc(curves: Curves) -> LineChart:
    unit = [0.0, 1.0]
    return LineChart(
        "ROC curves",
        Axis.around("False positive rate", unit, percent),
        Axis.around("True positive rate", unit, percent),
        {
            group.name: known_points(group.roc.false_positive_rate, group.roc.true_positive_rate)
            if group.roc
            else []
            for group in curves.groups
        },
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
        LineChart.of(
            title,
            (f"Cutoff on {column}", number),
            (axis, percent),
            {name: known_points(sweep.cutoffs, values) for name, values in series.items()},
            marks=marks,
        )
        for (title, axis), series in charts.items()
    ]
