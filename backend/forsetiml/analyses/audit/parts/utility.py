"""How good the decisions and scores are, for all groups together."""

from collections.abc import Iterator

from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.utility import utility
from forsetiml.metrics.wording import number
from forsetiml.present.assessment_tables import utility_table
from forsetiml.present.report import Finding


def _measure(context: Context) -> dict[str, Estimate]:
    _ = context.grouped.outcome  # Says why, where there is nothing to check against.
    found = utility(context.grouped.given)
    if context.scored is context.grouped:
        return found
    scored = utility(context.scored.given)
    return found | {name: scored[name] for name in ("auc", "brier")}


def _findings(_: Compared, found: dict[str, Estimate]) -> Iterator[Finding]:
    if (auc := found.get("auc")) and auc.high is not None and auc.high < 0.5:
        text = (
            f"The scores order people backwards (AUC {number(auc.value or 0)}). Check whether "
            "a high or a low score is favorable."
        )
        yield Finding(code="backwards_scores", topic="utility", text=text)


PART = Part(
    "utility",
    "Quality of the decisions",
    _measure,
    findings=_findings,
    tables=lambda _, found: {"utility": utility_table(found)},
    heading="Notions and metrics",
)
