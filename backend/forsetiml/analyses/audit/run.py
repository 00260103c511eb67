"""A table and a spec become an audit."""

from collections.abc import Iterator
from contextlib import suppress

from forsetiml.analyses.audit.checks import resolve_spec
from forsetiml.analyses.audit.context import Context, Shared
from forsetiml.analyses.audit.multiclass import NO_FAVORABLE
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.separately import specs_by_column
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions
from forsetiml.tables.table import Table


def auditors(table: Table, spec: AuditSpec) -> Iterator["Auditor"]:
    """One for each sensitive column that is audited on its own, or one for them all."""
    spec = resolve_spec(table, spec)
    by_column = specs_by_column(table, spec)
    shared = Shared(list(by_column))
    return (Auditor(table, each, shared) for each in by_column.values() or [spec])


def run_audit(table: Table, spec: AuditSpec) -> Audit:
    audits = [auditor.run() for auditor in auditors(table, spec)]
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


class Auditor(Context):
    """Making one checks the input, which is quick; `run` does the work."""

    def __init__(self, table: Table, spec: AuditSpec, shared: Shared | None = None) -> None:
        super().__init__(table, spec, shared)
        self.parts = [part for part in PARTS if part.neutral or not self.is_neutral]
        for part in self.parts:
            if part.measure and part.asked_for:
                with suppress(UnanswerableError):
                    self.found[part.name] = part.measure(self)

    def run(self) -> Audit:
        self._report(0, "Comparing the groups")
        assessment, found = self.assessment, self.found
        absent = {
            each.name: NO_FAVORABLE for each in PARTS if each.measure and each not in self.parts
        }
        for done, part in enumerate(self.parts, 1):
            self._report(done / (len(PARTS) + 1), part.title)
            try:
                if part.measure and part.name not in found:
                    found[part.name] = part.measure(self)
                if part.amend and (own := found.get(part.name, assessment)):
                    assessment = self.amended = part.amend(self, assessment, own)
            except UnanswerableError as error:
                absent[part.name] = str(error)
        notes = assessment.notes | self.sampling_notes()
        return Audit(
            **dict(assessment) | found | {"absent": assessment.absent | absent, "notes": notes},
            spec=self.spec,
            audited=self.audited,
            rows=self.problem.account,
            notices=[
                each
                for each in self.problem.notices
                if not (self.is_neutral and each.kind == "unfavorable_values")
            ],
            cutoff=self.cutoff,
            versions=library_versions(),
        )

    def _report(self, fraction: float, step: str) -> None:
        columns = self.shared.columns
        earlier = columns.index(self.spec.roles.sensitive[0]) if columns else 0
        report_progress((earlier + fraction) / max(len(columns), 1), step)
