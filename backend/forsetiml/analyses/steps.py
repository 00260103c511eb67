"""A workflow whose steps are other workflows."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pydantic import Field

from forsetiml.analyses.workflow import Done, Failure, R, S, State, Task, Workflow
from forsetiml.schema import Result


class Step(Result):
    """A step's state. Its files and runs are among those of the whole."""

    title: str
    spec: dict[str, Any]
    known: dict[str, Any] | None
    run_ids: list[str] = Field(default_factory=list)
    labels: list[str] = Field(default_factory=list)
    """Of the tasks that it has handed out."""

    @classmethod
    def of(cls, state: State[Any, Any], labels: list[str]) -> "Step":
        known = state.known and state.known.model_dump(mode="json")
        spec, run_ids = state.spec.model_dump(mode="json"), list(state.runs)
        return cls(title=state.title, spec=spec, known=known, run_ids=run_ids, labels=labels)


class Steps(Result):
    steps: dict[str, Step]
    ended: int = 0
    """How many of them are finished or skipped."""


class Sequential(Workflow[S, Steps, R]):
    """Runs `workflows` in turn. A subclass plans each of them, and joins their results."""

    known_type = Steps

    def __init__(self, **workflows: Workflow[Any, Any, Any]) -> None:
        self.workflows = workflows
        self.task_kinds = tuple(kind for each in workflows.values() for kind in each.task_kinds)

    def planned(self, title: str, spec: S, **states: State[Any, Any]) -> State[S, Steps]:
        steps = {name: Step.of(state, []) for name, state in states.items()}
        return State(title, spec, Steps(steps=steps))

    def wants(self, name: str, earlier: Mapping[str, Any]) -> bool:
        """Whether to run a step, given the results of those before it."""
        return True

    def results(self, state: State[S, Steps]) -> dict[str, Any]:
        """By step, of those that have one so far."""
        found = {
            name: self.workflows[name].result(self._state_of(state, name))
            for name in list(state.known.steps)
        }
        return {name: result for name, result in found.items() if result is not None}

    def next_tasks(self, state: State[S, Steps]) -> list[Task]:
        for name in list(state.known.steps)[state.known.ended :]:
            earlier = {step: each for step, each in self.results(state).items() if step != name}
            if self.wants(name, earlier):
                with self._current(state) as (workflow, own, labels):
                    tasks = workflow.next_tasks(own)
                    labels += [task.label for task in tasks]
                if tasks:
                    return tasks
            state.learn(ended=state.known.ended + 1)
        return []

    def absorb(self, state: State[S, Steps], done: Done) -> None:
        with self._current(state) as (workflow, own, _):
            workflow.absorb(own, done)

    def go_on_without(self, state: State[S, Steps], task: Task, failure: Failure) -> bool:
        with self._current(state) as (workflow, own, _):
            return workflow.go_on_without(own, task, failure)

    def _state_of(self, state: State[S, Steps], name: str) -> State[Any, Any]:
        workflow, step, prefix = self.workflows[name], state.known.steps[name], f"{name}/"
        files = state.files.items()
        return workflow.restored(
            step.title,
            step.spec,
            step.known,
            files={key.removeprefix(prefix): held for key, held in files if key.startswith(prefix)},
            runs={run_id: state.runs[run_id] for run_id in step.run_ids},
            failed=[each for each in state.failed if each[0] in step.labels],
        )

    @contextmanager
    def _current(
        self, state: State[S, Steps]
    ) -> Iterator[tuple[Workflow[Any, Any, Any], State[Any, Any], list[str]]]:
        """The step that is running; what is done to its state is done to the whole."""
        name, step = list(state.known.steps.items())[state.known.ended]
        own, labels = self._state_of(state, name), list(step.labels)
        yield self.workflows[name], own, labels
        state.files |= {f"{name}/{key}": held for key, held in own.files.items()}
        state.runs.update({key: run for key, run in own.runs.items() if key not in step.run_ids})
        state.learn(steps=state.known.steps | {name: Step.of(own, labels)})
