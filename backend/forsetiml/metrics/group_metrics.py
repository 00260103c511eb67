"""The metrics that put a comparison of groups in one number."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from forsetiml.metrics import inequality
from forsetiml.metrics.assessment import GroupPair, NotionResult, Tolerances
from forsetiml.metrics.binning import quantile_bins
from forsetiml.metrics.confusion import DIFFERENCE_RATES
from forsetiml.metrics.distributions import DistributionComparison, effective_n_of_distribution
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import GroupedRows, UnanswerableError
from forsetiml.metrics.grouping import NO_PAIR
from forsetiml.metrics.intervals import (
    FALSE_ALARM,
    TAIL,
    Interval,
    average,
    critical_z,
    difference,
    ratio,
)
from forsetiml.metrics.rates import undefined_with
from forsetiml.metrics.samples import correlations_among
from forsetiml.metrics.verdict import evaluate_notion
from forsetiml.metrics.wording import lacking
from forsetiml.schema import Floats, ProblemKind

_DECILES = 10
_NO_BENEFIT = "No row gets any benefit, so there is no spread to measure."


@dataclass(frozen=True)
class GroupMetrics:
    pair: GroupPair
    seed: int
    notions: dict[str, NotionResult]
    absent: dict[str, str]
    """With `notions`, what is known of the notions whose gaps are metrics too."""

    def questions(self, kind: ProblemKind) -> dict[str, Callable[[GroupedRows], Estimate]]:
        either: dict[str, Callable[[GroupedRows], Estimate]] = {
            "statistical_parity_difference": partial(self._difference, ("selection_rate",)),
            "group_mean_difference": self._group_mean_difference,
            "max_mean_difference": _max_mean_difference,
            "ks_statistical_parity": self._ks_statistical_parity,
            "mutual_information": self._mutual_information,
        }
        if kind == "regression":
            return either
        indices = cache(self._indices)
        return {
            "disparate_impact": self._disparate_impact,
            **{name: partial(self._difference, rates) for name, rates in DIFFERENCE_RATES.items()},
            "equalized_odds_difference": partial(self._gap, "equalized_odds"),
            "auc_parity": partial(self._difference, ("auc",)),
            **either,
            **{name: partial(_one_of, indices, at) for at, name in enumerate(inequality.INDICES)},
        }

    def _sides(
        self, band: Interval, rate: str, grouped: GroupedRows
    ) -> tuple[Interval, Interval, str]:
        """The unprivileged and the privileged group's values, and why either is undefined."""
        names = (self.pair.unprivileged, self.pair.privileged)
        sides = [band.at(code) for code in self._codes(grouped)]
        undefined = [name for name, side in zip(names, sides, strict=True) if np.isnan(side.value)]
        return sides[0], sides[1], lacking(undefined, undefined_with(rate)) if undefined else ""

    def _codes(self, grouped: GroupedRows) -> list[int]:
        return [
            grouped.names.index(name) for name in (self.pair.unprivileged, self.pair.privileged)
        ]

    def _compared(
        self,
        compare: Callable[[Interval, Interval, Floats | float], Interval],
        rate: str,
        grouped: GroupedRows,
    ) -> tuple[Interval, str]:
        sample = grouped.rate(rate)
        first, second, reason = self._sides(sample.band(self.pair.tail), rate, grouped)
        return compare(first, second, correlations_among(sample, *self._codes(grouped))), reason

    def _disparate_impact(self, grouped: GroupedRows) -> Estimate:
        found, reason = self._compared(ratio, "selection_rate", grouped)
        zero = lacking([self.pair.privileged], "no favorable decisions, so there is no ratio")
        return found.estimate(reason or zero)

    def _difference(self, rates: tuple[str, ...], grouped: GroupedRows) -> Estimate:
        gaps, reasons = zip(
            *(self._compared(difference, rate, grouped) for rate in rates), strict=True
        )
        found: Interval = gaps[0]
        if len(rates) == 2:
            linked = grouped.correlation(*rates)[self._codes(grouped)].max()
            found = average(gaps[0], gaps[1], linked)
        return found.estimate(" ".join(filter(None, reasons)))

    def _gap(self, notion: str, grouped: GroupedRows) -> Estimate:
        if notion not in self.notions:
            raise UnanswerableError(self.absent.get(notion, "Its notion was not asked for."))
        return self.notions[notion].gap

    def _group_mean_difference(self, grouped: GroupedRows) -> Estimate:
        apart = _against_everyone(grouped, self.pair.tail)
        own, _, reason = self._sides(apart, "selection_rate", grouped)
        return own.estimate(reason)

    def _ks_statistical_parity(self, grouped: GroupedRows) -> Estimate:
        if grouped.given.scores is None:
            return self._gap("statistical_parity", grouped)
        scores = DistributionComparison(grouped.scores, grouped.domains)
        return evaluate_notion([scores], grouped, Tolerances(), self.seed).gap

    def _mutual_information(self, grouped: GroupedRows) -> Estimate:
        return inequality.mutual_information(*_decision_table(grouped), self.seed).estimate("")

    def _indices(self, grouped: GroupedRows) -> list[Estimate]:
        if has_benefits(grouped):
            return inequality.of_benefits(_benefits(grouped), self.seed).estimates(_NO_BENEFIT)
        flags = grouped.decisions if grouped.given.outcome is None else grouped.recorded_outcome
        table = _table(grouped, flags, 2), grouped.known * grouped.domains.effective_n(flags)
        return inequality.between_groups(*table, self.seed).estimates(_NO_BENEFIT)


def _one_of(
    answers: Callable[[GroupedRows], list[Estimate]], place: int, grouped: GroupedRows
) -> Estimate:
    return answers(grouped)[place]


def has_benefits(grouped: GroupedRows) -> bool:
    """Whether each row has the benefit D - Y + 1."""
    return grouped.given.outcome is not None and grouped.given.decisions is not None


def _benefits(grouped: GroupedRows) -> Floats:
    """The effective counts of the benefits 0, 1 and 2."""
    (true_negatives, false_positives), (false_negatives, true_positives) = grouped.counts.sum(0)
    mass = np.array([false_negatives, true_negatives + true_positives, false_positives])
    if grouped.design.independent:
        return mass
    everyone, errors = (
        grouped.design.whole(len(grouped.codes)),
        grouped.decisions - grouped.outcome,
    )
    size = min(everyone.effective_n(1.0 * (errors == side))[0] for side in (-1, 1))
    return np.asarray(mass * size / mass.sum())


def _table(grouped: GroupedRows, levels: np.ndarray, width: int) -> Floats:
    if np.count_nonzero(grouped.sizes * grouped.known) < 2:
        raise UnanswerableError(NO_PAIR)
    cells = grouped.codes * width + levels.astype(np.int64)
    return grouped.design.by(cells, len(grouped.names) * width).mass.reshape(-1, width)


def _decision_table(grouped: GroupedRows) -> tuple[Floats, Floats]:
    """Groups by decisions, and the effective sizes, which are 0 where the group is not known."""
    decisions, groups = grouped.decisions, grouped.domains
    if not grouped.regression:
        return _table(grouped, decisions, 2), grouped.known * groups.effective_n(decisions)
    bins = quantile_bins(decisions, _DECILES, grouped.design)
    sizes = grouped.known * effective_n_of_distribution(decisions, groups)
    return _table(grouped, bins, int(bins.max()) + 1), sizes


def _against_everyone(grouped: GroupedRows, tail: float) -> Interval:
    """A group is part of everyone, so this is its distance from the others times their share."""
    selection, shares = grouped.selection, grouped.shares
    opposed = 0 if selection.correlations is None else np.minimum(selection.correlations.min(1), 0)
    apart = difference(selection.band(tail), selection.of_the_others().band(tail), opposed)
    others = 1 - shares.value
    value, low, high = apart.times(others)
    share_error = critical_z(tail) * np.sqrt(others * (1 - others) / shares.totals)
    sway = apart.value * share_error
    return Interval(
        value, value - np.hypot(value - low, sway), value + np.hypot(high - value, sway)
    )


def _max_mean_difference(grouped: GroupedRows) -> Estimate:
    among = grouped.headline & (grouped.sizes > 0)
    if not among.any():
        return Estimate.undefined(NO_PAIR)
    plain = _against_everyone(grouped, TAIL).at(among)
    # Two groups make one comparison: each is the other's mirror image.
    looks = 1 if np.count_nonzero(grouped.sizes) == 2 else int(among.sum())
    strict = _against_everyone(grouped, FALSE_ALARM / 2 / looks).at(among)
    low = np.max([strict.low, -strict.high], initial=0)
    largest = Interval.of(np.abs(plain.value).max(), low, np.max([plain.high, -plain.low]))
    return largest.estimate(NO_PAIR)
