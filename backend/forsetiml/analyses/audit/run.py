"""A table and a spec become an audit."""

from contextlib import suppress
from typing import Any

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions
from forsetiml.tables.table import Table


def run_audit(table: Table, spec: AuditSpec) -> Audit:
    return Auditor(table, spec).run()


class Auditor(Context):
    """Making one checks the input, which is quick; `run` does the work."""

    def __init__(self, table: Table, spec: AuditSpec) -> None:
        super().__init__(table, spec)
        self._found: dict[str, Any] = {}
        for part in PARTS:
            if part.measure and part.asked_for:
                with suppress(UnanswerableError):
                    self._found[part.name] = part.measure(self)

    def run(self) -> Audit:
        report_progress(0, "Comparing the groups")
        assessment, found, absent = self.assessment, dict(self._found), {}
        for done, part in enumerate(PARTS, 1):
            report_progress(done / (len(PARTS) + 1), part.title)
            try:
                if part.measure and part.name not in found:
                    found[part.name] = part.measure(self)
                if part.amend and (own := found.get(part.name, assessment)):
                    assessment = part.amend(self, assessment, own)
            except UnanswerableError as error:
                absent[part.name] = str(error)
        notes = assessment.notes | self.sampling_notes()
        return Audit(
            **dict(assessment) | found | {"absent": assessment.absent | absent, "notes": notes},
            spec=self.spec,
            audited=self.audited,
            rows=self.problem.account,
            notices=self.problem.notices,
            cutoff=self.cutoff,
            versions=library_versions(),
        )
