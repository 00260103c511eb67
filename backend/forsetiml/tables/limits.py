"""The largest input that is accepted."""

from forsetiml.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_UNPACKED_WORKBOOK_BYTES = 1024**3
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_GROUPS = 1_000


def check_bytes(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {limit / 1024**3:g} GB.", "file")


def check_shape(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than the limit of {limit:,} {unit}.", "file")
