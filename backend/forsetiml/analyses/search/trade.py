"""What a candidate gains and gives up on the test rows, beside what it would replace."""

from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.yardsticks import Measure, figures_of
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import paired_differences
from forsetiml.schema import Result


class Trade(Result):
    """Against the existing process, or without one against the baseline."""

    before: Estimate
    after: Estimate
    """With `before`, the search's measure."""
    approved_before: float | None
    loss: Estimate
    """Paired. A gain is negative."""
    gap_change: Estimate
    """Paired. A narrower gap is negative."""


def trade_of(spec: SearchSpec, before: Observations, after: Observations) -> Trade:
    measure = Measure.of(spec)
    (gap,) = paired_differences(before, after, [spec.notion], spec.seed, qualities=())
    return Trade(
        before=measure.estimate(before),
        after=measure.estimate(after),
        approved_before=figures_of(spec, before).approval_rate,
        loss=measure.loss(before, after),
        gap_change=gap.difference,
    )
