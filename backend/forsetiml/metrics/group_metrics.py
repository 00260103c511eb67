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
from forsetiml.metrics.evidence import Evidence, UnanswerableError
from forsetiml.metrics.grouping import NO_PAIR
from forsetiml.metrics.intervals import (
    FALSE_ALARM,
    TAIL,
    Band,
    average,
    critical_z,
    difference,
    ratio,
)
from forsetiml.metrics.rates import lack
from forsetiml.metrics.samples import correlations_among
from forsetiml.metrics.verdict import judge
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

    def questions(self, kind: ProblemKind) -> dict[str, Callable[[Evidence], Estimate]]:
        either: dict[str, Callable[[Evidence], Estimate]] = {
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

    def _sides(self, band: Band, rate: str, evidence: Evidence) -> tuple[Band, Band, str]:
        """The unprivileged and the privileged group's values, and why either is undefined."""
        names = (self.pair.unprivileged, self.pair.privileged)
        sides = [band.at(code) for code in self._codes(evidence)]
        undefined = [name for name, side in zip(names, sides, strict=True) if np.isnan(side.value)]
        return sides[0], sides[1], lacking(undefined, lack(rate)) if undefined else ""

    def _codes(self, evidence: Evidence) -> list[int]:
        return [
            evidence.names.index(name) for name in (self.pair.unprivileged, self.pair.privileged)
        ]

    def _compared(
        self, compare: Callable[[Band, Band, Floats | float], Band], rate: str, evidence: Evidence
    ) -> tuple[Band, str]:
        sample = evidence.rate(rate)
        first, second, reason = self._sides(sample.band(self.pair.tail), rate, evidence)
        return compare(first, second, correlations_among(sample, *self._codes(evidence))), reason

    def _disparate_impact(self, evidence: Evidence) -> Estimate:
        found, reason = self._compared(ratio, "selection_rate", evidence)
        zero = lacking([self.pair.privileged], "no favorable decisions, so there is no ratio")
        return found.estimate(reason or zero)

    def _difference(self, rates: tuple[str, ...], evidence: Evidence) -> Estimate:
        gaps, reasons = zip(
            *(self._compared(difference, rate, evidence) for rate in rates), strict=True
        )
        found: Band = gaps[0]
        if len(rates) == 2:
            linked = evidence.correlation(*rates)[self._codes(evidence)].max()
            found = average(gaps[0], gaps[1], linked)
        return found.estimate(" ".join(filter(None, reasons)))

    def _gap(self, notion: str, evidence: Evidence) -> Estimate:
        if notion not in self.notions:
            raise UnanswerableError(self.absent[notion])
        return self.notions[notion].gap

    def _group_mean_difference(self, evidence: Evidence) -> Estimate:
        apart = _against_everyone(evidence, self.pair.tail)
        own, _, reason = self._sides(apart, "selection_rate", evidence)
        return own.estimate(reason)

    def _ks_statistical_parity(self, evidence: Evidence) -> Estimate:
        if evidence.given.scores is None:
            return self._gap("statistical_parity", evidence)
        scores = DistributionComparison(evidence.scores, evidence.domains)
        return judge([scores], evidence, Tolerances(), self.seed).gap

    def _mutual_information(self, evidence: Evidence) -> Estimate:
        return inequality.mutual_information(*_decision_table(evidence), self.seed).estimate("")

    def _indices(self, evidence: Evidence) -> list[Estimate]:
        if has_benefits(evidence):
            return inequality.of_benefits(_benefits(evidence), self.seed).estimates(_NO_BENEFIT)
        flags = evidence.decisions if evidence.given.outcome is None else evidence.recorded_outcome
        table = _table(evidence, flags, 2), evidence.known * evidence.domains.effective_n(flags)
        return inequality.between_groups(*table, self.seed).estimates(_NO_BENEFIT)


def _one_of(
    answers: Callable[[Evidence], list[Estimate]], place: int, evidence: Evidence
) -> Estimate:
    return answers(evidence)[place]


def has_benefits(evidence: Evidence) -> bool:
    """Whether each row has the benefit D - Y + 1."""
    return evidence.given.outcome is not None and evidence.given.decisions is not None


def _benefits(evidence: Evidence) -> Floats:
    """The effective counts of the benefits 0, 1 and 2."""
    (true_negatives, false_positives), (false_negatives, true_positives) = evidence.counts.sum(0)
    mass = np.array([false_negatives, true_negatives + true_positives, false_positives])
    if evidence.design.independent:
        return mass
    everyone, errors = (
        evidence.design.whole(len(evidence.codes)),
        evidence.decisions - evidence.outcome,
    )
    size = min(everyone.effective_n(1.0 * (errors == side))[0] for side in (-1, 1))
    return np.asarray(mass * size / mass.sum())


def _table(evidence: Evidence, levels: np.ndarray, width: int) -> Floats:
    if np.count_nonzero(evidence.sizes * evidence.known) < 2:
        raise UnanswerableError(NO_PAIR)
    cells = evidence.codes * width + levels.astype(np.int64)
    return evidence.design.by(cells, len(evidence.names) * width).mass.reshape(-1, width)


def _decision_table(evidence: Evidence) -> tuple[Floats, Floats]:
    """Groups by decisions, and the effective sizes, which are 0 where the group is not known."""
    decisions, groups = evidence.decisions, evidence.domains
    if not evidence.regression:
        return _table(evidence, decisions, 2), evidence.known * groups.effective_n(decisions)
    bins = quantile_bins(decisions, _DECILES, evidence.design)
    sizes = evidence.known * effective_n_of_distribution(decisions, groups)
    return _table(evidence, bins, int(bins.max()) + 1), sizes


def _against_everyone(evidence: Evidence, tail: float) -> Band:
    """A group is part of everyone, so this is its distance from the others times their share."""
    selection, shares = evidence.selection, evidence.shares
    opposed = 0 if selection.correlations is None else np.minimum(selection.correlations.min(1), 0)
    apart = difference(selection.band(tail), selection.of_the_others().band(tail), opposed)
    others = 1 - shares.value
    value, low, high = apart.times(others)
    share_error = critical_z(tail) * np.sqrt(others * (1 - others) / shares.totals)
    sway = apart.value * share_error
    return Band(value, value - np.hypot(value - low, sway), value + np.hypot(high - value, sway))


def _max_mean_difference(evidence: Evidence) -> Estimate:
    among = evidence.headline & (evidence.sizes > 0)
    if not among.any():
        return Estimate.undefined(NO_PAIR)
    plain = _against_everyone(evidence, TAIL).at(among)
    # Two groups make one comparison: each is the other's mirror image.
    looks = 1 if np.count_nonzero(evidence.sizes) == 2 else int(among.sum())
    strict = _against_everyone(evidence, FALSE_ALARM / 2 / looks).at(among)
    low = np.max([strict.low, -strict.high], initial=0)
    largest = Band.of(np.abs(plain.value).max(), low, np.max([plain.high, -plain.low]))
    return largest.estimate(NO_PAIR)
