"""An audit as a workflow of one task."""

from typing import Any

from forsetiml.analyses.audit.checks import resolve_spec
from forsetiml.analyses.audit.folder.counted import Counted
from forsetiml.analyses.audit.presenter import audit_report, audit_title
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.run import auditors, run_audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.workflow import Inputs, OneTask, Output, State, TaskKind
from forsetiml.present.report import Origin, Report
from forsetiml.tables.table import Table


def _audit(spec: AuditSpec, inputs: Inputs) -> Output[Audit]:
    return Output(run_audit(inputs.table, spec, Counted.among(inputs.files)))


class AuditWorkflow(OneTask[AuditSpec, Audit]):
    def plan(self, table: Table, spec: AuditSpec) -> State[AuditSpec, Any]:
        for _ in auditors(table, spec):
            pass  # making each one checks its input
        return State(audit_title(resolve_spec(table, spec)), spec, None)

    def report(self, result: Audit, origin: Origin) -> Report:
        return audit_report(result, origin)


AUDIT = AuditWorkflow(TaskKind("audit", AuditSpec, Audit, _audit))
