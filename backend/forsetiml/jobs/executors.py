"""Where tasks run: in warm worker processes, or in this one."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Collection
from concurrent.futures import Future
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Protocol

from pebble import ProcessPool

from forsetiml.jobs.worker import Assignment, Outcome, forget_tables, perform
from forsetiml.memory import collect_less_often

Report = tuple[str, float, str]
"""A task's id, its share done and its current step."""

_WORKER_NICENESS = 5
_LONGEST_STEP = 200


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


class ProcessExecutor:
    """Cancelling a future ends its process, so the core is free at once."""

    def __init__(self, workers: int) -> None:
        self.capacity = workers
        # A fork after an XGBoost fit hangs.
        self._context = multiprocessing.get_context("spawn")
        # A bare pipe, as a worker that is killed could keep a queue's lock forever.
        self._receiver, self._sender = self._context.Pipe(duplex=False)
        self._pool = self._new_pool()

    def _new_pool(self) -> ProcessPool:
        return ProcessPool(
            self.capacity, initializer=_start_worker, initargs=[self._sender], context=self._context
        )

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        # Pebble gives up for good when an idle worker is killed, as the kernel does for memory.
        if not self._pool.active:
            self._replace_pool()
        return self._pool.schedule(_perform_in_worker, args=[assignment])

    def reports(self) -> list[Report]:
        reports = []
        while self._receiver.poll():
            reports.append(self._receiver.recv())
        return reports

    def forget(self, table_hashes: Collection[str]) -> None:
        self._replace_pool()  # a pool cannot address each of its workers

    def close(self) -> None:
        self._stop_pool()
        self._receiver.close()
        self._sender.close()

    def _replace_pool(self) -> None:
        self._stop_pool()
        self._pool = self._new_pool()

    def _stop_pool(self) -> None:
        self._pool.stop()
        self._pool.join()


_sender: Connection


def _start_worker(sender: Connection) -> None:
    global _sender
    _sender = sender
    collect_less_often()
    os.environ["OMP_NUM_THREADS"] = "1"  # for libraries that a task loads later, such as torch
    os.nice(_WORKER_NICENESS)  # the server answers first
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _perform_in_worker(assignment: Assignment) -> Outcome:
    def report(fraction: float, step: str) -> None:
        # Short messages are written in one piece, so workers cannot interleave.
        _sender.send((assignment.task_id, fraction, step[:_LONGEST_STEP]))

    return perform(assignment, report)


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
