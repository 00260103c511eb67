"""Which run to use: it obeys the user's limitations, narrows the chosen gap, and costs least."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from forsetiml.analyses.experiment.measures import chosen_measures
from forsetiml.analyses.experiment.narrowing import among, beside, gap_change, is_below_zero
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec, MitigationStep, RunSpec
from forsetiml.analyses.export.coverage import NOT_EXPORTABLE, why_no_export
from forsetiml.metrics.assessment import Verdict
from forsetiml.metrics.estimate import Estimate
from forsetiml.mitigation.registry import METHODS
from forsetiml.schema import ProblemKind

Obstacle = Literal["ruled_out", "degenerate", "leveling_down", "not_narrower"]


@dataclass(frozen=True)
class Contender:
    """A mitigated run. Its intervals hold for all that were compared at once."""

    run: Run
    gap: Estimate
    was: Estimate
    """The baseline's gap on the same rows."""
    quality_change: Estimate
    broken: list[str]
    """The titles of the limitations that rule it out."""
    obstacle: Obstacle | None
    verdict: Verdict | None

    @property
    def decides_batch(self) -> bool:
        return any(METHODS[step.method].traits.decides_batch for step in self.run.steps)

    @property
    def rank(self) -> tuple[bool, bool, bool, float]:
        """Cost decides among runs that stand alike with the user's tolerances.

        One that breaks them, or decides no person alone, is a last resort.
        """
        unsettled = self.verdict != "within_tolerance"
        return (
            self.verdict == "disparity",
            self.decides_batch,
            unsettled,
            -(self.quality_change.value or 0),
        )


@dataclass(frozen=True)
class Recommendation:
    measure: str
    quality: str
    compared: int
    """How many runs the user's limitations leave to choose from."""
    contenders: list[Contender]

    @property
    def eligible(self) -> list[Contender]:
        """The best first."""
        return sorted((each for each in self.contenders if not each.obstacle), key=lambda c: c.rank)

    @property
    def chosen(self) -> Contender | None:
        return next(iter(self.eligible), None)


def recommend(spec: ExperimentSpec, runs: Sequence[Run]) -> Recommendation:
    """`runs` starts with the baseline."""
    measure, mitigated = chosen_measures(spec, runs)[0], runs[1:]
    quality = "r2" if spec.roles.problem == "regression" else "accuracy"
    broken = [list(_broken(spec, run)) for run in mitigated]
    compared = max(sum(not titles for titles in broken), 1)

    def contender(run: Run, titles: list[str]) -> Contender:
        before, after = beside(run, runs[0]), run.leading
        obstacles: list[Obstacle] = ["ruled_out"] if titles else [*run.flags]
        if not is_below_zero(among(gap_change(run, runs[0], measure), compared)):
            obstacles.append("not_narrower")
        gap, notion = among(after.gap(measure), compared), after.notions.get(measure)
        return Contender(
            run=run,
            gap=gap.model_copy(update={"low": gap.low and max(gap.low, 0)}),
            was=before.gap(measure),
            quality_change=among(_quality_change(run, before, quality), compared),
            broken=titles,
            obstacle=next(iter(obstacles), None),
            verdict=notion.verdict if notion else None,
        )

    return Recommendation(measure, quality, compared, [*map(contender, mitigated, broken)])


def check_limitations(spec: ExperimentSpec) -> None:
    if spec.avoid:
        _limitations(spec.roles.problem, tuple(spec.avoid))


def _quality_change(run: Run, baseline: Run, quality: str) -> Estimate:
    """A run of stored format 1 was not paired with its baseline."""
    if run.against_baseline:
        return run.against_baseline.quality
    return Estimate(
        value=(run.utility[quality].value or 0) - (baseline.utility[quality].value or 0)
    )


def _broken(spec: ExperimentSpec, run: Run) -> Iterator[str]:
    """The graph speaks of a method's defaults, and these traits are the run's own."""
    if not spec.avoid:
        return
    steps = [MitigationStep(method=one.method, parameters=one.parameters) for one in run.steps]
    own = {
        "needs_group_at_decision": run.needs_group_at_decision,
        "infers_group": run.infers_group,
        "randomized_decisions": run.randomizes,
        NOT_EXPORTABLE: bool(why_no_export(RunSpec(experiment=spec, steps=steps))),
    }
    for name, (title, methods) in _limitations(spec.roles.problem, tuple(spec.avoid)).items():
        if own.get(name, any(step.method in methods for step in run.steps)):
            yield title


@cache
def _limitations(problem: ProblemKind, avoid: tuple[str, ...]) -> dict[str, tuple[str, set[str]]]:
    """All that is ruled out, each with its title and the methods that have it."""
    from forsetiml.knowledge.embedded_store import EmbeddedStore  # NetworkX is slow to import
    from forsetiml.knowledge.intent import Intent
    from forsetiml.knowledge.recommender import advise
    from forsetiml.knowledge.shipped import shipped_graph
    from forsetiml.knowledge.vocabulary import Vocabulary

    graph = EmbeddedStore(shipped_graph())
    advice = advise(graph, Intent(problem=problem, goals=["independence"], avoid=list(avoid)))
    titles = {concern.id: concern.title for concern in Vocabulary.of(graph).concerns}
    return {
        name: (titles[name], {method.id for method in advice.excluded if name in method.because})
        for name in advice.intent.ruled_out
    }
