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
    decision: str | None = None
    """Decisions that already exist; for regression, predictions."""
    favorable_decision: list[str] = Field(default_factory=list)
    score: str | None = None
    """Scores that already exist."""
    favorable_score: Literal["high", "low"] | None = None
    static: list[str] = Field(default_factory=list)
    """Columns that nothing else in the table can change, such as age."""
    legitimate: list[str] = Field(default_factory=list)
    """Columns that may justify a difference; conditional parity compares within their strata."""
    categorical: list[str] = Field(default_factory=list)
    """Columns whose numbers are codes."""
    ignore: list[str] = Field(default_factory=list)
    keep: list[str] = Field(default_factory=list)
    """Columns to use as features although they hold dates or look like identifiers."""
    use_sensitive: bool = False
    """Whether a model may read the sensitive columns."""
    missing: Literal["keep", "drop"] = "keep"

    def by_groups(self, column: str | None) -> str:
        """What an analysis is about, for its title."""
        return f"{column} by {' and '.join(self.sensitive)}"
