"""The one file inside a zip or gzip archive."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath

from forsetiml.errors import InputError
from forsetiml.tables.limits import MAX_FILE_BYTES, check_bytes
from forsetiml.tables.spelling import listing

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"
_STEP_BYTES = 1 << 22


def unpacked(data: bytes) -> bytes:
    """A workbook, or what is no archive, stays as it is."""
    try:
        if data.startswith(GZIP):
            return _within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
        if data.startswith(ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                if "xl/workbook.xml" not in archive.namelist():
                    return _within_limit(archive.open(_only_file(archive)))  # type: ignore[arg-type]
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, UnicodeError):
        kind = "gzip archive" if data.startswith(GZIP) else "workbook or zip archive"
        raise InputError(f"The file is a damaged or password-protected {kind}.", "file") from None
    return data


def _only_file(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    # macOS adds hidden files of its own.
    files = [
        entry
        for entry in archive.infolist()
        if not entry.is_dir() and not PurePosixPath(entry.filename).name.startswith(".")
    ]
    if len(files) != 1:
        held = listing(entry.filename for entry in files) if files else "no file"
        raise InputError(
            f"The file is a zip archive that holds {held}. Give the table alone, as CSV or xlsx.",
            "file",
        )
    # Python unpacks the other methods in steps of any size.
    if files[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The zip archive has an unusual compression. Unpack it first.", "file")
    _check(files[0].file_size)
    return files[0]


def _within_limit(packed: io.BufferedIOBase) -> bytes:
    """Measured first, so that too large a file never takes up memory."""
    with packed:
        size = 0
        while step := len(packed.read(_STEP_BYTES)):
            _check(size := size + step)
        packed.seek(0)
        return packed.read(size)


def _check(size: int) -> None:
    check_bytes(size, MAX_FILE_BYTES, "The unpacked file")
