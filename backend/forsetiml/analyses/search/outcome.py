"""Where a search stands, and what it came to."""

from collections.abc import Mapping, Sequence
from typing import Self

from forsetiml.analyses.experiment.incumbent import Incumbent
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.search.candidates import BASELINE, Candidate, choose, eligible, frontier
from forsetiml.analyses.search.planning import SearchPlan
from forsetiml.analyses.search.trade import Trade
from forsetiml.analyses.search.yardsticks import GapLimit, Measure
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result


class SearchOutcome(Result):
    plan: SearchPlan
    measure: Measure
    limit: GapLimit
    candidates: list[Candidate]
    """Every one that was tried, by number."""
    frontier: list[int]
    """The candidates that no other beats in both quality and gap, smallest gap first."""
    complete: bool
    """Whether all candidates have been tried."""
    chosen_number: int | None
    """None until the search is complete, and where no candidate meets the limit."""
    nearest_number: int | None
    """The candidate with the smallest gap, of those that only the limit could rule out."""
    incumbent: Incumbent | None
    """The existing process on the test rows, where the roles name a score or a decision."""
    baseline: Run | None
    chosen: Run | None
    """The chosen candidate, fitted on all training rows and judged on the test rows."""
    limit_kept: bool | None
    """Whether it keeps the limit on the test rows, where it has a gap there."""
    uncovered: list[str]
    """Groups that its gap leaves out on the validation or the test rows, so the limit does too."""
    runs: dict[int, Run]
    """The candidates that became runs, by number."""
    trades: dict[int, Trade]
    """What each of those gains and gives up."""

    @classmethod
    def of(
        cls,
        plan: SearchPlan,
        candidates: Sequence[Candidate],
        complete: bool,
        runs: Mapping[int, Run],
        trades: Mapping[int, Trade],
        incumbent: Incumbent | None,
    ) -> Self:
        spec, limit = plan.spec, GapLimit.of(plan.spec)
        best = choose(candidates, limit.allowed) if complete else None
        nearest = min(eligible(candidates), key=lambda o: o.held_disparity(spec), default=None)
        chosen = runs.get(best.number) if best else None
        disparity = limit.disparity(chosen)[0] if chosen else None
        return cls(
            plan=plan,
            measure=Measure.of(spec),
            limit=limit,
            candidates=sorted(candidates, key=lambda one: one.number),
            frontier=frontier(candidates),
            complete=complete,
            chosen_number=best.number if best else None,
            nearest_number=nearest.number if nearest else None,
            incumbent=incumbent,
            baseline=runs.get(BASELINE),
            chosen=chosen,
            limit_kept=None if disparity is None else limit.keeps(disparity),
            uncovered=_uncovered(best, chosen, spec.notion) if best and chosen else [],
            runs=dict(runs),
            trades=dict(trades),
        )

    def candidate(self, number: int | None) -> Candidate:
        return next(one for one in self.candidates if one.number == number)

    def measured(self, number: int) -> Estimate:
        """A run's value of the measure. Only a cost is not among its own figures."""
        return self.runs[number].utility.get(self.measure.id) or self.trades[number].after

    def against_rival(self, number: int) -> tuple[Estimate, Estimate]:
        """The measure of what a run would replace, and its own."""
        if trade := self.trades.get(number):
            return trade.before, trade.after
        return self.measured(BASELINE), self.measured(number)

    def approval_rate(self, run: Run | None = None) -> float | None:
        """On the test rows; without a run, that of what the candidates would replace."""
        if run is None and self.incumbent:
            return self.trades[BASELINE].approved_before
        run = run or self.runs[BASELINE]
        counts = run.confusion
        return (counts.true_positives + counts.false_positives) / run.test_rows if counts else None

    @property
    def rival(self) -> str:
        """What the candidates would replace."""
        return "the existing process" if self.plan.existing else "the baseline"


def _uncovered(candidate: Candidate, run: Run, notion: str) -> list[str]:
    tested = {group.name for group in run.groups}
    names = [one.name for one in candidate.groups if not (one.in_gap and one.name in tested)]
    return sorted({*names, *(run.notions[notion].left_out if notion in run.notions else ())})


def numbered_title(candidate: Candidate) -> str:
    baseline = candidate.number == BASELINE
    return candidate.title if baseline else f"#{candidate.number} {candidate.title}"
