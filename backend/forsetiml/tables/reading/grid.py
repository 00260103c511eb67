"""Named columns of text, before they are typed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Ints
from forsetiml.tables.amounts import Amounts, Column, as_categories
from forsetiml.tables.cells import spread, tidy
from forsetiml.tables.spelling import listing, quote
from forsetiml.tables.table import ColumnKind


@dataclass(frozen=True)
class Grid:
    columns: Mapping[str, Column]
    lines: Ints | None = None
    """The line of the file on which each row starts, where the source has lines."""
    kinds: dict[str, ColumnKind] = field(default_factory=dict)
    """The kinds that the source itself declares."""
    native: set[str] = field(default_factory=set)
    """Columns that the source stores as numbers: a point in them is a decimal point."""
    notes: list[str] = field(default_factory=list)

    def locate(self, name: str, marked: Bools) -> str:
        """Where a column first holds one of its marked distinct values, for a message."""
        column = as_categories(self.columns[name])
        row = int(spread(marked, column, False).argmax())
        place = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        return f"{quote(str(column[row]))} on {place}"


def name_columns(
    header: Sequence[str], columns: Sequence[Column]
) -> tuple[dict[str, int], list[str]]:
    """A distinct name for the position of each column worth keeping, and notes on what changed."""
    notes: list[str] = []
    kept: list[tuple[str, int]] = []
    for position, (text, column) in enumerate(zip(header, columns, strict=True)):
        name = " ".join(tidy(text).split())
        if not name and not isinstance(column, Amounts) and column.categories.empty:
            continue
        if any(_same(column, columns[earlier]) for other, earlier in kept if name == other):
            notes.append(f"A second, identical column {quote(name)} was left out.")
        else:
            kept.append((name or f"column {position + 1}", position))
    if not kept:
        raise InputError("The table has no columns.", "file")

    # No namesake keeps the bare name, so that a role cannot pick the wrong one unnoticed.
    uses = Counter(name for name, _ in kept)
    positions: dict[str, int] = {}
    renamed: dict[str, list[str]] = {}
    for name, position in kept:
        distinct, number = name, 0
        while uses[name] > 1 and (distinct in uses or distinct in positions):
            number += 1
            distinct = f"{name} ({number})"
        positions[distinct] = position
        if number:
            renamed.setdefault(name, []).append(distinct)
    notes += [
        f"Several columns are named {quote(name)}; they are now {listing(names)}."
        for name, names in renamed.items()
    ]
    return positions, notes


def _same(one: Column, other: Column) -> bool:
    one, other = as_categories(one), as_categories(other)
    return one.categories.equals(other.categories) and bool((one.codes == other.codes).all())
