"""What a search makes best, and what it limits."""

import numpy as np

from forsetiml.analyses.search.candidates import Figures
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import TAIL, critical_z, divide
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import mean_changes
from forsetiml.metrics.ranking import auc_terms
from forsetiml.metrics.samples import Means
from forsetiml.metrics.utility import utility
from forsetiml.metrics.wording import Unit, number
from forsetiml.present.assessment_tables import title_of, unit_of
from forsetiml.schema import Floats, ProblemKind, Result

_ROUNDING = 1e-12
_UNDEFINED = "All these rows have the same outcome."


class Measure(Result):
    """How good a candidate is."""

    id: str
    title: str
    unit: Unit
    best: str
    """What to call the candidate that leads in it."""
    costs: tuple[float, float] | None = None
    """Of a wrong approval and of a wrong refusal."""

    @classmethod
    def of(cls, spec: SearchSpec) -> "Measure":
        if costs := spec.error_costs:
            title = "Cost per person"
            return cls(id="cost", title=title, unit="number", best="least costly", costs=costs)
        name = "r2" if spec.roles.problem == "regression" else spec.measure or "accuracy"
        best = "best at ranking" if name == "auc" else "most accurate"
        return cls(id=name, title=title_of(name), unit=unit_of(name), best=best)

    @property
    def noun(self) -> str:
        return self.title if self.id in ("auc", "r2") else self.title.lower()

    @property
    def loss_unit(self) -> Unit:
        return "points" if self.unit == "percent" else self.unit

    def shown(self, figures: Figures) -> float | None:
        return figures.cost if self.costs else figures.quality

    def estimate(self, observed: Observations) -> Estimate:
        if not self.costs:
            return utility(observed)[self.id]
        span = (0, max(self.costs))
        return Means.overall(self._harm(observed), span, observed.design).estimate(_UNDEFINED)

    def loss(self, before: Observations, after: Observations) -> Estimate:
        """How much worse `after` is on the same rows; a gain is negative."""
        harm = self._harm(after) - self._harm(before)
        kind: ProblemKind = "classification" if self.id == "accuracy" else "regression"
        return mean_changes(harm, after.design.whole(len(harm)), kind).at(0).estimate(_UNDEFINED)

    def _harm(self, observed: Observations) -> Floats:
        """Each row's part of how bad the outputs are: the measure is linear in their mean."""
        outcome, decisions, design = observed.outcome, observed.decisions, observed.design
        assert outcome is not None
        if self.id == "auc":
            assert observed.scores is not None
            return -auc_terms(outcome, observed.scores, design)
        assert decisions is not None
        if self.id == "r2":
            return divide((decisions - outcome) ** 2, design.variance(outcome))
        approval, refusal = self.costs or (1, 1)
        return approval * decisions * (1 - outcome) + refusal * (1 - decisions) * outcome


class GapLimit(Result):
    """A largest gap or a least impact ratio. Both limit a disparity, which is 0 at its best."""

    title: str
    noun: str
    notion: str
    value: float
    on_ratio: bool

    @classmethod
    def of(cls, spec: SearchSpec) -> "GapLimit":
        on_ratio = spec.min_ratio is not None
        return cls(
            title="Impact ratio" if on_ratio else f"{title_of(spec.notion)} gap",
            noun="impact ratio" if on_ratio else "gap",
            notion=spec.notion,
            value=spec.min_ratio or spec.max_gap or 0.0,
            on_ratio=on_ratio,
        )

    @property
    def allowed(self) -> float:
        """The largest disparity."""
        return self.mirrored(self.value)

    @property
    def demand(self) -> str:
        bound = f"at {self.value:g} or more" if self.on_ratio else f"within {self.value:g}"
        return f"{self.title.lower()} {bound}"

    def mirrored(self, value: float) -> float:
        """A disparity as users see it, and the other way round."""
        return 1 - value if self.on_ratio else value

    def of_size(self, disparity: float | None) -> str:
        article = "an" if self.on_ratio else "a"
        return f"{article} {self.noun} of {number(self.mirrored(disparity or 0))}"

    def keeps(self, disparity: float | None) -> bool:
        return disparity is not None and disparity <= self.allowed + _ROUNDING

    def estimate(self, judged: Assessment) -> Estimate:
        found = judged.notions.get(self.notion)
        return found.score if found and self.on_ratio else judged.gap(self.notion)

    def disparity(self, judged: Assessment) -> tuple[float | None, float | None, float | None]:
        """Its value, its least and its most."""
        found = self.estimate(judged)
        ends = (found.high, found.low) if self.on_ratio else (found.low, found.high)
        value, least, most = (
            None if at is None else self.mirrored(at) for at in (found.value, *ends)
        )
        return value, least, most


def figures_of(spec: SearchSpec, *views: Observations) -> Figures:
    """The quality of the first view, the worst gap of all, and the approval rate of the last."""
    measure = Measure.of(spec)
    found = measure.estimate(views[0])
    quality, error = found.value, None
    if found.low is not None and found.high is not None:
        error = (found.high - found.low) / (2 * critical_z(TAIL))
    if measure.costs and quality is not None and error is not None:
        usual = sum(measure.costs) / 2
        quality, error = 1 - quality / usual, error / usual
    gaps = [notion_gap(view, spec.notion) for view in views]
    gap = None if None in gaps else max(each or 0.0 for each in gaps)
    on_ratio = spec.min_ratio is not None and gap is not None
    last = views[-1]
    assert last.decisions is not None
    return Figures(
        quality=quality,
        quality_error=error,
        cost=found.value if measure.costs else None,
        gap=gap,
        ratio=min(map(_impact_ratio, views)) if on_ratio else None,
        approval_rate=last.design.mean(last.decisions) if last.kind == "classification" else None,
    )


def _impact_ratio(observed: Observations) -> float:
    grouped = GroupedRows(observed)
    rates = grouped.selection.value[grouped.headline]
    return float(np.nan_to_num(divide(np.nanmin(rates), np.nanmax(rates))))
