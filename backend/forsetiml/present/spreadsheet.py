"""CSV in which no text runs as a formula when a spreadsheet opens it."""

import csv
import re

import pandas as pd

from forsetiml.schema import DecimalMark

_FORMULA = r"[=+\-@\t\r\n]"
_PLAIN_NUMBER = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?"
# A label such as + or -- names no function and no cell, so it stays as it was written.
_SIGNS_ALONE = r"[+-]+"


def to_csv(frame: pd.DataFrame, decimal: DecimalMark = ".") -> bytes:
    """With decimal commas the cells are separated by semicolons, as Excel expects there."""
    separator, other = (";", ",") if decimal == "," else (",", ";")
    safe = pd.DataFrame(
        {place: _guard_column(column, other) for place, (_, column) in enumerate(frame.items())}
    )
    header = _guard(pd.Series(frame.columns, dtype="str"), other).tolist()
    return safe.to_csv(
        index=False, header=header, sep=separator, decimal=decimal, quoting=csv.QUOTE_NONNUMERIC
    ).encode()


def _guard_column(column: pd.Series, other_separator: str) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    if column.dtype != "category":
        return _guard(column.astype("str"), other_separator)
    texts = _guard(pd.Series(column.cat.categories, dtype="str"), other_separator)
    with_blank = pd.Series([*texts.to_numpy(dtype=object), None], dtype=object)
    return with_blank.iloc[column.cat.codes].set_axis(column.index)


def _guard(texts: pd.Series, other_separator: str) -> pd.Series:
    runs = texts.str.match(_FORMULA) & ~texts.str.fullmatch(f"{_PLAIN_NUMBER}|{_SIGNS_ALONE}")
    texts = texts.mask(runs, "'" + texts)
    # A spreadsheet of the other locale misses the quotes, and starts new cells inside a text.
    breaks = rf"[{other_separator}\r\n]"
    inner = re.compile(rf'({breaks}"*)(?=[=+\-@])(?!{_PLAIN_NUMBER}(?:{breaks}|$))')
    suspect = texts.str.contains(rf'{breaks}"*[=+\-@]')
    return texts.mask(suspect, texts[suspect].str.replace(inner, r"\1'", regex=True))
