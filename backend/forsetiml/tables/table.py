"""A table as the file spells it, and as typed."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, field_validator

from forsetiml.options import Option, split_at_commas
from forsetiml.schema import DecimalMark, Result, Spec
from forsetiml.tables.roles.spec import Roles

if TYPE_CHECKING:
    import pandas as pd

    from forsetiml.schema import Floats
    from forsetiml.tables.table_cells import TableCells

ColumnKind = Literal["numeric", "categorical"]
FileFormat = Literal["csv", "xlsx", "xls", "parquet", "json", "stata", "spss", "sas"]


class ReadOptions(Spec):
    """Corrections to how a file is read. Whatever is None is taken from the file."""

    sheet: str | None = None
    """The workbook's sheet."""
    header_row: int | None = Field(default=None, ge=1)
    """The line or sheet row that holds the column names."""
    no_header: bool = False
    """The file has no line of names. Its columns are called 1, 2 and so on."""
    names: Annotated[list[str], Option(metavar="A,B,C")] = []
    """The columns' names, in order. The file then has no header, unless its row is given."""
    encoding: str | None = None
    """Such as cp1250."""
    delimiter: str | None = Field(default=None, min_length=1, max_length=1)
    """The character between cells."""
    decimal: DecimalMark | None = None
    """The decimal mark."""
    expected_decimal: Annotated[DecimalMark | None, Option(only=())] = None
    """The mark of an earlier file, which settles a number such as 1.234 if nothing else does."""
    column_kinds: Annotated[dict[str, ColumnKind], Option(metavar="COL", flag="--numeric")] = {}
    """In a column declared numeric, whatever is not a number is missing."""
    no_answer: Annotated[dict[str, list[str]], Option(only=())] = {}
    """By column, words that may stand among numbers, where they are missing."""
    needed: Annotated[list[str] | None, Option(only=())] = None
    """If given, only these columns are refused for words among their numbers, or mixed units."""

    _split_names = field_validator("names", mode="before")(split_at_commas)

    def for_roles(self, roles: Roles) -> Self:
        """What the user has named as missing or unknown does not get a column refused."""
        return self.model_copy(update={"no_answer": self.no_answer | roles.named_non_answers()})

    def for_analysis(self, roles: Roles, needed: list[str] | None = None) -> Self:
        """Read as text, a column that is not used as numbers cannot get the file refused."""
        as_text = dict.fromkeys([*roles.categorical, *roles.ignore], "categorical")
        kinds = as_text | self.column_kinds
        return self.model_copy(update={"column_kinds": kinds, "needed": needed})


class SkippedRows(Result):
    reason: Literal["title", "heading", "units", "blank", "repeated_header", "totals", "footer"]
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


@dataclass(frozen=True, eq=False)
class Table:
    """The same rows and columns in two forms."""

    cells: "TableCells"
    """Every cell as the file spells it, trimmed."""
    values: "pd.DataFrame"
    """The typed columns: float64, or categorical text with sorted categories. Rows count from 0."""
    repeats: "Floats | None" = None
    """Where like rows of a folder were merged as it was read, how many each row stands for."""

    def rows_read(self) -> int:
        return len(self.cells) if self.repeats is None else int(self.repeats.sum())

    def kind(self, name: str) -> ColumnKind:
        return "numeric" if self._dtypes[name] == "float64" else "categorical"

    @cached_property
    def _dtypes(self) -> dict[Hashable, object]:
        return dict(zip(self.values.columns.tolist(), self.values.dtypes.tolist(), strict=True))
