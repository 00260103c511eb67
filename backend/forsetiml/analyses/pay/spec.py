"""Which columns of a payroll say what."""

from typing import Annotated, Literal

from pydantic import ConfigDict, Field

from forsetiml.analyses.audit.spec import StraightLines
from forsetiml.options import Option
from forsetiml.schema import Spec
from forsetiml.tables.roles.spec import Roles

_UNUSED = Option(only=())
_PAY = "Pay"


class PayRoles(Roles):
    """The target is the pay. What only decisions and models need is not offered, and not read."""

    model_config = ConfigDict(from_attributes=True)

    problem: Annotated[Literal["regression"], _UNUSED] = "regression"
    target: Annotated[str, Option("Pay column", "COL", "--pay", "pay", _PAY)]
    """Basic pay, for one period for everyone."""
    reference: Annotated[list[str], Option("Reference group", "[COL=]VALUE")] = []
    """The group whose pay each gap is a share of; by default men, or else the largest group."""
    legitimate: Annotated[list[str], Option("Legitimate columns", "COL", panel=_PAY)] = []
    """Columns that may justify a difference in pay, such as grade and tenure."""
    favorable: Annotated[list[str], _UNUSED] = []
    decision: Annotated[str | None, _UNUSED] = None
    favorable_decision: Annotated[list[str], _UNUSED] = []
    score: Annotated[str | None, _UNUSED] = None
    favorable_score: Annotated[Literal["high", "low"] | None, _UNUSED] = None
    static: Annotated[list[str], _UNUSED] = []
    changeable: Annotated[list[str], _UNUSED] = []
    keep: Annotated[list[str], _UNUSED] = []
    use_sensitive: Annotated[bool, _UNUSED] = False


class PaySpec(Spec):
    roles: Annotated[PayRoles, Option(panel="Roles", spread=True)]
    variable_pay: Annotated[str | None, Option("Variable pay column", "COL", panel=_PAY)] = None
    """Bonuses and other pay on top of basic pay, for the same period. A blank is none."""
    hours: Annotated[str | None, Option("Hours column", "COL", panel=_PAY)] = None
    """The hours that the pay is for. The adjusted gap is then one of pay by the hour."""
    category: Annotated[str | None, Option("Category column", "COL", panel=_PAY)] = None
    """Categories of workers who do the same work, or work of equal value."""
    count_non_recipients: Annotated[
        bool, Option("People without variable pay count in its gaps", panel=_PAY)
    ] = False
    """Count people without variable pay as getting 0. By default its gaps are of recipients."""
    withhold_under: Annotated[int, Option("Withheld under so many people", panel=_PAY)] = Field(
        default=3, ge=1, le=100
    )
    """Withhold each figure that rests on fewer people of a group than this."""
    straight_lines: StraightLines = False

    def needed_columns(self) -> list[str]:
        roles = self.roles
        single = (self.variable_pay, self.hours, roles.target, roles.weight, roles.count)
        return [*filter(None, single), *roles.sensitive, *roles.legitimate]
