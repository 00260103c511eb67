"""Reports and table exports of stored analyses."""

from datetime import UTC, datetime

from forsetiml.analyses.registry import workflow_of
from forsetiml.errors import InputError
from forsetiml.jobs.state import state_of
from forsetiml.present.report import Origin, Report
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord, RunRecord
from forsetiml.storage.store import find
from forsetiml.workbench.analyses import GRAPH_KIND, RUN_SIGN, AnalysisHeader, header_fields
from forsetiml.workbench.bench import Workbench


class ExportableTable(Result):
    name: str
    title: str


class ExportableTables(Result):
    tables: list[ExportableTable]


def get_report(bench: Workbench, analysis_id: str) -> Report:
    """The report as data: findings, and sections of tables and plain charts."""
    # Runs and graphs load the learners, which the report of an audit does not need.
    record_id, _, run_id = analysis_id.partition(RUN_SIGN)
    with bench.store.reading() as session:
        if session.get(RunRecord, analysis_id):
            from forsetiml.workbench.runs import get_run_report

            return get_run_report(bench, analysis_id)
        is_graph = (graph := session.get(AnalysisRecord, record_id)) and graph.kind == GRAPH_KIND
        record = find(session, AnalysisRecord, record_id if is_graph else analysis_id)
        header, workflow = AnalysisHeader(**header_fields(record)), workflow_of(record.kind)
        title, created = header.name, header.created_at
        # A data set's causal graph is put together now from its steps, which are stored apart.
        if is_graph:
            from forsetiml.analyses.causal.presenter import causal_title
            from forsetiml.analyses.causal.workflow import CausalResult
            from forsetiml.workbench.causal import causal_view

            result = causal_view(bench, record.dataset_id, run_id or None).analysis
            if isinstance(result, CausalResult):
                title = causal_title(result.roles, bool(run_id))
            created = datetime.now(UTC)
        else:
            result = workflow.result(state_of(workflow, record))
    if result is None:
        raise InputError(f"This {header.kind} has not finished, so there is nothing to report.")
    origin = Origin(title, header.dataset_name, header.data_hash, created, analysis_id)
    return workflow.report(result, origin)


def exportable_tables(bench: Workbench, analysis_id: str) -> ExportableTables:
    """The tables that can be exported."""
    tables = get_report(bench, analysis_id).exports
    return ExportableTables(
        tables=[ExportableTable(name=name, title=table.title) for name, table in tables.items()]
    )
