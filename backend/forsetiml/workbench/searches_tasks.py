"""A search as one job: each round's last task starts the next round, and then the runs."""

from pydantic import Field

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import Baseline, split_for
from forsetiml.analyses.search.candidates import Candidate, choose
from forsetiml.analyses.search.naming import recipe_title
from forsetiml.analyses.search.outputs import Folds
from forsetiml.analyses.search.planning import SearchPlan
from forsetiml.analyses.search.rounds import next_round
from forsetiml.analyses.search.running import numbered_title, run_candidate, runnable
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.validation import BASELINE, Proposal, validate
from forsetiml.jobs.tasks import Completion, Inputs, Output, Task, TaskKind, array_file
from forsetiml.schema import Spec
from forsetiml.storage.records import FileHashes, RunRecord, new_id
from forsetiml.workbench.experiments import record_run


class SearchState(SearchPlan):
    """The stored result. It extends an experiment's plan, which the pages of its runs read."""

    candidates: list[Candidate] = Field(default_factory=list)
    proposed: int = 0
    rounds_done: int = 0
    complete: bool = False
    run_ids: dict[int, str] = Field(default_factory=dict)
    """By candidate number."""


class CandidateTask(Spec):
    search: SearchSpec
    proposal: Proposal


class CandidateRunTask(Spec):
    run_id: str = Field(default_factory=new_id)
    search: SearchSpec
    candidate: Candidate
    baseline: Run | None = None


def advance(state: SearchState, files: FileHashes) -> tuple[SearchState, list[Task]]:
    """The next round's tasks; after the last round, the baseline's run."""
    proposals, rounds_done = next_round(state, state.candidates, state.rounds_done)
    tasks = [
        TRY_CANDIDATE.task(
            f"#{one.number} {recipe_title(one.recipe)}",
            CandidateTask(search=state.spec, proposal=one),
            {"scores": files[f"scores-{one.scores_of}"]} if one.scores_of else {},
        )
        for one in proposals
    ]
    changes = {"proposed": state.proposed + len(tasks), "rounds_done": rounds_done}
    return (
        state.model_copy(update={**changes, "complete": not tasks}),
        tasks or [run_task(state, BASELINE, None)],
    )


def run_task(state: SearchState, number: int, baseline: RunRecord | None) -> Task:
    candidate = runnable(state.candidates, number)
    return RUN_CANDIDATE.task(
        f"Test {numbered_title(candidate)}",
        CandidateRunTask(
            search=state.spec, candidate=candidate, baseline=baseline.result if baseline else None
        ),
        {"baseline": baseline.files["predictions"]} if baseline else {},
    )


def _try(task: CandidateTask, inputs: Inputs) -> Output[Candidate]:
    given = inputs.array("scores") if task.proposal.scores_of else None
    found = validate(Folds(task.search, split_for(inputs.table, task.search)), task.proposal, given)
    if found.scores is None:
        return Output(found.candidate)
    return Output(found.candidate, {f"scores-{task.proposal.number}": array_file(found.scores)})


def _keep_candidate(done: Completion[CandidateTask, Candidate]) -> None:
    state = SearchState.model_validate(done.analysis.result)
    state = state.model_copy(update={"candidates": [*state.candidates, done.result]})
    done.analysis.files = {**done.analysis.files, **done.files}
    if len(state.candidates) == state.proposed:
        state, tasks = advance(state, done.analysis.files)
        done.follow_with(*tasks)
    done.analysis.result = state.model_dump(mode="json")


def _run(task: CandidateRunTask, inputs: Inputs) -> Output[Run]:
    baseline = Baseline.stored(task.baseline, inputs.files["baseline"]) if task.baseline else None
    finished = run_candidate(inputs.table, task.search, task.candidate, task.run_id, baseline)
    return Output(finished.run, finished.files())


def _keep_run(done: Completion[CandidateRunTask, Run]) -> None:
    state, candidate = SearchState.model_validate(done.analysis.result), done.spec.candidate
    if candidate.number in state.run_ids:  # a cancelled task was retried beside a new one
        return
    record = record_run(done, state.spec.run_spec(candidate.recipe))
    run_ids = {**state.run_ids, candidate.number: record.id}
    done.analysis.result = state.model_copy(update={"run_ids": run_ids}).model_dump(mode="json")
    chosen = choose(state.candidates, state.spec.max_gap)
    if candidate.number == BASELINE and chosen and chosen.number != BASELINE:
        done.follow_with(run_task(state, chosen.number, record))


TRY_CANDIDATE = TaskKind("search-candidate", CandidateTask, _try, _keep_candidate)
RUN_CANDIDATE = TaskKind("search-run", CandidateRunTask, _run, _keep_run)
