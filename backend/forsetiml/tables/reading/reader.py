"""A file's bytes become a typed table. The format is told from the content, not the name."""

from typing import Any

from forsetiml.errors import InputError
from forsetiml.tables.limits import MAX_FILE_BYTES, check_bytes
from forsetiml.tables.reading.delimited import open_delimited
from forsetiml.tables.reading.frames import type_frame
from forsetiml.tables.reading.kinds import type_columns
from forsetiml.tables.reading.layout import lay_out
from forsetiml.tables.reading.parquet import open_parquet
from forsetiml.tables.reading.workbook import open_sheet
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import FileFormat, ReadOptions, ReadReport, Table

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as plain xlsx or CSV",
    b"\x1f\x8b": "a gzip archive. Unpack it first",
    b"%PDF-": "a PDF document. Export the table as CSV or xlsx",
}


def format_of(data: bytes) -> FileFormat:
    if data.startswith(b"PK\x03\x04"):
        return "xlsx"
    # A header may start with PAR1, but no text has Parquet's control byte after it.
    if data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"\0PAR1")):
        return "parquet"
    for signature, advice in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise InputError(f"The file is {advice}.", "file")
    return "csv"


def read_table(data: bytes, options: ReadOptions | None = None) -> tuple[Table, ReadReport]:
    options = options or ReadOptions()
    check_bytes(len(data), MAX_FILE_BYTES)
    file_format = format_of(data)
    how: dict[str, Any] = {}
    if file_format == "parquet":
        typed = type_frame(open_parquet(data), options)
    elif file_format == "xlsx":
        sheet = open_sheet(data, options)
        layout = lay_out(sheet.rows, options.header_row)
        typed = type_columns(layout.grid, options, ".")
        how = {"sheet": sheet.name, "sheets": sheet.names}
        if len(sheet.names) > 1 and options.sheet is None:
            typed.notes.append(f"Of several sheets, the largest was read: {quote(sheet.name)}.")
    else:
        text = open_delimited(data, options)
        layout = lay_out(text.rows, options.header_row)
        # Where commas separate the cells, the decimal mark is a point.
        typed = type_columns(layout.grid, options, "." if text.delimiter == "," else None)
        how = {"encoding": text.encoding, "delimiter": text.delimiter}
    if file_format != "parquet":
        how |= {"header_row": layout.header_row, "skipped": layout.skipped}
    return typed.table, ReadReport(
        format=file_format, decimal=typed.decimal, notes=typed.notes, **how
    )
