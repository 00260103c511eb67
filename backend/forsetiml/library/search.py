"""`forsetiml.search`: a search on a pandas frame, with nothing stored."""

from contextlib import closing

import pandas as pd
from threadpoolctl import threadpool_limits

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import Baseline, FinishedRun, split_for
from forsetiml.analyses.search.candidates import Candidate, choose
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.analyses.search.outputs import Folds
from forsetiml.analyses.search.planning import SearchPlan, plan_search
from forsetiml.analyses.search.running import run_candidate, runnable, try_candidates
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.validation import BASELINE
from forsetiml.knowledge.opening import open_graph
from forsetiml.library.origin import frame_origin
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.page import Report
from forsetiml.present.search import search_report
from forsetiml.present.search_findings import search_title
from forsetiml.settings import Settings
from forsetiml.storage.records import new_id
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.table import Table


class FrameSearch(ShowsReport):
    """`chosen` and `pipeline` are None where no candidate meets the limit."""

    def __init__(self, table: Table, plan: SearchPlan, candidates: list[Candidate]) -> None:
        self.plan, self.candidates = plan, candidates
        self._table = table
        self._finished: dict[int, FinishedRun] = {}
        self._origin = frame_origin(search_title(plan.spec), table)
        self.baseline: Run = self.keep(BASELINE).run
        best = choose(candidates, plan.spec.max_gap)
        self.chosen: Run | None = self.keep(best.number).run if best else None
        self.pipeline: FittedPipeline | None = self.keep(best.number).pipeline if best else None

    @property
    def outcome(self) -> SearchOutcome:
        runs = {number: finished.run for number, finished in self._finished.items()}
        return SearchOutcome.of(self.plan, self.candidates, True, runs)

    def keep(self, number: int) -> FinishedRun:
        """A candidate fitted on all training rows, as its `run` and its `pipeline`."""
        if number not in self._finished:
            first = self._finished.get(BASELINE)
            baseline = Baseline(first.run, first.predictions) if first else None
            candidate = runnable(self.candidates, number)
            with threadpool_limits(1):
                self._finished[number] = run_candidate(
                    self._table, self.plan.spec, candidate, new_id(), baseline
                )
        return self._finished[number]

    def _report(self) -> Report:
        return search_report(self.outcome, self._origin)


@with_spec_keywords
def search(frame: pd.DataFrame, spec: SearchSpec) -> FrameSearch:
    """Find the most accurate model whose gap in `notion` is at most `max_gap`.

    Bad input raises `forsetiml.InputError`.
    """
    table = table_for(frame, spec.roles)
    with closing(open_graph(Settings())) as graph:
        plan = plan_search(table, spec, graph)
    with threadpool_limits(1):  # as in a job, so that the numbers are the same
        candidates = try_candidates(plan, Folds(plan.spec, split_for(table, plan.spec)))
    return FrameSearch(table, plan, candidates)
