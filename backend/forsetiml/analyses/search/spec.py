"""What a search is asked for, and what one of its candidates consists of."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from forsetiml.analyses.experiment.spec import EXISTING_MODEL, MitigationStep, RunSpec, TrainingSpec
from forsetiml.options import Option
from forsetiml.schema import Spec

USUAL_CONFIDENCE = 0.9


class Recipe(Spec):
    """A learner with at most one method around it."""

    model: str
    parameters: dict[str, JsonValue]
    step: MitigationStep | None = None
    cutoff: float | None = None
    """None leaves it to the validation rows."""
    cutoff_shift: float = 0
    without: list[str] = Field(default_factory=list)


class SearchSpec(TrainingSpec):
    notion: Annotated[str, Option(metavar="ID")] = "statistical_parity"
    """The notion whose gap is limited."""
    max_gap: Annotated[float | None, Option("Largest gap", share=True)] = Field(default=None, ge=0)
    """The largest gap to accept, in the notion's own unit: for rates, 0.02 is two points."""
    min_ratio: Annotated[float | None, Option("Least impact ratio")] = Field(
        default=None, gt=0, le=1
    )
    """In place of a gap: the least ratio of the lowest approval rate to the highest."""
    measure: Annotated[Literal["accuracy", "auc"] | None, Option(metavar="ID")] = None
    """What to make best: accuracy, which is the default, or auc. Regression goes by R²."""
    false_approval_cost: Annotated[float | None, Option("Cost of a wrong approval")] = Field(
        default=None, gt=0
    )
    """With the cost of a wrong refusal, it makes the cost per person the measure."""
    false_refusal_cost: Annotated[float | None, Option("Cost of a wrong refusal")] = Field(
        default=None, gt=0
    )
    """What it costs to refuse someone whose outcome is favorable, in the same unit."""
    max_loss: Annotated[float | None, Option("Loss tolerated", share=True)] = Field(
        default=None, ge=0
    )
    """How much of the measure may be lost against the existing process, or else the baseline: for
    accuracy, 0.01 is one point."""
    confidence: Annotated[float | None, Option(unset="none demanded")] = Field(
        default=None, ge=0.5, le=0.99
    )
    """How likely the limit must be to hold on new rows, as many as the test rows."""
    hold_approval_rate: Annotated[
        bool | None,
        Option(
            "Holds the approval rate", flag="--hold-approval-rate/--free-approval-rate", unset="no"
        ),
    ] = None
    """Approve as many people as the existing process, which is the default where there is one, or
    else as the baseline."""
    avoid: Annotated[list[str], Option("Ruled out", "ID")] = []
    """The limitations and conflicts that rule a candidate out."""
    models: Annotated[
        list[str], Option("Learners", "ID", flag="--model", keyword="model", takes_estimator=True)
    ] = []
    """The learners to try; by default all. The first, with its defaults, is the baseline. With
    `existing` alone, only rules on the existing scores or decisions are tried."""
    budget: int = Field(default=30, ge=4, le=200)
    """The most candidates to try, the baseline among them."""

    @property
    def on_existing(self) -> bool:
        return self.models == [EXISTING_MODEL]

    @property
    def retrains(self) -> bool:
        """Whether any model but the baseline may be trained."""
        return not self.on_existing and "needs_retraining" not in self.avoid

    @property
    def error_costs(self) -> tuple[float, float] | None:
        approval, refusal = self.false_approval_cost, self.false_refusal_cost
        return (approval, refusal) if approval and refusal else None

    @property
    def bound_confidence(self) -> float:
        """Where no confidence is demanded, a bound still says which candidate has more room."""
        return self.confidence or USUAL_CONFIDENCE

    def run_spec(self, recipe: Recipe) -> RunSpec:
        from forsetiml.metrics.glossary import GLOSSARY  # too slow to load for `--help`

        experiment = self.experiment_with(
            model=recipe.model,
            parameters=recipe.parameters,
            without=recipe.without,
            cutoff=recipe.cutoff,
            goals=[GLOSSARY[self.notion].goal],
            notion=self.notion,
            avoid=self.avoid,
        )
        steps = [recipe.step] if recipe.step else []
        return RunSpec(experiment=experiment, steps=steps, cutoff_shift=recipe.cutoff_shift)
