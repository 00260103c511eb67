"""A page of a table's rows, as a user sees them before any analysis."""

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
    cells, values = (frame.iloc[start : start + limit] for frame in (table.cells, table.values))
    # Through the codes, since converting a column converts all of its categories.
    columns = [
        [None if code < 0 else shorten(column.cat.categories[code]) for code in column.cat.codes]
        for _, column in cells.items()
    ]
    return RowsPage(
        offset=start,
        total=len(table.cells),
        cells=[list(row) for row in zip(*columns, strict=True)],
        unread=(values.isna() & cells.notna()).to_numpy().tolist(),
    )
