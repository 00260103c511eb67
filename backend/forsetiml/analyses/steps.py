"""A workflow whose steps are other workflows."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field

from forsetiml.analyses.workflow import (
    Done,
    Failure,
    Inputs,
    OneTask,
    Output,
    R,
    S,
    State,
    Task,
    TaskKind,
    Workflow,
)
from forsetiml.schema import Result, Spec


class Wanted(NamedTuple):
    name: str
    """Under which its result is found."""
    kind: str
    """Which of the workflows it is."""
    title: str
    spec: BaseModel


class Step(Result):
    """A step's state. Its files and runs are among those of the whole."""

    kind: str
    title: str
    spec: dict[str, Any]
    known: dict[str, Any] | None = None
    planned: bool
    run_ids: list[str] = Field(default_factory=list)
    labels: list[str] = Field(default_factory=list)
    """Of the tasks that it has handed out."""
    awaited: list[str] = Field(default_factory=list)
    """The digests of those that have given nothing yet."""
    ended: bool = False


class Steps(Result):
    steps: dict[str, Step] = Field(default_factory=dict)


class StepToPlan(Spec):
    spec: dict[str, Any]


class StepPlan(Result):
    spec: dict[str, Any]
    known: dict[str, Any] | None


def _stored(state: State[Any, Any]) -> dict[str, Any]:
    known = state.known and state.known.model_dump(mode="json", exclude_computed_fields=True)
    return {"spec": state.spec.model_dump(mode="json"), "known": known}


def _plan(workflow: Workflow[Any, Any, Any], step: StepToPlan, inputs: Inputs) -> Output[StepPlan]:
    """A task, since planning reads the table."""
    state = workflow.plan(inputs.table, workflow.spec_type.model_validate(step.spec))
    return Output(StepPlan(**_stored(state)))


Known = TypeVar("Known", bound=Steps)


def _digest(spec: BaseModel) -> str:
    return hashlib.sha256(spec.model_dump_json().encode()).hexdigest()[:16]


class Sequential(Workflow[S, Known, R]):
    """Runs other kinds of analysis in turn. One that fails waits for a retry; the rest go on."""

    outlives_failures = True

    def __init__(self, **workflows: Workflow[Any, Any, Any]) -> None:
        self.workflows = workflows
        self._planning = {
            kind: TaskKind(f"plan of {kind}", StepToPlan, StepPlan, partial(_plan, workflow))
            for kind, workflow in workflows.items()
            if not isinstance(workflow, OneTask)  # a single task checks its own input
        }
        of_steps = (each for workflow in workflows.values() for each in workflow.task_kinds)
        self.task_kinds = (*self._planning.values(), *of_steps)

    @abstractmethod
    def steps(self, state: State[S, Known], results: Mapping[str, Any]) -> Iterable[Wanted]:
        """Those that the results so far call for, in order. Each name is run once."""

    def results(self, state: State[S, Known]) -> dict[str, Any]:
        """By step, of those that have one so far."""
        found = {
            name: self.workflows[step.kind].result(self._state_of(state, name))
            for name, step in state.known.steps.items()
            if step.planned
        }
        return {name: result for name, result in found.items() if result is not None}

    def known_for_run(self, known: Any, run_id: str) -> Any:
        steps = Steps.model_validate(known).steps.values()
        return next(step.known for step in steps if run_id in step.run_ids)

    def failures(self, state: State[S, Known]) -> dict[str, Failure]:
        """By step, of those that a failed task holds up."""
        return {
            name: failure
            for name, step in state.known.steps.items()
            for label, failure in state.failed
            if step.awaited and label in step.labels
        }

    def next_tasks(self, state: State[S, Known]) -> list[Task]:
        for name in list(state.known.steps):
            if tasks := self._hand_out(state, name):
                return tasks
        for name, kind, title, spec in self.steps(state, self.results(state)):
            if name not in state.known.steps:
                planned = kind not in self._planning
                step = Step(
                    kind=kind, title=title, spec=spec.model_dump(mode="json"), planned=planned
                )
                state.learn(steps=state.known.steps | {name: step})
                return self.next_tasks(state)
        return []

    def _hand_out(self, state: State[S, Known], name: str) -> list[Task]:
        step = state.known.steps[name]
        if step.ended or step.awaited:
            return []
        if step.planned:
            with self._changing(state, name) as (workflow, own):
                tasks = workflow.next_tasks(own)
            if isinstance(workflow, OneTask):
                tasks = [each.kind.task(step.title, each.spec, each.files) for each in tasks]
        else:
            tasks = [self._planning[step.kind].task(step.title, StepToPlan(spec=step.spec))]
        labels = [*step.labels, *(task.label for task in tasks)]
        awaited = [_digest(task.spec) for task in tasks]
        _update(state, name, labels=labels, awaited=awaited, ended=not tasks)
        return tasks

    def absorb(self, state: State[S, Known], done: Done) -> None:
        name = _awaiting(state, done.spec)
        if isinstance(done.result, StepPlan):
            _update(state, name, planned=True, **dict(done.result))
        else:
            with self._changing(state, name) as (workflow, own):
                workflow.absorb(own, done)
        _stop_awaiting(state, name, done.spec)

    def go_on_without(self, state: State[S, Known], task: Task, failure: Failure) -> bool:
        name = _awaiting(state, task.spec)
        if state.known.steps[name].planned:
            with self._changing(state, name) as (workflow, own):
                left_out = workflow.go_on_without(own, task, failure)
            if left_out:
                _stop_awaiting(state, name, task.spec)
                return True
        return bool(self.results(state))

    def _state_of(self, state: State[S, Known], name: str) -> State[Any, Any]:
        step, prefix, files = state.known.steps[name], f"{name}/", state.files.items()
        return self.workflows[step.kind].restored(
            step.title,
            step.spec,
            step.known,
            files={key.removeprefix(prefix): held for key, held in files if key.startswith(prefix)},
            runs={run_id: state.runs[run_id] for run_id in step.run_ids},
            failed=[each for each in state.failed if each[0] in step.labels],
        )

    @contextmanager
    def _changing(
        self, state: State[S, Known], name: str
    ) -> Iterator[tuple[Workflow[Any, Any, Any], State[Any, Any]]]:
        """What is done to the step's state is done to the whole."""
        step, own = state.known.steps[name], self._state_of(state, name)
        yield self.workflows[step.kind], own
        state.files |= {f"{name}/{key}": held for key, held in own.files.items()}
        state.runs.update({key: run for key, run in own.runs.items() if key not in step.run_ids})
        _update(state, name, run_ids=list(own.runs), **_stored(own))


def _update(state: State[Any, Known], name: str, **changes: Any) -> None:
    steps = state.known.steps
    state.learn(steps=steps | {name: steps[name].model_copy(update=changes)})


def _awaiting(state: State[Any, Known], spec: BaseModel) -> str:
    digest = _digest(spec)
    return next(name for name, step in state.known.steps.items() if digest in step.awaited)


def _stop_awaiting(state: State[Any, Known], name: str, spec: BaseModel) -> None:
    awaited = list(state.known.steps[name].awaited)
    awaited.remove(_digest(spec))
    _update(state, name, awaited=awaited)
