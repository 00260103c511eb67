"""What a user asks to have trained."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, field_validator
from pydantic.json_schema import SkipJsonSchema

from forsetiml.causal.spec import CausalSpec
from forsetiml.metrics.tolerances import Tolerances
from forsetiml.options import Option, Seed
from forsetiml.schema import Direction, Spec
from forsetiml.tables.roles.spec import EXISTING, AllRoles, ByColumn

EXISTING_MODEL = "existing"
_SPLIT = "Test rows"

Cutoff = Annotated[
    float | None,
    Option("Decision cutoff"),
    Field(
        gt=0,
        lt=1,
        description="The lowest favorable score; by default 0.5, unless almost nobody would then "
        "get the rarer outcome.",
    ),
]


class TrainingSpec(Spec):
    """What experiments, studies and searches share: all that decides the split."""

    roles: AllRoles
    test_share: Annotated[float, Option("Share of test rows", panel=_SPLIT)] = Field(
        default=0.2, ge=0.05, le=0.5
    )
    """The share of rows held out for testing."""
    test: Annotated[ByColumn, Option("Test rows have", "COL=VALUE", panel=_SPLIT)] = {}
    """The rows with these values are the test rows. Those of one column are alternatives."""
    time: Annotated[str | None, Option("Time column", "COL", panel=_SPLIT)] = None
    """Dates, or numbers such as years. The latest rows test and validate what earlier ones fit."""
    test_from: Annotated[str | None, Option("First test date", "DATE", panel=_SPLIT)] = None
    """The rows from this date on, such as 2025-01-31, are the test rows."""
    score_cutoff: Annotated[float | None, Option("Existing cutoff", panel=EXISTING)] = None
    """The least favorable existing score that still gets a favorable decision."""
    seed: Seed = 0
    monotone: Annotated[dict[str, Direction], Option("Monotone columns", "COL=up|down")] = {}
    """As such a column rises, the chance of the favorable outcome only goes up, or only down."""
    own_model: Annotated[SkipJsonSchema[Any], Option(only=())] = Field(
        default=None, exclude=True, repr=False
    )
    """The estimator behind the learner `own`. It is never stored, and no request can hold one."""

    @field_validator("own_model")
    @classmethod
    def _is_no_data(cls, given: Any) -> Any:
        if isinstance(given, str | int | float | list | dict):
            raise ValueError("a model of your own can be passed only in Python")
        return given

    @property
    def has_own_split(self) -> bool:
        return bool(self.test) or self.time is not None

    @property
    def on_existing(self) -> bool:
        """Whether the existing process takes the place of a learner."""
        return False

    @property
    def split_option(self) -> str:
        """The option that says which rows are the test rows."""
        return "test" if self.test else "test_share" if self.test_from is None else "test_from"

    def experiment_with(self, **settings: Any) -> "ExperimentSpec":
        """An experiment on the same split."""
        shared = {name: getattr(self, name) for name in TrainingSpec.model_fields}
        return ExperimentSpec(**shared, **settings)


class ExperimentSpec(TrainingSpec):
    """What a baseline and all its mitigated runs share."""

    model: Annotated[str, Option("Learner", "ID", takes_estimator=True)] = "xgboost"
    """The learner, or `existing` to post-process the existing scores or decisions. In Python also
    any scikit-learn estimator, fitted or not."""
    parameters: Annotated[
        dict[str, JsonValue], Option(metavar="K=V", flag="--param", only=("command", "python"))
    ] = {}
    """The learner's parameters."""
    without: Annotated[list[str], Option("Features left out", "COL", only=("settings",))] = []
    """What a search's candidate does without. Unlike ignored columns, they change no row."""
    cutoff: Cutoff = None
    tolerances: Annotated[Tolerances, Option(panel="Verdicts")] = Tolerances()
    """How large a gap may be before it is a disparity."""
    goals: Annotated[list[str], Option("Fairness goals", "ID", "--goal", "goal")] = Field(
        default=[], max_length=3
    )
    """What the runs are judged by, the most important first: independence, separation,
    sufficiency, loss, individual or causal."""
    graph: Annotated[CausalSpec | None, Option(only=())] = None
    """For the causal goal, what is known about causes; by default the data set's graph."""
    notion: Annotated[str | None, Option("Notion", "ID", only=("settings",))] = None
    """The notion that the wizard singled out within those goals."""
    avoid: Annotated[list[str], Option("Ruled out", "ID")] = []
    """The limitations and conflicts that keep a run from being recommended."""
    across_folds: Annotated[bool, Option(panel="Verdicts", only=("command", "python"))] = True
    """Where a small table's test rows settle no verdict, refit each run four times to judge all."""

    @property
    def on_existing(self) -> bool:
        return self.model == EXISTING_MODEL

    def with_choices(self, choices: Mapping[str, JsonValue]) -> Self:
        """With the learner's open parameters as they were chosen, so that no fit chooses again."""
        return self.model_copy(update={"parameters": {**self.parameters, **choices}})


class MethodChoice(Spec):
    """Mitigations as a command or a call names them."""

    mitigation: Annotated[list[str], Option(metavar="ID")] = []
    """Methods to apply, each an id, a chain such as a+b, or all."""
    notion: Annotated[str | None, Option(metavar="ID")] = None
    """What those methods aim at, where they can."""
    method_parameters: Annotated[
        dict[str, JsonValue], Option(metavar="K=V", flag="--method-param")
    ] = {}
    """Parameters, for those methods that have them."""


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
    cutoff_shift: float = 0
    """In log odds: how far a search moves the fitted cutoffs, to hold an approval rate."""

    def with_choices(self, choices: Mapping[str, JsonValue]) -> Self:
        return self.model_copy(update={"experiment": self.experiment.with_choices(choices)})
