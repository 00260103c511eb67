"""Reports and table exports of stored analyses."""

from collections.abc import Callable

from forsetiml.errors import InputError
from forsetiml.present.audit import audit_report
from forsetiml.present.experiment import experiment_report
from forsetiml.present.page import Origin, Report
from forsetiml.present.search import search_report
from forsetiml.present.study import study_report
from forsetiml.schema import Result
from forsetiml.storage.records import AnalysisRecord
from forsetiml.storage.store import find
from forsetiml.workbench import audits, experiments, searches, studies
from forsetiml.workbench.analyses import AnalysisHeader
from forsetiml.workbench.bench import Workbench


class ExportableTable(Result):
    name: str
    title: str


class ExportableTables(Result):
    tables: list[ExportableTable]


def _origin_of(header: AnalysisHeader) -> Origin:
    return Origin(header.name, header.dataset_name, header.data_hash, header.created_at, header.id)


def _of_audit(bench: Workbench, audit_id: str) -> Report:
    stored = audits.get_audit(bench, audit_id)
    if stored.result is None:
        raise InputError("This audit has not finished, so there is nothing to report.")
    return audit_report(stored.result, _origin_of(stored))


def _of_experiment(bench: Workbench, experiment_id: str) -> Report:
    stored = experiments.get_experiment(bench, experiment_id)
    if not stored.runs:
        raise InputError("No run of this experiment has finished, so there is nothing to report.")
    return experiment_report(stored.spec, stored.plan, stored.runs, _origin_of(stored))


def _of_study(bench: Workbench, study_id: str) -> Report:
    stored = studies.get_study(bench, study_id)
    if not stored.arms:
        raise InputError("This study has not finished, so there is nothing to report.")
    return study_report(stored.spec, stored, _origin_of(stored))


def _of_search(bench: Workbench, search_id: str) -> Report:
    stored = searches.get_search(bench, search_id)
    if not (stored.baseline and stored.findings):
        raise InputError("This search has not finished, so there is nothing to report.")
    return search_report(stored, _origin_of(stored))


REPORTS: dict[str, Callable[[Workbench, str], Report]] = {
    audits.KIND: _of_audit,
    searches.KIND: _of_search,
    experiments.KIND: _of_experiment,
    studies.KIND: _of_study,
}


def get_report(bench: Workbench, analysis_id: str) -> Report:
    with bench.store.reading() as session:
        kind = find(session, AnalysisRecord, analysis_id).kind
    if kind not in REPORTS:
        raise InputError(
            f"There is no report for the kind {kind!r}, only for: {', '.join(REPORTS)}."
        )
    return REPORTS[kind](bench, analysis_id)


def exportable_tables(bench: Workbench, analysis_id: str) -> ExportableTables:
    tables = get_report(bench, analysis_id).tables
    return ExportableTables(
        tables=[ExportableTable(name=name, title=table.title) for name, table in tables.items()]
    )
