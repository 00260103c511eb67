"""What a user asks to have studied."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from forsetiml.analyses.experiment.spec import (
    Cutoff,
    ExperimentSpec,
    Mitigation,
    MitigationStep,
    TrainingSpec,
)
from forsetiml.options import Option
from forsetiml.schema import Direction
from forsetiml.tables.roles.spec import OutcomeRoles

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


def _classifiers() -> list[str]:
    from forsetiml.models.registry import LEARNERS  # `--help` reads this module

    return [name for name, learner in LEARNERS.items() if "classification" in learner.problems]


class StudySpec(TrainingSpec):
    roles: OutcomeRoles
    # Not offered, and refused where a request or a file sets them.
    time: Annotated[str | None, Option(only=())] = None
    test_from: Annotated[str | None, Option(only=())] = None
    score_cutoff: Annotated[float | None, Option(only=())] = None
    monotone: Annotated[dict[str, Direction], Option(only=())] = {}
    scenario: Annotated[str, Option(only=("command", "python"))] = Field(
        default="", max_length=5000
    )
    """What is decided about whom, and what a wrong decision does to them."""
    stakeholders: Annotated[list[str], Option(flag="--stakeholder")] = Field(
        default=[], max_length=50
    )
    """Those whom the decisions concern."""
    drop_duplicates: Annotated[bool, Option("Duplicate rows are dropped", unset="no")] = False
    """Keep only the first of rows that are equal in every column of the file."""
    folds: int = Field(default=10, ge=2, le=20)
    """The number of cross-validation folds."""
    models: Annotated[list[str], Option("Learners", "ID", flag="--model", keyword="model")] = Field(
        default_factory=_classifiers, min_length=1
    )
    """The candidate learners; by default all."""
    parameters: Annotated[
        dict[str, dict[str, JsonValue]],
        Option(metavar="MODEL.K=V", flag="--param", only=("command", "python")),
    ] = {}
    """Parameters by learner."""
    baseline: Annotated[str, Option(metavar="ID")] = BEST
    """A candidate's id, or `best` for the most accurate. In the dashboard, `ask` pauses."""
    added_arms: Annotated[list[Mitigation], Option(only=())] = Field(default=[], max_length=30)
    """Beside the four standard interventions."""
    cutoff: Cutoff = None

    def experiment(self, model: str, cutoff: float | None) -> ExperimentSpec:
        parameters = self.parameters.get(model, {})
        return self.experiment_with(model=model, parameters=parameters, cutoff=cutoff)
