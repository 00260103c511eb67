"""The durable record of one trained and evaluated model."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field, JsonValue

from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.utility import Confusion
from forsetiml.metrics.wording import number, with_interval
from forsetiml.mitigation.method import Stage
from forsetiml.schema import Result, Summarized

Flag = Literal["degenerate", "leveling_down"]


class AppliedStep(Result):
    method: str
    title: str
    stage: Stage
    notion: str
    parameters: dict[str, JsonValue]
    """With defaults filled in."""
    chosen: dict[str, JsonValue]
    """What the method picked for itself on validation rows."""


class Cost(Result):
    """What a mitigation cost, beside the baseline."""

    data_distortion: float | None
    """With pre-processing the share of the training data changed; with post-processing the
    share of test decisions changed; None for in-processing alone."""
    decisions_changed: float
    training_time_ratio: float
    model_size_ratio: float


class GroupChange(Result):
    """How one group's test rows fare, against the baseline on the same rows."""

    name: str
    n: int
    gained: int
    """Rows whose decision turned favorable; for regression, whose prediction rose."""
    lost: int
    decision_change: Estimate
    """The change in selection rate; for regression in the mean prediction."""
    error_change: Estimate
    """The change in error rate; for regression in mean absolute error."""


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


class Run(Assessment, Summarized):
    """An assessment of the test rows."""

    id: str
    title: str
    mitigation: str | None
    """The method's id, or a chain's ids joined by `+`; None for the baseline."""
    steps: list[AppliedStep]
    utility: dict[str, Estimate]
    flags: list[Flag]
    flag_reasons: dict[Flag, str]
    cautions: list[str] = Field(default_factory=list)
    """Sentences on where the mitigation falls short, such as groups that it left as they were."""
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
    needs_identifier: str | None = None
    """The column that its random draws come from, which new rows must have."""
    confusion: Confusion | None
    residuals: list[Residual]
    """For regression, a seeded sample of the test rows, drawn in proportion to any weights."""
    importance: list[FeatureImportance]
    cost: Cost | None
    changes: list[GroupChange]
    train_rows: int
    test_rows: int
    test_people: int | None = None
    """Set where some people have several rows."""
    split: str
    """Runs of one table with the same value were judged on the same rows, outcomes and groups,
    with the same weights and people."""
    versions: dict[str, str]

    def _summary(self) -> Iterator[str]:
        people = f" of {self.test_people:,} people" if self.test_people else ""
        yield f"{self.title}, on {self.test_rows:,} test rows{people}"
        yield from (f"- {name}: {with_interval(one, number)}" for name, one in self.utility.items())
        for name, notion in self.notions.items():
            yield f"- {name} gap: {with_interval(notion.gap, number)}, {notion.verdict}"
        yield from (*self.flag_reasons.values(), *self.cautions)
