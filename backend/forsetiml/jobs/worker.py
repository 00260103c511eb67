"""What happens where a task runs."""

from collections import OrderedDict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from pydantic import BaseModel

from forsetiml.analyses.workflow import Failure, Inputs, Output, TaskKind
from forsetiml.memory import release_after_growth
from forsetiml.progress import Listener, listening
from forsetiml.tables.table import Table

_CACHED_TABLES = 2
_tables: OrderedDict[str, Table] = OrderedDict()
loaded_tables: WeakValueDictionary[str, Table] = WeakValueDictionary()
"""By hash, what this process holds anyway. A task that runs in it needs no copy of its own."""


@dataclass(frozen=True)
class Assignment:
    """All that a worker needs for one task."""

    task_id: str
    kind: TaskKind[Any, Any]
    spec: BaseModel
    table_hash: str
    files: Mapping[str, bytes]
    """Holds `table` only once a worker has asked for it."""


class TableNeeded:
    """The worker does not hold the table; send the assignment again with it."""


Outcome = Output[Any] | Failure | TableNeeded


def perform(assignment: Assignment, listener: Listener) -> Outcome:
    from forsetiml.tables.reading.parquet import from_parquet  # History needs no pandas

    files = dict(assignment.files)
    parquet = files.pop("table", None)
    try:
        table = _tables.get(assignment.table_hash) or loaded_tables.get(assignment.table_hash)
        if table is None:
            if parquet is None:
                return TableNeeded()
            while len(_tables) >= _CACHED_TABLES:
                _tables.popitem(last=False)
            table = _tables[assignment.table_hash] = from_parquet(parquet)
        elif holds_table(assignment.table_hash):
            _tables.move_to_end(assignment.table_hash)
        with listening(listener):
            return assignment.kind.perform(assignment.spec, Inputs(table, files))
    except Exception as error:
        return Failure.of(error)
    finally:
        release_after_growth()


def holds_table(table_hash: str) -> bool:
    return table_hash in _tables


def forget_tables(table_hashes: Iterable[str]) -> None:
    for name in table_hashes:
        _tables.pop(name, None)
