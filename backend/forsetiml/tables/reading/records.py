"""JSON with one flat object for each row: a line each, or in one list."""

import codecs
import io
import re
from itertools import chain
from typing import Any

import pandas as pd
from pydantic_core import from_json

from forsetiml.errors import InputError
from forsetiml.tables.limits import check_shape

_ONE_A_LINE = re.compile(rb"\s*\{[^\n]*\}\s*(\n|$)")
_LEAST_GIVEN_SHARE = 0.05
_FEW_CELLS = 1_000_000


def open_records(data: bytes) -> pd.DataFrame:
    data = data.removeprefix(codecs.BOM_UTF8)
    rows: Any
    if _ONE_A_LINE.match(data):
        check_shape(data.count(b"\n"), 1)
        lines = enumerate(io.BytesIO(data), 1)
        rows = [_parsed(line, f"Line {number}") for number, line in lines if line.strip()]
    else:
        rows = _parsed(data, "The file")
    if not isinstance(rows, list) or not all(map(_is_flat, rows)):
        raise InputError(
            "The file is nested JSON. A table needs one object for each row, with no list or "
            "object inside it.",
            "file",
        )
    names = dict.fromkeys(chain.from_iterable(rows))
    check_shape(len(rows), len(names))
    # Rows with keys of their own would fill the memory from a small file.
    if len(rows) * len(names) > max(_FEW_CELLS, sum(map(len, rows)) / _LEAST_GIVEN_SHARE):
        raise InputError("The file is JSON whose objects share too few keys for a table.", "file")
    return pd.DataFrame({name: pd.array([row.get(name) for row in rows]) for name in names})


def _parsed(text: bytes, where: str) -> Any:
    try:
        return from_json(text)
    except ValueError:
        raise InputError(f"{where} is not valid JSON in UTF-8.", "file") from None


def _is_flat(row: object) -> bool:
    return isinstance(row, dict) and not any(isinstance(cell, dict | list) for cell in row.values())
