"""`forsetiml.experiment`: a baseline and its mitigations on any rows, with nothing stored."""

from dataclasses import dataclass
from typing import Any

from forsetiml.analyses.experiment.incumbent import Incumbent
from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.planning import (
    ExperimentPlan,
    Refusal,
)
from forsetiml.analyses.experiment.requests import ALL_METHODS, judged_by, requested_mitigations
from forsetiml.analyses.experiment.running import FinishedRun
from forsetiml.analyses.experiment.spec import ExperimentSpec, MethodChoice
from forsetiml.analyses.experiment.workflow import EXPERIMENT, ExperimentResult
from forsetiml.analyses.in_process import InProcess
from forsetiml.docstrings import documented
from forsetiml.errors import checking_input
from forsetiml.library.origin import frame_origin, name_of
from forsetiml.library.own_models import with_own_model
from forsetiml.library.runs import Run, Training
from forsetiml.metrics.flat import Measured, method_names
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report
from forsetiml.tables.keywords import table_for, with_spec_keywords
from forsetiml.tables.reading.sources import Source


@documented
@dataclass(frozen=True, repr=False)
class Experiment(ShowsReport, Measured):
    """What `experiment` gives. In a notebook it shows as its report.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.experiment(loans.frame, **loans.roles, mitigation="reweighing")
    >>> "reweighing.notions.statistical_parity.gap" in result.flat_metrics()
    True
    """

    spec: ExperimentSpec
    plan: ExperimentPlan
    runs: list[Run]
    """The baseline first."""
    pipelines: list[FittedPipeline]
    """One for each run."""
    refused: list[Refusal]
    """The methods that `all` left out, with the reasons."""
    failed: list[Refusal]
    """The mitigated runs that failed, with the reasons."""
    incumbent: Incumbent | None
    """The existing scores or decisions on the same test rows, where the roles name any."""
    recommended: str | None
    """The id of the run to use; None where no allowed run narrows the chosen gap."""
    origin: Origin

    def _measures(self) -> dict[str, Run]:
        return dict(zip(method_names(run.mitigation for run in self.runs), self.runs, strict=True))

    def _report(self) -> Report:
        return EXPERIMENT.report(ExperimentResult(**vars(self)), self.origin)


@with_spec_keywords
def experiment(frame: Source, spec: ExperimentSpec, methods: MethodChoice) -> Experiment:
    """Train a baseline and mitigated models, judge them on the same rows, and recommend one.

    `model` also takes a scikit-learn estimator of your own. An unfitted one is copied and fitted on
    the features. If it cannot take their categories or blanks, it gets standardized numbers and
    one-hot columns, and the result says so.

    A fitted estimator is the baseline as it stands. Its figures are true only if it never saw the
    test rows, so name those with `test` or `test_from`; with a random split the result carries a
    caution. It gets the columns that it was fitted on, as your frame spells them, even those that a
    model would otherwise not read. Post-processors wrap that very model. It may have memorized the
    training rows, so their rules are validated on fresh copies of it, and other methods retrain a
    copy. If it saw none of these rows, wrap it in scikit-learn's `FrozenEstimator`, and rules are
    set on its own scores.

    Returns
    -------
    Experiment
        Its `runs`, the baseline first, and their fitted `pipelines`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.experiment(loans.frame, **loans.roles, mitigation="reweighing")
    >>> [run.title for run in result.runs]
    ['Baseline', 'Reweighing']

    Here the baseline is a model of your own, which never saw the rows marked as new:

    >>> from sklearn.linear_model import LogisticRegression
    >>> rows = loans.frame.assign(era=["old"] * 3000 + ["new"] * 1000)
    >>> old = rows[rows["era"] == "old"]
    >>> yours = LogisticRegression().fit(old[["income", "loan_amount"]], old["loan_status"])
    >>> result = forsetiml.experiment(
    ...     rows, **loans.roles, test={"era": "new"}, model=yours, mitigation="group_thresholds"
    ... )
    >>> result.plan.test_rows
    1000
    """
    names = methods.mitigation
    with checking_input():
        requested = requested_mitigations(
            names, spec.roles.problem, methods.notion, methods.method_parameters
        )
    table, spec = table_for(frame, spec.roles), judged_by(spec, methods.notion)
    spec = with_own_model(spec, frame, table)
    state = EXPERIMENT.plan(table, spec, requested, skip_refused=ALL_METHODS in names)
    driver = InProcess(EXPERIMENT, table, state)
    result = driver.finish()
    origin = frame_origin(state.title, table, name_of(frame))
    training = Training(table, origin.data_hash, spec)
    runs = [training.run(FinishedRun.of(driver, run.id)) for run in result.runs]
    fields: dict[str, Any] = dict(result, runs=runs, pipelines=[run.pipeline for run in runs])
    return Experiment(**fields, recommended=result.recommended, origin=origin)
