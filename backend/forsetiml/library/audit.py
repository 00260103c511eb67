"""`forsetiml.audit`: an audit of a pandas frame, with nothing stored."""

import pandas as pd
from pydantic import PrivateAttr

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.analyses.in_process import InProcess
from forsetiml.library.origin import frame_origin
from forsetiml.present.notebook import ShowsReport
from forsetiml.present.report import Origin, Report
from forsetiml.tables.keywords import table_for, with_spec_keywords


class FrameAudit(ShowsReport, Audit):
    """An audit that shows as its report in a notebook."""

    _origin: Origin = PrivateAttr()

    def _report(self) -> Report:
        return AUDIT.report(self, self._origin)


@with_spec_keywords
def audit(frame: pd.DataFrame, spec: AuditSpec) -> FrameAudit:
    """Audit a frame's outcomes, decisions or scores. Bad input raises `forsetiml.InputError`."""
    table = table_for(frame, spec.roles)
    state = AUDIT.plan(table, spec)
    result = FrameAudit(**dict(InProcess(AUDIT, table, state).finish()))
    result._origin = frame_origin(state.title, table)
    return result
