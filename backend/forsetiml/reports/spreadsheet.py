"""CSV in which no text runs as a formula when a spreadsheet opens it."""

import csv

import pandas as pd

_FORMULA = r"[=+\-@\t\r\n]"
_PLAIN_NUMBER = r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?"
# A label such as + or -- names no function and no cell, so it stays as it was written.
_SIGNS_ALONE = r"[+-]+"


def to_csv(frame: pd.DataFrame) -> bytes:
    """All text is quoted, so a spreadsheet that splits at semicolons finds no new cell in it."""
    safe = pd.DataFrame(
        {position: _guard_column(column) for position, (_, column) in enumerate(frame.items())}
    )
    header = _guard(pd.Series(frame.columns, dtype="str")).tolist()
    return safe.to_csv(index=False, header=header, quoting=csv.QUOTE_NONNUMERIC).encode()


def _guard_column(column: pd.Series) -> pd.Series:
    if pd.api.types.is_numeric_dtype(column):
        return column
    if column.dtype != "category":
        return _guard(column.astype("str"))
    texts = _guard(pd.Series(column.cat.categories, dtype="str")).to_numpy(dtype=object)
    return pd.Series([*texts, None], dtype=object).iloc[column.cat.codes].set_axis(column.index)


def _guard(texts: pd.Series) -> pd.Series:
    runs = texts.str.match(_FORMULA) & ~texts.str.fullmatch(f"{_PLAIN_NUMBER}|{_SIGNS_ALONE}")
    return texts.mask(runs, "'" + texts)
