"""The adjusted gap in log pay, and the raises that bring it to zero."""

from dataclasses import dataclass

import numpy as np

from forsetiml.analyses.pay.payroll import Payroll
from forsetiml.analyses.pay.result import LogPayFit
from forsetiml.metrics.adjusted.gaps import AdjustedGap, Adjustment
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Bools, Floats, Ints

WELL_UNDER = 2
"""In standard deviations of log pay around what is expected."""
_ROUNDS = 6
_CLOSED = 1e-5
_ROUNDING = 1e-9


def adjust(payroll: Payroll, rates: Floats, rows: Ints | None = None) -> Adjustment:
    """Of all rows, or of those of one category."""
    rows = np.arange(len(rates)) if rows is None else rows
    return Adjustment(
        np.log(rates[rows]),
        payroll.problem.groups[rows],
        payroll.reference,
        payroll.legitimate.iloc[rows],
        payroll.design.take(rows),
        payroll.spec.straight_lines,
    )


def fit_of(adjustment: Adjustment, group: int) -> LogPayFit | None:
    if (level := adjustment.level(group)) is None:
        return None
    return LogPayFit(
        coefficient=level,
        standard_error=adjustment.classical_error(group),
        degrees_of_freedom=adjustment.model.fit.freedom,
    )


def as_shares(gap: AdjustedGap) -> AdjustedGap:
    """From logs to shares of the reference's pay. One factor for all parts keeps their sum."""
    whole, left = gap.raw.value or 0, gap.adjusted.value or 0
    between = whole - left
    factor = np.exp(left) * (np.expm1(between) / between if abs(between) > _ROUNDING else 1)

    def turned(estimate: Estimate, scaled: bool = False) -> Estimate:
        value, high, low = (
            None if end is None else 0.0 - float(factor * end if scaled else np.expm1(min(end, 50)))
            for end in (estimate.value, estimate.low, estimate.high)
        )
        return Estimate(value=value, low=low, high=high, reason=estimate.reason)

    parts = [part.model_copy(update={"gap": turned(part.gap, True)}) for part in gap.parts]
    shares = {"raw": turned(gap.raw), "adjusted": turned(gap.adjusted), "parts": parts}
    return gap.model_copy(update=shares)


@dataclass(frozen=True)
class Raises:
    top: int
    """The group whose level the others are brought to."""
    amounts: Floats
    expected: Floats
    """Each row's pay as its columns would have it at that level."""
    well_under: Bools


def plan_raises(payroll: Payroll, adjustment: Adjustment, gaps: dict[int, AdjustedGap]) -> Raises:
    """In each group, everyone under expectation gets the same share of their own shortfall.

    `gaps` are those to close. Among several groups, one that is ahead of the reference by chance
    does not set the level, or its luck would raise everyone else.
    """
    levels = {code: level for code in gaps if (level := adjustment.level(code)) is not None}
    leaders = {code: level for code, level in levels.items() if gaps[code].clear or len(gaps) == 1}
    levels[adjustment.reference] = leaders[adjustment.reference] = 0.0
    top, codes = max(leaders, key=leaders.__getitem__), payroll.grouped.codes
    behind = [code for code, level in levels.items() if level < levels[top] - _ROUNDING]
    lags = np.zeros(len(adjustment.names))
    lags[behind] = [levels[top] - levels[code] for code in behind]
    under = lags[codes] - adjustment.residuals
    return Raises(
        top,
        _closing(payroll, adjustment, top, behind, np.maximum(under, 0)),
        payroll.pay * np.exp(under),
        under > max(WELL_UNDER * adjustment.noise, _ROUNDING),
    )


def _closing(
    payroll: Payroll, adjustment: Adjustment, top: int, behind: list[int], shortfalls: Floats
) -> Floats:
    """Raises also move the columns' coefficients, so each plan is checked by fitting again."""
    best, shares = np.zeros(len(shortfalls)), np.zeros(len(adjustment.names))
    if not behind:
        return best

    def lags(fitted: Adjustment) -> Floats:
        return np.array([(fitted.level(top) or 0) - (fitted.level(code) or 0) for code in behind])

    groups, of_top = payroll.grouped.domains, adjustment.loadings(top)
    effects = [groups.totals((adjustment.loadings(code) - of_top) * shortfalls) for code in behind]
    left, least = lags(adjustment), np.inf
    for _ in range(_ROUNDS):
        shares[behind] += np.linalg.lstsq(np.array(effects)[:, behind], left)[0]
        shares = np.maximum(shares, 0)
        amounts = np.round(payroll.pay * np.expm1(shares[groups.codes] * shortfalls), 2)
        left = lags(adjust(payroll, payroll.rate * (1 + amounts / payroll.pay)))
        if (miss := np.abs(left).max()) < least:
            best, least = amounts, miss
        if miss < _CLOSED:
            break
    return best
