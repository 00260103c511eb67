"""Each group's score distribution, calibration and ROC curve."""

from collections.abc import Iterator

import numpy as np

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.cutoff import direction
from forsetiml.analyses.audit.part import Compared, Part, line
from forsetiml.metrics.binning import score_bins
from forsetiml.metrics.design import Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import NO_SCORES, UnanswerableError
from forsetiml.metrics.samples import Means, Proportions
from forsetiml.present.report import Axis, Block, Line, LineChart
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.cells import ranked

_HISTOGRAM_BINS = 20
_HISTOGRAM_TAIL = 0.005
_ROC_POINTS = 101
_FEWEST_IN_BIN = 5


class CalibrationPoint(Result):
    score: float
    """The mean score of the group's rows in one bin."""
    n: int
    observed: Estimate
    """The share with the outcome that a high score stands for; for regression the mean outcome."""


class RocCurve(Result):
    false_positive_rate: list[float]
    true_positive_rate: list[float]


class GroupCurves(Result):
    name: str
    distribution: list[float]
    """The share of the group at each of the curves' `centers`."""
    calibration: list[CalibrationPoint]
    """Empty without outcomes. Bins with under five of the group's rows are left out."""
    roc: RocCurve | None


class Curves(Result):
    column: str
    centers: list[float]
    """The histogram's bins, in the file's units. The outer two also hold the outliers."""
    observed: str
    """What the calibration points measure."""
    diagonal: bool
    """Whether calibrated scores would equal what is observed."""
    groups: list[GroupCurves]


def _measure(context: Context) -> Curves:
    """Of the column as the file gives it: scores, predictions or regression outcomes."""
    grouped, roles = context.scored, context.spec.roles
    values = context.grouped.decisions if grouped.regression else context.scores
    if values is None:
        raise UnanswerableError(NO_SCORES)
    given, high_is_favorable = grouped.given, direction(roles) > 0
    truth = None if grouped.outcomes_are_decisions else given.outcome
    if grouped.regression:
        observed = "Mean outcome"
    else:
        observed = f"Share with {'a ' if high_is_favorable else 'an un'}favorable outcome"
    turned = not (grouped.regression or high_is_favorable)
    centers, places = _histogram(values, grouped.design)
    bins = score_bins(values, grouped.design)
    groups = []
    for name, code in context.shown.items():
        if not grouped.sizes[code]:
            continue
        rows = grouped.codes == code
        calibration, roc, design = [], None, grouped.design.take(rows)
        if truth is not None:
            seen = 1 - truth[rows] if turned else truth[rows]
            calibration = _calibration(values[rows], seen, bins[rows], design, grouped.regression)
            if not grouped.regression and np.ptp(seen):
                roc = _roc(truth[rows], grouped.scores[rows], design)
        shares = design.by(places[rows], len(centers)).mass / grouped.domains.mass[code]
        groups.append(
            GroupCurves(name=name, distribution=shares.tolist(), calibration=calibration, roc=roc)
        )
    return Curves(
        column=str(roles.score or roles.decision or roles.target),
        centers=centers.tolist(),
        observed=observed,
        diagonal=grouped.regression or given.scores_are_probabilities,
        groups=groups,
    )


def _histogram(values: Floats, design: Design) -> tuple[Floats, Ints]:
    distinct, places = np.unique(values, return_inverse=True)
    if len(distinct) <= _HISTOGRAM_BINS:
        return distinct, places
    low, high = design.quantiles(values, [_HISTOGRAM_TAIL, 1 - _HISTOGRAM_TAIL])
    if low == high:
        low, high = distinct[0], distinct[-1]
    edges = np.linspace(low, high, _HISTOGRAM_BINS + 1)
    if (distinct % 1 == 0).all():
        # Bins that hold two whole numbers here and three there would draw a saw.
        width = np.ceil((np.ceil(high) - np.floor(low) + 1) / _HISTOGRAM_BINS)
        edges = np.arange(np.floor(low) - 0.5, np.ceil(high) + 0.5 + width, width)
    return (edges[:-1] + edges[1:]) / 2, np.searchsorted(edges[1:-1], values)


def _calibration(
    scores: Floats, seen: Floats, bins: Ints, design: Design, regression: bool
) -> list[CalibrationPoint]:
    order = np.lexsort((seen, scores))
    scores, seen = scores[order], seen[order]
    binned = design.take(order).by(bins[order], bins.max() + 1)
    observed = (Means if regression else Proportions).of(seen, binned).band().estimates("")
    means = binned.means(scores)
    return [
        CalibrationPoint(score=means[at], n=binned.rows[at], observed=observed[at])
        for at in np.flatnonzero(binned.rows >= _FEWEST_IN_BIN)
    ]


def _roc(outcome: Floats, scores: Floats, design: Design) -> RocCurve:
    """Counted here, since loading scikit-learn for it would take a second."""
    places, distinct = ranked(-scores)
    at_score = design.by(places, len(distinct))
    steps = np.array([at_score.totals(1 - outcome), at_score.totals(outcome)])
    # A point between two equal steps lies on the line through its neighbors.
    corners = np.append(np.any(steps[:, 1:] != steps[:, :-1], axis=0), True)
    corners[0] = True
    passed = np.insert(steps.cumsum(axis=1)[:, corners], 0, 0, axis=1)
    false, true = passed / passed[:, -1:]
    kept = np.unique(np.searchsorted(false + true, np.linspace(0, 2, _ROC_POINTS)))
    return RocCurve(
        false_positive_rate=false[kept].tolist(), true_positive_rate=true[kept].tolist()
    )


def _charts(audit: Compared, curves: Curves) -> Iterator[Block]:
    groups, across = curves.groups, Axis(curves.column)
    some = "Lines are drawn for the two compared groups and the largest others."
    yield LineChart(
        f"Distribution of {curves.column}",
        across,
        Axis("Share of the group", "percent", spans=(0,)),
        [line(each.name, curves.centers, each.distribution) for each in groups],
        caption="The outermost points also hold the outliers."
        + f" {some}" * (len(groups) < len(audit.groups)),
    )
    if any(each.calibration for each in groups):
        yield LineChart(
            "Calibration",
            across,
            Axis(curves.observed)
            if audit.is_regression
            else Axis(curves.observed, "percent", spans=() if curves.diagonal else (0,)),
            [
                Line(
                    each.name,
                    [(at.score, at.observed.value or 0) for at in each.calibration],
                    [at.observed for at in each.calibration],
                )
                for each in groups
            ],
            curves.diagonal,
            caption="Lines that part show the same value meaning different things. Small groups "
            "stray by chance." + " The diagonal is perfect calibration." * curves.diagonal,
        )
    if any(each.roc for each in groups):
        yield LineChart(
            "ROC curves",
            Axis("False positive rate", "percent", spans=(0, 1)),
            Axis("True positive rate", "percent", spans=(0, 1)),
            [
                line(each.name, roc.false_positive_rate, roc.true_positive_rate)
                if (roc := each.roc)
                else Line(each.name, [])
                for each in groups
            ],
            diagonal=True,
            caption="The higher a line, the better the scores order that group. A coin toss "
            "follows the diagonal.",
        )


PART = Part("curves", "Score curves", _measure, charts=_charts, heading="Curves")
