"""A data set's causal graph, with the user's edits, and the effects on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field, JsonValue
from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.analyses.causal.presenter import causal_figures, causal_waterfall
from forsetiml.analyses.causal.workflow import (
    CAUSAL,
    CausalRequest,
    CausalResult,
    CausalState,
    CausalTask,
    ExplainedRun,
)
from forsetiml.analyses.in_process import replay
from forsetiml.analyses.workflow import Done, State, Task
from forsetiml.causal.analysis import CausalAnalysis
from forsetiml.causal.discovery import Discovery
from forsetiml.causal.edits import EdgeEdit, apply_edit
from forsetiml.causal.graph import CausalGraph
from forsetiml.causal.repair import Repair, repaired
from forsetiml.causal.spec import CausalSpec
from forsetiml.errors import InputError
from forsetiml.jobs.status import UNFINISHED, Job
from forsetiml.present.report import Figure, Finding, WaterfallChart
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, DatasetRecord
from forsetiml.storage.store import find
from forsetiml.tables.roles.preparation import prepare_outcome
from forsetiml.tables.roles.spec import Roles
from forsetiml.workbench.analyses import GRAPH_KIND, RUN_SIGN, cached_answer, start_analysis
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import RolesRevision, get_dataset, merged_roles, replace_roles
from forsetiml.workbench.revisions import merged, require_unchanged
from forsetiml.workbench.runs import get_run, start_on_run

_ANSWER = "causal answer"
"""An analysis made at once, which stays as it is while the data set's graph is edited."""
_SAVED_SINCE_FORMAT_1 = {"format": 2}
_NO_MATTER: dict[str, Any] = {"version": True, "run": {"spec"}}
"""A run's id stands for its spec."""
_ROLES_THAT_MAY_DIFFER = {"static", "changeable", "legitimate", "use_sensitive", "rules"}


class RunChoice(Result):
    id: str
    title: str
    experiment: str


class CausalView(Result):
    spec: CausalSpec | None
    """None until an analysis is started."""
    runs: list[RunChoice]
    """The runs that were trained with the data set's present roles."""
    graph: CausalGraph | None = None
    analysis: CausalAnalysis | None = None
    findings: list[Finding] = Field(default_factory=list)
    """What the analysis says, its conclusion first."""
    figures: dict[str, Figure] = Field(default_factory=dict)
    """Its numbers, each with its unit and the sentence that explains it."""
    waterfall: WaterfallChart | None = None
    report_id: str | None = None
    """The id for the routes of reports, once there is an analysis."""
    job: Job | None = None
    """The job of the first step that has no result."""
    conflict: str | None = None
    """Why the stored spec no longer fits, after a change of roles."""
    repair: Repair | None = None
    """With a conflict, the spec without the statements that cause it, where they do."""
    outdated: bool = False
    """Whether it was made under the defaults of stored format 1. Any change makes it anew."""


class CausalRevision(Spec):
    base: CausalSpec | None
    """The saved spec that the change started from."""
    spec: CausalSpec
    roles: RolesRevision | None = None
    """A change to the roles, such as their static columns, that stands or falls with it."""


@dataclass(frozen=True)
class _Progress:
    discovery: Discovery | None = None
    graph: CausalGraph | None = None
    analysis: CausalResult | None = None
    pending: Task | None = None
    job: Job | None = None
    state: CausalState | None = None


_Lookup = Callable[[Workbench, str, str, CausalTask], tuple[Job, JsonValue] | None]


def causal_view(
    bench: Workbench, dataset_id: str, run_id: str | None = None, *, start: bool = False
) -> CausalView:
    """The stored analysis as far as it is computed; `start` also begins its next step."""
    roles, spec = _roles(bench, dataset_id), _saved_spec(bench, dataset_id)
    runs = _matching_runs(bench, dataset_id, roles)
    if spec is None:
        return CausalView(spec=None, runs=runs)
    _check_run(runs, run_id)
    if earlier := _of_format_1(bench, dataset_id, roles, spec, run_id):
        return CausalView(spec=spec, runs=runs, **_shown(bench, dataset_id, earlier), outdated=True)
    try:
        found = _progress(bench, dataset_id, roles, spec, run_id)
    except InputError as error:
        repair = _repair(bench, dataset_id, roles, spec)
        return CausalView(spec=spec, runs=runs, conflict=error.message, repair=repair)
    job = found.job
    if start and found.pending and not job:
        job = _start(bench, dataset_id, found.pending)
    return CausalView(spec=spec, runs=runs, **_shown(bench, dataset_id, found), job=job)


def _repair(bench: Workbench, dataset_id: str, roles: Roles, spec: CausalSpec) -> Repair | None:
    try:
        repair = repaired(prepare_outcome(bench.table(dataset_id), roles), spec)
    except InputError:  # the roles themselves are at fault
        return None
    return repair if repair.dropped else None


def _shown(bench: Workbench, dataset_id: str, found: _Progress) -> dict[str, Any]:
    with bench.store.reading() as session:
        record = _newest(session, dataset_id, GRAPH_KIND)
        if not (record and (result := found.analysis)):
            return {"graph": found.graph}
        report_id = RUN_SIGN.join(filter(None, (record.id, result.run_id)))
    return {
        "graph": found.graph,
        "analysis": result,
        "findings": result.findings,
        "figures": causal_figures(result, bool(result.run_id)),
        "waterfall": causal_waterfall(result),
        "report_id": report_id,
    }


def save_causal_spec(
    bench: Workbench, dataset_id: str, spec: CausalSpec, run_id: str | None = None
) -> CausalView:
    """In place of whatever is saved."""
    revision = CausalRevision(base=_saved_spec(bench, dataset_id), spec=spec)
    return revise_causal_spec(bench, dataset_id, revision, run_id)


def revise_causal_spec(
    bench: Workbench, dataset_id: str, revision: CausalRevision, run_id: str | None = None
) -> CausalView:
    """Store the user's knowledge and marks if they fit, and start whatever they make necessary."""
    superseded = causal_view(bench, dataset_id, run_id).job
    saved_roles, saved = _roles(bench, dataset_id), _saved_spec(bench, dataset_id)
    spec, roles = revision.spec, saved_roles
    if saved:
        spec = merged(revision.base or CausalSpec(), spec, saved)
    if revision.roles:
        roles = merged_roles(bench.table(dataset_id), saved_roles, revision.roles)
    _progress(bench, dataset_id, roles, spec, None)
    with bench.store.writing() as session:
        dataset = find(session, DatasetRecord, dataset_id)
        require_unchanged(saved, stored_spec(session, dataset_id))
        replace_roles(dataset, saved_roles, roles)
        store_spec(session, dataset, spec)
    view = causal_view(bench, dataset_id, run_id, start=True)
    if (
        superseded
        and superseded.state in UNFINISHED
        and superseded.id != (view.job and view.job.id)
    ):
        bench.store.delete(AnalysisRecord, superseded.analysis_id)
    return view


def edit_causal_graph(bench: Workbench, dataset_id: str, edit: EdgeEdit) -> CausalView:
    """Add, remove or reverse an edge. One that closes a cycle is refused."""
    spec = _saved_spec(bench, dataset_id)
    roles = _roles(bench, dataset_id)
    shown = spec and (
        _of_format_1(bench, dataset_id, roles, spec, None)
        or _progress(bench, dataset_id, roles, spec, None)
    )
    if not (spec and shown and (discovery := shown.discovery)):
        raise InputError("There is no graph to edit until it has been learned.")
    revision = CausalRevision(base=spec, spec=apply_edit(discovery, spec, edit))
    return revise_causal_spec(bench, dataset_id, revision)


def analyze_dataset(
    bench: Workbench,
    dataset_id: str,
    roles: Roles,
    spec: CausalSpec,
    run_id: str | None,
    wait: Callable[[Job], Job],
) -> CausalResult:
    """A whole analysis at once. The graph that the dashboard keeps stays as it is."""
    _check_run(_matching_runs(bench, dataset_id, roles), run_id)
    while (found := _progress(bench, dataset_id, roles, spec, run_id)).pending:
        wait(_start(bench, dataset_id, found.pending)).raise_on_failure()
    assert found.analysis is not None
    assert found.state is not None
    asked, known = (each.model_dump(mode="json") for each in (found.state.spec, found.state.known))
    parent_id = run_id and get_run(bench, run_id).experiment.id
    with bench.store.writing() as session:
        same = (each for each in _records(session, dataset_id, _ANSWER) if each.spec == asked)
        record = next((each for each in same if each.result == known), None) or AnalysisRecord(
            kind=_ANSWER,
            name=found.state.title,
            dataset=find(session, DatasetRecord, dataset_id),
            parent_id=parent_id,
            spec=asked,
            result=known,
        )
        session.add(record)
        session.flush()
        return found.analysis.model_copy(update={"id": record.id})


def _of_format_1(
    bench: Workbench, dataset_id: str, roles: Roles, spec: CausalSpec, run_id: str | None
) -> _Progress | None:
    """The finished analysis that format 1 holds, until its spec is saved again."""
    with bench.store.reading() as session:
        if (record := _newest(session, dataset_id, GRAPH_KIND)) is None or record.result:
            return None
    try:
        roles = roles.model_copy(update={"rules": 1})
        found = _progress(bench, dataset_id, roles, spec, run_id, _answer_of_format_1)
    except InputError:
        return None
    return found if found.analysis else None


def _answer_of_format_1(
    bench: Workbench, dataset_id: str, kind: str, task: CausalTask
) -> tuple[Job, JsonValue] | None:
    """Such a record has another version than the task, and lacks the newer fields."""
    with bench.store.reading() as session:
        for record in _records(session, dataset_id, kind):
            if record.result and record.spec["roles"].get("rules", 1) == 1:
                roles = record.spec["roles"] | {"rules": 1}
                stored = type(task).model_validate(record.spec | {"roles": roles})
                if stored.model_dump(exclude=_NO_MATTER) == task.model_dump(exclude=_NO_MATTER):
                    return Job.of(record.jobs[-1]), record.result
    return None


def _progress(
    bench: Workbench,
    dataset_id: str,
    roles: Roles,
    spec: CausalSpec,
    run_id: str | None,
    lookup: _Lookup = cached_answer,
) -> _Progress:
    """Raises InputError where the spec does not fit the roles."""
    run = ExplainedRun(id=run_id, spec=get_run(bench, run_id).spec) if run_id else None
    state, job = CAUSAL.unchecked(CausalRequest(roles=roles, spec=spec, run=run)), None

    def stored(task: Task) -> Done | None:
        nonlocal job
        job, result = lookup(bench, dataset_id, task.kind.name, task.spec) or (None, None)
        return Done(task.spec, task.kind.result_type.model_validate(result)) if result else None

    if not (pending := replay(CAUSAL, state, stored)):
        return _Progress(
            state.known.discovery, CAUSAL.graph(state), CAUSAL.result(state), state=state
        )
    if not (state.known.discovery or job):
        CAUSAL.plan(bench.table(dataset_id), state.spec)
    return _Progress(state.known.discovery, CAUSAL.graph(state), pending=pending[0], job=job)


def _start(bench: Workbench, dataset_id: str, step: Task) -> Job:
    kind = step.kind.name
    if run := getattr(step.spec, "run", None):
        return start_on_run(bench, kind, run.id, step.spec)
    state: State[Any, Any] = State(kind.capitalize(), step.spec, None)
    return start_analysis(bench, kind, dataset_id, state)


def _records(session: Session, dataset_id: str, kind: str) -> list[AnalysisRecord]:
    """Newest first."""
    query = select(AnalysisRecord).filter_by(dataset_id=dataset_id, kind=kind)
    return list(session.scalars(query.order_by(AnalysisRecord.created_at.desc())))


def _newest(session: Session, dataset_id: str, kind: str) -> AnalysisRecord | None:
    return next(iter(_records(session, dataset_id, kind)), None)


def stored_spec(session: Session, dataset_id: str) -> CausalSpec | None:
    record = _newest(session, dataset_id, GRAPH_KIND)
    return CausalSpec.model_validate(record.spec) if record else None


def store_spec(session: Session, dataset: DatasetRecord, spec: CausalSpec) -> None:
    record = _newest(session, dataset.id, GRAPH_KIND)
    record = record or AnalysisRecord(kind=GRAPH_KIND, name="Causal graph", dataset=dataset)
    record.spec, record.result = spec.model_dump(mode="json"), _SAVED_SINCE_FORMAT_1
    session.add(record)


def _saved_spec(bench: Workbench, dataset_id: str) -> CausalSpec | None:
    with bench.store.reading() as session:
        return stored_spec(session, dataset_id)


def _roles(bench: Workbench, dataset_id: str) -> Roles:
    if (roles := get_dataset(bench, dataset_id).roles) is None:
        raise InputError("Choose the data set's target and sensitive columns first.", "roles")
    return roles


def graph_for(bench: Workbench, dataset_id: str, roles: Roles) -> CausalSpec | None:
    """What the user has said about causes, if it is about these roles."""
    saved, spec = get_dataset(bench, dataset_id).roles, _saved_spec(bench, dataset_id)
    if not (saved and spec and _essence(saved) == _essence(roles)):
        return None
    try:
        CAUSAL.plan(bench.table(dataset_id), CausalRequest(roles=roles, spec=spec))
    except InputError:
        return None
    return spec


def _essence(roles: Roles) -> dict[str, JsonValue]:
    return roles.model_dump(exclude=_ROLES_THAT_MAY_DIFFER)


def _matching_runs(bench: Workbench, dataset_id: str, roles: Roles) -> list[RunChoice]:
    with bench.store.reading() as session:
        return [
            RunChoice(id=run.id, title=run.summary["title"], experiment=experiment.name)
            for experiment in _records(session, dataset_id, "experiment")
            if _essence(Roles.model_validate(experiment.spec["roles"])) == _essence(roles)
            for run in experiment.runs
        ]


def _check_run(runs: list[RunChoice], run_id: str | None) -> None:
    if run_id and all(run.id != run_id for run in runs):
        raise InputError(f"No run {run_id!r} was trained on this data with these roles.", "run_id")
