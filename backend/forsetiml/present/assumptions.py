"""What an analysis that trains models assumed and left out, to stand beside its first finding."""

from collections.abc import Iterable, Sequence

from forsetiml.analyses.experiment.planning import ExperimentPlan
from forsetiml.present.report import Finding
from forsetiml.tables.roles.assumptions import about_rows
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import listing

_TELLING_OMISSIONS = ("copy_of_group", "known_afterwards")
_PLAIN_OMISSIONS = ("identifier", "date", "constant")


def training_assumptions(roles: Roles, plan: ExperimentPlan) -> list[str]:
    said = list(about_rows(roles, plan.rows, plan.notices))
    said += [each.message for each in plan.notices if each.kind in _TELLING_OMISSIONS]
    if unused := [each.column for each in plan.notices if each.kind in _PLAIN_OMISSIONS]:
        said.append(
            f"No model reads {listing(unused)}: identifiers, dates and constants are no features."
        )
    if plan.copies_of_group:
        said.append(f"Every model can read the group through {listing(plan.copies_of_group)}.")
    return said


def with_assumptions(findings: Sequence[Finding], assumptions: Iterable[str]) -> list[Finding]:
    notes = [Finding(topic="assumptions", level="note", text=text) for text in assumptions]
    return [*findings[:1], *notes, *findings[1:]]
