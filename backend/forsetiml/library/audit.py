"""`forsetiml.audit`: an audit of a pandas frame, with nothing stored."""

import pandas as pd
from pydantic import PrivateAttr

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.run import run_audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.library.origin import frame_origin
from forsetiml.present.audit import audit_report, audit_title
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.page import Origin, Report
from forsetiml.tables.keywords import table_for, with_spec_keywords


class FrameAudit(ShowsReport, Audit):
    """An audit that shows as its report in a notebook."""

    _origin: Origin = PrivateAttr()

    def _report(self) -> Report:
        return audit_report(self, self._origin)


@with_spec_keywords
def audit(frame: pd.DataFrame, spec: AuditSpec) -> FrameAudit:
    """Audit a frame's outcomes, decisions or scores. Bad input raises `forsetiml.InputError`."""
    table = table_for(frame, spec.roles)
    result = FrameAudit(**dict(run_audit(table, spec)))
    result._origin = frame_origin(audit_title(result.spec.roles), table)
    return result
