"""Values that stand in a column without being an answer to it, and the lists that name them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from forsetiml.errors import UnclearError
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.amounts import Amounts, as_categories
from forsetiml.tables.cells import compact, spread, tally
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.numerals import are_numbers, matches, parse_numbers
from forsetiml.tables.reading.grid import Grid
from forsetiml.tables.reading.kinds import type_columns
from forsetiml.tables.roles.labels import numbers_by_text
from forsetiml.tables.rows import take_rows
from forsetiml.tables.spelling import among, fold, is_marker, listing, quote
from forsetiml.tables.table import ReadOptions, Table
from forsetiml.tables.table_cells import TableCells

NOT_GIVEN = (
    r"^(-+|\(blank\)|blank|missing|unk|unknown|other/unknown|unspecified|undisclosed|unreported"
    r"|unrecorded|no (answer|response|data|information)|(don't|do not) know)$"
    r"|^unknown\b|\bnot (known|available|applicable|given|provided|stated|specified|reported"
    r"|recorded|disclosed|answered|collected|identified)\b"
)
"""In any role column."""
WITHHELD = (
    r"^(declined?|refused?|refusal|withheld|opt(ed)?[- ]out)\b"
    r"|\b(prefers?|preferred|rather|choose|chose) not\b|\b(not|don't) (wish|want) to\b"
    r"|\bdid not (say|state|answer|disclose|respond|(self[- ])?identify)\b"
)
"""In a sensitive column only: in an outcome, "declined" is a rejection."""
UNDECIDED = (
    r"\b(pending|withdrawn|withdrew|awaiting|undecided|incomplete(ness)?)\b|\bnot yet\b"
    r"|^(in[- ](progress|process|review)|under (review|consideration)|on hold|processing"
    r"|tb[ad]|no decision|not decided|undetermined)$"
)
"""In an outcome or a decision."""
PERHAPS_UNDECIDED = (
    r"^(cancell?ed|open|active|current|expired|deferred|postponed|submitted|wait[- ]?list(ed)?"
    r"|no[- ]show|offer declined|declined offer|.*approved but not accepted)$"
)
"""Beside a plain unfavorable value, these may be a second one or no decision."""
CODES = (
    *(-1, -7, -8, -9, -77, -88, -99, -888, -999, -9999, -99999),
    *(9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999),
    *(7777, 8888, 9997, 9998, 9999, 88888, 99998, 99999, 888888, 999998, 999999, 9999999),
)
"""Numbers that surveys and old systems write for "not given"."""

Use = Literal["outcome", "group", "amount"]

_PILE = 5
_SHORT_SCALE = 12
_MOST_WORDS = 10 * MAX_GROUPS


@dataclass(frozen=True)
class Suspects:
    """Masks over a column's distinct texts."""

    sure: Bools
    undecided: Bools
    """Those of `sure` that mean no decision yet."""
    doubtful: Bools


def suspects(
    table: Table, name: str, use: Use, favorable: Bools, answers: Bools, named: Bools
) -> Suspects:
    """What looks like a non-answer, beside the values that the user has given a meaning to."""
    answers = answers | favorable
    cells = table.cells.coded(name)
    texts, nothing = cells.categories, np.zeros(len(cells.categories), bool)
    sure, undecided, doubtful = is_marker(texts), nothing, nothing
    if table.kind(name) == "numeric":
        numbers = numbers_by_text(table, name)
    elif len(texts) <= _MOST_WORDS:
        numbers, words = parse_numbers(texts, "."), [fold(text) for text in texts.tolist()]
        sure = sure | matches(words, f"{NOT_GIVEN}|{WITHHELD}" if use == "group" else NOT_GIVEN)
        if use == "outcome":
            undecided = matches(words, UNDECIDED) & ~answers
            doubtful = matches(words, PERHAPS_UNDECIDED)
            sure = sure | undecided
    else:
        return Suspects(sure & ~answers, nothing, nothing)
    if sure.any() and ("+" in texts or (use == "outcome" and len(texts) == 2)):
        sure = sure & ~matches(texts, "^-+$")  # Beside "+" or a lone "x", a dash says no.
    if use == "outcome" and (favorable | (sure | doubtful) & ~answers | named).all():
        # With no other unfavorable value, "cancelled" is it, and "withdrawn" may be.
        doubtful = nothing if (doubtful & ~answers & ~named).any() else undecided
    far, odd = far_codes(np.where(named, np.nan, numbers), tally(cells, table.repeats))
    return Suspects((sure | far) & ~answers, undecided, (doubtful | odd) & ~answers & ~named)


def far_codes(numbers: Floats, rows: Ints) -> tuple[Bools, Bools]:
    """The conventional codes that lie far outside the other values, and those that may."""
    far, odd = np.zeros(len(numbers), bool), np.zeros(len(numbers), bool)
    coded = np.isin(numbers, CODES)
    # The lowest code of 0, 1, 9, 99 is the first to be judged; if real, it widens the range.
    others = ~coded & ~np.isnan(numbers)
    for code in sorted(set(numbers[coded]), key=abs):
        own, real = numbers == code, numbers[others]
        if not len(real) or (low := real.min()) == (high := real.max()):
            others |= own
            continue
        beyond, span = max(code - high, low - code), high - low
        last = rows[numbers == (high if code > high else low)].sum()
        if code < 0 <= low:
            steps_down = code == low - 1 and span < _SHORT_SCALE and not (real % 1).any()
            (odd if steps_down else far)[own] = True
        elif beyond > 2 * span:
            far[own] = True
        elif beyond > span or (
            abs(code) > 9 and beyond > span / 10 and rows[own].sum() > _PILE * last
        ):
            odd[own] = True
        else:
            others |= own
    return far, odd


def ask(name: str, values: Collection[str], use: Use) -> UnclearError:
    meanings = {
        "outcome": "an unfavorable result, or that nothing was decided",
        "group": "a real value, or that the group is not known",
        "amount": "a real value, or that none was given",
    }
    return UnclearError(
        f"In {quote(name)}, {listing(values)} could mean {meanings[use]}. Name "
        f"{'it' if len(values) == 1 else 'each'} as an answer or as no answer.",
        f"no_answer.{name}",
        name,
        values,
    )


def spelled(table: Table, name: str, values: Collection[str]) -> Bools:
    """Which of a column's distinct texts are one of these values, however either is spelled."""
    texts = table.cells.coded(name).categories
    if not values:
        return np.zeros(len(texts), bool)
    found = among(texts, values)
    if table.kind(name) == "numeric":
        wanted = parse_numbers([value.strip() for value in values], ".")
        return found | np.isin(numbers_by_text(table, name), wanted)
    return found | among(texts.map(fold), [fold(value) for value in values])


@dataclass(frozen=True)
class Telling:
    """The rows of a column that show all that its texts can tell of non-answers and notation.

    That is every row, unless the column holds amounts. Of those, most are never spelled.
    """

    table: Table
    name: str
    rows: Ints | slice
    whole_rows: int

    @classmethod
    def of(cls, table: Table, name: str, named: Collection[str] = ()) -> Self:
        """It has every row that may hold one of the `named` values."""
        column = table.cells.held[name]
        if not isinstance(column, Amounts):
            return cls(table, name, slice(None), len(column))
        numbers, texts = column.numbers, [value.strip() for value in named]
        special = [*CODES, *parse_numbers(texts, "."), *parse_numbers(texts, ",")]
        telling = np.isnan(numbers) | pd.Series(numbers, copy=False).isin(special).to_numpy()
        if len(others := numbers[~telling]):
            telling |= (numbers == others.min()) | (numbers == others.max())
        telling[(np.abs(numbers - np.trunc(numbers)) > 0).argmax()] = True  # shows the mark
        rows = np.flatnonzero(telling)
        return cls(take_rows(table, rows, [name]), name, rows, len(column))

    @property
    def cells(self) -> pd.Categorical:
        return self.table.cells.coded(self.name)

    def rows_with(self, texts: Bools) -> Bools:
        """A mask of its distinct texts becomes one of the whole table's rows."""
        rows = np.zeros(self.whole_rows, bool)
        rows[self.rows] = spread(texts, self.cells, False)
        return rows


def holding(table: Table, name: str, values: Collection[str]) -> Bools:
    """The rows that hold one of these values, however either is spelled."""
    telling = Telling.of(table, name, values)
    return telling.rows_with(spelled(telling.table, name, values))


def blanked(table: Table, marked: Mapping[str, Bools], as_text: Collection[str] = ()) -> Table:
    """The table with each column's marked rows blank.

    A column whose only words were non-answers now holds numbers, unless it is among `as_text`.
    """
    if not (marked := {name: rows for name, rows in marked.items() if rows.any()}):
        return table
    cells, values = dict(table.cells.held), table.values.copy(deep=False)
    for name, rows in marked.items():
        if isinstance(column := cells[name], Amounts):
            cells[name] = column.blanked(np.flatnonzero(rows))
        else:
            codes = np.where(rows, -1, column.codes)
            cells[name] = compact(pd.Categorical.from_codes(codes, dtype=column.dtype))
        if table.kind(name) == "numeric":
            values[name] = np.where(rows, np.nan, table.values[name])
            continue
        values[name] = left = as_categories(cells[name])
        if name not in as_text and are_numbers(left.categories).all():
            values[name] = type_columns(Grid({name: left}), ReadOptions(), ".").table.values[name]
    return Table(TableCells(cells), values, table.repeats)
