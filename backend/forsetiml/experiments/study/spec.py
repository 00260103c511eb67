"""What a user asks to have studied."""

from typing import Literal

from pydantic import Field, JsonValue

from forsetiml.experiments.spec import (
    ExperimentSpec,
    HeldOutShare,
    Mitigation,
    MitigationStep,
    Seed,
)
from forsetiml.models.registry import LEARNERS
from forsetiml.schema import Spec
from forsetiml.tables.roles import Roles

Criterion = Literal["independence", "separation", "sufficiency"]

BEST = "best"
ASK = "ask"

CRITERIA: dict[Criterion, str] = {
    "independence": "statistical_parity",
    "separation": "equalized_odds",
    "sufficiency": "conditional_use_accuracy_equality",
}
"""The notion whose gap measures each. Unlike a signed average, its parts cannot cancel."""

STANDARD_ARMS: tuple[tuple[Criterion, MitigationStep], ...] = (
    ("independence", MitigationStep(method="reweighing")),
    ("separation", MitigationStep(method="threshold_optimizer")),
    (
        "sufficiency",
        MitigationStep(method="calibrated_equalized_odds", parameters={"variant": "weighted"}),
    ),
    ("sufficiency", MitigationStep(method="group_calibration")),
)

CLASSIFIERS = [name for name, learner in LEARNERS.items() if "classification" in learner.problems]


class StudySpec(Spec):
    scenario: str = Field(default="", max_length=5000)
    """What is decided about whom, and what a wrong decision does to them."""
    stakeholders: list[str] = Field(default_factory=list, max_length=50)
    roles: Roles
    drop_duplicates: bool = False
    """Keep only the first of rows that are equal in every column of the file."""
    test_share: HeldOutShare = 0.2
    folds: int = Field(default=10, ge=2, le=20)
    models: list[str] = Field(default=CLASSIFIERS, min_length=1)
    """The candidate learners."""
    parameters: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    """By learner."""
    baseline: str = BEST
    """A candidate's id, `best` for the most accurate, or `ask` to pause once they are compared."""
    added_arms: list[Mitigation] = Field(default_factory=list, max_length=30)
    """Beside the four standard interventions."""
    cutoff: float | None = Field(default=None, gt=0, lt=1)
    """The lowest favorable score. None is 0.5, unless that starves the rarer outcome."""
    seed: Seed = 0

    def experiment(self, model: str, cutoff: float | None) -> ExperimentSpec:
        return ExperimentSpec(
            roles=self.roles,
            model=model,
            parameters=self.parameters.get(model, {}),
            test_share=self.test_share,
            seed=self.seed,
            cutoff=cutoff,
        )
