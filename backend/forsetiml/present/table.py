"""A table of results, defined once for the report, the terminal and the exports."""

from dataclasses import dataclass, field

from forsetiml.metrics import wording
from forsetiml.metrics.estimate import Estimate
from forsetiml.tables.numerals import format_number

Cell = str | int | float | Estimate | None


@dataclass(frozen=True)
class Column:
    title: str
    style: wording.Style | None = None
    """How its numbers are written for people; None for a column of text."""
    is_code: bool = False
    """Whether it holds ids, which are there to be copied into a command."""


@dataclass(frozen=True)
class ShownCell:
    text: str
    interval: str = ""
    numeric: bool = False


@dataclass(frozen=True)
class ResultTable:
    title: str
    columns: list[Column]
    rows: list[list[Cell]]
    notes: list[str] = field(default_factory=list)

    def shown(self) -> list[list[ShownCell]]:
        return [
            [_show(cell, column.style) for cell, column in zip(row, self.columns, strict=True)]
            for row in self.rows
        ]

    def footnotes(self) -> list[str]:
        """The notes, then why each undefined value is undefined."""
        reasons = {
            f"Not defined: {cell.reason}": None
            for row in self.rows
            for cell in row
            if isinstance(cell, Estimate) and cell.value is None and cell.reason
        }
        return [*self.notes, *reasons]


def stacked(title: str, label: str, tables: dict[str, ResultTable]) -> ResultTable:
    """Tables with the same columns as one, whose first column says where each row is from."""
    first = next(iter(tables.values()))
    rows = [[name, *row] for name, table in tables.items() for row in table.rows]
    return ResultTable(title, [Column(label), *first.columns], rows, first.notes)


def _show(cell: Cell, style: wording.Style | None) -> ShownCell:
    numeric = style is not None
    if cell is None or isinstance(cell, str):
        return ShownCell(cell or "", numeric=numeric)
    style = style or format_number
    if not isinstance(cell, Estimate):
        return ShownCell(style(cell), numeric=numeric)
    if cell.value is None:
        return ShownCell("not defined", numeric=numeric)
    return ShownCell(style(cell.value), wording.interval(cell, style), numeric)
