"""The latest problems of one table, so that checking roles, planning and a task prepare once."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from weakref import WeakKeyDictionary

from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.table import Table

_MOST_PROBLEMS = 8
_MOST_BYTES = 400_000_000
_BYTES_OF_A_ROW, _BYTES_OF_A_CELL = 40, 8

_recent: WeakKeyDictionary[Table, dict[Hashable, Problem]] = WeakKeyDictionary()
"""The problems go with their table, or once another table is prepared."""
_lock = threading.Lock()


def once(table: Table, key: Hashable, make: Callable[[Table], Problem]) -> Problem:
    """`make(table)`, unless it was made lately under this key. Its arrays are only to be read."""
    with _lock:
        kept = _recent.get(table, {})
        _recent.clear()
        _recent[table] = kept
        problem = kept.pop(key, None)
    # A problem refers to the table that it is given, which would then never be released.
    problem = problem or make(replace(table))
    with _lock:
        if _own_bytes(problem, table) <= _MOST_BYTES:
            kept[key] = problem
        while (
            len(kept) > _MOST_PROBLEMS
            or sum(_own_bytes(each, table) for each in kept.values()) > _MOST_BYTES
        ):
            del kept[next(iter(kept))]
    return replace(
        problem,
        columns=problem.columns.copy(deep=False),
        feature_names=list(problem.feature_names),
        notices=list(problem.notices),
    )


def _own_bytes(problem: Problem, table: Table) -> int:
    """Roughly. Columns are the table's own until rows are left out, and then copies."""
    selected, used = len(problem.scope.positions), len(problem.positions)
    copied = selected * (selected < len(table.cells)) + used * (used < selected)
    return _BYTES_OF_A_ROW * selected + _BYTES_OF_A_CELL * copied * len(table.cells.columns)
