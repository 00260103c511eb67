"""An Excel workbook, which opens alike in every locale and in which text stays text."""

import io
from collections.abc import Mapping, Sequence

from xlsxwriter import Workbook

from forsetiml.present.report import Cell


def to_workbook(title: str, columns: Mapping[str, Sequence[Cell]], notes: Sequence[str]) -> bytes:
    """The table is alone on the first sheet, so that programs can read it too."""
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
