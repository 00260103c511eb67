"""Rows that describe a table instead of a person: units, headings, totals, and notes below it."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from forsetiml.schema import Bools, Ints
from forsetiml.tables.amounts import Amounts, Column, as_categories
from forsetiml.tables.cells import spread, tally
from forsetiml.tables.numerals import are_numbers, matches, parse_numbers
from forsetiml.tables.spelling import is_marker

_TOTAL = (
    r"(?i)^((grand|sub)[ -]?|gesamt)?(totals?|totaal|totale|sum|summe|gesamt|ergebnis)\b"
    r"|\s(sub)?total$"
)
_DASHES = r"^\p{Pd}+$"
_STATISTIC = r"(?i)^(average|mean|median|count):?$"
_LONGEST_TAIL = 20
_LABEL_COLUMNS = 3
_TEXT_SAMPLE = 50
_FEWEST_BELOW_UNITS = 5


def find_summaries(columns: Sequence[Column], lines: Ints, short: Bools) -> tuple[Bools, Bools]:
    """Masks of the totals rows and of the footer; `short` marks rows with too few cells."""
    totals, footer = _subtotals(columns), np.zeros(len(lines), bool)
    notes: list[int] = []
    for row in range(len(lines) - 1, max(len(lines) - 1 - _LONGEST_TAIL, 0), -1):
        cells = list(_filled_cells(columns, row))
        if totals[row] or _is_total(cells, len(columns)):
            totals[row] = True
        elif len(cells) == 1 and len(columns) > 1 and _is_unique_text(*cells[0]):
            notes.append(row)
            # A lone name may be a person with no other values, unless it is set apart.
            if not short[row] and lines[row] == lines[row - 1] + 1:
                continue
        else:
            break
        footer[notes] = True
    return totals, footer


def find_headings(columns: Sequence[Column], lines: Ints, short: Bools) -> Bools:
    """A mask of the lone texts that open a section, after a blank line."""
    first, *others = columns
    found = (np.diff(lines, prepend=lines[0]) > 1) & (len(others) > 1)
    found[found] = ~_blank(first, np.flatnonzero(found))
    for column in others:
        if not found.any():
            break
        found[found] = _blank(column, np.flatnonzero(found))
    if found.any():
        first = as_categories(first)
        worded = ~are_numbers(first.categories)
        found &= spread(worded & (tally(first) == 1), first, False)
        # In a full row it may name a person with no other values, if others have such names.
        if (spread(worded, first, False) & ~found & ~short).any():
            found &= short
    return found


def starts_with_units(columns: Sequence[Column]) -> bool:
    """Whether the first row has only texts found nowhere else, two of them above numbers."""
    unique = (_is_unique_text(*cell) for cell in _filled_cells(columns, 0))
    if len(columns[0]) < _FEWEST_BELOW_UNITS or not all(unique):
        return False
    above_numbers = 0
    for column in _worded(columns):
        texts = column.categories
        numbers = are_numbers(texts)
        words = np.flatnonzero(~numbers & ~is_marker(texts))
        above_numbers += bool(numbers.any()) and words.tolist() == [column.codes[0]]
    return above_numbers >= 2


def _is_unique_text(column: Column, text: str) -> bool:
    if are_numbers([text])[0]:
        return False
    if isinstance(column, Amounts):
        markers = column.texts(np.flatnonzero(np.isnan(column.numbers)))
        return bool(pc.equal(markers, text).true_count == 1)
    return bool(tally(column)[column.categories == text].sum() == 1)


def _filled_cells(columns: Sequence[Column], row: int) -> Iterator[tuple[Column, str]]:
    for column in columns:
        if isinstance(column, Amounts):
            if text := column.texts(np.array([row]))[0].as_py():
                yield column, text
        elif column.codes[row] >= 0:
            yield column, str(column[row])


def _blank(column: Column, rows: Ints) -> Bools:
    if isinstance(column, Amounts):
        return np.asarray(column.texts(rows).is_null())
    return np.asarray(column.codes[rows] < 0)


def _worded(columns: Sequence[Column]) -> list[pd.Categorical]:
    """The columns that may hold words."""
    return [column for column in columns if not isinstance(column, Amounts)]


def _is_total(cells: Sequence[tuple[Column, str]], width: int) -> bool:
    """Whether the row shares no word with another, and is labelled a total or holds only sums."""
    texts = pd.Index([text for _, text in cells], dtype="str")
    numeric = are_numbers(texts)
    worded = ~(numeric | is_marker(texts) | matches(texts, _DASHES))
    if not all(_is_unique_text(*cell) for cell in compress(cells, worded)):
        return False
    if matches(texts, f"{_TOTAL}|{_STATISTIC}").any():
        return True
    amounts = list(compress(cells, numeric))
    # One sum in a full row may be a coincidence.
    fewest = 1 if (numeric | worded).sum() < width else 2
    return len(amounts) >= fewest and all(_is_sum(*cell) for cell in amounts)


def _is_sum(column: Column, text: str) -> bool:
    """Whether the cell is the sum of the rest of its column, and of at least three numbers."""
    for mark in (".", ","):
        if value := np.nan_to_num(parse_numbers([text], mark)[0]):
            if isinstance(column, Amounts):
                numbers, counts = column.numbers, np.ones(len(column), np.int64)
            else:
                numbers, counts = parse_numbers(column.categories, mark), tally(column)
            addends = counts[np.abs(numbers) > 0].sum() - 1
            with np.errstate(over="ignore", invalid="ignore"):
                if addends >= 3 and np.isclose(np.nansum(numbers * counts), 2 * value, rtol=1e-6):
                    return True
    return False


def _subtotals(columns: Sequence[Column]) -> Bools:
    """Rows anywhere that are labelled as totals and leave every other text column blank."""
    found = np.zeros(len(columns[0]), bool)
    for column in _worded(columns[:_LABEL_COLUMNS]):
        labelled = spread(matches(column.categories, _TOTAL), column, False)
        if not labelled.any():
            continue
        texts = [
            other.codes >= 0
            for other in _worded(columns)
            if other is not column and not are_numbers(other.categories[:_TEXT_SAMPLE]).all()
        ]
        # "Total" can be a real category; it is a label only where no such row has other text.
        if any(present[~labelled].all() for present in texts) and not any(
            present[labelled].any() for present in texts
        ):
            found |= labelled
    return found
