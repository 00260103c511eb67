"""The rows of one sheet of an xlsx workbook."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from forsetiml.errors import InputError
from forsetiml.tables.header import Row
from forsetiml.tables.limits import MAX_SHEET_CELLS, MAX_UNPACKED_WORKBOOK_BYTES, check_bytes
from forsetiml.tables.spelling import quote, require
from forsetiml.tables.table import DecimalMark, ReadOptions

_FILLED_CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_SCAN_BYTES = 1 << 22


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[Row]
    name: str
    names: list[str]


def open_sheet(data: bytes, options: ReadOptions) -> Sheet:
    try:
        _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in listed]
        if options.sheet is None:
            visible = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
            sheet = _largest(book, visible or names)
        else:
            sheet = _load(book, require(options.sheet, names, "sheet", "sheet"))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise InputError(
            "The file is a damaged workbook, or an archive that is no xlsx workbook.", "file"
        ) from None
    if sheet.start is None:
        raise InputError(f"The sheet {quote(sheet.name)} is empty.", "sheet")
    return Sheet(_rows(sheet, options.decimal or "."), sheet.name, names)


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=True)


def _largest(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Cover sheets, notes and pivot tables are smaller than the data."""
    if not names:
        raise InputError("The workbook has no sheet of cells.", "file")
    return max((_load(book, name) for name in names), key=lambda sheet: sheet.height * sheet.width)


def _check_size(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can take all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        unpacked = sum(entry.file_size for entry in archive.infolist())
        check_bytes(unpacked, MAX_UNPACKED_WORKBOOK_BYTES, "The unpacked workbook")
        for entry in archive.infolist():
            height, width, carried = 0, 0, b""
            with archive.open(entry) as part:
                while block := part.read(_SCAN_BYTES):
                    if cells := _FILLED_CELL.findall(carried + block):
                        letters, rows = zip(*cells, strict=True)
                        height = max(height, *map(int, set(rows)))
                        width = max(width, *map(_column_number, set(letters)))
                    carried = block[-256:]
            if height * width > MAX_SHEET_CELLS:
                raise InputError(
                    f"A sheet spans {height:,} rows and {width:,} columns, more than the limit of "
                    f"{MAX_SHEET_CELLS:,} cells. Clear any stray cells, or save it as CSV.",
                    "file",
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _rows(sheet: CalamineSheet, mark: DecimalMark) -> Iterator[Row]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A cell merged down a column shows its value beside every one of those rows.
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if left == right and left < len(rows[0]):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    for line, row in enumerate(rows, 1):
        yield line, [cell if isinstance(cell, str) else _spell(cell, mark) for cell in row]


def _spell(cell: object, mark: DecimalMark) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        # A fourth decimal keeps a real 1.234 from being taken for thousands.
        return (text + "0" if _LIKE_THOUSANDS.fullmatch(text) else text).replace(".", mark)
    if isinstance(cell, int | datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    return str(getattr(cell, "value", cell))
