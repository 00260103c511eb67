"""What each column means in a decision."""

from typing import Literal

from pydantic import Field

from forsetiml.schema import ProblemKind, Spec


class Roles(Spec):
    problem: ProblemKind = "classification"
    target: str | None = None
    """The recorded outcome."""
    favorable: list[str] = Field(default_factory=list)
    """The target's favorable values as the file spells them; all others are unfavorable."""
    sensitive: list[str] = Field(min_length=1)
    """The columns whose values form the groups; several are crossed."""
    cuts: dict[str, list[float]] = Field(default_factory=dict)
    """Cut points that turn a numeric sensitive column into bands."""
    unprivileged: str | None = None
    """One group, to compare with all other known values."""
    reference: list[str] = Field(default_factory=list)
    """The group that others are compared with: its name, or COL=VALUE for crossed columns."""
    unknown: list[str] = Field(default_factory=list)
    """Values of a sensitive column that mean unknown, beside the usual words."""

    person: str | None = None
    """Rows with one value are one person or cluster; by default an identifier that repeats."""
    no_person: bool = False
    """Take every row for a person of its own, although an identifier repeats."""
    weight: str | None = None
    """A sampling weight."""
    count: str | None = None
    """How many like people a row stands for."""
    where: dict[str, list[str]] = Field(default_factory=dict)
    """Only the rows with these values. Those of one column are alternatives."""
    no_answer: dict[str, list[str]] = Field(default_factory=dict)
    """Values that are missing, by column."""
    answer: dict[str, list[str]] = Field(default_factory=dict)
    """Values that are real although they look like non-answers, by column."""

    decision: str | None = None
    """Decisions that already exist; for regression, predictions."""
    favorable_decision: list[str] = Field(default_factory=list)
    score: str | None = None
    """Scores that already exist."""
    favorable_score: Literal["high", "low"] | None = None
    static: list[str] = Field(default_factory=list)
    """Columns that nothing else in the table can change, such as age."""
    changeable: list[str] = Field(default_factory=list)
    """Columns that others can change, although their name says age, sex, race or birthplace."""
    legitimate: list[str] = Field(default_factory=list)
    """Columns that may justify a difference; conditional parity compares within their strata."""
    categorical: list[str] = Field(default_factory=list)
    """Columns whose numbers are codes."""
    ignore: list[str] = Field(default_factory=list)
    keep: list[str] = Field(default_factory=list)
    """Columns to use as features although they would be left out by default."""
    use_sensitive: bool = False
    """Whether a model may read the sensitive columns."""
    missing: Literal["keep", "drop"] = "keep"
    rules: Literal[1, 2] = 2
    """The stored format whose defaults apply. A stored run keeps those that it was made with."""

    def named_non_answers(self) -> dict[str, list[str]]:
        """By column, the values that the user has said are missing or unknown."""
        unknown = dict.fromkeys(self.sensitive, self.unknown) if self.unknown else {}
        return unknown | {
            name: values + unknown.get(name, []) for name, values in self.no_answer.items()
        }

    def by_groups(self, column: str | None) -> str:
        """What an analysis is about, for its title."""
        return f"{column} by {' and '.join(self.sensitive)}"
