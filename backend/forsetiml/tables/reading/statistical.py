"""The files of Stata, SPSS and SAS. A value that has a label is read as its label."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd

from forsetiml.errors import InputError
from forsetiml.tables.limits import (
    MAX_CELLS,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    check_bytes,
    check_shape,
)
from forsetiml.tables.spelling import shorten

_NUMBER_BYTES = 8
_LONGEST_CAUSE = 150


def open_stata(data: bytes) -> pd.DataFrame:
    with _reading("Stata"):
        return pd.read_stata(io.BytesIO(data))


def open_spss(data: bytes) -> pd.DataFrame:
    from pyreadstat import read_sav

    with _reading("SPSS"):
        return _within_limits(read_sav, data, apply_value_formats=True, formats_as_category=False)


def open_sas(data: bytes) -> pd.DataFrame:
    # pandas reads a transport file's 0 as 5e-79.
    from pyreadstat import read_sas7bdat, read_xport

    with _reading("SAS"):
        return _within_limits(read_xport if data.startswith(b"HEADER") else read_sas7bdat, data)


def _within_limits(read: Any, data: bytes, **settings: bool) -> pd.DataFrame:
    """These files may be compressed, and need not say how many rows they have."""
    _, about = read(io.BytesIO(data), metadataonly=True)
    columns = about.number_columns
    row_bytes = sum(max(width, _NUMBER_BYTES) for width in about.variable_storage_width.values())

    def check(rows: int) -> None:
        check_shape(rows, columns)
        check_bytes(rows * row_bytes, MAX_UNPACKED_BYTES, "The unpacked file")

    check(about.number_rows or 0)
    most = min(MAX_ROWS, MAX_CELLS // columns, MAX_UNPACKED_BYTES // row_bytes)
    frame: pd.DataFrame = read(io.BytesIO(data), row_limit=most + 1, **settings)[0]
    check(len(frame))
    return frame


@contextmanager
def _reading(program: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # a damaged file can raise nearly anything in these readers
        cause = shorten(" ".join(str(error).split()), _LONGEST_CAUSE)
        raise InputError(
            f"The {program} file is damaged, or cannot be read ({cause}). Export it as CSV.", "file"
        ) from None
