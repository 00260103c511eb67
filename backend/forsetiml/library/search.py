"""`forsetiml.search`: a search on a pandas frame, with nothing stored."""

import pandas as pd

from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import FinishedRun
from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.validation import BASELINE
from forsetiml.analyses.search.workflow import SEARCH, SearchState
from forsetiml.library.origin import frame_origin
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Report
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.table import Table


class FrameSearch(ShowsReport):
    """`chosen` and `pipeline` are None where no candidate meets the limit."""

    def __init__(self, table: Table, state: SearchState) -> None:
        self._driver = InProcess(SEARCH, table, state)
        self._origin = frame_origin(state.title, table)
        found = self._driver.finish()
        self.plan, self.candidates = found.plan, found.candidates
        self.baseline: Run = self.keep(BASELINE).run
        best = self.keep(found.chosen_number) if found.chosen_number else None
        self.chosen: Run | None = best.run if best else None
        self.pipeline: FittedPipeline | None = best.pipeline if best else None

    @property
    def outcome(self) -> SearchOutcome:
        return SEARCH.so_far(self._driver.state)

    def keep(self, number: int) -> FinishedRun:
        """A candidate fitted on all training rows, as its `run` and its `pipeline`."""
        state = self._driver.state
        if number not in state.known.run_ids:
            self._driver.run(SEARCH.run_task(state, number))
        return self._driver.finished_run(state.known.run_ids[number])

    def _report(self) -> Report:
        return SEARCH.report(self.outcome, self._origin)


@with_spec_keywords
def search(frame: pd.DataFrame, spec: SearchSpec) -> FrameSearch:
    """Find the most accurate model whose gap in `notion` is at most `max_gap`.

    Bad input raises `forsetiml.InputError`.
    """
    table = table_for(frame, spec.roles)
    return FrameSearch(table, SEARCH.plan(table, spec))
