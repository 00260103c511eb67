"""One audit's parts, measured in their order."""

from contextlib import suppress
from typing import Any

from forsetiml.analyses.audit.context import Context, Shared
from forsetiml.analyses.audit.multiclass import NO_FAVORABLE
from forsetiml.analyses.audit.part import Part
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.table import Table


class Auditor(Context):
    """Making one checks the input, which is quick; `run` does the work."""

    lacking = NO_FAVORABLE
    """Why it does not measure the parts that it leaves out."""

    def __init__(self, table: Table, spec: AuditSpec, shared: Shared | None = None) -> None:
        super().__init__(table, spec, shared)
        self.check()

    def check(self) -> None:
        _ = self.rivals  # reading the challenger checks it
        self.parts = [part for part in PARTS if part.neutral or not self.is_neutral]
        for part in self.parts:
            if part.measure and part.asked_for:
                with suppress(UnanswerableError):
                    self.found[part.name] = self.measured(part)

    def context_for(self, part: Part[Any]) -> Context:
        """The rows that it is measured on."""
        return self

    def measured(self, part: Part[Any]) -> Any:
        return part.measure and part.measure(self.context_for(part))

    def run(self) -> Audit:
        self._report(0, "Comparing the groups")
        assessment, found = self.assessment, self.found
        left_out = [each for each in PARTS if each not in self.parts and each.name not in found]
        absent = {each.name: self.lacking for each in left_out if each.measure}
        for done, part in enumerate(self.parts, 1):
            self._report(done / (len(PARTS) + 1), part.title)
            try:
                if part.measure and part.name not in found:
                    found[part.name] = self.measured(part)
                if part.amend and (own := found.get(part.name, assessment)):
                    assessment = self.amended = part.amend(self.context_for(part), assessment, own)
            except UnanswerableError as error:
                absent[part.name] = str(error)
        notes = assessment.notes | self.sampling_notes()
        return Audit(
            **dict(assessment) | found | {"absent": assessment.absent | absent, "notes": notes},
            spec=self.spec,
            audited=self.audited,
            rows=self.problem.account,
            notices=[each for each in self.problem.notices if self.is_news(each)],
            cutoff=self.cutoff,
            versions=library_versions(),
        )

    def is_news(self, notice: Notice) -> bool:
        if notice.kind == "protected":
            return notice.column not in self.protected
        return not (self.is_neutral and notice.kind == "unfavorable_values")

    def _report(self, fraction: float, step: str) -> None:
        columns = self.shared.columns
        earlier = columns.index(self.spec.roles.sensitive[0]) if columns else 0
        report_progress((earlier + fraction) / max(len(columns), 1), step)
