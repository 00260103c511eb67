"""What an audit answers."""

from typing import Literal

from pydantic import Field

from forsetiml.analyses.audit.adverse_impact import AdverseImpact
from forsetiml.analyses.audit.curves import Curves
from forsetiml.analyses.audit.cutoff import Cutoff
from forsetiml.analyses.audit.proxies import Proxies
from forsetiml.analyses.audit.scan.subgroups import Scan
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.sweep import Sweep
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.estimate import Estimate
from forsetiml.present.report import Finding as Finding
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.problem import RowAccount

Audited = Literal["outcomes", "decisions", "scores", "predictions"]

PART_TITLES = {
    "utility": "Quality of the decisions",
    "curves": "Score curves",
    "sweep": "Other cutoffs",
    "scan": "Subgroup scan",
    "proxies": "Proxies",
    "adverse_impact": "Adverse impact",
}
"""The parts that can be absent, beside rates, metrics and notions."""


class Audit(Assessment):
    """A part that is None or empty has its reason in `absent`, under its own name."""

    id: str | None = None
    """Of the stored analysis, if it is stored."""
    spec: AuditSpec
    audited: Audited
    rows: RowAccount
    all_decided: Assessment | None = None
    """Of all rows with a decision, where dropping those without an outcome matters."""
    notices: list[Notice]
    findings: list[Finding] = Field(default_factory=list)
    captions: dict[str, str] = Field(default_factory=dict)
    """Plain sentences: by rate or metric id, for the groups' `share`, and the audit's `subject`."""
    cutoff: Cutoff | None
    """Only where the decisions were made from the scores."""
    utility: dict[str, Estimate]
    curves: Curves | None
    sweep: Sweep | None
    scan: Scan | None
    proxies: Proxies | None
    adverse_impact: AdverseImpact | None
    versions: dict[str, str]
