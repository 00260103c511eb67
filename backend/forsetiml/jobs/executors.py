"""What carries tasks to where they run, and the executor that runs them in this process."""

import threading
from collections.abc import Collection
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Protocol

from forsetiml.jobs.worker import Assignment, Outcome, forget_tables, perform

Report = tuple[str, float, str]
"""A task's id, its share done and its current step."""


class Executor(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks can run at once."""

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        """The future raises only where the worker was lost."""

    def reports(self) -> list[Report]:
        """Progress since the last call."""

    def forget(self, table_hashes: Collection[str]) -> None:
        """Drop these tables from the workers' memory. Called only while no task runs."""

    def close(self) -> None: ...


class ThreadExecutor:
    """For a command with a single task, which should not wait for processes to start."""

    capacity = 1

    def __init__(self) -> None:
        self._reports: SimpleQueue[Report] = SimpleQueue()

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_running_or_notify_cancel()
        # A daemon, so that an interrupted command exits without finishing the task.
        threading.Thread(target=self._run, args=(assignment, future), daemon=True).start()
        return future

    def _run(self, assignment: Assignment, future: Future[Outcome]) -> None:
        def report(fraction: float, step: str) -> None:
            self._reports.put((assignment.task_id, fraction, step))

        future.set_result(perform(assignment, report))

    def reports(self) -> list[Report]:
        return [self._reports.get() for _ in range(self._reports.qsize())]

    def forget(self, table_hashes: Collection[str]) -> None:
        forget_tables(table_hashes)

    def close(self) -> None:
        pass
