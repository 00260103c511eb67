"""A page of a table's rows, as a user sees them before any analysis."""

import numpy as np

from forsetiml.schema import Result
from forsetiml.tables.spelling import shorten
from forsetiml.tables.table import Table


class RowsPage(Result):
    offset: int
    total: int
    cells: list[list[str | None]]
    """Row by row; None where blank, and long texts cut short."""
    unread: list[list[bool]]
    """Where a numeric column holds text that counts as missing."""


def rows_page(table: Table, offset: int, limit: int) -> RowsPage:
    start = min(offset, len(table.cells))
    rows = np.arange(start, min(start + limit, len(table.cells)))
    cells, values = table.cells.take(rows).frame(), table.values.iloc[rows].reset_index(drop=True)
    columns = [
        [shorten(text) if isinstance(text, str) else None for text in column.tolist()]
        for _, column in cells.items()
    ]
    return RowsPage(
        offset=start,
        total=len(table.cells),
        cells=[list(row) for row in zip(*columns, strict=True)],
        unread=(values.isna() & cells.notna()).to_numpy().tolist(),
    )
