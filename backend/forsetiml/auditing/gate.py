"""Notions that an audit must find within tolerance, for use in continuous integration."""

from collections.abc import Sequence

from forsetiml.auditing.result import Audit
from forsetiml.metrics.notions import NOTIONS
from forsetiml.schema import ProblemKind
from forsetiml.tables.spelling import require


def known_notions(wanted: Sequence[str], problem: ProblemKind) -> list[str]:
    what = f"{problem} notion"
    return [require(notion, NOTIONS[problem], what, "fail_on") for notion in wanted]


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
        elif result.verdict == "disparity":
            reasons.append(f"{notion}: found a disparity. {result.explanation}")
        elif result.verdict == "inconclusive":
            reasons.append(f"{notion}: inconclusive, too little data to tell. {result.explanation}")
    return reasons
