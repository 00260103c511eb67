"""Notions that an audit must find within tolerance, for use in continuous integration."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics.verdict import SMALL_ONE_FAILS
from forsetiml.metrics.wording import joined
from forsetiml.present.report import Finding, Level
from forsetiml.schema import Result

Cause = Literal["disparity", "dropped_rows", "inconclusive", "absent"]


class GateFailure(Result):
    notion: str
    cause: Cause


class Gate(Result):
    passed: bool
    failures: list[GateFailure]
    waived: list[str]
    """The notions that passed only because an inconclusive verdict does."""


def _measure(context: Context) -> Gate | None:
    if not (notions := context.spec.gated()):
        return None
    failures, waived = [], []
    for notion in notions:
        cause = _cause(context, notion)
        if cause == "inconclusive" and context.spec.inconclusive == "pass":
            waived.append(notion)
        elif cause:
            failures.append(GateFailure(notion=notion, cause=cause))
    return Gate(passed=not failures, failures=failures, waived=waived)


def _cause(context: Context, notion: str) -> Cause | None:
    result, everyone = context.amended.notions.get(notion), context.found.get("all_decided")
    if everyone and notion in everyone.notions and everyone.notions[notion].verdict == "disparity":
        return "dropped_rows"
    if result is None:
        return "absent"  # More rows would not mend that, so it is never waived.
    evident = result.pooling_hides or result.explanation.startswith(SMALL_ONE_FAILS)
    if result.verdict == "disparity" or evident:
        return "disparity"
    return "inconclusive" if result.verdict == "inconclusive" else None


def _join(gates: list[Gate]) -> Gate:
    failures = list(chain(*(gate.failures for gate in gates)))
    waived = list(dict.fromkeys(chain(*(gate.waived for gate in gates))))
    return Gate(passed=not failures, failures=failures, waived=waived)


def reasons(audit: Compared, gate: Gate) -> list[str]:
    return [f"{each.notion}: {_reason(audit, each)}" for each in gate.failures]


def _reason(audit: Compared, failure: GateFailure) -> str:
    notion = failure.notion
    if failure.cause == "absent":
        return f"too little data to tell. {audit.absent[notion]}"
    if failure.cause == "dropped_rows" and audit.all_decided:
        explanation = audit.all_decided.notions[notion].explanation
        return f"found a disparity, counting the dropped rows too. {explanation}"
    explanation = audit.notions[notion].explanation
    if failure.cause == "inconclusive":
        return f"inconclusive, too little data to tell. {explanation}"
    return f"found a disparity. {explanation}"


def _findings(audit: Compared, gate: Gate) -> Iterator[Finding]:
    if gate.passed:
        text = f"The gate passes on {joined(audit.spec.gated())}."
        if gate.waived:
            text += (
                f" For {joined(gate.waived)} there are too few rows to tell, which it lets pass."
            )
        yield Finding(code="gate_passed", text=text)
        return
    unsure = all(each.cause in ("inconclusive", "absent") for each in gate.failures)
    level: Level = "inconclusive" if unsure else "disparity"
    first, *others = reasons(audit, gate)
    text = " ".join([f"The gate fails on {first}", *(f"Also on {each}" for each in others)])
    yield Finding(code="gate", level=level, text=text)


PART = Part("gate", "Gate", _measure, findings=_findings, join=_join)
