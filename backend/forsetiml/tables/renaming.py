"""Settings that name columns and values, carried to another reading of the same file."""

from typing import Any, TypeVar

import numpy as np

from forsetiml.options import option_in
from forsetiml.schema import Spec
from forsetiml.tables.table import Table

S = TypeVar("S", bound=Spec)


class Renaming:
    """On one sheet, as many columns as before are the same columns. Otherwise names decide."""

    def __init__(self, old: Table, new: Table, same_sheet: bool) -> None:
        self._old, self._new = old.cells, new.cells
        in_place = same_sheet and len(old.cells.columns) == len(new.cells.columns)
        self._names = (
            dict(zip(old.cells.columns, new.cells.columns, strict=True)) if in_place else {}
        )
        self._same_cells = in_place and len(old.cells) == len(new.cells)

    def follow(self, spec: S, *, without_lost: bool = False) -> S:
        """A field's metavar says what it holds. `without_lost` drops the columns that are gone."""
        changes = {
            name: self._moved(getattr(spec, name), option_in(field.metadata).metavar, without_lost)
            for name, field in type(spec).model_fields.items()
        }
        return spec.model_copy(update=changes)

    def _moved(self, held: Any, metavar: str | None, without_lost: bool) -> Any:
        if isinstance(held, Spec):
            return self.follow(held, without_lost=without_lost)
        if isinstance(held, list):
            moved = (self._moved(each, metavar, without_lost) for each in held)
            return [each for each in moved if each is not None]
        if isinstance(held, dict):
            return {
                name: self._moved(values, (metavar or "").partition("=")[2], without_lost)
                for key, values in held.items()
                if (name := self._moved(key, "COL", without_lost)) is not None
            }
        if not (isinstance(held, str) and metavar):
            return held
        if metavar.startswith("COL"):
            name = self._names.get(held, held)
            return None if without_lost and name not in self._new else name
        return self._value(held) if metavar.endswith("VALUE") else held

    def _value(self, text: str) -> str:
        """What now stands in a cell that held this text."""
        for old, new in self._names.items() if self._same_cells else ():
            if (rows := np.flatnonzero(self._old.frame([old])[old] == text)).size:
                spelled = self._new.take(rows[:1], [new])[new].iloc[0]
                return spelled if isinstance(spelled, str) else text
        return text
