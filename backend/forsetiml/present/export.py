"""Result tables as Excel workbooks, CSV and JSON, at full precision."""

import codecs
import io
import json
from collections.abc import Mapping, Sequence
from typing import Literal

import pandas as pd

from forsetiml.metrics.estimate import Estimate
from forsetiml.present.report import Cell, ResultTable
from forsetiml.present.spreadsheet import to_csv

ExportFormat = Literal["xlsx", "csv", "json"]

_ESTIMATE_PARTS = {"value": "", "low": " (low)", "high": " (high)", "reason": " (reason)"}


def export_table(table: ResultTable, kind: ExportFormat) -> bytes:
    columns = plain_columns(table)
    if kind == "xlsx":
        return _to_workbook(table.title, columns, table.all_notes())
    if kind == "csv":
        typed = {title: _whole_if_counts(cells) for title, cells in columns.items()}
        # Without the byte-order mark Excel reads the file in the system's code page.
        return codecs.BOM_UTF8 + to_csv(pd.DataFrame(typed))
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    content = {"title": table.title, "notes": table.all_notes(), "rows": rows}
    return json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False).encode()


def _whole_if_counts(cells: list[Cell]) -> pd.Series:
    """Beside a blank, pandas would write a count as 1522.0."""
    counts = all(cell is None or type(cell) is int for cell in cells)
    return pd.Series(cells, dtype="Int64" if counts else None)


def plain_columns(table: ResultTable) -> dict[str, list[Cell]]:
    """A column of estimates becomes four: the value, its interval's ends, and the reason."""
    plain: dict[str, list[Cell]] = {}
    for position, column in enumerate(table.columns):
        cells = [row[position] for row in table.rows]
        if not any(isinstance(cell, Estimate) for cell in cells):
            plain[column.title] = cells
            continue
        for part, suffix in _ESTIMATE_PARTS.items():
            plain[column.title + suffix] = [getattr(cell, part, None) for cell in cells]
    return plain


def _to_workbook(title: str, columns: Mapping[str, Sequence[Cell]], notes: Sequence[str]) -> bytes:
    """The table is alone on the first sheet, so that programs can read it too."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:  # no temporary file holds the cells
        bold = book.add_format({"bold": True})
        sheet = book.add_worksheet("Table")
        for column, (heading, cells) in enumerate(columns.items()):
            # The general `write` would turn a text such as {=1+1} into a formula.
            sheet.write_string(0, column, heading, bold)
            for row, cell in enumerate(cells, start=1):
                if isinstance(cell, str):
                    sheet.write_string(row, column, cell)
                elif cell is not None:
                    sheet.write_number(row, column, cell)
        sheet.freeze_panes(1, 0)
        sheet.autofit()

        about = book.add_worksheet("Notes")
        about.set_column(0, 0, 100, book.add_format({"text_wrap": True}))
        about.write_string(0, 0, title, bold)
        for row, note in enumerate(notes, start=1):
            about.write_string(row, 0, note)
    return file.getvalue()
