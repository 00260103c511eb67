"""A search: rounds of candidates, and then runs of the baseline and of the chosen one."""

from contextlib import closing

from pydantic import Field

from forsetiml.analyses.experiment.incumbent import Existing, Incumbent
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import Baseline, perform_run, split_for
from forsetiml.analyses.search.candidates import BASELINE, Candidate, choose
from forsetiml.analyses.search.findings import search_title
from forsetiml.analyses.search.naming import recipe_title
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.analyses.search.outputs import Folds
from forsetiml.analyses.search.planning import SearchPlan, plan_search
from forsetiml.analyses.search.presenter import search_report
from forsetiml.analyses.search.rounds import next_round
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.trade import Trade, trade_of
from forsetiml.analyses.search.validation import Proposal, validate
from forsetiml.analyses.search.yardsticks import GapLimit
from forsetiml.analyses.workflow import (
    Done,
    Inputs,
    Output,
    SavedRun,
    State,
    Task,
    TaskKind,
    Workflow,
    array_file,
)
from forsetiml.errors import InputError
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.store import GraphStore
from forsetiml.present.report import Origin, Report
from forsetiml.provenance import new_id
from forsetiml.schema import Result, Spec
from forsetiml.settings import Settings
from forsetiml.tables.table import Table


class SearchProgress(SearchPlan):
    """It extends an experiment's plan, which the pages of its runs read."""

    candidates: list[Candidate] = Field(default_factory=list)
    rounds_done: int = 0
    complete: bool = False
    run_ids: dict[int, str] = Field(default_factory=dict)
    trades: dict[int, Trade] = Field(default_factory=dict)
    """Both by candidate number."""
    tested_existing: Incumbent | None = None


class CandidateTask(Spec):
    search: SearchSpec
    proposal: Proposal


class CandidateRunTask(Spec):
    run_id: str = Field(default_factory=new_id)
    search: SearchSpec
    candidate: Candidate
    baseline: Run | None = None


class CandidateRun(Result):
    run: Run
    trade: Trade
    incumbent: Incumbent | None
    """Comes with the first run."""


def search_folds(table: Table, spec: SearchSpec) -> Folds:
    return Folds(spec, split_for(table, spec))


def _try(task: CandidateTask, inputs: Inputs) -> Output[Candidate]:
    given = inputs.array("scores") if task.proposal.scores_of else None
    found = validate(inputs.prepared(search_folds, task.search), task.proposal, given)
    if found.scores is None:
        return Output(found.candidate)
    return Output(found.candidate, {f"scores-{task.proposal.number}": array_file(found.scores)})


def _run(task: CandidateRunTask, inputs: Inputs) -> Output[CandidateRun]:
    baseline = Baseline.stored(task.baseline, inputs.files["baseline"]) if task.baseline else None
    spec = task.search.run_spec(task.candidate.recipe)
    finished = perform_run(inputs.table, spec, task.run_id, baseline)
    run = finished.run.model_copy(update={"title": numbered_title(task.candidate)})
    split = inputs.prepared(search_folds, task.search).split
    before, after = (
        split.test.observe(one.predictions.decisions, one.predictions.scores)
        for one in (baseline or finished, finished)
    )
    incumbent = None
    if existing := Existing.of(split):
        before, after = existing.observe(split.test), after.take(existing.decided(split.test))
        incumbent = None if baseline else existing.assessed(spec.experiment.tolerances)
    found = CandidateRun(run=run, trade=trade_of(task.search, before, after), incumbent=incumbent)
    return Output(found, finished.files())


TRY_CANDIDATE = TaskKind("search-candidate", CandidateTask, Candidate, _try)
RUN_CANDIDATE = TaskKind("search-run", CandidateRunTask, CandidateRun, _run)
SearchState = State[SearchSpec, SearchProgress]


class SearchWorkflow(Workflow[SearchSpec, SearchProgress, SearchOutcome]):
    spec_type, known_type, task_kinds = SearchSpec, SearchProgress, (TRY_CANDIDATE, RUN_CANDIDATE)

    def plan(self, table: Table, spec: SearchSpec, graph: GraphStore | None = None) -> SearchState:
        if graph is None:
            with closing(open_graph(Settings())) as graph:
                return self.plan(table, spec, graph)
        plan = plan_search(table, spec, graph)
        return State(search_title(plan.spec), plan.spec, SearchProgress(**dict(plan)))

    def next_tasks(self, state: SearchState) -> list[Task]:
        known = state.known
        proposals, rounds_done = next_round(known, known.candidates, known.rounds_done)
        state.learn(rounds_done=rounds_done, complete=not proposals)
        if proposals:
            return [
                TRY_CANDIDATE.task(
                    f"#{one.number} {recipe_title(one.recipe)}",
                    CandidateTask(search=state.spec, proposal=one),
                    {"scores": state.files[f"scores-{one.scores_of}"]} if one.scores_of else {},
                )
                for one in proposals
            ]
        chosen = choose(known.candidates, GapLimit.of(state.spec).allowed)
        for number in (BASELINE, chosen.number if chosen else BASELINE):
            if number not in known.run_ids:
                return [self.run_task(state, number)]
        return []

    def run_task(self, state: SearchState, number: int) -> Task:
        """Fits a candidate on all training rows and judges it on the test rows, as any run."""
        found = next((one for one in state.known.candidates if one.number == number), None)
        if found is None:
            raise InputError(f"This search has no candidate {number}.", "candidate")
        if found.failure:
            raise InputError(f"Candidate {number} cannot be fitted. {found.failure}", "candidate")
        first = next(iter(state.runs.values()), None)
        return RUN_CANDIDATE.task(
            f"Test {numbered_title(found)}",
            CandidateRunTask(search=state.spec, candidate=found, baseline=first and first.run),
            {"baseline": first.files["predictions"]} if first else {},
        )

    def absorb(self, state: SearchState, done: Done) -> None:
        if isinstance(done.spec, CandidateTask):
            tried = [*state.known.candidates, done.result]
            state.learn(candidates=sorted(tried, key=lambda one: one.number))
            state.files |= done.files
        # A cancelled task may have been retried beside a new one.
        elif (candidate := done.spec.candidate).number not in state.known.run_ids:
            spec = state.spec.run_spec(candidate.recipe)
            run, known = done.result.run, state.known
            state.runs[run.id] = SavedRun(run, spec, done.files)
            state.learn(
                run_ids=known.run_ids | {candidate.number: run.id},
                trades=known.trades | {candidate.number: done.result.trade},
                tested_existing=known.tested_existing or done.result.incumbent,
            )

    def result(self, state: SearchState) -> SearchOutcome | None:
        outcome = self.so_far(state)
        answered = outcome.baseline and (outcome.chosen or outcome.chosen_number is None)
        return outcome if answered else None

    def so_far(self, state: SearchState) -> SearchOutcome:
        known = state.known
        runs = {number: state.runs[run_id].run for number, run_id in known.run_ids.items()}
        plan = SearchPlan.model_validate(dict(known))
        return SearchOutcome.of(
            plan, known.candidates, known.complete, runs, known.trades, known.tested_existing
        )

    def report(self, result: SearchOutcome, origin: Origin) -> Report:
        return search_report(result, origin)


SEARCH = SearchWorkflow()
