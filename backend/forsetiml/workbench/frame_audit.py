"""`forsetiml.audit`: an audit of a pandas frame, with nothing stored."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import pandas as pd
from pydantic import PrivateAttr, ValidationError

from forsetiml.auditing.result import Audit
from forsetiml.auditing.run import run_audit
from forsetiml.auditing.spec import AuditSpec
from forsetiml.errors import input_error_from
from forsetiml.reports.audit import audit_report, audit_title
from forsetiml.reports.notebook import ShowsReport
from forsetiml.reports.page import Origin, Report
from forsetiml.storage.files import content_hash
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.keywords import roles_from_keywords
from forsetiml.tables.parquet import to_parquet


class FrameAudit(ShowsReport, Audit):
    """An audit that shows as its report in a notebook."""

    _data_hash: str = PrivateAttr()

    def _report(self) -> Report:
        title = audit_title(self.spec.roles)
        return audit_report(self, Origin(title, "A data frame", self._data_hash, datetime.now(UTC)))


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
    try:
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
    except ValidationError as error:
        raise input_error_from(error) from None
    table = table_from_frame(frame)
    result = FrameAudit(**dict(run_audit(table, spec)))
    result._data_hash = content_hash(to_parquet(table))
    return result
