"""Some of a table's rows, as a table."""

from collections.abc import Collection

from forsetiml.schema import Ints
from forsetiml.tables.cells import take
from forsetiml.tables.table import Table


def take_rows(table: Table, rows: Ints, names: Collection[str] | None = None) -> Table:
    """With `names`, only these columns."""
    values = table.values if names is None else table.values[list(names)]
    repeats = None if table.repeats is None else table.repeats[rows]
    return Table(table.cells.take(rows, names), take(values, rows), repeats)
