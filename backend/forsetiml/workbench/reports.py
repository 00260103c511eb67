"""Reports and table exports of stored analyses."""

from forsetiml.analyses.registry import workflow_of
from forsetiml.errors import InputError
from forsetiml.jobs.state import state_of
from forsetiml.present.report import Origin, Report
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord
from forsetiml.storage.store import find
from forsetiml.workbench import causal
from forsetiml.workbench.analyses import AnalysisHeader, header_fields
from forsetiml.workbench.bench import Workbench


class ExportableTable(Result):
    name: str
    title: str


class ExportableTables(Result):
    tables: list[ExportableTable]


def get_report(bench: Workbench, analysis_id: str) -> Report:
    with bench.store.reading() as session:
        record = find(session, AnalysisRecord, analysis_id)
        header, workflow = AnalysisHeader(**header_fields(record)), workflow_of(record.kind)
        # A data set's causal graph is put together from its steps, which are stored apart.
        if record.kind == causal.KIND:
            result = causal.causal_view(bench, record.dataset_id).analysis
        else:
            result = workflow.result(state_of(workflow, record))
    if result is None:
        raise InputError(f"This {header.kind} has not finished, so there is nothing to report.")
    origin = Origin(
        header.name, header.dataset_name, header.data_hash, header.created_at, header.id
    )
    return workflow.report(result, origin)


def exportable_tables(bench: Workbench, analysis_id: str) -> ExportableTables:
    tables = get_report(bench, analysis_id).tables
    return ExportableTables(
        tables=[ExportableTable(name=name, title=table.title) for name, table in tables.items()]
    )
