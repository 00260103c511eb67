"""Running tasks on a Dask distributed cluster."""

import pickle
from collections.abc import Collection
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from queue import SimpleQueue

import distributed

from forsetiml.analyses.workflow import Failure
from forsetiml.errors import UnavailableError
from forsetiml.jobs.cluster_worker import drop_tables, has_table, perform_packed, receive_table
from forsetiml.jobs.executors import Report
from forsetiml.jobs.worker import Assignment, Outcome, TableNeeded
from forsetiml.provenance import new_id

_CONNECT_SECONDS = 5


def connect(address: str) -> distributed.Client:
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, TypeError, ValueError) as error:  # the last two are bad settings
        message = f"The Dask scheduler at {address} cannot be reached: {error}"
        raise UnavailableError(message) from None


class DaskExecutor:
    """Dask cannot stop a task that has started: a cancelled one finishes, and is not fetched.

    TLS is set in Dask's own configuration.
    """

    def __init__(self, address: str) -> None:
        self._address = address
        self._client: distributed.Client | None = None
        self._topic = f"forsetiml-progress-{new_id()}"
        self._reports: SimpleQueue[Report] = SimpleQueue()
        self._asking: dict[str, str] = {}
        """By task, the worker that asked for its table."""

    @property
    def capacity(self) -> int:
        # At least one, as a cluster that grows on demand starts workers for a waiting task.
        return max(len(self._connected().nthreads()), 1)

    def submit(self, assignment: Assignment) -> Future[Outcome]:
        self._reports.put((assignment.task_id, 0.0, "Waiting for a Dask worker"))
        files, asking = dict(assignment.files), self._asking.pop(assignment.task_id, None)
        if (parquet := files.pop("table", None)) and asking:
            self._send_table(asking, assignment.table_hash, parquet)
        # As bytes, so that Dask neither searches the spec for its own types nor logs it.
        remote = self._connected().submit(
            perform_packed,
            version("forsetiml"),
            self._topic,
            pickle.dumps(replace(assignment, files=files)),
            key=f"forsetiml-{new_id()}",
            **({"workers": [asking], "allow_other_workers": True} if asking else {}),
        )
        future: Future[Outcome] = Future()
        future.add_done_callback(lambda _: remote.release())
        remote.add_done_callback(partial(self._deliver, assignment.task_id, future))
        return future

    def _send_table(self, worker: str, table_hash: str, parquet: bytes) -> None:
        """Apart from the task, which Dask may move. If the worker is gone, the next will ask."""
        client = self._connected()
        run = partial(client.run, workers=[worker], on_error="ignore")
        if worker in client.nthreads() and run(has_table, table_hash) == {worker: False}:
            run(receive_table, table_hash, parquet)

    def _deliver(
        self,
        task_id: str,
        future: Future[Outcome],
        remote: "distributed.Future[tuple[str, Outcome]]",
    ) -> None:
        with suppress(InvalidStateError):  # cancelled meanwhile
            try:
                worker, outcome = remote.result()
            except distributed.KilledWorker as killed:  # Dask has tried it again already
                future.set_result(Failure.of_deaths(killed.allowed_failures + 1))
            except distributed.client.FutureCancelledError as lost:
                future.set_exception(lost)
            except Exception as error:
                message = f"The Dask cluster could not run this step: {error!r}"
                future.set_result(Failure(message=message))
            else:
                if isinstance(outcome, TableNeeded):
                    self._asking[task_id] = worker
                future.set_result(outcome)

    def reports(self) -> list[Report]:
        return [self._reports.get() for _ in range(self._reports.qsize())]

    def forget(self, table_hashes: Collection[str]) -> None:
        self._connected().run(drop_tables, list(table_hashes))

    def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    def _connected(self) -> distributed.Client:
        """Connects on first use, so that a cluster that is down holds up nothing but the jobs."""
        if self._client is None or self._client.status != "running":
            self.close()
            self._client = connect(self._address)
            self._client.subscribe_topic(self._topic, lambda event: self._reports.put(event[1]))
        return self._client
