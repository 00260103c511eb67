"""The one object that every use case works on."""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property, lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from forsetiml.extras import require_extra
from forsetiml.jobs.executors import Executor, ThreadExecutor
from forsetiml.jobs.processes import ProcessExecutor
from forsetiml.jobs.runner import Runner
from forsetiml.jobs.worker import loaded_tables
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.store import GraphStore
from forsetiml.settings import Settings
from forsetiml.storage.records import AnalysisRecord, DatasetRecord
from forsetiml.storage.store import Store, find
from forsetiml.tables.table import Table

P = ParamSpec("P")
T = TypeVar("T")

_CACHED_RESULTS = 2


def cached_in_memory(
    load: Callable[Concatenate["Workbench", P], T],
) -> Callable[Concatenate["Workbench", P], T]:
    """Keep a function's latest results on the workbench, until anything is deleted."""
    loading = threading.RLock()  # a page asks several things at once, and one load serves them all

    @wraps(load)
    def remembered(bench: "Workbench", /, *args: P.args, **kwargs: P.kwargs) -> T:
        cached: Callable[..., T] = bench.memory.setdefault(load, lru_cache(_CACHED_RESULTS)(load))
        with loading:
            return cached(bench, *args, **kwargs)

    return remembered


class Workbench:
    """An open home folder and the means to run jobs on it."""

    def __init__(self, settings: Settings, *, parallel: bool = False, serves: bool = False) -> None:
        """`parallel` runs tasks in worker processes; `serves` also warms them and resumes jobs."""
        self.settings = settings
        self.store = Store(settings)
        self.store.tidy()
        executor = _executor(settings, parallel or serves, warm=serves)
        self.runner = Runner(self.store, executor, adopts=serves)
        self.on_close = ExitStack()
        """Callbacks that run last before the store closes."""
        self.memory: dict[object, Any] = {}
        self._at_hand: dict[str, Table] = {}
        self.downloads: dict[str, tuple[float, str]] = {}
        """By public data set, the share that has arrived and the step in words."""

    def table(self, dataset_id: str) -> Table:
        return self._table(self._table_hash(dataset_id))

    def _table_hash(self, dataset_id: str) -> str:
        with self.store.reading() as session:
            return find(session, DatasetRecord, dataset_id).files["table"]

    @cached_in_memory
    def _table(self, table_hash: str) -> Table:
        from forsetiml.tables.reading.parquet import from_parquet  # History needs no pandas

        table = self._at_hand.get(table_hash) or from_parquet(self.store.files.read(table_hash))
        loaded_tables[table_hash] = table
        return table

    def remember_table(self, table_hash: str, table: Table) -> None:
        """One that was just stored need not be loaded for its first use."""
        self._at_hand[table_hash] = table
        self._table(table_hash)
        self._at_hand.pop(table_hash, None)

    def delete(self, kind: type[DatasetRecord | AnalysisRecord], record_id: str) -> None:
        """Remove a record with all that it owns, from the disk and from memory."""
        table_hash = self._table_hash(record_id) if kind is DatasetRecord else None
        self.store.delete(kind, record_id)
        self.memory.clear()
        if table_hash:
            self.runner.forget_table(table_hash)

    @cached_property
    def graph(self) -> GraphStore:
        """Opened on first use, so that trouble with Neo4j touches nothing but the advice."""
        return open_graph(self.settings)

    def close(self) -> None:
        with ExitStack() as closing:
            closing.callback(self.store.close)
            closing.enter_context(self.on_close)
            closing.callback(self.runner.close)
            if "graph" in vars(self):
                self.graph.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _executor(settings: Settings, parallel: bool, warm: bool) -> Executor:
    if settings.dask_scheduler:
        require_extra("dask", "FORSETIML_DASK_SCHEDULER")
        from forsetiml.jobs.cluster import DaskExecutor  # Dask is slow to import

        return DaskExecutor(settings.dask_scheduler)
    return ProcessExecutor(settings.workers, warm) if parallel else ThreadExecutor()
