"""Alerts that stay valid however often the periods are looked at.

Each group is set against all other known people, so that no alert depends on which group later
turns out the largest. A period's evidence is a likelihood ratio of some gaps against none, whose
mean is at most 1 where there is none. Every period stakes a share of one unit on a gap beginning
there, and the stakes multiply by each later ratio. By Ville's inequality, they ever reach
1 / alpha in at most a share alpha of histories without a gap (Shin, Ramdas and Rinaldo 2023,
"E-detectors"). Nothing reads a later period, so adding one changes no earlier alert.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import special

from forsetiml.metrics.assessment import Tolerances
from forsetiml.metrics.intervals import divide
from forsetiml.metrics.totals import Totals
from forsetiml.schema import Floats, Ints

_GAPS = np.array([1.0, 2, 4, 8])
_GAP_SHARES = np.array([0.2, 0.45, 0.25, 0.1])
"""The gaps that are bet on, in multiples of the tolerance. The least would take long to show, and
the widest shows whatever its stake, so most is on those between."""
_PLANNED_SHARE = 2 / 3
"""What the planned periods stake, in equal parts. The rest lasts for ever, in falling parts."""
_ON_FARING_WORSE = 0.8
"""With over two groups, the share that is bet on a lower rate. A higher one mostly shows as
some other group's lower one."""
_FULL_STAKE_ROWS = 100
"""A group with fewer rows in a period takes less of its stake, since it could show little."""
_MEMORY = 10
"""Evidence is kept to this multiple of an alert's, so that an alert ends after its cause."""
_FEWEST_AMOUNTS = 10


@dataclass(frozen=True)
class Contrasts:
    """Each known group against the other known ones. Arrays are shaped (periods, groups)."""

    value: Floats
    size: Floats
    variance: Floats
    other_value: Floats
    other_size: Floats
    other_variance: Floats
    amounts: bool

    @classmethod
    def of(cls, totals: list[Totals]) -> Self:
        """From totals whose slices, one after another, are the periods."""
        value, size, variance, mass = (
            np.nan_to_num(np.vstack([getattr(each.judged, name) for each in totals]))
            * totals[0].known
            for name in ("value", "size", "variance", "mass")
        )
        others = 1 - np.eye(value.shape[1])
        other_mass = mass @ others
        other_value = divide((mass * value) @ others, other_mass)
        other_size = divide(other_mass**2, np.nan_to_num(divide(mass**2, size)) @ others)
        squares = divide((mass * (variance + value**2)) @ others, other_mass)
        other = np.nan_to_num([other_value, other_size, np.maximum(squares - other_value**2, 0)])
        return cls(value, size, variance, other[0], other[1], other[2], totals[0].judged.amounts)

    @property
    def weight(self) -> Floats:
        """How many rows the difference of the two means is worth; 0 where either is missing."""
        return np.nan_to_num(divide(self.size * self.other_size, self.size + self.other_size))

    @property
    def spread(self) -> Floats:
        """The variance of both sides' values together."""
        share = np.nan_to_num(divide(self.size, self.size + self.other_size))
        between = share * (1 - share) * (self.value - self.other_value) ** 2
        return share * self.variance + (1 - share) * self.other_variance + between


def find_alerts(
    contrasts: Contrasts, returning: Floats, planned: int, tolerances: Tolerances, alpha: float
) -> Ints:
    """For each period and group, -1 for an alert that it is lower, 1 that it is higher, else 0.

    `returning` is, for each period, in how many earlier ones the person of an average row was.
    """
    least = 2 * tolerances.gap  # in standard deviations, or for rates in log odds
    if not contrasts.amounts:
        least = min(4 * tolerances.gap, -np.log(tolerances.ratio))
    gaps = np.multiply.outer([-1, 1], least * _GAPS)
    ratios, stakes = log_ratios(contrasts, gaps), _log_stakes(contrasts, planned)
    evidence, enough = np.full(ratios.shape[1:], -np.inf), -np.log(alpha)
    crossed = np.zeros(ratios.shape[:3], bool)
    for period, (ratio, stake) in enumerate(zip(ratios, stakes, strict=True)):
        # People who return may bring their luck along, so at worst they add this much less.
        evidence = np.logaddexp(evidence, stake) + ratio / (1 + 2 * returning[period])
        either = np.maximum(evidence, stake + ratio)
        crossed[period] = np.logaddexp.reduce(either, axis=-1) >= enough
        evidence = np.minimum(evidence, enough + np.log(_MEMORY))
    side = _side_over_tolerance(contrasts, tolerances)
    return np.asarray(side * np.where(side < 0, crossed[..., 0], crossed[..., 1]))


def log_ratios(contrasts: Contrasts, gaps: Floats) -> Floats:
    """Each period's evidence for each of the gaps, shaped (periods, groups, *gaps.shape)."""
    score, variance, skew = (
        np.nan_to_num(each).reshape(*each.shape, *[1] * gaps.ndim)
        for each in (_of_amounts if contrasts.amounts else _of_rates)(contrasts)
    )
    # Given the margins, the favored count is hypergeometric. This matches the first three terms
    # of its cumulant function, and lies above the rest.
    bent = skew * gaps
    flat = np.abs(bent) < 1e-4
    shape = np.where(flat, 0.5, (np.expm1(bent) - bent) / np.where(flat, 1, bent) ** 2)
    return np.asarray(gaps * score - variance * gaps**2 * shape)


def _of_rates(found: Contrasts) -> tuple[Floats, Floats, Floats]:
    everyone = found.size + found.other_size
    rate = divide(found.size * found.value + found.other_size * found.other_value, everyone)
    variance = found.weight * rate * (1 - rate) * divide(everyone, everyone - 1)
    skew = (1 - 2 * rate) * divide(found.other_size - found.size, np.maximum(everyone - 2, 1))
    return found.weight * (found.value - found.other_value), variance, skew


def _of_amounts(found: Contrasts) -> tuple[Floats, Floats, Floats]:
    """Welch's t as a normal score. Amounts can have any tail, so a few of them show nothing."""
    freedoms = [
        np.where(n >= _FEWEST_AMOUNTS, n - 1, np.nan) for n in (found.size, found.other_size)
    ]
    own, other = found.variance / freedoms[0], found.other_variance / freedoms[1]
    # A small group that has not yet met its long tail looks both low and certain.
    noise = np.maximum(own + other, divide(found.spread, found.weight))
    t = divide(found.value - found.other_value, np.sqrt(noise))
    tail = special.stdtr(np.minimum(*freedoms), -np.abs(t))
    z = -np.sign(t) * special.ndtri(np.maximum(tail, np.finfo(float).tiny))
    return z * np.sqrt(found.weight), np.where(np.isnan(z), 0, found.weight), np.zeros_like(z)


def _log_stakes(contrasts: Contrasts, planned: int) -> Floats:
    """Shaped (periods, groups, sides, gaps). However many periods follow, they sum to under 1."""
    place = np.arange(1, len(contrasts.size) + 1)
    later = (1 - _PLANNED_SHARE) * planned / np.maximum(place * (place - 1), 1)
    by_period = np.where(place <= planned, _PLANNED_SHARE / planned, later)
    sizes = np.minimum(contrasts.size, _FULL_STAKE_ROWS) * (contrasts.weight > 0)
    by_group = np.nan_to_num(divide(sizes, sizes.sum(axis=1, keepdims=True)))
    # Of two groups, one's being higher is the other's being lower.
    worse = 0.5 if contrasts.amounts else _ON_FARING_WORSE
    lower = np.where(np.count_nonzero(sizes, axis=1) > 2, worse, 1)
    by_side = np.column_stack([lower, 1 - lower])
    with np.errstate(divide="ignore"):
        stakes = np.einsum("t,tg,ts,k->tgsk", by_period, by_group, by_side, _GAP_SHARES)
        return np.asarray(np.log(stakes))


def _side_over_tolerance(contrasts: Contrasts, tolerances: Tolerances) -> Ints:
    """The sign of the present gap, where it breaks a tolerance.

    A period with too few rows to tell a tolerated gap leans on those before it.
    """
    spread, weight = contrasts.spread, contrasts.weight
    needed = (1 / 4 if contrasts.amounts else np.maximum(spread, 0.1)) / tolerances.gap**2
    pull = np.where(np.cumsum(weight, axis=0) == weight, 1, np.minimum(weight / needed, 1))
    recent = np.array([contrasts.value, contrasts.other_value, spread])
    for period in range(1, len(weight)):
        before = recent[:, period - 1]
        recent[:, period] = before + pull[period] * (recent[:, period] - before)
    low, high = recent[:2].min(axis=0), recent[:2].max(axis=0)
    over = high - low > tolerances.gap * (2 * np.sqrt(recent[2]) if contrasts.amounts else 1)
    if not contrasts.amounts:
        over |= (low < tolerances.ratio * high) | (1 - high < tolerances.ratio * (1 - low))
    return np.asarray(np.sign(recent[0] - recent[1]).astype(np.int64) * over * (weight > 0))
