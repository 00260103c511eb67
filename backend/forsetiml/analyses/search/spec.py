"""What a search is asked for, and what one of its candidates consists of."""

from typing import Annotated

from pydantic import Field, JsonValue

from forsetiml.analyses.experiment.spec import MitigationStep, RunSpec, TrainingSpec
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


class SearchSpec(TrainingSpec):
    notion: Annotated[str, Option(metavar="ID")]
    """The notion whose gap is limited."""
    max_gap: Annotated[float, Option("Largest gap")] = Field(ge=0)
    """The largest gap to accept, in the notion's own unit: for rates, 0.02 is two points."""
    confidence: Annotated[float | None, Option(unset="none demanded")] = Field(
        default=None, ge=0.5, le=0.99
    )
    """How likely the limit must be to hold on new rows, as many as the test rows."""
    hold_approval_rate: Annotated[bool, Option("Holds the approval rate", unset="no")] = False
    """Accept only candidates that approve as many people as the baseline."""
    avoid: Annotated[list[str], Option("Ruled out", "ID")] = []
    """The limitations and conflicts that rule a candidate out."""
    models: Annotated[list[str], Option("Learners", "ID", flag="--model", keyword="model")] = []
    """The learners to try; by default all. The first, with its defaults, is the baseline."""
    budget: int = Field(default=24, ge=4, le=200)
    """The most candidates to try, the baseline among them."""

    @property
    def quality(self) -> str:
        """The utility metric that the search maximizes."""
        return "accuracy" if self.roles.problem == "classification" else "r2"

    @property
    def bound_confidence(self) -> float:
        """Where no confidence is demanded, a bound still says which candidate has more room."""
        return self.confidence or USUAL_CONFIDENCE

    def run_spec(self, recipe: Recipe) -> RunSpec:
        from forsetiml.metrics.glossary import GLOSSARY  # too slow to load for `--help`

        experiment = self.experiment_with(
            model=recipe.model,
            parameters=recipe.parameters,
            cutoff=recipe.cutoff,
            goals=[GLOSSARY[self.notion].goal],
            notion=self.notion,
            avoid=self.avoid,
        )
        return RunSpec(experiment=experiment, steps=[recipe.step] if recipe.step else [])
