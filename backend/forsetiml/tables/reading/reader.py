"""A file's bytes become a typed table. The format is told from the content, not the name."""

import re
from typing import Any

from forsetiml.errors import InputError
from forsetiml.tables.limits import MAX_FILE_BYTES, check_bytes
from forsetiml.tables.reading.archives import GZIP, ZIP, unpacked
from forsetiml.tables.reading.delimited import open_delimited
from forsetiml.tables.reading.frames import type_frame
from forsetiml.tables.reading.kinds import type_columns
from forsetiml.tables.reading.layout import lay_out
from forsetiml.tables.reading.parquet import open_parquet
from forsetiml.tables.reading.records import open_records
from forsetiml.tables.reading.statistical import open_sas, open_spss, open_stata
from forsetiml.tables.reading.workbook import open_sheet
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import FileFormat, ReadOptions, ReadReport, Table

_TEXT = rb"(?:\xef\xbb\xbf)?\s*"
_SIGNATURES: dict[FileFormat, bytes] = {
    "xlsx": ZIP,
    "xls": rb"\xd0\xcf\x11\xe0",
    # A header may start with PAR1, but no text has Parquet's control byte after it.
    "parquet": rb"PAR1\x15",
    "stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",
    "spss": rb"\$FL[23]@\(#\)",
    "sas": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "json": _TEXT + rb'(?:\{\s*["}]|\[\s*[{\["]|\[[ \t]*[\r\n])',
}
_OTHER_FORMATS = {
    GZIP: "an archive inside an archive. Unpack it first",
    rb"(?s).{257}ustar[\x00 ][0 ]|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf": (
        "an archive that is neither zip nor gzip. Unpack it first"
    ),
    rb"%PDF-": "a PDF document. Export the table as CSV or xlsx",
    rb"(?i)" + _TEXT + rb"(?:%[^\n]*\n\s*)*@relation\s": "in Weka's ARFF format. Save it as CSV",
    rb"(?i)" + _TEXT + rb"<(?:\?xml|!doctype|html|table)\b": (
        "an XML document or a web page. Save the table as CSV or xlsx"
    ),
}
_SIGNATURE_BYTES = 1 << 16
_FRAME_READERS = {
    "parquet": open_parquet,
    "json": open_records,
    "stata": open_stata,
    "spss": open_spss,
    "sas": open_sas,
}


def format_of(data: bytes) -> FileFormat:
    start = data[:_SIGNATURE_BYTES]
    if data.startswith(b"PAR1") and data.endswith(b"\0PAR1"):
        return "parquet"
    for file_format, signature in _SIGNATURES.items():
        if re.match(signature, start):
            return file_format
    for signature, advice in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise InputError(f"The file is {advice}.", "file")
    return "csv"


def read_table(data: bytes, options: ReadOptions | None = None) -> tuple[Table, ReadReport]:
    options = options or ReadOptions()
    check_bytes(len(data), MAX_FILE_BYTES)
    data = unpacked(data)
    file_format = format_of(data)
    how: dict[str, Any] = {}
    if file_format in _FRAME_READERS:
        if options.no_header or options.names:
            field = "names" if options.names else "no_header"
            raise InputError("A file of this format names its own columns.", field)
        typed = type_frame(_FRAME_READERS[file_format](data), options)
    elif file_format == "csv":
        text = open_delimited(data, options)
        layout = lay_out(text.rows, options)
        # Where commas separate the cells, the decimal mark is a point.
        typed = type_columns(layout.grid, options, "." if text.delimiter == "," else None)
        how = {"encoding": text.encoding, "delimiter": text.delimiter}
        if text.has_row_names:
            typed.notes.append(
                "The header is one name short, so the first column is read as row names, "
                "as R writes them."
            )
    else:
        sheet = open_sheet(data, options)
        layout = lay_out(sheet.rows, options)
        typed = type_columns(layout.grid, options, ".")
        how = {"sheet": sheet.name, "sheets": sheet.names}
        if len(sheet.names) > 1 and options.sheet is None:
            typed.notes.append(f"Of several sheets, the largest was read: {quote(sheet.name)}.")
    if file_format not in _FRAME_READERS:
        how |= {"header_row": layout.header_row, "skipped": layout.skipped}
    return typed.table, ReadReport(
        format=file_format, decimal=typed.decimal, notes=typed.notes, **how
    )
