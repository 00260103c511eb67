"""`forsetiml.audit`: an audit of a pandas frame, with nothing stored."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
from pydantic import PrivateAttr

from forsetiml.auditing.result import Audit
from forsetiml.auditing.run import run_audit
from forsetiml.auditing.spec import AuditSpec
from forsetiml.errors import checking_input
from forsetiml.reports.audit import audit_report, audit_title
from forsetiml.reports.notebook import ShowsReport
from forsetiml.reports.page import Origin, Report
from forsetiml.tables.keywords import roles_from_keywords, table_for
from forsetiml.workbench.frame_origin import frame_origin


class FrameAudit(ShowsReport, Audit):
    """An audit that shows as its report in a notebook."""

    _origin: Origin = PrivateAttr()

    def _report(self) -> Report:
        return audit_report(self, self._origin)


def audit(
    frame: pd.DataFrame,
    *,
    cutoff: float | None = None,
    probabilities: bool = True,
    tolerances: Mapping[str, float] | None = None,
    adverse_impact: Mapping[str, Any] | None = None,
    scan: bool = True,
    proxies: bool = True,
    seed: int = 0,
    **roles: Any,
) -> FrameAudit:
    """Audit a frame's outcomes, decisions or scores.

    `roles` name the columns as the command's options do: `sensitive`, `target` and `favorable`,
    `decision` and `favorable_decision`, `score` and `favorable_score`, and so on. `tolerances`
    has the keys `gap` and `ratio`; `adverse_impact` has `sex`, `race`, `unknown` and
    `exclude_small`. Bad input raises `forsetiml.InputError`.
    """
    with checking_input():
        spec = AuditSpec(
            roles=roles_from_keywords(**roles),
            cutoff=cutoff,
            probabilities=probabilities,
            tolerances=tolerances or {},
            adverse_impact=adverse_impact,
            scan=scan,
            proxies=proxies,
            seed=seed,
        )
    table = table_for(frame, spec.roles)
    result = FrameAudit(**dict(run_audit(table, spec)))
    result._origin = frame_origin(audit_title(result.spec.roles), table)
    return result
