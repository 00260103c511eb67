"""What a workbook takes once loaded, found without loading it into this process."""

import io
import re
import subprocess
import sys
import zipfile
from array import array
from collections.abc import Iterator

import numpy as np

from forsetiml.errors import InputError
from forsetiml.schema import Ints
from forsetiml.tables.limits import MAX_SHEET_CELLS, MAX_UNPACKED_WORKBOOK_BYTES, check_bytes

_FILLED_CELL = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"[<:]c(?:>|\s(?![^>]*\br=))")
_CELL_START = re.compile(rb"<(?:\w+:)?c[\s/>]")
_ROW_START = re.compile(rb"""<(?:\w+:)?row\b(?:[^>]*?\br=["'](\d+))?""")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si\s*/>")
_SHARED_TEXT_MARKUP = len("<si><t></t></si>")
_SCAN_BYTES = 1 << 22
_TRIAL_LOAD = f"""
import io, resource, sys
from python_calamine import CalamineWorkbook
file = io.BytesIO(sys.stdin.buffer.read())
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
_, most = resource.getrlimit(resource.RLIMIT_DATA)
if not 0 <= most <= {MAX_UNPACKED_WORKBOOK_BYTES}:
    resource.setrlimit(resource.RLIMIT_DATA, ({MAX_UNPACKED_WORKBOOK_BYTES}, most))
CalamineWorkbook.from_filelike(file)
"""


def check_unpacked(data: bytes) -> None:
    """A sheet is loaded as a full rectangle, and a shared text is copied into each of its cells."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        check_unpacked_bytes(sum(entry.file_size for entry in archive.infolist()))
        lengths = _shared_text_lengths(archive)
        spanned = spelled = 0
        for entry in archive.infolist():
            extent = _Extent()
            for block in _blocks(archive, entry):
                extent.cover(block)
                if spanned + extent.height * extent.width > MAX_SHEET_CELLS:
                    raise InputError(
                        f"A sheet spans {extent.height:,} rows and {extent.width:,} columns, which "
                        f"takes the workbook past the limit of {MAX_SHEET_CELLS:,} cells. Clear "
                        "any stray cells, or save the sheet as CSV.",
                        "file",
                    )
                uses = np.fromiter(map(int, _SHARED_TEXT_USE.findall(block)), np.int64)
                spelled += int(lengths[uses[uses < len(lengths)]].sum())
                check_unpacked_bytes(spelled)
            spanned += extent.height * extent.width


def check_unpacked_xls(data: bytes) -> None:
    """The old format is loaded whole on opening, and a process that runs out of memory aborts."""
    command = [sys.executable, "-P", "-c", _TRIAL_LOAD]
    if subprocess.run(command, input=data, capture_output=True, check=False).returncode < 0:
        check_unpacked_bytes(MAX_UNPACKED_WORKBOOK_BYTES + 1)


def check_unpacked_bytes(size: int) -> None:
    check_bytes(size, MAX_UNPACKED_WORKBOOK_BYTES, "The unpacked workbook")


class _Extent:
    """How far a sheet's cells reach."""

    def __init__(self) -> None:
        self.height = self.width = 0
        self._row = self._column = 0

    def cover(self, block: bytes) -> None:
        if cells := _FILLED_CELL.findall(block):
            letters, rows = zip(*cells, strict=True)
            self.height = max(self.height, *map(int, set(rows)))
            self.width = max(self.width, *map(_column_number, set(letters)))
        if _UNPLACED_CELL.search(block):
            self._count(block)

    def _count(self, block: bytes) -> None:
        """Some programs write no addresses, and each cell follows the one before."""
        continued, *rows = _ROW_START.split(block)
        self._column += len(_CELL_START.findall(continued))
        self.width = max(self.width, self._column)
        for number, cells in zip(rows[::2], rows[1::2], strict=True):
            self._row = int(number) if number else self._row + 1
            self._column = len(_CELL_START.findall(cells))
            if self._column:
                self.height, self.width = max(self.height, self._row), max(self.width, self._column)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _shared_text_lengths(archive: zipfile.ZipFile) -> Ints:
    ends, offset = array("q"), 0
    for entry in archive.infolist():
        if entry.filename.lower().endswith("sharedstrings.xml"):
            for block in _blocks(archive, entry):
                ends.extend(offset + found.end() for found in _SHARED_TEXT_END.finditer(block))
                offset += len(block)
    return np.maximum(np.diff(ends, prepend=0).astype(np.int64) - _SHARED_TEXT_MARKUP, 0)


def _blocks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """Cut before a closing tag, so that no tag is split, nor a cell from its value."""
    carried = b""
    with archive.open(entry) as part:
        while block := part.read(_SCAN_BYTES):
            block = carried + block
            cut = block.rfind(b"></") + 1 or len(block)
            yield block[:cut]
            carried = block[cut:]
    yield carried
