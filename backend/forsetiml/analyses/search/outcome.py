"""Where a search stands, and what it came to."""

from collections.abc import Mapping, Sequence
from typing import Self

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.search.candidates import Candidate, choose, frontier
from forsetiml.analyses.search.planning import SearchPlan
from forsetiml.analyses.search.validation import BASELINE, within
from forsetiml.schema import Result


class SearchOutcome(Result):
    plan: SearchPlan
    candidates: list[Candidate]
    """Every one that was tried, by number."""
    frontier: list[int]
    """The candidates that no other beats in both quality and gap, smallest gap first."""
    complete: bool
    """Whether all candidates have been tried."""
    chosen_number: int | None
    """None until the search is complete, and where no candidate meets the limit."""
    baseline: Run | None
    chosen: Run | None
    """The chosen candidate, fitted on all training rows and judged on the test rows."""
    limit_kept: bool | None
    """Whether its gap on the test rows is within the limit, where it has one."""
    uncovered: list[str]
    """Groups that its gap leaves out on the validation or the test rows, so the limit does too."""
    runs: dict[int, Run]
    """The candidates that became runs, by number."""

    @classmethod
    def of(
        cls,
        plan: SearchPlan,
        candidates: Sequence[Candidate],
        complete: bool,
        runs: Mapping[int, Run],
    ) -> Self:
        best = choose(candidates, plan.spec.max_gap) if complete else None
        chosen = runs.get(best.number) if best else None
        gap = chosen.gap(plan.spec.notion).value if chosen else None
        return cls(
            plan=plan,
            candidates=sorted(candidates, key=lambda one: one.number),
            frontier=frontier(candidates),
            complete=complete,
            chosen_number=best.number if best else None,
            baseline=runs.get(BASELINE),
            chosen=chosen,
            limit_kept=None if gap is None else within(gap, plan.spec.max_gap),
            uncovered=_uncovered(best, chosen, plan.spec.notion) if best and chosen else [],
            runs=dict(runs),
        )

    def chosen_candidate(self) -> Candidate:
        return next(one for one in self.candidates if one.number == self.chosen_number)


def _uncovered(candidate: Candidate, run: Run, notion: str) -> list[str]:
    tested = {group.name for group in run.groups}
    names = [one.name for one in candidate.groups if not (one.in_gap and one.name in tested)]
    return sorted({*names, *(run.notions[notion].left_out if notion in run.notions else ())})


def numbered_title(candidate: Candidate) -> str:
    baseline = candidate.number == BASELINE
    return candidate.title if baseline else f"#{candidate.number} {candidate.title}"
