"""`forsetiml.search`: a search on a frame or a file, with nothing stored."""

from dataclasses import replace

from forsetiml.analyses.experiment.incumbent import Incumbent
from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.running import FinishedRun
from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.search.candidates import BASELINE, Candidate
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.analyses.search.planning import SearchPlan
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.workflow import SEARCH, SearchState
from forsetiml.docstrings import documented
from forsetiml.library.origin import frame_origin, name_of
from forsetiml.library.own_models import with_own_model
from forsetiml.library.runs import Run, Training
from forsetiml.metrics.flat import Measured, picked
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Report
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Source
from forsetiml.tables.table import Table


@documented
class Search(ShowsReport, Measured):
    """What `search` gives. In a notebook it shows as its report.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> limit = {"notion": "statistical_parity", "max_gap": 0.1}
    >>> result = forsetiml.search(loans.frame, **loans.roles, **limit, model="xgboost", budget=4)
    >>> "chosen.utility.accuracy" in result.flat_metrics()
    True
    """

    plan: SearchPlan
    candidates: list[Candidate]
    """Every one that was tried. `keep(number)` fits any of them on all training rows."""
    incumbent: Incumbent | None
    """The existing process on the same test rows, where the roles name a score or a decision."""
    baseline: Run
    """The first learner with its defaults."""
    chosen: Run | None
    """None where no candidate meets the limit."""
    pipeline: FittedPipeline | None
    """The chosen run's fitted model."""

    def __init__(self, table: Table, state: SearchState, data_name: str) -> None:
        self._driver = InProcess(SEARCH, table, state)
        self._origin = frame_origin(state.title, table, data_name)
        self._table = table
        found = self._driver.finish()
        self.plan, self.candidates = found.plan, found.candidates
        self.incumbent = found.incumbent
        self.baseline = self._run(BASELINE)
        self.chosen = self._run(found.chosen_number) if found.chosen_number else None
        self.pipeline = self.chosen.pipeline if self.chosen else None

    @property
    def outcome(self) -> SearchOutcome:
        return SEARCH.so_far(self._driver.state)

    def keep(self, number: int) -> FinishedRun:
        """A candidate fitted on all training rows, as its `run` and its `pipeline`."""
        run = self._run(number)
        return replace(run._finished, run=run)

    def _run(self, number: int) -> Run:
        state = self._driver.state
        if number not in state.known.run_ids:
            self._driver.run(SEARCH.run_task(state, number))
        run_id = state.known.run_ids[number]
        training = Training(self._table, self._origin.data_hash, state.runs[run_id].spec.experiment)
        return training.run(FinishedRun.of(self._driver, run_id))

    def _measures(self) -> dict[str, Run | None]:
        return picked(self, ("baseline", "chosen"))

    def _report(self) -> Report:
        return SEARCH.report(self.outcome, self._origin)


@with_spec_keywords
def search(frame: Source, spec: SearchSpec) -> Search:
    """Find the best model within a limit: `max_gap` on the gap in `notion`, or `min_ratio`.

    `model` may list a scikit-learn estimator of your own, as in `[yours, "xgboost"]`. It is treated
    as in `experiment`, and the first entry is the baseline.

    Returns
    -------
    Search
        The `chosen` run and its `pipeline`, beside the `baseline` and all `candidates`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> limit = {"notion": "statistical_parity", "max_gap": 0.1}
    >>> result = forsetiml.search(loans.frame, **loans.roles, **limit, model="xgboost", budget=4)
    >>> len(result.candidates)
    4
    """
    table = table_for(frame, spec.roles)
    spec = with_own_model(spec, frame, table)
    return Search(table, SEARCH.plan(table, spec), name_of(frame))
