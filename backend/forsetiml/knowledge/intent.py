"""What a user cares about, and what they cannot accept."""

from pydantic import Field

from forsetiml.schema import ProblemKind, Spec

MAX_GOALS = 3
IMPLIED = {"needs_group_at_decision": ["infers_group"]}
"""What else a limitation rules out: a law that forbids using the group forbids guessing it."""


class Intent(Spec):
    problem: ProblemKind = "classification"
    goals: list[str]
    """One to three goals, the most important first."""
    avoid: list[str] = Field(default_factory=list)
    """Limitations and conflicts that rule a method or a metric out."""
    notion: str | None = None
    """A notion of one of the goals, to aim at wherever a method can."""

    @property
    def ruled_out(self) -> list[str]:
        """`avoid`, with what follows from it."""
        return list(dict.fromkeys(each for name in self.avoid for each in with_implied(name)))


def with_implied(concern: str) -> list[str]:
    return [concern, *IMPLIED.get(concern, ())]
