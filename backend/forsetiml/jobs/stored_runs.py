"""An analysis's trained runs as records."""

from collections.abc import Iterator, Mapping

from forsetiml.analyses.experiment.ranking import summary_of
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.workflow import SavedRun
from forsetiml.storage.records import AnalysisRecord, RunRecord


class StoredRuns(Mapping[str, SavedRun]):
    """Read on demand, since most steps need one run at most."""

    def __init__(self, analysis: AnalysisRecord) -> None:
        self._records = {record.id: record for record in analysis.runs}

    def __getitem__(self, run_id: str) -> SavedRun:
        record = self._records[run_id]
        run, spec = Run.model_validate(record.result), RunSpec.model_validate(record.spec)
        return SavedRun(run, spec, record.files)

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)


def run_record(analysis: AnalysisRecord, saved: SavedRun) -> RunRecord:
    summary = summary_of(saved.run, analysis.dataset.files["table"])
    return RunRecord(
        id=saved.run.id,
        analysis=analysis,
        spec=saved.spec.model_dump(mode="json"),
        result=saved.run.model_dump(mode="json", round_trip=True),
        summary=summary.model_dump(mode="json"),
        files=saved.files,
    )
