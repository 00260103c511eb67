"""What each method has done on a data set, to show beside the advice."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import contains_eager, undefer

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.knowledge.advice import Advice, BeforeAndAfter, Measurement, MethodAdvice
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.mitigation.registry import METHODS
from forsetiml.schema import ProblemKind
from forsetiml.storage.records import AnalysisRecord, RunRecord
from forsetiml.tables.roles.spec import Roles
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.experiments import KIND

Advised = TypeVar("Advised", bound=MethodAdvice)

_UTILITY: dict[ProblemKind, str] = {"classification": "accuracy", "regression": "rmse"}
# A gap under other values of these roles is a gap between other people, or in another outcome.
_DEFINING_ROLES = {
    *("problem", "target", "favorable", "sensitive", "cuts", "unprivileged", "reference"),
    *("unknown", "no_answer", "answer", "where", "person", "no_person", "weight", "count"),
    "rules",
}


def with_measurements(bench: Workbench, advice: Advice, dataset_id: str, roles: Roles) -> Advice:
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
