"""Which of a file's first rows names the columns."""

from collections.abc import Sequence

import numpy as np

from forsetiml.errors import InputError
from forsetiml.tables.cells import PADDING, tidy
from forsetiml.tables.numerals import are_numbers
from forsetiml.tables.spelling import listing

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := tidy(cell))]


def find_header(head: Sequence[Row]) -> int:
    """The header's position among rows that are not blank. Titles above it are sparser."""
    counts = [sum(1 for cell in cells if cell.strip(PADDING)) for _, cells in head]
    usual = np.quantile(counts, 0.75, method="lower" if len(head) > 2 else "higher")
    position = next(index for index, count in enumerate(counts) if count >= usual)
    cells = head[position][1]
    # A header may leave columns unnamed, as pandas does its index, and so be sparser than data.
    worded = (at for at in reversed(range(position)) if not are_numbers(filled(head[at][1])).any())
    if (above := next(worded, None)) is not None:
        names = head[above][1]
        only_first_unnamed = len(names) == len(cells) and not names[0] and all(names[1:])
        if only_first_unnamed or (2 * counts[above] > usual and are_numbers(filled(cells)).any()):
            return above
    _refuse_data_as_header(head[position], head[position + 1 :])
    return position


def lacks_first_name(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first row names all columns but one of row names, as R's tables do."""
    header, *body = rows
    if len(header) < 2 or len(body) < 2 or not all(header) or are_numbers(header).any():
        return False
    if any(len(row) != len(header) + 1 for row in body):
        return False
    row_names, *columns = zip(*body, strict=True)
    # Below a title of that width, the next row would be names, which are words and do not recur.
    starts_with_data = are_numbers(row_names[:1])[0] or any(c[0] and c[0] in c[1:] for c in columns)
    return bool(starts_with_data) and len(set(row_names)) == len(body) and any(columns[-1])


def _refuse_data_as_header(header: Row, body: Sequence[Row]) -> None:
    line, cells = header
    names = [tidy(cell) for cell in cells]
    numeric = are_numbers(names)
    if not numeric.any() or names == [str(index) for index in range(len(names))]:
        return
    below = [
        filled([row[index] for _, row in body if index < len(row)]) for index in range(len(names))
    ]
    if any(
        not is_number and values and are_numbers(values).all()
        for is_number, values in zip(numeric, below, strict=True)
    ):
        return
    # Years can name columns, but a name does not come again among its own values.
    if any(name in values for name, values in zip(names, below, strict=True)):
        raise InputError(
            f"Line {line} holds data ({listing(filled(cells)[:4])}) where the column names should "
            f"be. If these are the names, set the header row to {line}. Otherwise say that the "
            "file has no header.",
            "no_header",
        )
