"""The durable record of one trained and evaluated model."""

from collections.abc import Iterator
from typing import Self

from pydantic import AliasChoices, Field, JsonValue, computed_field

from forsetiml.analyses.experiment.cautions import (
    MethodLimit,
    caution,
    gap_not_narrowed,
    left_undone,
    missed_limit,
)
from forsetiml.analyses.experiment.flags import (
    DEGENERATE,
    DEGENERATE_AMOUNTS,
    leveled_down,
    narrowed,
    why_leveling_down,
)
from forsetiml.analyses.experiment.incumbent import AgainstIncumbent
from forsetiml.analyses.experiment.measures import CONSISTENCY, GOAL_METRICS
from forsetiml.analyses.experiment.summary import AppliedStep, Cost, Flag
from forsetiml.metrics.adjusted.features import GapDrivers
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.changes import GroupChange
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.transfer import Reach
from forsetiml.metrics.utility import Confusion
from forsetiml.metrics.wording import number, with_interval
from forsetiml.mitigation.registry import METHODS
from forsetiml.present.report import Finding
from forsetiml.schema import ProblemKind, Result, Summarized


class FeatureImportance(Result):
    column: str
    """A set of one-hot columns is listed as one, with its names joined by commas."""
    importance: float
    """The share of test decisions that change when the column is shuffled; for regression the
    mean absolute change of the prediction."""


class Residual(Result):
    group: str
    outcome: float
    prediction: float


class AcrossFolds(Assessment):
    """An assessment of every row, each as decided by a model that did not see it.

    Its intervals are for the run's own model.
    """

    utility: dict[str, Estimate]
    rows: int
    folds: int
    """Of the training rows. The test rows are decided by the run's own model."""
    gap_reach: dict[str, Reach]
    """By notion, how far the run's own model lies from those of the folds, by the test rows."""


class AgainstBaseline(Result):
    """The run minus the baseline, paired across folds if it has them, else on the test rows."""

    quality: Estimate
    """Of accuracy, or of R²."""
    gaps: dict[str, Estimate]
    """Only of the chosen gaps that shrank, where their own intervals leave that in doubt."""


class Run(Assessment, Summarized):
    """An assessment of the test rows."""

    id: str
    """What `predict`, `recourse`, `export` and `report` take."""
    title: str
    mitigation: str | None
    """The method's id, or a chain's ids joined by `+`; None for the baseline."""
    steps: list[AppliedStep]
    utility: dict[str, Estimate]
    """Accuracy and the other measures of quality, by id."""
    flags: list[Flag]
    """What is wrong with the run as a whole."""
    learner_choices: dict[str, JsonValue] = Field(default_factory=dict)
    """The learner's parameters that this run chose on the training rows. A mitigated run takes
    its baseline's."""
    limits: list[MethodLimit] = Field(default_factory=list)
    baseline_gaps: dict[str, float | None] = Field(default_factory=dict)
    """The baseline's gaps in the notions that the steps aim at."""
    stored_cautions: list[str] = Field(
        default_factory=list, validation_alias=AliasChoices("stored_cautions", "cautions")
    )
    """The cautions of a run of stored format 1, which kept only their sentences."""
    seconds: float
    """Processor time spent on fitting."""
    model_bytes: int
    cutoff: float | None
    """None for regression, and where no single cutoff decides."""
    needs_group_at_decision: bool
    """True also where the model reads the sensitive columns, or a kept copy of one."""
    infers_group: bool = False
    """Whether the model holds a model of the group. Stored format 1 did not record it."""
    randomizes: bool
    """Whether chance plays a part in its decisions."""
    needs_identifier: str | None = None
    """The column that its random draws come from, which new rows must have."""
    confusion: Confusion | None
    residuals: list[Residual]
    """For regression, a seeded sample of the test rows, drawn in proportion to any weights."""
    importance: list[FeatureImportance]
    """How much the decisions depend on each column."""
    drivers: GapDrivers | None = None
    """The gap in its decisions on the test rows, split by feature."""
    cost: Cost | None
    """What the mitigation cost in changed data, time and size, beside the baseline."""
    changes: list[GroupChange]
    """Who gained and lost by group, beside the baseline."""
    across_folds: AcrossFolds | None = None
    """Every row, as decided by a model that did not see it. It is set where the table is small and
    the test rows could not settle a verdict."""
    without_folds: str | None = None
    """Why it could not be refitted in folds, where that was tried."""
    against_baseline: AgainstBaseline | None = None
    against_incumbent: AgainstIncumbent | None = None
    """Set where the roles name existing scores or decisions."""
    train_rows: int
    test_rows: int
    test_people: int | None = None
    """Set where some people have several rows."""
    split: str
    """Runs of one table with the same value were judged on the same rows, outcomes and groups,
    with the same weights and people."""
    versions: dict[str, str]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def findings(self) -> list[Finding]:
        """Its flags and its cautions, each with a code."""
        flagged = [caution(flag, reason) for flag, reason in self.flag_reasons.items()]
        return [*flagged, *self._cautions()]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def flag_reasons(self) -> dict[Flag, str]:
        return {flag: self._why(flag) for flag in self.flags}

    @computed_field  # type: ignore[prop-decorator]
    @property
    def cautions(self) -> list[str]:
        """Sentences on where the mitigation falls short, such as groups that it left alone."""
        return [each.text for each in self._cautions()]

    @property
    def leading(self) -> Self:
        """The run with the figures that a reader should go by: across folds, if it has them."""
        if not (folds := self.across_folds):
            return self
        judged = {name: getattr(folds, name) for name in (*Assessment.model_fields, "utility")}
        return self.model_copy(update=judged | {"metrics": self.metrics | folds.metrics})

    @property
    def aims(self) -> list[str]:
        return [step.notion for step in self.steps]

    @property
    def gaps(self) -> dict[str, float | None]:
        """Of every notion, and of the goals' metrics that were measured."""
        names = [*self.notions, *(name for name in GOAL_METRICS.values() if name in self.metrics)]
        return {name: self.gap(name).value for name in names}

    def gap(self, notion: str) -> Estimate:
        """Also of a goal's metric: how far it is from its ideal."""
        if notion not in GOAL_METRICS.values() or notion not in self.metrics:
            return super().gap(notion)
        found = self.metrics[notion]
        if notion != CONSISTENCY:
            return found
        value, low, high = (x if x is None else 1 - x for x in (found.value, found.high, found.low))
        return Estimate(value=value, low=low, high=high, reason=found.reason)

    def _why(self, flag: Flag) -> str:
        if flag == "degenerate":
            return DEGENERATE if self.confusion else DEGENERATE_AMOUNTS
        aims = narrowed(self.baseline_gaps, self) or [step.notion for step in self.steps]
        return why_leveling_down(leveled_down(aims, self.changes))

    def _cautions(self) -> Iterator[Finding]:
        if self.stored_cautions:
            yield from (caution("stored", text) for text in self.stored_cautions)
            return
        for notion, before in self.baseline_gaps.items():
            if not (self.against_baseline and notion in self.against_baseline.gaps):
                yield from gap_not_narrowed(notion, before, self.gap(notion).value)
        for limit in self.limits:
            if self.across_folds:
                yield from missed_limit(limit.on(self.across_folds), "all rows across folds")
            else:
                yield from missed_limit(limit)
        problem: ProblemKind = "classification" if self.confusion else "regression"
        for step in self.steps:
            yield from left_undone(METHODS[step.method], step.chosen, problem)

    def _summary(self) -> Iterator[str]:
        people = f" of {self.test_people:,} people" if self.test_people else ""
        yield f"{self.title}, on {self.test_rows:,} test rows{people}"
        yield from (f"- {name}: {with_interval(one, number)}" for name, one in self.utility.items())
        for name, notion in self.notions.items():
            yield f"- {name} gap: {with_interval(notion.gap, number)}, {notion.verdict}"
        if folds := self.across_folds:
            yield f"Across folds, on all {folds.rows:,} rows"
            for name in dict.fromkeys([*self.aims, "statistical_parity"]):
                if pooled := folds.notions.get(name):
                    yield f"- {name} gap: {with_interval(pooled.gap, number)}, {pooled.verdict}"
        yield from map(str, self.findings)
