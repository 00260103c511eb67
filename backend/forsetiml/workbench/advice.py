"""Advice from the knowledge graph, joined with what is known of the user's own data."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import contains_eager, undefer

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.knowledge.advice import Advice, BeforeAndAfter, Measurement, MethodAdvice
from forsetiml.knowledge.base_rates import base_rates
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.recommender import advise
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.mitigation.registry import METHODS
from forsetiml.schema import ProblemKind
from forsetiml.storage.records import AnalysisRecord, RunRecord
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import get_dataset
from forsetiml.workbench.experiments import KIND

Advised = TypeVar("Advised", bound=MethodAdvice)

_UTILITY: dict[ProblemKind, str] = {"classification": "accuracy", "regression": "rmse"}
# A gap under other values of these roles is a gap between other people, or in another outcome.
_DEFINING_ROLES = {
    *("problem", "target", "favorable", "sensitive", "cuts", "unprivileged", "reference"),
    *("unknown", "no_answer", "answer", "where", "person", "no_person", "weight", "count"),
    "rules",
}


def recommend(bench: Workbench, intent: Intent, dataset_id: str | None = None) -> Advice:
    """A data set counts under its saved roles, if they are for the intent's problem type."""
    roles = get_dataset(bench, dataset_id).roles if dataset_id else None
    if not dataset_id or not roles or roles.problem != intent.problem:
        return advise(bench.graph, intent)

    several = len(intent.goals) > 1 and roles.target is not None
    rates = base_rates(prepare(bench.table(dataset_id), roles, ["target"])) if several else None
    advice = _with_measurements(bench, advise(bench.graph, intent, rates), dataset_id, roles)
    if roles.use_sensitive and "needs_group_at_decision" in intent.avoid:
        caution = (
            "This data set's roles let the model read the sensitive columns, so decisions will "
            "use the group whichever method you choose."
        )
        return advice.model_copy(update={"cautions": [caution]})
    return advice


def _with_measurements(bench: Workbench, advice: Advice, dataset_id: str, roles: Roles) -> Advice:
    """Each method gets its latest run on its own, by preference one aimed as now advised."""
    newest_first = (
        select(RunRecord)
        .join(AnalysisRecord)
        .where(AnalysisRecord.dataset_id == dataset_id, AnalysisRecord.kind == KIND)
        .order_by(RunRecord.created_at.desc())
        .options(undefer(RunRecord.spec), contains_eager(RunRecord.analysis))
    )
    defining = roles.model_dump(include=_DEFINING_ROLES)
    with bench.store.reading() as session:
        baselines: dict[str, RunRecord] = {}
        runs: dict[str, dict[str, RunRecord]] = {}
        for record in session.scalars(newest_first):
            spec = RunSpec.model_validate(record.spec)
            if spec.experiment.roles.model_dump(include=_DEFINING_ROLES) != defining:
                continue
            if not spec.steps:
                baselines[record.analysis_id] = record
            elif len(spec.steps) == 1:
                (step,) = spec.steps
                aim = step.notion or METHODS[step.method].traits.aims[roles.problem][0]
                runs.setdefault(step.method, {}).setdefault(aim, record)

        def measured(methods: Sequence[Advised]) -> list[Advised]:
            joined = []
            for method in methods:
                if by_aim := runs.get(method.id):
                    record = by_aim.get(method.notion or "") or next(iter(by_aim.values()))
                    found = _measurement(record, baselines[record.analysis_id], roles.problem)
                    method = method.model_copy(update={"measured": found})
                joined.append(method)
            return joined

        return advice.model_copy(
            update={"methods": measured(advice.methods), "excluded": measured(advice.excluded)}
        )


def _measurement(record: RunRecord, baseline: RunRecord, problem: ProblemKind) -> Measurement:
    before, after = Run.model_validate(baseline.result), Run.model_validate(record.result)
    aim, utility = GLOSSARY[after.steps[0].notion], GLOSSARY[_UTILITY[problem]]
    if aim.kind == "notion":
        fairness = BeforeAndAfter(
            id=aim.id,
            title=f"{aim.title} gap",
            before=before.gap(aim.id),
            after=after.gap(aim.id),
        )
    else:
        fairness = BeforeAndAfter(
            id=aim.id, title=aim.title, before=before.metrics[aim.id], after=after.metrics[aim.id]
        )
    return Measurement(
        experiment_id=record.analysis_id,
        experiment_name=record.analysis.name,
        fairness=fairness,
        utility=BeforeAndAfter(
            id=utility.id,
            title=utility.title,
            before=before.utility[utility.id],
            after=after.utility[utility.id],
        ),
        flags=list(after.flags),
    )
