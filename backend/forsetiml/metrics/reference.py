"""Each group beside the reference: the one comparison of an audit, for any slices of its rows."""

import math

import numpy as np

from forsetiml.metrics.assessment import Tolerances, Verdict
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.intervals import TAIL, Interval, difference, divide, ratio
from forsetiml.metrics.significance import p_values
from forsetiml.metrics.totals import Levels, Totals
from forsetiml.metrics.wording import lacking
from forsetiml.schema import Bools, Floats, Result

_ROUNDING = 1e-12
_NO_SPREAD = "The scores do not vary, or one of the two groups has none."
_SIGNED = "Some amounts are negative, so a ratio of means says nothing."


class GroupComparison(Result):
    column: str
    """The sensitive column, or the crossed ones."""
    group: str
    """The group's name."""
    reference: str
    """The name of the group that it is compared with."""
    n: int
    """The group's number of rows."""
    reference_n: int
    rate: Estimate
    """The group's share of favorable decisions, or its mean amount."""
    reference_rate: Estimate
    ratio: Estimate
    """The group's rate over the reference's."""
    difference: Estimate
    """The group's rate minus the reference's."""
    smd: Estimate
    """The difference of mean scores over everyone's standard deviation; negative is worse."""
    p_value: float | None
    """Two-sided, for this comparison alone."""
    exact: bool
    """Whether the p-value is Fisher's, and not that of a large-sample test."""
    shortfall: float | None
    """How many more of its rows would be favored at the reference's rate; None for amounts."""
    verdict: Verdict
    """It allows for the number of comparisons that were made."""

    @property
    def small(self) -> bool:
        return self.n < SMALL_GROUP


def choose_reference(grouped: GroupedRows, named: str | None, unprivileged: str | None) -> str:
    """The named group, else the largest known one; of equally large ones, that which fares best."""
    if named is not None:
        return named
    eligible = grouped.known & np.not_equal(grouped.names, unprivileged or "")
    # Rounded, so that the order of the rows cannot decide.
    fares = np.nan_to_num(grouped.domains.means(grouped.decisions)).astype(np.float32)
    return grouped.names[int(np.lexsort((-fares, -grouped.sizes, ~eligible))[0])]


def compare(
    totals: Totals, column: str, tolerances: Tolerances, alpha: float
) -> list[list[GroupComparison]]:
    """For each slice, the known groups in their order. All share the risk `alpha`."""
    levels, reference = totals.judged, totals.groups[totals.reference]
    rates, reference_rates = _sides(totals, levels)
    gaps, ratios = differences(totals, levels), ratio(rates, reference_rates, levels.linked)
    strict = differences(totals, levels, alpha / 2 / max(int(totals.compared.sum()), 1))
    verdicts = judge(totals, (strict.low > 0) | (strict.high < 0), tolerances)
    scores = totals.scores
    smds = scores and differences(totals, scores).times(divide(1, scores.spread))
    chances, exact = p_values(totals)
    no_ratio = lacking([reference], "a mean of 0" if levels.amounts else "no favorable decisions")

    def one(cell: tuple[int, int]) -> GroupComparison:
        group = totals.groups[cell[1]]
        rows, reference_rows = levels.rows[cell], levels.rows[cell[0], totals.reference]
        empty = [name for name, n in ((group, rows), (reference, reference_rows)) if not n]
        absent = lacking(empty, "no rows here") if empty else ""

        def at(found: Interval, reason: str = "") -> Estimate:
            return Interval(*(part[cell] for part in found)).estimate(absent or reason)

        return GroupComparison(
            column=column,
            group=group,
            reference=reference,
            n=rows,
            reference_n=reference_rows,
            rate=at(rates),
            reference_rate=at(reference_rates),
            ratio=Estimate.undefined(_SIGNED) if levels.signed else at(ratios, no_ratio),
            difference=at(gaps),
            smd=at(smds, _NO_SPREAD) if smds else Estimate.undefined(totals.no_scores),
            p_value=chances[cell] if math.isfinite(chances[cell]) else None,
            exact=bool(exact[cell]),
            shortfall=None if levels.amounts or empty else 0.0 - rows * gaps.value[cell],
            verdict=str(verdicts[cell]),
        )

    others = np.flatnonzero(totals.others).tolist()
    return [[one((place, code)) for code in others] for place in range(len(totals.slices))]


def differences(totals: Totals, levels: Levels, tail: float = TAIL) -> Interval:
    """Each cell minus the reference's."""
    return difference(*_sides(totals, levels, tail), levels.linked)


def judge(totals: Totals, beyond_chance: Bools, tolerances: Tolerances) -> np.ndarray:
    """Each cell's verdict, by the rule of the notions. A gap counts in either direction."""
    levels = totals.judged
    sides, gap = _sides(totals, levels), differences(totals, levels)
    ratios = [] if levels.signed else [ratio(*sides, levels.linked)]
    if not levels.amounts:
        ratios.append(ratio(sides[0].complement(), sides[1].complement(), levels.linked))
    scale = 2 * levels.spread if levels.amounts else 1
    return verdicts_of(gap.times(divide(1, scale)), ratios, beyond_chance, tolerances)


def verdicts_of(
    gap: Interval, ratios: list[Interval], beyond_chance: Bools, tolerances: Tolerances
) -> np.ndarray:
    """The gap has no unit: that of amounts is divided by two standard deviations."""

    def inside(least: Floats, most: Floats, bounds: tuple[float, float]) -> Bools:
        return (least >= bounds[0] - _ROUNDING) & (most <= bounds[1] + _ROUNDING)

    limits = [(-tolerances.gap, tolerances.gap)]
    limits += [(tolerances.ratio, 1 / tolerances.ratio)] * len(ratios)
    judged = list(zip([gap, *ratios], limits, strict=True))
    mild = np.all([inside(each.value, each.value, limit) for each, limit in judged], axis=0)
    surely = np.all([inside(each.low, each.high, limit) for each, limit in judged], axis=0)
    return np.select(
        [beyond_chance & ~mild, surely], ["disparity", "within_tolerance"], "inconclusive"
    )


def _sides(totals: Totals, levels: Levels, tail: float = TAIL) -> tuple[Interval, Interval]:
    band = levels.band(tail)
    return band, Interval(*map(totals.of_reference, band))
