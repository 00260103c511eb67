"""Notions that an audit must find within tolerance, for use in continuous integration."""

from collections.abc import Sequence

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.notions import NOTIONS
from forsetiml.tables.spelling import quote, require

_OF_DECISIONS = {*NOTION_RATES, "conditional_statistical_parity"}


def known_notions(wanted: Sequence[str], spec: AuditSpec) -> list[str]:
    """Refuses a gate on decisions that would be made up: it could pass at any cutoff."""
    roles = spec.roles
    what = f"{roles.problem} notion"
    notions = [require(notion, NOTIONS[roles.problem], what, "fail_on") for notion in wanted]
    assumes_cutoff = roles.score and not roles.decision and spec.cutoff is None
    on_decisions = [name for name in notions if name in _OF_DECISIONS]
    if assumes_cutoff and roles.problem == "classification" and on_decisions:
        raise InputError(
            f"{on_decisions[0]} is about decisions, and {quote(str(roles.score))} holds only "
            "scores. Give the cutoff that is really used, or a column of decisions.",
            "cutoff",
        )
    return notions


def tripped(audit: Audit, notions: Sequence[str]) -> list[str]:
    """Why each notion that is not within tolerance fails."""
    reasons = []
    for notion in notions:
        result = audit.notions.get(notion)
        of_all = audit.all_decided.notions.get(notion) if audit.all_decided else None
        if of_all and of_all.verdict == "disparity":
            reasons.append(
                f"{notion}: found a disparity, counting the dropped rows too. {of_all.explanation}"
            )
        elif result is None:
            reasons.append(f"{notion}: too little data to tell. {audit.absent[notion]}")
        elif result.verdict == "disparity" or result.pooling_hides:
            reasons.append(f"{notion}: found a disparity. {result.explanation}")
        elif result.verdict == "inconclusive":
            reasons.append(f"{notion}: inconclusive, too little data to tell. {result.explanation}")
    return reasons
