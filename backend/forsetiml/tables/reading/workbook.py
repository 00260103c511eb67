"""The rows of one sheet of an xlsx or xls workbook."""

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
from forsetiml.schema import DecimalMark
from forsetiml.tables.limits import check_shape, check_value
from forsetiml.tables.reading.archives import ZIP
from forsetiml.tables.reading.header import Row
from forsetiml.tables.reading.workbook_size import (
    check_unpacked,
    check_unpacked_bytes,
    check_unpacked_xls,
)
from forsetiml.tables.spelling import quote, require
from forsetiml.tables.table import ReadOptions

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[Row]
    name: str
    names: list[str]


def open_sheet(data: bytes, options: ReadOptions) -> Sheet:
    try:
        if data.startswith(ZIP):
            check_unpacked(data)
        else:
            check_unpacked_xls(data)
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
            "The file is a damaged or password-protected workbook, or another kind of Office "
            "file or archive.",
            "file",
        ) from None
    if sheet.start is None:
        raise InputError(f"The sheet {quote(sheet.name)} is empty.", "sheet")
    check_shape(*(index + 1 for index in sheet.end or sheet.start))
    return Sheet(_rows(sheet, options.decimal or "."), sheet.name, names)


def _load(book: CalamineWorkbook, name: str) -> CalamineSheet:
    return book.get_sheet_by_name(name, load_merged_cells=True)


def _largest(book: CalamineWorkbook, names: list[str]) -> CalamineSheet:
    """Cover sheets, notes and pivot tables are smaller than the data."""
    if not names:
        raise InputError("The workbook has no sheet of cells.", "file")
    return max((_load(book, name) for name in names), key=lambda sheet: sheet.height * sheet.width)


def _rows(sheet: CalamineSheet, mark: DecimalMark) -> Iterator[Row]:
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A cell merged down a column shows its value beside every one of those rows.
    copied = 0
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or []:
        if left == right and left < len(rows[0]) and (below := rows[top + 1 : bottom + 1]):
            copied += len(below) * len(str(rows[top][left]))
            check_unpacked_bytes(copied)
            for row in below:
                row[left] = rows[top][left]
    for line, row in enumerate(rows, 1):
        cells = [cell if isinstance(cell, str) else _spell(cell, mark) for cell in row]
        check_value(max(map(len, cells)), f"Row {line}")
        yield line, cells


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
