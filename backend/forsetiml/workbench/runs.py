"""Reading stored runs, and getting their models back."""

import pickle
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, computed_field

from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.restoring import RestoredRun, restore_from
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.run_report import run_report
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.export.coverage import why_no_export
from forsetiml.analyses.export.exporting import missing_exporter, onnx_file
from forsetiml.analyses.registry import workflow_of
from forsetiml.analyses.workflow import Inputs, State
from forsetiml.errors import DiskFullError, InputError
from forsetiml.individual.reasons import why_no_reasons
from forsetiml.jobs.state import store_refits
from forsetiml.jobs.status import Job
from forsetiml.mitigation.registry import METHODS
from forsetiml.present.report import Origin, Report
from forsetiml.schema import Result
from forsetiml.storage.files import DamagedFileError
from forsetiml.storage.records import FileHashes, RunRecord
from forsetiml.storage.store import find
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import OutcomeLabels, RowAccount
from forsetiml.workbench.analyses import AnalysisHeader, header_fields, start_analysis
from forsetiml.workbench.bench import Workbench, cached_in_memory


class StoredRun(Result):
    experiment: AnalysisHeader
    spec: RunSpec
    labels: OutcomeLabels | None
    rows: RowAccount
    notices: list[Notice]
    run: Run
    baseline: Run | None
    """None where this run is the baseline."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def no_export(self) -> str | None:
        """Why it cannot be exported here, if it cannot."""
        return why_no_export(self.spec) or missing_exporter()

    @computed_field  # type: ignore[prop-decorator]
    @property
    def no_reasons(self) -> str | None:
        """Why its decisions have no reasons, if they have none."""
        return why_no_reasons([METHODS[step.method] for step in self.spec.steps], bool(self.labels))


def _plan_of(run: RunRecord) -> ExperimentPlan:
    workflow = workflow_of(run.analysis.kind)
    return ExperimentPlan.model_validate(workflow.known_for_run(run.analysis.result, run.id))


def get_run(bench: Workbench, run_id: str) -> StoredRun:
    """One run beside its baseline."""
    with bench.store.reading() as session:
        record = find(session, RunRecord, run_id)
        baseline = record.analysis.runs[0]
        plan = _plan_of(record)
        return StoredRun(
            experiment=AnalysisHeader(**header_fields(record.analysis)),
            spec=record.spec,
            labels=plan.labels,
            rows=plan.rows,
            notices=plan.notices,
            run=record.result,
            baseline=None if baseline is record else baseline.result,
        )


def get_run_report(bench: Workbench, run_id: str) -> Report:
    """What the run's screens say, as findings, tables and plain charts."""
    stored = get_run(bench, run_id)
    run, header = stored.run, stored.experiment
    with bench.store.reading() as session:
        plan = _plan_of(find(session, RunRecord, run_id))
    origin = Origin(run.title, header.dataset_name, header.data_hash, header.created_at, run_id)
    return run_report(stored.spec.experiment, plan, run, stored.baseline, origin)


def run_files(bench: Workbench, run_id: str) -> FileHashes:
    """What a task needs for `restore_from`. A damaged model is left out, to be refitted."""
    with bench.store.reading() as session:
        files = dict(find(session, RunRecord, run_id).files)
    for name in files.keys() - {"predictions"}:
        try:
            bench.store.files.read(files[name])
        except DamagedFileError:
            del files[name]
    return files


def start_on_run(
    bench: Workbench,
    kind: str,
    run_id: str,
    task: BaseModel,
    name: str | None = None,
    uploads: Mapping[str, bytes] | None = None,
) -> Job:
    """One task that gets a run's model, and whose result is deleted with the run's experiment."""
    experiment = get_run(bench, run_id).experiment
    state: State[BaseModel, Any] = State(kind.capitalize(), task, None, run_files(bench, run_id))
    return start_analysis(bench, kind, experiment.dataset_id, state, name, experiment.id, uploads)


def restored_run(bench: Workbench, run_id: str) -> RestoredRun:
    """A run's model in this process, for answers that must come at once."""
    with bench.store.reading() as session:
        find(session, RunRecord, run_id)  # a deleted run must not be served from memory
    return _restored_run(bench, run_id)


@cached_in_memory
def _restored_run(bench: Workbench, run_id: str) -> RestoredRun:
    stored = get_run(bench, run_id)
    files = {name: bench.store.files.read(held) for name, held in run_files(bench, run_id).items()}
    inputs = Inputs(bench.table(stored.experiment.dataset_id), files)
    restored = restore_from(run_id, stored.spec, inputs)
    if inputs.refits:
        with suppress(DiskFullError), bench.store.writing() as session:
            store_refits(session, inputs.refits)
    return restored


def pickled_pipeline(bench: Workbench, run_id: str) -> bytes:
    return pickle.dumps(_faithful_run(bench, run_id).pipeline)


def exported_model(bench: Workbench, run_id: str) -> bytes:
    stored = get_run(bench, run_id)
    if stored.no_export:
        raise InputError(stored.no_export, "run")
    run = _faithful_run(bench, run_id)
    return onnx_file(run, run_id, stored.run.title, stored.experiment.data_hash)


def _faithful_run(bench: Workbench, run_id: str) -> RestoredRun:
    """A model leaves only if its stored figures describe it."""
    restored = restored_run(bench, run_id)
    if restored.refit and not restored.refit.matches:
        raise DamagedFileError(restored.refit.message)
    return restored
