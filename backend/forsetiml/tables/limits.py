"""The largest input that is accepted."""

from pathlib import Path

from forsetiml.errors import InputError

MAX_FILE_BYTES = 2 * 1024**3
MAX_UNPACKED_BYTES = 4 * 1024**3
MAX_UNPACKED_WORKBOOK_BYTES = 1024**3
MAX_LINE_BYTES = 8 * 1024**2
MAX_VALUE_CHARACTERS = 131_072  # as in Python's csv module
MAX_ROWS = 10_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 50_000_000
MAX_GROUPS = 1_000
MOST_REASONS = 20


def spell_bytes(size: int) -> str:
    return f"{size / 1024**3:g} GB" if size >= 1024**3 else f"{size / 1024**2:g} MB"


def check_bytes(size: int, limit: int, what: str = "The file") -> None:
    if size > limit:
        raise InputError(f"{what} is larger than the limit of {spell_bytes(limit)}.", "file")


def read_within_limit(path: Path) -> bytes:
    check_bytes(path.stat().st_size, MAX_FILE_BYTES)
    return path.read_bytes()


def check_shape(rows: int, columns: int) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise InputError(f"The table has more than the limit of {limit:,} {unit}.", "file")


def check_value(characters: int, where: str) -> None:
    if characters > MAX_VALUE_CHARACTERS:
        raise InputError(
            f"{where} holds a value longer than the limit of {MAX_VALUE_CHARACTERS:,} characters.",
            "file",
        )
