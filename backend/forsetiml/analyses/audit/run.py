"""A table and a spec become an audit."""

from collections.abc import Iterator

from forsetiml.analyses.audit.auditor import Auditor
from forsetiml.analyses.audit.checks import resolve_spec
from forsetiml.analyses.audit.context import Shared
from forsetiml.analyses.audit.folder.auditors import folder_auditor
from forsetiml.analyses.audit.folder.counted import Counted
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.probable import ProbableAuditor
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.separately import specs_by_column
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.tables.table import Table


def auditors(table: Table, spec: AuditSpec, counted: Counted | None = None) -> Iterator[Auditor]:
    """One for each sensitive column that is audited on its own, or one for them all.

    With `counted`, the table is only a sample of the rows.
    """
    spec = resolve_spec(table, spec)
    if spec.group_probability:
        return iter([ProbableAuditor(table, spec)])
    by_column = specs_by_column(table, spec)
    shared = Shared(list(by_column))
    specs = by_column.values() or [spec]
    if counted:
        return (folder_auditor(table, each, shared, counted) for each in specs)
    return (Auditor(table, each, shared) for each in specs)


def run_audit(table: Table, spec: AuditSpec, counted: Counted | None = None) -> Audit:
    audits = [auditor.run() for auditor in auditors(table, spec, counted)]
    if len(audits) == 1:
        return audits[0]
    audits.sort(key=Audit.mildness)
    joined = {
        part.name: part.joined(found)
        for part in PARTS
        if part.measure and (found := list(filter(None, map(part.of, audits))))
    }
    whole = {
        "spec": resolve_spec(table, spec),
        "notices": list({each.message: each for one in audits for each in one.notices}.values()),
        "by_column": {audit.spec.roles.sensitive[0]: audit for audit in audits},
    }
    return audits[0].model_copy(update=joined | whole)
