"""What a user cares about, and what they cannot accept."""

from pydantic import Field

from forsetiml.schema import ProblemKind, Spec

MAX_GOALS = 3


class Intent(Spec):
    problem: ProblemKind = "classification"
    goals: list[str]
    """One to three goals, the most important first."""
    avoid: list[str] = Field(default_factory=list)
    """Limitations and conflicts that rule a method or a metric out."""
    notion: str | None = None
    """A notion of one of the goals, to aim at wherever a method can."""
