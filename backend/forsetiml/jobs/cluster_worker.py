"""What a Dask worker does for the cluster executor."""

import pickle
import threading
from dataclasses import replace
from importlib.metadata import version

import distributed

from forsetiml.analyses.workflow import Failure
from forsetiml.jobs.worker import Assignment, Outcome, forget_tables, holds_table, perform

RECEIPTS = "forsetiml-tables"
"""The topic of Dask's event log that says which worker was sent which table."""

# Thread limits, kept tables and CPU time belong to the whole process.
one_at_a_time = threading.Lock()
_unread: dict[str, bytes] = {}


def has_table(table_hash: str) -> bool:
    return table_hash in _unread or holds_table(table_hash)


def receive_table(table_hash: str, parquet: bytes, dask_worker: distributed.Worker) -> None:
    """Runs on the worker's event loop, so the reading is left to the next task."""
    _unread[table_hash] = parquet
    dask_worker.log_event(RECEIPTS, (dask_worker.address, table_hash))


def drop_tables(table_hashes: list[str]) -> None:
    forget_tables(table_hashes)
    for name in table_hashes:
        _unread.pop(name, None)


def perform_packed(sent_by: str, topic: str, packed: bytes) -> tuple[str, Outcome]:
    """The worker's address and the outcome. Progress goes to the event log under `topic`."""
    worker = distributed.get_worker()
    if (installed := version("forsetiml")) != sent_by:
        message = f"A Dask worker has ForsetiML {installed}. Install {sent_by} on every worker."
        return worker.address, Failure(message=message)
    assignment: Assignment = pickle.loads(packed)

    def report(fraction: float, step: str) -> None:
        worker.log_event(topic, (assignment.task_id, float(fraction), step))

    with one_at_a_time:
        report(0.0, "")
        if parquet := _unread.get(assignment.table_hash):
            assignment = replace(assignment, files={**assignment.files, "table": parquet})
        outcome = perform(assignment, report)
        if parquet:
            _unread.pop(assignment.table_hash, None)
    return worker.address, outcome
