"""Running tasks in worker processes, which stay warm and keep their latest tables."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Collection
from concurrent.futures import Future, wait
from contextlib import suppress
from importlib import import_module
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from typing import Any

from pebble import ProcessPool

from forsetiml.jobs.executors import Report
from forsetiml.jobs.worker import Assignment, Outcome, forget_tables, perform
from forsetiml.memory import collect_less_often, release_freed_memory

_PRELOAD = "forsetiml.jobs.preload"
_WORKER_NICENESS = 5
_LONGEST_STEP = 200
_LONGEST_WARM_UP_SECONDS = 60


def start_warming() -> bool:
    """Start the process that loads all the code once, so that a copy of it is a warm worker.

    It runs no task itself, as a fork after an XGBoost fit hangs. False where there can be none.
    """
    if sys.platform != "darwin":  # whose system libraries do not survive a fork
        forkserver.set_forkserver_preload([_PRELOAD])
        with suppress(OSError):  # such as a temporary folder whose path is too long for a socket
            forkserver.ensure_running()
            return True
    return False


class _Worker:
    """A pool of one, since a larger pool cannot address each of its processes."""

    def __init__(self, context: Any, sender: Connection, warm: bool) -> None:
        self._options = {
            "initializer": _start_worker,
            "initargs": [sender, warm],
            "context": context,
        }
        self._pool: ProcessPool | None = None
        self.task: Future[Outcome] | None = None
        """Its latest."""
        self.tables: set[str] = set()
        """Those that it was given tasks on, and may still hold."""

    def schedule(self, work: Any, *arguments: object) -> Future[Any]:
        # Pebble gives up for good when an idle worker is killed, as the kernel does for memory.
        if not (self._pool and self._pool.active):
            self.stop()
            self.join()
            self._pool = ProcessPool(1, **self._options)
        return self._pool.schedule(work, args=arguments)

    def stop(self) -> None:
        if self._pool:
            self._pool.stop()

    def join(self) -> None:
        if self._pool:
            self._pool.join()


class ProcessExecutor:
    """Cancelling a future ends its process, so the core is free at once."""

    def __init__(self, workers: int, warm: bool = False) -> None:
        """`warm` waits until all have loaded the code. Else each starts with its first task."""
        self.capacity = workers
        context = multiprocessing.get_context("forkserver" if warm and start_warming() else "spawn")
        # A bare pipe, as a worker that is killed could keep a queue's lock forever.
        self._receiver, self._sender = context.Pipe(duplex=False)
        self._workers = [_Worker(context, self._sender, warm) for _ in range(workers)]
        if warm:
            wait([each.schedule(os.getpid) for each in self._workers], _LONGEST_WARM_UP_SECONDS)

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        def cost(worker: _Worker) -> tuple[bool, bool, bool]:
            busy = worker.task is not None and not worker.task.done()
            restarts = worker.task is not None and worker.task.cancelled()
            return busy, restarts, assignment.table_hash not in worker.tables

        worker = min(self._workers, key=cost)
        worker.tables.add(assignment.table_hash)
        worker.task = worker.schedule(_perform_in_worker, assignment)
        return worker.task

    def reports(self) -> list[Report]:
        reports = []
        while self._receiver.poll():
            reports.append(self._receiver.recv())
        return reports

    def forget(self, table_hashes: Collection[str]) -> None:
        for worker in self._workers:
            if held := worker.tables.intersection(table_hashes):
                worker.tables -= held
                # As a task, it also takes the place of the last one's input and output there.
                worker.schedule(_forget_in_worker, held)

    def close(self) -> None:
        for worker in self._workers:
            worker.stop()
        for worker in self._workers:
            worker.join()
        self._receiver.close()
        self._sender.close()


_sender: Connection


def _start_worker(sender: Connection, warm: bool) -> None:
    global _sender
    _sender = sender
    collect_less_often()
    os.environ["OMP_NUM_THREADS"] = "1"  # for libraries that a task loads later, such as torch
    os.nice(_WORKER_NICENESS)  # the server answers first
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if warm:
        import_module(_PRELOAD)  # a copy has it already


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _perform_in_worker(assignment: Assignment) -> Outcome:
    def report(fraction: float, step: str) -> None:
        # Short messages are written in one piece, so workers cannot interleave.
        _sender.send((assignment.task_id, fraction, step[:_LONGEST_STEP]))

    return perform(assignment, report)


def _forget_in_worker(table_hashes: Collection[str]) -> None:
    forget_tables(table_hashes)
    gc.collect()  # a finished task's objects may still refer to the table, and to each other
    release_freed_memory()
