"""The one object that every use case works on."""

from contextlib import ExitStack
from functools import cached_property, lru_cache
from typing import Self

from forsetiml.jobs.executors import Executor, ProcessExecutor, ThreadExecutor
from forsetiml.jobs.runner import Runner
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.store import GraphStore
from forsetiml.settings import Settings
from forsetiml.storage.records import DatasetRecord
from forsetiml.storage.store import Store, find
from forsetiml.tables.parquet import from_parquet
from forsetiml.tables.table import Table

_KEPT_TABLES = 2


class Workbench:
    """An open home folder and the means to run jobs on it."""

    def __init__(self, settings: Settings, *, parallel: bool = False, serves: bool = False) -> None:
        """`parallel` runs tasks in worker processes; `serves` also resumes interrupted jobs."""
        from forsetiml.workbench.task_kinds import TASK_KINDS  # which import this module

        self.settings = settings
        self.store = Store(settings)
        executor: Executor = (
            ProcessExecutor(settings.workers) if parallel or serves else ThreadExecutor()
        )
        self.runner = Runner(self.store, executor, TASK_KINDS, adopts=serves)
        self.on_close = ExitStack()
        """Callbacks that run last before the store closes."""
        self._table_by_hash = lru_cache(_KEPT_TABLES)(
            lambda name: from_parquet(self.store.files.read(name))
        )

    def table(self, dataset_id: str) -> Table:
        with self.store.reading() as session:
            name = find(session, DatasetRecord, dataset_id).files["table"]
        return self._table_by_hash(name)

    @cached_property
    def graph(self) -> GraphStore:
        """Opened on first use, so that trouble with Neo4j touches nothing but the advice."""
        return open_graph(self.settings)

    def close(self) -> None:
        if "graph" in vars(self):
            self.graph.close()
        self.runner.close()
        self.on_close.close()
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
