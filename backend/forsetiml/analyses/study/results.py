"""What a study answers."""

from pydantic import Field, JsonValue

from forsetiml.analyses.experiment.cautions import MethodLimit
from forsetiml.analyses.experiment.planning import ExperimentPlan, Refusal
from forsetiml.analyses.experiment.spec import MitigationStep
from forsetiml.analyses.experiment.summary import Flag
from forsetiml.analyses.study.spec import Criterion
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result


class PlannedArm(Result):
    id: str
    title: str
    mitigation: str | None
    """The method's id, or a chain's ids joined by `+`; None for the baseline."""
    steps: list[MitigationStep]
    criterion: Criterion | None
    """None for the baseline, and for a method that aims at none of the three."""
    needs_group_at_decision: bool
    randomizes: bool


class StudyPlan(ExperimentPlan):
    pair: GroupPair
    """Signed metrics compare these, and every group is tested against the privileged one."""
    criteria: dict[Criterion, str]
    """The notion whose gap measures each criterion."""
    arms: list[PlannedArm]
    """The baseline first."""
    refused: list[Refusal]
    """Standard interventions that cannot work on these rows, and whatever lacks an extra."""
    untested: list[str] = Field(default_factory=list)
    """Groups that have no test rows."""


class StudyCandidate(Result):
    model: str
    title: str
    utility: dict[str, Estimate]
    """On the training rows, each scored by the fold's model that was not fitted on it."""
    cutoff: float


class Significance(Result):
    p_value: float | None
    """Two-sided, and corrected by Holm's method within its family of comparisons."""
    mark: str
    """One to three signs for p under 0.05, 0.01 and 0.001: * between groups, † to the baseline."""


class StudyContrast(Significance):
    difference: Estimate
    """Its interval is not corrected for the family, so it can exclude 0 without a mark."""


class ScoreRankTest(Significance):
    """Mann-Whitney U on each test row's mean score, against the privileged group."""

    outscores: float
    """How often a row of this group has the higher score; a tie is half."""


class FoldRate(Result):
    mean: Estimate
    folds: list[float | None]
    box: list[float] | None
    """The folds' lowest value, three quartiles and highest value."""
    against_privileged: StudyContrast | None
    against_baseline: StudyContrast | None


class ArmGroup(Result):
    name: str
    n: int
    small: bool
    unknown: bool = False
    """Its people's group is not known, so it sets no gap."""
    rates: dict[str, FoldRate]
    scores: ScoreRankTest | None


class StudyArm(PlannedArm):
    """How an arm's fold models do on the test rows, on average."""

    utility: dict[str, Estimate]
    """Accuracy and the other measures of quality, by id."""
    metrics: dict[str, Estimate]
    """The fairness metrics, by id."""
    gaps: dict[str, Estimate]
    """By notion."""
    changes: dict[str, StudyContrast]
    """Against the baseline on the same rows, by the id of a utility metric, metric or notion."""
    groups: list[ArmGroup]
    flags: list[Flag]
    limits: list[MethodLimit] = Field(default_factory=list)
    """What its methods worked to, with the means of what the fold models came to."""


class LeftOut(Refusal):
    step: str
    """A learner's or an arm's id."""


def fold_key(model: str, fold: int) -> str:
    return f"{model}/{fold}"


class StudyResult(Result):
    """What is known so far."""

    plan: StudyPlan
    left_out: list[LeftOut] = Field(default_factory=list)
    """Steps that failed or were cancelled, and that the study went on without."""
    candidates: list[StudyCandidate] = Field(default_factory=list)
    """The best first."""
    baseline: str | None = None
    """The learner's id."""
    arms: list[StudyArm] = Field(default_factory=list)
    """The baseline first; empty until the study has finished."""
    versions: dict[str, str] = Field(default_factory=dict)
    learner_choices: dict[str, dict[str, JsonValue]] = Field(default_factory=dict)
    """What each learner chose for itself on each fold's training rows, by `learner/fold`."""

    def choices_of(self, model: str, fold: int) -> dict[str, JsonValue]:
        return self.learner_choices.get(fold_key(model, fold), {})

    def includes(self, step: str) -> bool:
        return all(each.step != step for each in self.left_out)

    def chosen(self) -> StudyCandidate:
        return next(each for each in self.candidates if each.model == self.baseline)
