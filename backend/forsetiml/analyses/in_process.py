"""Driving a workflow in this process, with nothing stored."""

from collections.abc import Callable
from typing import Any, Generic

from forsetiml.analyses.workflow import (
    Done,
    Failure,
    Handles,
    Inputs,
    K,
    Output,
    R,
    S,
    State,
    Task,
    Workflow,
)
from forsetiml.tables.table import Table


def replay(
    workflow: Workflow[S, K, Any], state: State[S, K], find: Callable[[Task], Done | None]
) -> list[Task]:
    """Go as far as outputs can be found, and give the tasks that have none."""
    while tasks := workflow.next_tasks(state):
        missing = []
        for task in tasks:
            if done := find(task):
                workflow.absorb(state, done)
            else:
                missing.append(task)
        if missing:
            return missing
    return []


class InProcess(Generic[S, K, R]):
    def __init__(self, workflow: Workflow[S, K, R], table: Table, state: State[S, K]) -> None:
        self.workflow, self.table, self.state = workflow, table, state
        self.memo: dict[Any, Any] = {}
        self._contents: dict[str, bytes] = {}

    def finish(self) -> R:
        """Run every task. One that fails raises, unless the workflow can go on without it."""
        while tasks := self.workflow.next_tasks(self.state):
            for task in tasks:
                self.run(task)
        self.memo.clear()
        result = self.workflow.result(self.state)
        assert result is not None
        return result

    def run(self, task: Task) -> None:
        try:
            output = self.perform(task)
        except Exception as error:
            failure = Failure.of(error)
            if not self.workflow.go_on_without(self.state, task, failure):
                raise
            self.state.failed.append((task.label, failure))
        else:
            self.workflow.absorb(self.state, self.done(task, output))

    def perform(self, task: Task) -> Output[Any]:
        inputs = Inputs(self.table, self.contents(task.files), self.memo)
        return task.kind.perform(task.spec, inputs)

    def done(self, task: Task, output: Output[Any]) -> Done:
        handles = {}
        for name, content in output.files.items():
            handles[name] = str(len(self._contents))
            self._contents[handles[name]] = content
        return Done(task.spec, output.result, handles)

    def contents(self, files: Handles) -> dict[str, bytes]:
        return {name: self._contents[handle] for name, handle in files.items()}
