"""The order of an analysis's steps, written once for whoever drives it. It knows no storage."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, MutableMapping
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import numpy as np
from pydantic import BaseModel, Field

from forsetiml.errors import ForsetiError, InputError
from forsetiml.logs import log_unexpected
from forsetiml.schema import Floats, Result, Spec
from forsetiml.tables.table import Table
from forsetiml.threads import one_thread

if TYPE_CHECKING:
    from forsetiml.analyses.experiment.results import Run
    from forsetiml.analyses.experiment.spec import RunSpec
    from forsetiml.present.report import Origin, Report

S = TypeVar("S", bound=BaseModel)
K = TypeVar("K", bound=BaseModel)
R = TypeVar("R", bound=BaseModel)
T = TypeVar("T")

Handles = dict[str, str]
"""Files by name. Only the driver can turn a handle into bytes."""

_USE_LESS = "Try fewer rows or columns, or a smaller model."


@dataclass(frozen=True)
class Inputs:
    table: Table
    files: Mapping[str, bytes]
    memo: dict[Any, Any] = field(default_factory=dict)
    refits: dict[str, bytes] = field(default_factory=dict)
    """By run id, the stored models that the task had to fit again."""

    def array(self, name: str) -> Floats:
        """A file that `array_file` made."""
        values: Floats = np.load(io.BytesIO(self.files[name]))
        return values

    def prepared(self, make: Callable[[Table, S], T], spec: S) -> T:
        """`make(table, spec)`, which tasks that run one after another in a process share."""
        if (key := (make, spec.model_dump_json())) not in self.memo:
            self.memo[key] = make(self.table, spec)
        made: T = self.memo[key]
        return made


def array_file(values: Floats) -> bytes:
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


@dataclass(frozen=True)
class Output(Generic[R]):
    result: R
    files: Mapping[str, bytes] = field(default_factory=dict)
    refits: Mapping[str, bytes] = field(default_factory=dict)


class Failure(Result):
    message: str
    field: str | None = None
    bad_input: bool = False

    @classmethod
    def of(cls, error: Exception) -> Self:
        if isinstance(error, ForsetiError):
            bad_input = isinstance(error, InputError)
            return cls(message=error.message, field=error.field, bad_input=bad_input)
        if isinstance(error, MemoryError):
            return cls(message=f"This step ran out of memory. {_USE_LESS}")
        log_unexpected(error)
        return cls(message=f"Unexpected {type(error).__name__}: {error}")

    @classmethod
    def of_deaths(cls, times: int) -> Self:
        return cls(
            message=f"The process running this step died {times} times, most likely for lack of "
            f"memory. {_USE_LESS}"
        )

    def as_error(self) -> ForsetiError:
        return (InputError if self.bad_input else ForsetiError)(self.message, self.field)


class CachedTask(Spec):
    """A task whose stored result answers the same request again."""

    version: str = Field(default_factory=lambda: version("forsetiml"))
    """Keeps a result of an earlier release from being reused."""


@dataclass(frozen=True)
class TaskKind(Generic[S, R]):
    name: str
    """Stored with each task, so that another process can resume it."""
    spec_type: type[S]
    result_type: type[R]
    work: Callable[[S, Inputs], Output[R]]
    """A module-level function that touches neither the database nor the disk."""

    def task(self, label: str, spec: S, files: Handles | None = None) -> "Task":
        """One task of this kind. It gets the table beside `files`."""
        return Task(self, label, spec, files or {})

    def perform(self, spec: S, inputs: Inputs) -> Output[R]:
        # One thread a task: cores are never oversubscribed, and sums keep their order.
        with one_thread():
            return replace(self.work(spec, inputs), refits=inputs.refits)


@dataclass(frozen=True)
class Task:
    kind: TaskKind[Any, Any]
    label: str
    spec: Any
    files: Handles


@dataclass(frozen=True)
class Done:
    """A finished task's spec and output."""

    spec: Any
    result: Any
    files: Handles = field(default_factory=dict)


@dataclass(frozen=True)
class SavedRun:
    run: "Run"
    spec: "RunSpec"
    files: Handles


@dataclass
class State(Generic[S, K]):
    """All there is to one analysis. A driver may store it between any two calls."""

    title: str
    spec: S
    known: K
    """The plan, and what the tasks have added to it."""
    files: Handles = field(default_factory=dict)
    runs: MutableMapping[str, SavedRun] = field(default_factory=dict)
    """By id, the baseline first."""
    failed: list[tuple[str, Failure]] = field(default_factory=list)
    """The failed tasks' labels and reasons, which the driver fills in."""

    def learn(self, **changes: Any) -> None:
        self.known = self.known.model_copy(update=changes)


class Workflow(ABC, Generic[S, K, R]):
    """A kind of analysis. The job runner, the Python calls and Airflow all drive it."""

    spec_type: type[S]
    known_type: type[K]
    task_kinds: tuple[TaskKind[Any, Any], ...]
    outlives_failures = False
    """Whether, in the store, it is asked for more tasks while one that failed waits for a retry."""

    def plan(self, table: Table, spec: S) -> State[S, K]:
        """Check the input, which must be quick, and give the state to start from."""
        raise NotImplementedError

    def restored(self, title: str, spec: Any, known: Any, **rest: Any) -> State[S, K]:
        """A state from the JSON of its spec and of what is known."""
        known = known and self.known_type.model_validate(known)
        return State(title, self.spec_type.model_validate(spec), known, **rest)

    @abstractmethod
    def next_tasks(self, state: State[S, K]) -> list[Task]:
        """Tasks that can run side by side; none at the end.

        It is asked once all earlier tasks are done, so the order of finishing cannot matter.
        """

    @abstractmethod
    def absorb(self, state: State[S, K], done: Done) -> None: ...

    def go_on_without(self, state: State[S, K], task: Task, failure: Failure) -> bool:
        """Where nobody can be asked: leave a failed task out, if the rest has a meaning."""
        return False

    @abstractmethod
    def result(self, state: State[S, K]) -> R | None:
        """None while there is nothing to report."""

    def known_for_run(self, known: Any, run_id: str) -> Any:
        """Of the JSON of what is known, the part that holds a run's plan."""
        return known

    def report(self, result: R, origin: "Origin") -> "Report":
        raise InputError("There is no report for this kind of analysis.")


class OneTask(Workflow[S, Any, R]):
    """An analysis that is a single task, whose spec and result are its own.

    Until the task is done, what is known is None.
    """

    def __init__(self, kind: TaskKind[S, R], label: str | None = None) -> None:
        self.kind, self.label = kind, label or kind.name.capitalize()
        self.spec_type, self.known_type, self.task_kinds = kind.spec_type, kind.result_type, (kind,)

    def next_tasks(self, state: State[S, Any]) -> list[Task]:
        return [] if state.known else [self.kind.task(self.label, state.spec, state.files)]

    def absorb(self, state: State[S, Any], done: Done) -> None:
        state.known, state.files = done.result, state.files | done.files

    def result(self, state: State[S, Any]) -> R | None:
        known: R | None = state.known
        return known
