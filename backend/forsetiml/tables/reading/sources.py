"""What a Python caller may pass as rows: a frame of any library, a file, or one row."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from forsetiml.errors import InputError, checking_input
from forsetiml.tables.limits import read_within_limit
from forsetiml.tables.reading.frames import ArrowFrame, as_pandas, is_row, not_rows
from forsetiml.tables.table import ReadOptions, ReadReport, Table

Data = pd.DataFrame | ArrowFrame | str | PathLike[str]
NewData = Data | Mapping[str, Any]
"""Rows to decide, of which one alone may be a dict."""

_FRAMES_OR_FILES = "a pandas, Polars or Arrow frame, or the path of a file, such as CSV or xlsx"


@dataclass(frozen=True)
class SourceFile:
    path: Path
    reading: ReadOptions

    def read(self, reader: Callable[[bytes], tuple[Table, ReadReport]]) -> Table:
        """Warns of rows and columns that were left out or changed, as the commands do."""
        try:
            data = read_within_limit(self.path)
        except OSError as error:
            raise InputError(
                f"{str(self.path)!r} cannot be read: {error.strerror}.", "file"
            ) from None
        table, report = reader(data)
        for note in (*report.skipped_sentences(), *report.notes):
            warnings.warn(f"{self.path.name}: {note}", stacklevel=2)
        return table


Source = pd.DataFrame | SourceFile


def source_of(
    rows: object, reading: Mapping[str, Any] | None = None, one_row: bool = False
) -> Source:
    """`reading` holds the fields of `ReadOptions`, for a file."""
    if isinstance(rows, str | PathLike):
        with checking_input():
            return SourceFile(Path(rows), ReadOptions.model_validate(reading or {}))
    if reading:
        raise InputError("reading says how to read a file, and these rows are no path.", "reading")
    if isinstance(rows, SourceFile):
        return rows
    if one_row and is_row(rows):
        return pd.DataFrame([dict(rows)])
    if (frame := as_pandas(rows)) is None:
        one = ", or a dict with one value for each column" if one_row else ""
        raise not_rows(rows, f"The rows must be {_FRAMES_OR_FILES}{one}")
    return frame
