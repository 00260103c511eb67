"""Each whole column of text is typed as numbers or as categories."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, DecimalMark, Floats
from forsetiml.tables.amounts import Amounts, Column, as_categories
from forsetiml.tables.cells import spread, tally
from forsetiml.tables.numerals import CODE, currencies_in, matches, parse_numbers
from forsetiml.tables.reading.grid import Grid
from forsetiml.tables.spelling import FEW_TEXTS, find, fold, is_marker, quote
from forsetiml.tables.table import ColumnKind, ReadOptions, Table
from forsetiml.tables.table_cells import TableCells

_MOSTLY = 0.8
_FEW_NUMBERS = 12
_QUICK_LOOK = 200


@dataclass(frozen=True)
class Typed:
    table: Table
    decimal: DecimalMark | None
    notes: list[str]
    guesses: list[str]
    """Those of the notes that are about a column in doubt."""


@dataclass(frozen=True)
class _Reading:
    """A column's distinct texts as numbers, or the rows of amounts."""

    numbers: Floats
    mark: DecimalMark | None = None
    """The decimal mark, where the column shows it."""
    with_comma: Floats | None = None
    """The other numbers that a decimal comma gives, where both marks fit."""


class _DoubtError(Exception):
    """A column whose type only the user knows. `otherwise` serves where no figure rests on it."""

    def __init__(self, column: str, finding: str, otherwise: ColumnKind) -> None:
        super().__init__(f"The column {quote(column)} {finding}.")
        self.column, self.otherwise = column, otherwise


def type_columns(grid: Grid, options: ReadOptions, customary: DecimalMark | None) -> Typed:
    """`customary` is the decimal mark that the file's format implies, if it implies one."""
    declared = grid.kinds | {
        name: kind
        for wanted, kind in options.column_kinds.items()
        if (name := find(wanted, grid.columns))
    }
    no_answer = {find(wanted, grid.columns): words for wanted, words in options.no_answer.items()}
    notes = list(grid.notes)
    readings: dict[str, _Reading] = {}
    wanted_names = grid.columns if options.needed is None else options.needed
    needed = {find(wanted, grid.columns) for wanted in wanted_names}
    doubts: list[_DoubtError] = []
    guesses: list[str] = []
    columns = dict(grid.columns)
    for name, column in grid.columns.items():
        mark = "." if name in grid.native else options.decimal
        as_text = declared.get(name) == "categorical"
        if isinstance(column, Amounts) and not as_text and {mark, column.mark} != {".", ","}:
            readings[name] = _Reading(column.numbers, mark or column.mark)
            continue
        columns[name] = texts = as_categories(column)
        if not as_text:
            reading = _read(texts.categories, mark)
            try:
                numeric = _is_numeric(
                    grid, name, reading.numbers, declared.get(name), no_answer.get(name), notes
                )
            except _DoubtError as doubt:
                numeric = doubt.otherwise == "numeric"
                if name in needed:
                    doubts.append(doubt)
                else:
                    taken = "Such cells count as missing" if numeric else "It is read as categories"
                    guesses.append(f"{doubt} {taken}.")
            if numeric:
                readings[name] = reading
    if doubts:
        raise InputError(
            f"{' '.join(map(str, doubts))} Correct the file, or set "
            f"{'each' if doubts[1:] else 'the'} column's type: numeric takes the numbers as they "
            "stand and other cells as missing, and categorical makes every value a category.",
            f"column_kinds.{doubts[0].column}",
        )

    shown = {read.mark for name, read in readings.items() if read.mark and name not in grid.native}
    decimal = options.decimal or (next(iter(shown)) if len(shown) == 1 else None)
    values: dict[str, Column | Floats] = dict(columns)
    for name, reading in readings.items():
        numbers = reading.numbers
        if reading.with_comma is not None:
            assumed = shown or {mark for mark in (options.expected_decimal, customary) if mark}
            numbers = _settle(grid, name, numbers, reading.with_comma, assumed, bool(shown))
        column = columns[name]
        values[name] = numbers if isinstance(column, Amounts) else spread(numbers, column, np.nan)
    table = Table(TableCells(columns), pd.DataFrame(values, copy=False))
    return Typed(table, decimal, notes + guesses, guesses)


def _read(texts: pd.Index, mark: DecimalMark | None) -> _Reading:
    if mark:
        return _Reading(parse_numbers(texts, mark), mark)
    point = parse_numbers(texts, ".")
    if not matches(texts, ",").any():
        if matches(texts[:FEW_TEXTS], r"^-?\d{1,9}\.\d\d?$").any():  # no mark of thousands
            return _Reading(point, ".")
        dotted = texts[matches(texts, r"\.") & ~np.isnan(point)]
        if dotted.empty:
            return _Reading(point)
        if np.isnan(parse_numbers(dotted[:_QUICK_LOOK], ",")).any():
            return _Reading(point, ".")
    comma = parse_numbers(texts, ",")
    if np.array_equal(point, comma, equal_nan=True):
        return _Reading(point)
    if np.array_equal(np.isnan(point), np.isnan(comma)):
        return _Reading(point, with_comma=comma)
    if np.isnan(comma).sum() < np.isnan(point).sum():
        return _Reading(comma, ",")
    return _Reading(point, ".")


def _is_numeric(
    grid: Grid,
    name: str,
    numbers: Floats,
    declared: ColumnKind | None,
    no_answer: list[str] | None,
    notes: list[str],
) -> bool:
    column = as_categories(grid.columns[name])
    texts, parsed = column.categories, ~np.isnan(numbers)
    if not declared and texts.size and not parsed.any():
        return False
    strays = ~parsed if parsed.all() else ~parsed & ~is_marker(texts)
    counts = tally(column) if strays.any() else np.zeros(len(texts), np.int64)
    if no_answer:
        strays[strays] = ~texts[strays].map(fold).isin([fold(word) for word in no_answer])
    stray_rows = int(counts[strays].sum())
    if declared:
        if stray_rows:
            notes.append(
                f"In {quote(name)}, what is not a number counts as missing: {stray_rows:,} in "
                f"all, first {grid.locate(name, strays)}."
            )
        return True
    if matches(texts, CODE).any():
        return False
    if not stray_rows:
        _refuse_mixed_units(grid, name, parsed & (numbers != 0))
        return True

    row_share = counts[parsed].sum() / counts[parsed | strays].sum()
    value_share = parsed.sum() / (parsed | strays).sum()
    if parsed.sum() > _FEW_NUMBERS and max(row_share, value_share) >= _MOSTLY:
        others = f" ({stray_rows:,} such cells in all)" if stray_rows > 1 else ""
        finding = f"holds numbers, but also {grid.locate(name, strays)}{others}"
        raise _DoubtError(name, finding, "numeric")
    if row_share >= _MOSTLY:
        notes.append(f"{quote(name)} is read as categories because of {grid.locate(name, strays)}.")
    return False


def _refuse_mixed_units(grid: Grid, name: str, amounts: Bools) -> None:
    """12% beside 0.12, or dollars beside euros, are not on one scale."""
    texts = as_categories(grid.columns[name]).categories
    if not matches(texts, r"[^0-9.,+-]").any():
        return
    units = [unit & amounts for unit in (matches(texts, "%"), *currencies_in(texts).values())]
    if units[0].any():
        units.append(amounts & ~np.any(units, axis=0))
    used = [unit for unit in units if unit.any()]
    if len(used) > 1:
        finding = f"mixes units: {grid.locate(name, used[0])} and {grid.locate(name, used[1])}"
        raise _DoubtError(name, finding, "categorical")


def _settle(
    grid: Grid,
    name: str,
    point: Floats,
    comma: Floats,
    marks: set[DecimalMark],
    shown: bool,
) -> Floats:
    """The numbers of a column in which every separator could be either mark, as in 1.234."""
    doubtful = ~np.isnan(point) & (point != comma)
    # 950 beside 1.169 and 5.951, and never 1.17, is how thousands look, whatever the format.
    grouped = (np.abs(point[~doubtful]) >= 100).any() and (point[doubtful] % 1 != 0).any()
    if marks == {","}:
        return comma
    if marks == {"."} and (shown or not grouped):
        return point
    raise InputError(
        f"In the column {quote(name)}, {grid.locate(name, doubtful)} could have a decimal mark or "
        "a thousands separator, and nothing else in the file tells which. Set the decimal mark "
        "to '.' or ','.",
        "decimal",
    )
