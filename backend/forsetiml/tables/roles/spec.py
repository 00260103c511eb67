"""What each column means in a decision."""

from typing import Annotated, Final, Literal, Self

from pydantic import Field, model_validator

from forsetiml.options import Option
from forsetiml.schema import ProblemKind, Spec

RULES: Final = 2
EXISTING = "Existing decisions"
_ROWS = "People, rows and non-answers"

ByColumn = dict[str, list[str]]
DateOrder = Literal["dmy", "mdy", "ymd"]


class Roles(Spec):
    problem: Annotated[
        ProblemKind, Option("Problem", accepts=Literal[ProblemKind, "multiclass"])
    ] = "classification"
    """Whether the outcome is a class or an amount. An audit also takes several classes."""
    multiclass: Annotated[bool, Option("Each class is compared", only=("settings",))] = False
    """What the problem `multiclass` sets: a classification that needs no favorable value."""
    target: Annotated[str | None, Option("Outcome column", "COL")] = None
    """The recorded outcome."""
    favorable: Annotated[list[str], Option("Favorable outcome", "VALUE")] = []
    """The target's favorable values as the file spells them; all others are unfavorable."""
    sensitive: Annotated[list[str], Option("Sensitive columns", "COL")] = Field(min_length=1)
    """The columns whose values form the groups; several are crossed."""
    cuts: Annotated[dict[str, list[float]], Option("Cut points", "COL=25,60", flag="--cut")] = {}
    """Cut points that turn a numeric sensitive column into bands."""
    unprivileged: Annotated[str | None, Option("Unprivileged group", "VALUE")] = None
    """One group, to compare with all other known values."""
    reference: Annotated[list[str], Option("Reference group", "[COL=]VALUE")] = []
    """The group that others are compared with; by default the largest known one."""

    person: Annotated[str | None, Option("Person column", "COL", panel=_ROWS)] = None
    """Rows with one value are one person or cluster; by default an identifier that repeats."""
    no_person: Annotated[bool, Option("Every row is a person", panel=_ROWS)] = False
    """Take every row for a person of its own, although an identifier repeats."""
    weight: Annotated[str | None, Option("Weight column", "COL", panel=_ROWS)] = None
    """A sampling weight."""
    count: Annotated[str | None, Option("Count column", "COL", panel=_ROWS)] = None
    """How many like people a row stands for."""
    where: Annotated[ByColumn, Option("Only rows with", "COL=VALUE", panel=_ROWS)] = {}
    """Only the rows with these values. Those of one column are alternatives."""
    unknown: Annotated[list[str], Option("Unknown group", "VALUE", panel=_ROWS)] = []
    """Values of a sensitive column that mean unknown, beside the usual words."""
    no_answer: Annotated[ByColumn, Option("Taken as no answer", "COL=VALUE", panel=_ROWS)] = {}
    """Values that are missing, by column."""
    answer: Annotated[ByColumn, Option("Taken as an answer", "COL=VALUE", panel=_ROWS)] = {}
    """Values that are real although they look like non-answers, by column."""
    date_order: Annotated[DateOrder | None, Option("Order of dates", panel=_ROWS)] = None
    """Day, month and year in a date such as 03/04/2026, where the column does not show it."""

    decision: Annotated[str | None, Option("Decision column", "COL", panel=EXISTING)] = None
    """Decisions that already exist; for regression, predictions."""
    favorable_decision: Annotated[list[str], Option(metavar="VALUE", panel=EXISTING)] = []
    """The favorable values of the decisions."""
    score: Annotated[str | None, Option("Score column", "COL", panel=EXISTING)] = None
    """Scores that already exist."""
    favorable_score: Annotated[
        Literal["high", "low"] | None, Option("Favorable scores", panel=EXISTING)
    ] = None
    """Which end of the scores is favorable."""

    static: Annotated[list[str], Option("Static columns", "COL")] = []
    """Columns that nothing else in the table can change, such as age."""
    changeable: Annotated[list[str], Option("Changeable columns", "COL")] = []
    """Columns that others can change, although their name says age, sex, race or birthplace."""
    legitimate: Annotated[list[str], Option("Legitimate columns", "COL")] = []
    """Columns that may justify a difference; conditional parity compares within their strata."""
    categorical: Annotated[list[str], Option("Columns of codes", "COL")] = []
    """Columns whose numbers are codes."""
    ignore: Annotated[list[str], Option("Ignored columns", "COL")] = []
    """Columns to leave out."""
    keep: Annotated[list[str], Option("Kept columns", "COL")] = []
    """Columns to use as features although they would be left out by default."""
    use_sensitive: Annotated[bool, Option("Models read the sensitive columns", unset="no")] = False
    """Let models read the sensitive columns."""
    missing: Annotated[Literal["keep", "drop"], Option("Rows with missing values")] = "keep"
    """What becomes of rows with missing values."""
    rules: Annotated[Literal[1, 2], Option(only=())] = RULES
    """The stored format whose defaults apply. A stored run keeps those that it was made with."""

    @model_validator(mode="before")
    @classmethod
    def _multiclass_is_classification(cls, given: object) -> object:
        if isinstance(given, dict) and given.get("problem") == "multiclass":
            return given | {"problem": "classification", "multiclass": True}
        if isinstance(given, dict) and given.get("problem") == "regression":
            return given | {"multiclass": False}
        return given

    def renewed(self) -> Self:
        """Under today's rules, as whatever is newly asked for must be."""
        return self.model_copy(update={"rules": RULES})

    def named_non_answers(self) -> dict[str, list[str]]:
        """By column, the values that the user has said are missing or unknown."""
        unknown = dict.fromkeys(self.sensitive, self.unknown) if self.unknown else {}
        return unknown | {
            name: values + unknown.get(name, []) for name, values in self.no_answer.items()
        }

    def by_groups(self, column: str | None) -> str:
        """What an analysis is about, for its title."""
        return f"{column} by {' and '.join(self.sensitive)}"


class DraftRoles(Roles):
    """Roles of which any may be left out, to be suggested."""

    sensitive: Annotated[list[str], Option("Sensitive columns", "COL")] = []
    """The columns whose values form the groups. Each is compared on its own."""


AllRoles = Annotated[Roles, Option(panel="Roles", spread=True)]
OutcomeRoles = Annotated[Roles, Option(panel="Roles", spread=True, without=(EXISTING,))]
"""For work on the target alone."""
