"""A whole search in one process, and turning a candidate into a run."""

from dataclasses import replace

from forsetiml.analyses.experiment.running import Baseline, FinishedRun, perform_run
from forsetiml.analyses.search.candidates import Candidate
from forsetiml.analyses.search.outputs import Folds
from forsetiml.analyses.search.planning import SearchPlan
from forsetiml.analyses.search.rounds import next_round
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.validation import BASELINE, Validated, validate
from forsetiml.errors import InputError
from forsetiml.tables.table import Table


def try_candidates(plan: SearchPlan, folds: Folds) -> list[Candidate]:
    found: dict[int, Validated] = {}
    rounds_done = 0
    while True:
        candidates = [one.candidate for one in found.values()]
        proposals, rounds_done = next_round(plan, candidates, rounds_done)
        if not proposals:
            return candidates
        for proposal in proposals:
            scores = found[proposal.scores_of].scores if proposal.scores_of else None
            found[proposal.number] = validate(folds, proposal, scores)


def runnable(candidates: list[Candidate], number: int) -> Candidate:
    found = next((one for one in candidates if one.number == number), None)
    if found is None:
        raise InputError(f"This search has no candidate {number}.", field="candidate")
    if found.failure:
        raise InputError(f"Candidate {number} cannot be fitted. {found.failure}", field="candidate")
    return found


def numbered_title(candidate: Candidate) -> str:
    baseline = candidate.number == BASELINE
    return candidate.title if baseline else f"#{candidate.number} {candidate.title}"


def run_candidate(
    table: Table, spec: SearchSpec, candidate: Candidate, run_id: str, baseline: Baseline | None
) -> FinishedRun:
    """Fit it on all training rows and judge it on the test rows, as any other run."""
    finished = perform_run(table, spec.run_spec(candidate.recipe), run_id, baseline)
    return replace(
        finished, run=finished.run.model_copy(update={"title": numbered_title(candidate)})
    )
