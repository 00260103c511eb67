"""What a search is asked for, and what one of its candidates consists of."""

from pydantic import Field, JsonValue

from forsetiml.experiments.spec import ExperimentSpec, HeldOutShare, MitigationStep, RunSpec, Seed
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.schema import Spec
from forsetiml.tables.roles import Roles

DEFAULT_BUDGET = 24
USUAL_CONFIDENCE = 0.9


class Recipe(Spec):
    """A learner with at most one method around it."""

    model: str
    parameters: dict[str, JsonValue]
    step: MitigationStep | None = None
    cutoff: float | None = None
    """None leaves it to the validation rows."""


class SearchSpec(Spec):
    roles: Roles
    notion: str
    max_gap: float = Field(ge=0)
    """The largest gap to accept, in the notion's own unit."""
    confidence: float | None = Field(default=None, ge=0.5, le=0.99)
    """How likely the limit must be to hold on new rows, as many as the test rows."""
    hold_approval_rate: bool = False
    """Accept only candidates that approve as many people as the baseline."""
    avoid: list[str] = Field(default_factory=list)
    """The limitations and conflicts that rule a candidate out."""
    models: list[str] = Field(default_factory=list)
    """The learners to try; empty is all. The first, with its defaults, is the baseline."""
    budget: int = Field(default=DEFAULT_BUDGET, ge=4, le=200)
    """The most candidates to try, the baseline among them."""
    test_share: HeldOutShare = 0.2
    seed: Seed = 0

    @property
    def quality(self) -> str:
        """The utility metric that the search maximizes."""
        return "accuracy" if self.roles.problem == "classification" else "r2"

    @property
    def bound_confidence(self) -> float:
        """Where no confidence is demanded, a bound still says which candidate has more room."""
        return self.confidence or USUAL_CONFIDENCE

    def run_spec(self, recipe: Recipe) -> RunSpec:
        experiment = ExperimentSpec(
            roles=self.roles,
            model=recipe.model,
            parameters=recipe.parameters,
            test_share=self.test_share,
            seed=self.seed,
            cutoff=recipe.cutoff,
            goals=[GLOSSARY[self.notion].goal],
            notion=self.notion,
            avoid=self.avoid,
        )
        return RunSpec(experiment=experiment, steps=[recipe.step] if recipe.step else [])
