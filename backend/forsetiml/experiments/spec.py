"""What a user asks to have trained."""

from typing import Annotated

from pydantic import Field, JsonValue

from forsetiml.metrics.assessment import Tolerances
from forsetiml.schema import Spec
from forsetiml.tables.roles import Roles

HeldOutShare = Annotated[float, Field(ge=0.05, le=0.5)]
Seed = Annotated[int, Field(ge=0, le=2**31 - 1)]


class ExperimentSpec(Spec):
    """What a baseline and all its mitigated runs share."""

    roles: Roles
    model: str = "xgboost"
    parameters: dict[str, JsonValue] = Field(default_factory=dict)
    test_share: HeldOutShare = 0.2
    seed: Seed = 0
    cutoff: float | None = Field(default=None, gt=0, lt=1)
    """The lowest favorable score. None is 0.5, unless that starves the rarer outcome."""
    tolerances: Tolerances = Field(default_factory=Tolerances)
    goals: list[str] = Field(default_factory=list, max_length=3)
    """The fairness goals chosen in the wizard; they select what is shown and advised."""
    notion: str | None = None
    """The notion that the wizard singled out within those goals."""
    avoid: list[str] = Field(default_factory=list)
    """The limitations and conflicts ruled out in the wizard."""


class MitigationStep(Spec):
    method: str
    notion: str | None = None
    """The notion to aim at; None is the method's default."""
    parameters: dict[str, JsonValue] = Field(default_factory=dict)


class Mitigation(Spec):
    """One method, or a chain of methods of different stages."""

    steps: list[MitigationStep] = Field(min_length=1, max_length=3)


class RunSpec(Spec):
    """All that is needed to fit a run again."""

    experiment: ExperimentSpec
    steps: list[MitigationStep] = Field(default_factory=list)
    """Empty for the baseline."""
