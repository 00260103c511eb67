"""Sets of yes-or-no columns that together spell one category, such as job_cook and job_nurse."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Ints
from forsetiml.tables.cells import categorical
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.spelling import fold, listing, quote

Cell = int | float | str | None

_OFF_AND_ON = (("false", "true"), ("no", "yes"), ("n", "y"), ("0", "1"))
_SEPARATOR = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z0-9])")
_TELLING_OVERLAP = 10
"""Unrelated columns that should be on together this often all but surely are, at least once."""


@dataclass(frozen=True)
class OneHot:
    spellings: dict[str, tuple[Cell, Cell]]
    """Each column's off and on."""
    dropped_reference: bool
    """Whether one more category is written as all off."""

    @property
    def columns(self) -> list[str]:
        return list(self.spellings)

    @property
    def is_one_column(self) -> bool:
        """False for two traits that merely exclude each other, such as male and pregnant."""
        starts = {_SEPARATOR.split(name)[0] for name in self.spellings}
        return len(starts) == 1 or len(self.spellings) > 2 or not self.dropped_reference

    def patterns(self) -> pd.DataFrame:
        """A row for each category: one for each column, and then any reference."""
        count = len(self.spellings) + self.dropped_reference
        return pd.DataFrame(
            {
                name: [on if category == place else off for category in range(count)]
                for place, (name, (off, on)) in enumerate(self.spellings.items())
            }
        )

    def categories(self, frame: pd.DataFrame) -> Ints:
        """Each row's place among the patterns, or -1 where it has a blank or is none of them."""
        on = np.column_stack([frame[name] == on for name, (_, on) in self.spellings.items()])
        places = np.where(on.any(axis=1), on.argmax(axis=1), len(self.spellings))
        valid = frame[self.columns].notna().all(axis=1).to_numpy() & (on.sum(axis=1) <= 1)
        return np.where(valid & (on.any(axis=1) | self.dropped_reference), places, -1)

    def implied(self, row: Mapping[str, Cell], changes: Mapping[str, Cell]) -> dict[str, Cell]:
        """What else must change for the row to name one category. Refuses where nothing can."""
        edited = {name: changes[name] for name in self.spellings if name in changes}
        for name, value in edited.items():
            if value is not None and value not in self.spellings[name]:
                off, on = self.spellings[name]
                raise InputError(f"{quote(name)} is either {off} or {on}.", "changes")
        switched_on = [name for name, value in edited.items() if is_on(value)]
        if len(switched_on) == 1:
            return {
                name: off
                for name, (off, _) in self.spellings.items()
                if name not in edited and row[name] != off
            }
        after = [edited.get(name, row[name]) for name in self.spellings]
        if not switched_on and (self.dropped_reference or None in after or any(map(is_on, after))):
            return {}
        if not switched_on and len(self.spellings) == 2 and len(edited) == 1:
            return {name: on for name, (_, on) in self.spellings.items() if name not in edited}
        raise InputError(
            f"{listing(self.columns)} name one category. Switch on the one that is wanted, and "
            "the others follow.",
            "changes",
        )


def is_on(value: Cell) -> bool:
    return value == 1 or (isinstance(value, str) and fold(value) in dict(_OFF_AND_ON).values())


def indicators(problem: Problem) -> list[str]:
    """The columns that are only ever off or on."""
    return [] if problem.roles.rules == 1 else list(_spellings(problem.columns))


def one_hot_sets(problem: Problem) -> list[OneHot]:
    return [] if problem.roles.rules == 1 else sets_among(problem.columns)


def sets_among(frame: pd.DataFrame) -> list[OneHot]:
    """Indicators that are never on together, where their names or their numbers rule out chance."""
    spellings = _spellings(frame)
    on = {name: (frame[name] == yes).to_numpy() for name, (_, yes) in spellings.items()}
    found = list(_named_alike(list(on), on, 0))
    taken = {name for names in found for name in names}
    found += _side_by_side([name for name in on if name not in taken], on)
    sets = []
    for names in found:
        known = frame[names].notna().all(axis=1).to_numpy()
        all_off = known & ~np.any([on[name] for name in names], axis=0)
        sets.append(OneHot({name: spellings[name] for name in names}, bool(all_off.any())))
    return sets


def sources_of(names: Sequence[str], sets: Sequence[OneHot]) -> list[list[str]]:
    """The names in their order, each alone or with the others of its set."""
    first = {name: each.columns[0] for each in sets for name in each.columns}
    sources: dict[str, list[str]] = {}
    for name in names:
        sources.setdefault(first.get(name, name), []).append(name)
    return list(sources.values())


def _spellings(frame: pd.DataFrame) -> dict[str, tuple[Cell, Cell]]:
    return {str(name): found for name, column in frame.items() if (found := _off_and_on(column))}


def _off_and_on(column: pd.Series) -> tuple[Cell, Cell] | None:
    if column.dtype == float:
        values = column.to_numpy()
        zeros, ones = values == 0, values == 1
        return (0, 1) if (zeros | ones | np.isnan(values)).all() and ones.any() else None
    if len(texts := categorical(column).categories) != 2:
        return None
    off, on = sorted(texts, key=fold)
    return (off, on) if (fold(off), fold(on)) in _OFF_AND_ON else None


def _named_alike(names: list[str], on: dict[str, Bools], depth: int) -> Iterator[list[str]]:
    """By the shortest start of their names that sets them apart: job_, or else job_first_."""
    starts: dict[str, list[str]] = {}
    for name in names:
        if len(words := _SEPARATOR.split(name)) > depth + 1:
            starts.setdefault(words[depth], []).append(name)
    for start, alike in starts.items():
        if len(alike) < 2:
            continue
        most = np.sum([on[name] for name in alike], axis=0).max()
        # Flags such as has_car and has_pension share a word and may never meet in a small table.
        if most == 1 and start.lower() not in ("is", "has", "had", "flag"):
            yield alike
        else:
            yield from _named_alike(alike, on, depth + 1)


def _side_by_side(names: list[str], on: dict[str, Bools]) -> Iterator[list[str]]:
    """Runs of columns without a common name, as an encoder writes them without a prefix."""
    start = 0
    while start < len(names):
        end, covered, expected = start + 1, on[names[start]], 0.0
        while end < len(names) and not (covered & on[names[end]]).any():
            expected += covered.mean() * on[names[end]].sum()
            end, covered = end + 1, covered | on[names[end]]
        found = expected >= _TELLING_OVERLAP or (end - start > 1 and covered.all())
        if found:
            yield names[start:end]
        start = end if found else start + 1
