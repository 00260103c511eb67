from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.special import expit, logit

from forsetiml.mitigation.cutoff import log_odds
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import Scored
from forsetiml.mitigation.postprocessing.decision_rule import selection_bounds
from forsetiml.mitigation.postprocessing.thresholds import ThresholdRule, compared_rates, counts_at
from forsetiml.mitigation.tuning import MaxGap, gap_limit
from forsetiml.schema import Floats

BANDS = 2000


class RejectOption(ThresholdRule):
    """Decides close calls for the worse-off groups and against the better-off ones.

    Kamiran et al. 2012. Where the score is within `band` of the cutoff, a row of the deprived
    group gets the favorable decision and a row of the favored group does not. The band is the
    narrowest that brings the gap within `max_gap`. With more groups the two outermost use the
    whole band, and the others only as much of it as keeps them between those two.

    Departures from the paper:

    - The band never widens beyond parity.
    - The band is symmetric in log odds, so that it also works around a cutoff such as 0.05. One
      side stops widening where it would leave a decision under half of its share.
    """

    id = "reject_option"
    title = "Reject option"
    traits = Traits(
        stage="post",
        exports=True,
        keeps_monotone=True,
        aims={"classification": ("statistical_parity", "equal_opportunity")},
        needs_group_at_decision=True,
    )

    max_gap: MaxGap = None
    band: Annotated[
        float | None,
        Field(
            ge=0,
            lt=0.5,
            title="Interval",
            description="How far from a cutoff of 0.5 a score is a close call. Around another "
            "cutoff the band spans the same odds ratio. It never widens beyond parity.",
        ),
    ] = None

    def _fit_rule(self, scored: Scored) -> None:
        widths, lowered, raised = self._bands(scored)
        rising, falling = (_rates(scored, ends, self.aim) for ends in (lowered, raised))
        floor, ceiling = rising.min(axis=0), falling.max(axis=0)
        gaps = ceiling - floor
        limit = gap_limit(self, scored.rows, self.max_gap) if self.band is None else 0
        within = np.flatnonzero(gaps <= limit)
        step = within[0] if len(within) else len(widths) - 1
        if step > 0 and -gaps[step] > gaps[step - 1]:
            # Tied scores made the last step overshoot by more than it gained.
            step -= 1
        thresholds = []
        for up, down in zip(rising[:, : step + 1], falling[:, : step + 1], strict=True):
            if up[0] <= (floor[step] + ceiling[step]) / 2:
                thresholds.append(lowered[_reaching(up, floor[step])])
            else:
                thresholds.append(raised[_reaching(-down, -ceiling[step])])
        self._set_thresholds(scored, thresholds)
        if self.band is None or self.max_gap is not None:
            self._measure(scored, gap_limit(self, scored.rows, self.max_gap))
        if self.band is None:
            self.chosen_["band"] = float(expit(widths[step]) - 0.5)

    def _bands(self, scored: Scored) -> tuple[Floats, Floats, Floats]:
        """Each band's half-width and two ends. An end stops before it starves a decision."""
        center = logit(self.model_cutoff_)
        widths = self._widths(scored.scores, center)
        lowered, raised = expit(center - widths), expit(center + widths)
        lowered[0] = raised[0] = self.model_cutoff_
        least, most = selection_bounds(scored)
        can_lower = _rates(scored, lowered[1:], "statistical_parity").min(axis=0) <= most
        can_raise = _rates(scored, raised[1:], "statistical_parity").max(axis=0) >= least
        lowest, highest = lowered[can_lower.sum()], raised[can_raise.sum()]
        return widths, np.maximum(lowered, lowest), np.minimum(raised, highest)

    def _widths(self, scores: Floats, center: float) -> Floats:
        """Rising half-widths in log odds, from 0, spaced by where the scores lie."""
        distances = np.abs(log_odds(scores) - center)
        widths = np.quantile(distances, np.linspace(0, 1, BANDS)) + 1e-9
        if self.band is not None:
            widest = logit(0.5 + self.band)
            widths = np.append(widths[widths < widest], widest)
        return np.unique(np.append(0.0, widths))


def _rates(scored: Scored, thresholds: Floats, notion: str) -> Floats:
    """As [group, threshold]."""
    counts = np.array([counts_at(scored, rows, thresholds) for rows in scored.members.values()])
    return compared_rates(counts, notion)[..., 0]


def _reaching(rising: Floats, level: float) -> int:
    """The last step that gives exactly this level, or else the first that passes it."""
    return max(int(np.sum(rising <= level)) - 1, int(np.sum(rising < level)))
