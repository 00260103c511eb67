"""Tasks: pure work that any worker can do, and what is kept of it."""

import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel

from forsetiml.schema import Floats
from forsetiml.storage.records import AnalysisRecord, FileHashes, JobRecord, TaskRecord
from forsetiml.storage.store import Transaction
from forsetiml.tables.table import Table

S = TypeVar("S", bound=BaseModel)
R = TypeVar("R", bound=BaseModel)


@dataclass(frozen=True)
class Inputs:
    """A task's files: the one named `table` as a table, and the others as they are."""

    table: Table
    files: Mapping[str, bytes]

    def array(self, name: str) -> Floats:
        """A file that `array_file` made."""
        values: Floats = np.load(io.BytesIO(self.files[name]))
        return values


def array_file(values: Floats) -> bytes:
    np.save(file := io.BytesIO(), values)
    return file.getvalue()


@dataclass(frozen=True)
class Output(Generic[R]):
    result: R
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Completion(Generic[S, R]):
    """A finished task, inside the transaction that marks it done."""

    session: Transaction
    job: JobRecord
    spec: S
    result: R
    files: FileHashes

    @property
    def analysis(self) -> AnalysisRecord:
        return self.job.analysis

    def follow_with(self, *tasks: "Task") -> None:
        add_tasks(self.job, tasks)


def keep_as_analysis_result(done: Completion[Any, Any]) -> None:
    done.analysis.result = done.result.model_dump(mode="json")
    done.analysis.files = {**done.analysis.files, **done.files}


@dataclass(frozen=True)
class TaskKind(Generic[S, R]):
    name: str
    """Stored with each task, so that another process can resume it."""
    spec_type: type[S]
    work: Callable[[S, Inputs], Output[R]]
    """A module-level function that touches neither the database nor the disk."""
    keep: Callable[[Completion[S, R]], None] = keep_as_analysis_result

    def task(self, label: str, spec: S, files: FileHashes | None = None) -> "Task":
        """One task of this kind. It gets its data set's table beside `files`."""
        return Task(self.name, label, spec, files or {})


@dataclass(frozen=True)
class Task:
    kind: str
    label: str
    spec: BaseModel
    files: FileHashes


def add_tasks(job: JobRecord, tasks: Iterable[Task]) -> None:
    table = job.analysis.dataset.files["table"]
    for task in tasks:
        job.tasks.append(
            TaskRecord(
                position=len(job.tasks),
                kind=task.kind,
                label=task.label,
                spec=task.spec.model_dump(mode="json"),
                files={"table": table, **task.files},
            )
        )
