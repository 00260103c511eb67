"""A table as the file spells it, and as typed."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pydantic import Field

from forsetiml.schema import Result, Spec

ColumnKind = Literal["numeric", "categorical"]
DecimalMark = Literal[".", ","]
FileFormat = Literal["csv", "xlsx", "parquet"]


class ReadOptions(Spec):
    """Corrections to how a file is read. Whatever is None is taken from the file."""

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=1)
    """The line or sheet row that holds the column names, counted from 1."""
    encoding: str | None = None
    delimiter: str | None = Field(default=None, min_length=1, max_length=1)
    decimal: DecimalMark | None = None
    expected_decimal: DecimalMark | None = None
    """The mark of an earlier file, which settles a number such as 1.234 if nothing else does."""
    column_kinds: dict[str, ColumnKind] = Field(default_factory=dict)
    """In a column declared numeric, whatever is not a number is missing."""
    no_answer: dict[str, list[str]] = Field(default_factory=dict)
    """By column, words that may stand among numbers, where they are missing."""


class SkippedRows(Result):
    reason: Literal["title", "units", "blank", "repeated_header", "totals", "footer"]
    count: int
    lines: list[int]
    """The first few, counted from 1."""


class ReadReport(Result):
    """How a file was read. What does not apply to its format is None."""

    format: FileFormat
    sheets: list[str] = Field(default_factory=list)
    sheet: str | None = None
    header_row: int | None = None
    encoding: str | None = None
    delimiter: str | None = None
    decimal: DecimalMark | None = None
    skipped: list[SkippedRows] = Field(default_factory=list)
    notes: list[str] = Field(default_factory=list)
    """Columns that were renamed, left out, or typed in a way worth a look."""

    def skipped_sentences(self) -> list[str]:
        return [
            f"Skipped {rows.reason.replace('_', ' ')} rows: {rows.count:,}, "
            f"from line {rows.lines[0]}."
            for rows in self.skipped
        ]


@dataclass(frozen=True)
class Table:
    """Two frames with the same columns and a RangeIndex."""

    cells: pd.DataFrame
    """Every cell as the file spells it, trimmed: categorical text, NaN where blank."""
    values: pd.DataFrame
    """The typed columns: float64, or categorical text with sorted categories."""

    def kind(self, name: str) -> ColumnKind:
        return "numeric" if self.values[name].dtype == "float64" else "categorical"
