"""The thread that moves this process's jobs from waiting to done."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import object_session

from forsetiml.analyses.registry import workflow_of
from forsetiml.analyses.workflow import Done, Failure, Output, Task, Workflow
from forsetiml.errors import UnavailableError
from forsetiml.jobs.executors import Executor
from forsetiml.jobs.state import add_tasks, changing, go_on, store_refits
from forsetiml.jobs.status import UNFINISHED
from forsetiml.jobs.worker import Assignment, Outcome, TableNeeded
from forsetiml.logs import log_unexpected
from forsetiml.provenance import new_id
from forsetiml.storage.records import AnalysisRecord, JobRecord, TaskRecord, now
from forsetiml.storage.store import Store, Transaction

LEASE = timedelta(seconds=15)
MAX_ATTEMPTS = 3
_LEASE_RENEWAL_SECONDS = 3.0
_POLL_SECONDS = 0.2
_RETRY_SECONDS = 1.0


@dataclass(frozen=True)
class _Flight:
    job_id: str
    assignment: Assignment
    future: Future[Outcome]


class Runner:
    """The records are the only truth, so another process can cancel a job or take it over."""

    def __init__(
        self,
        store: Store,
        executor: Executor,
        adopts: bool,
        workflow_of: Callable[[str], Workflow[Any, Any, Any]] = workflow_of,
    ) -> None:
        self._store = store
        self._executor = executor
        self._workflow_of = workflow_of
        self._adopts = adopts
        self._owner = new_id()
        self._flights: dict[str, _Flight] = {}
        self._enqueued: set[str] = set()
        self._deleted_tables: set[str] = set()
        self.held_up: str | None = None
        """Why no job can go on at the moment."""
        self._renewed = -_LEASE_RENEWAL_SECONDS
        self._wake = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._loop, name="jobs", daemon=True)
        self._thread.start()

    def enqueue(
        self, session: Transaction, analysis: AnalysisRecord, title: str, tasks: Iterable[Task]
    ) -> JobRecord:
        """Add a job to the transaction; it starts once that commits."""
        job = JobRecord(
            title=title, analysis=analysis, lease_owner=self._owner, lease_until=now() + LEASE
        )
        add_tasks(job, tasks)
        session.add(job)
        session.flush()
        if not self._adopts:
            self._enqueued.add(job.id)
        return job

    def take_over(self, job: JobRecord) -> None:
        """Make a job this process's, unless another one is alive and working on it."""
        if job.lease_until <= now():
            for task in job.tasks:
                if task.state == "running" and task.id not in self._flights:
                    self._retry_or_fail(task)
            job.lease_owner, job.lease_until = self._owner, now() + LEASE

    def forget_table(self, table_hash: str) -> None:
        """Have the workers drop a table, as soon as none of them is busy."""
        self._deleted_tables.add(table_hash)

    def close(self) -> None:
        """Stop the workers and leave unfinished jobs for the next server to resume."""
        self._closing = True
        self._wake.set()
        self._thread.join()
        self._executor.close()
        with self._store.writing() as session:
            for task in session.scalars(self._own_tasks(*UNFINISHED)):
                task.job.lease_until = now()
                if task.state == "running":
                    task.state, task.attempts = "waiting", task.attempts - 1

    def _loop(self) -> None:
        while not self._closing:
            self._wake.clear()
            try:
                self._renew_leases()
                self._record_progress()
                self._land_finished()
                self._drop_cancelled()
                self._forget_deleted()
                self._start_waiting()
                self.held_up = None
            except UnavailableError as error:
                self.held_up = error.message
                time.sleep(_RETRY_SECONDS)
            except Exception as error:
                log_unexpected(error)
                time.sleep(_RETRY_SECONDS)
            self._wake.wait(_POLL_SECONDS)

    def _own_tasks(self, *states: str) -> Select[TaskRecord]:
        return (
            select(TaskRecord)
            .join(JobRecord)
            .where(JobRecord.lease_owner == self._owner, TaskRecord.state.in_(states))
            .order_by(JobRecord.created_at, TaskRecord.position)
        )

    def _renew_leases(self) -> None:
        if time.monotonic() - self._renewed < _LEASE_RENEWAL_SECONDS:
            return
        self._renewed = time.monotonic()
        unfinished = select(TaskRecord.job_id).where(TaskRecord.state.in_(UNFINISHED))
        with self._store.writing() as session:
            for job in session.scalars(select(JobRecord).where(JobRecord.id.in_(unfinished))):
                if job.lease_owner == self._owner:
                    job.lease_until = now() + LEASE
                # A command takes its job back from a server that adopted it and then stopped.
                elif self._adopts or job.id in self._enqueued:
                    self.take_over(job)

    def _record_progress(self) -> None:
        latest = {task_id: (share, step) for task_id, share, step in self._executor.reports()}
        if latest:
            with self._store.writing() as session:
                for task in session.scalars(self._own_tasks("running")):
                    if task.id in latest:
                        task.progress, task.step = latest[task.id]

    def _drop_cancelled(self) -> None:
        if self._flights:
            with self._store.reading() as session:
                wanted = {task.id for task in session.scalars(self._own_tasks("running"))}
            for task_id in self._flights.keys() - wanted:
                self._flights.pop(task_id).future.cancel()

    def _forget_deleted(self) -> None:
        if not self._flights and (deleted := self._deleted_tables.copy()):
            self._executor.forget(deleted)
            self._deleted_tables -= deleted

    def _has_waiting(self) -> bool:
        with self._store.reading() as session:
            return session.scalar(self._own_tasks("waiting").limit(1)) is not None

    def _start_waiting(self) -> None:
        while self._has_waiting() and len(self._flights) < self._executor.capacity:
            with self._store.writing() as session:
                # The least served job goes first, so an audit does not wait for a whole study.
                busy = Counter(flight.job_id for flight in self._flights.values())
                waiting = session.scalars(self._own_tasks("waiting")).all()
                if not waiting:
                    return
                task = min(waiting, key=lambda task: busy[task.job_id])
                task.state, task.attempts, task.progress = "running", task.attempts + 1, 0.0
                try:
                    self._fly(task.job_id, self._assignment(task))
                except Exception as error:
                    self._fail(task, Failure.of(error))

    def _assignment(self, task: TaskRecord) -> Assignment:
        kinds = self._workflow_of(task.job.analysis.kind).task_kinds
        kind = next(each for each in kinds if each.name == task.kind)
        return Assignment(
            task_id=task.id,
            kind=kind,
            spec=kind.spec_type.model_validate(task.spec),
            table_hash=task.files["table"],
            files={
                purpose: self._store.files.read(name)
                for purpose, name in task.files.items()
                if purpose != "table"
            },
        )

    def _fly(self, job_id: str, assignment: Assignment) -> None:
        # A task that is cancelled and retried at once can still have its first flight.
        if earlier := self._flights.get(assignment.task_id):
            earlier.future.cancel()
        future = self._executor.submit(assignment)
        self._flights[assignment.task_id] = _Flight(job_id, assignment, future)
        future.add_done_callback(lambda _: self._wake.set())

    def _land_finished(self) -> None:
        for task_id, flight in list(self._flights.items()):
            if flight.future.done():
                try:
                    self._land(
                        flight, None if flight.future.exception() else flight.future.result()
                    )
                except Exception as error:
                    self._land(flight, Failure.of(error))
                if self._flights[task_id] is flight:
                    del self._flights[task_id]

    def _land(self, flight: _Flight, outcome: Outcome | None) -> None:
        assignment = flight.assignment
        if isinstance(outcome, TableNeeded):
            files = {**assignment.files, "table": self._store.files.read(assignment.table_hash)}
            self._fly(flight.job_id, replace(assignment, files=files))
            return
        with self._store.writing() as session:
            still_wanted = self._own_tasks("running").where(TaskRecord.id == assignment.task_id)
            if not (task := session.scalar(still_wanted)):
                return
            if isinstance(outcome, Output):
                task.state, task.progress, task.step = "done", 1.0, ""
                store_refits(session, outcome.refits)
                done = Done(assignment.spec, outcome.result, session.write_files(outcome.files))
                workflow = self._workflow_of(task.job.analysis.kind)
                with changing(session, workflow, task.job.analysis) as state:
                    workflow.absorb(state, done)
                    go_on(workflow, state, task.job)
            elif outcome is None:
                self._retry_or_fail(task)
            else:
                self._fail(task, outcome)

    def _retry_or_fail(self, task: TaskRecord) -> None:
        if task.attempts < MAX_ATTEMPTS:
            task.state = "waiting"
        else:
            self._fail(task, Failure.of_deaths(MAX_ATTEMPTS))

    def _fail(self, task: TaskRecord, failure: Failure) -> None:
        task.state, task.failure = "failed", failure.model_dump()
        workflow, session = self._workflow_of(task.job.analysis.kind), object_session(task)
        if workflow.outlives_failures and session:
            with changing(session, workflow, task.job.analysis) as state:
                go_on(workflow, state, task.job)
