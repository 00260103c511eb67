"""A table as the file spells it, and as typed."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd
from pydantic import Field

from forsetiml.schema import Spec

ColumnKind = Literal["numeric", "categorical"]


class ReadOptions(Spec):
    """Corrections to how a file is read. Whatever is None is taken from the file."""

    sheet: str | None = None
    header_row: int | None = Field(default=None, ge=1)
    """The line or sheet row that holds the column names, counted from 1."""
    encoding: str | None = None
    delimiter: str | None = Field(default=None, min_length=1, max_length=1)
    decimal: Literal[".", ","] | None = None
    column_kinds: dict[str, ColumnKind] = Field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """Two frames with the same columns and a RangeIndex."""

    cells: pd.DataFrame
    """Every cell as the file spells it, trimmed: categorical text, NaN where blank."""
    values: pd.DataFrame
    """The typed columns: float64, or categorical text with sorted categories."""
