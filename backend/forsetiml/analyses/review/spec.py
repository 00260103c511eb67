"""What a review is asked for."""

from typing import Annotated

from pydantic import StringConstraints

from forsetiml.analyses.audit.spec import AuditSpec, Every
from forsetiml.errors import InputError, checking_input
from forsetiml.metrics.tolerances import Tolerances
from forsetiml.options import Option, Seed
from forsetiml.schema import Spec
from forsetiml.tables.roles.spec import EXISTING, DraftRoles, Roles

_VIEWS = "Where and since when"
_TEXT = StringConstraints(strip_whitespace=True, max_length=10_000)


class Memo(Spec):
    """What the user adds to a review's report."""

    purpose: Annotated[str, _TEXT, Option("Purpose", "TEXT")] = ""
    """What these decisions are for, and why they were reviewed."""
    owner: Annotated[str, _TEXT, Option("Owner", "TEXT")] = ""
    """Who answers for them."""
    goal_reason: Annotated[str, _TEXT, Option("Reason for the fairness goal", "TEXT")] = ""
    """The review compares how groups fare. Why is that the right test here?"""
    decision_taken: Annotated[str, _TEXT, Option("Decision taken", "TEXT")] = ""
    """What will be done, by whom and by when."""
    sign_off: Annotated[str, _TEXT, Option("Sign-off", "TEXT")] = ""
    """The name, role and date."""

    def carried_over(self) -> "Memo":
        """To a later review, which needs a decision and a sign-off of its own."""
        return self.model_copy(update={"decision_taken": "", "sign_off": ""})


class ReviewSpec(Spec):
    roles: Annotated[DraftRoles, Option(panel="Roles", spread=True)] = DraftRoles()
    within: Annotated[list[str], Option("Segments", "COL", panel=_VIEWS)] = []
    """Also compare within each value of these columns, such as job or branch."""
    stage: Annotated[str | None, Option("Stage column", "COL", panel=_VIEWS)] = None
    """The stage of a funnel, in a table with one row for each person and stage."""
    time: Annotated[str | None, Option("Date column", "COL", panel=_VIEWS)] = None
    """Also compare period by period."""
    every: Annotated[Every | None, Option("Period", panel=_VIEWS)] = None
    """The length of a period; by default one that suits the dates' span."""
    cutoff: Annotated[float | None, Option("Cutoff", "SCORE", panel=EXISTING)] = None
    """Turns scores into decisions, in the file's units. A score equal to it is favorable."""
    alternative: Annotated[bool, Option("An alternative is searched for", panel=EXISTING)] = False
    """Where a model shows a gap, also search for the best one that does not use the group."""
    tolerances: Annotated[Tolerances, Option(panel="Verdicts")] = Tolerances()
    """How large a gap may be before it is a disparity."""
    memo: Annotated[Memo, Option(panel="Memo", spread=True, only=("command", "python"))] = Memo()
    seed: Seed = 0

    def require_good_result(self) -> None:
        if self.roles.multiclass:
            raise InputError(
                "A review needs a good result. An audit compares classes that have none.", "problem"
            )

    def audit_spec(self) -> AuditSpec:
        """Without the slow parts, which the page does not speak of."""
        shared = {"within", "stage", "time", "every", "cutoff", "tolerances", "seed"}
        with checking_input():
            return AuditSpec(
                roles=Roles(**dict(self.roles)),
                separately=True,
                scan=False,
                proxies=False,
                drivers=False,
                **self.model_dump(include=shared, exclude_none=True),
            )
