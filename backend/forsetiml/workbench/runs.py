"""Reading stored runs, and getting their models back."""

import pickle

from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.restoring import RestoredRun, restore
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.jobs.tasks import Inputs
from forsetiml.schema import Result
from forsetiml.storage.files import DamagedFileError
from forsetiml.storage.records import FileHashes, RunRecord
from forsetiml.storage.store import find
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import OutcomeLabels, RowAccount
from forsetiml.workbench.analyses import AnalysisHeader, header_fields
from forsetiml.workbench.bench import Workbench, kept_in_memory


class StoredRun(Result):
    experiment: AnalysisHeader
    spec: RunSpec
    labels: OutcomeLabels | None
    rows: RowAccount
    notices: list[Notice]
    run: Run
    baseline: Run | None
    """None where this run is the baseline."""


def get_run(bench: Workbench, run_id: str) -> StoredRun:
    with bench.store.reading() as session:
        record = find(session, RunRecord, run_id)
        baseline = record.analysis.runs[0]
        plan = ExperimentPlan.model_validate(record.analysis.result)
        return StoredRun(
            experiment=AnalysisHeader(**header_fields(record.analysis)),
            spec=record.spec,
            labels=plan.labels,
            rows=plan.rows,
            notices=plan.notices,
            run=record.result,
            baseline=None if baseline is record else baseline.result,
        )


def run_files(bench: Workbench, run_id: str) -> FileHashes:
    """What a task needs for `restore_from`. A damaged model is left out, to be refitted."""
    with bench.store.reading() as session:
        files = dict(find(session, RunRecord, run_id).files)
    try:
        bench.store.files.read(files["model"])
    except DamagedFileError:
        del files["model"]
    return files


def restore_from(spec: RunSpec, inputs: Inputs) -> RestoredRun:
    stored = Predictions.from_parquet(inputs.files["predictions"])
    return restore(inputs.table, spec, stored, inputs.files.get("model"))


def restored_run(bench: Workbench, run_id: str) -> RestoredRun:
    """A run's model in this process, for answers that must come at once."""
    with bench.store.reading() as session:
        find(session, RunRecord, run_id)  # a deleted run must not be served from memory
    return _restored_run(bench, run_id)


@kept_in_memory
def _restored_run(bench: Workbench, run_id: str) -> RestoredRun:
    stored = get_run(bench, run_id)
    files = {name: bench.store.files.read(held) for name, held in run_files(bench, run_id).items()}
    return restore_from(stored.spec, Inputs(bench.table(stored.experiment.dataset_id), files))


def pickled_pipeline(bench: Workbench, run_id: str) -> bytes:
    """The run's pipeline for download; never one that its stored figures do not describe."""
    restored = restored_run(bench, run_id)
    if restored.refit and not restored.refit.matches:
        raise DamagedFileError(restored.refit.message)
    return pickle.dumps(restored.pipeline)
