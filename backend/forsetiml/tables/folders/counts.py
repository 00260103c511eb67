"""A folder's rows counted by some keys: the table that one GROUP BY would give."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.errors import InputError
from forsetiml.schema import Ints
from forsetiml.tables.folders.folder import Batch
from forsetiml.tables.folders.keys import SUMMED, Key, Summed
from forsetiml.tables.folders.texts import TEXT, Coded
from forsetiml.tables.numerals import format_number
from forsetiml.tables.spelling import listing

_ROWS, _FIRST, _COUNT, _MASS = "\x1frows", "\x1ffirst", "\x1fcount", "\x1fmass"
_WAITING_ROWS = 1_000_000


class TooManyError(InputError):
    """The table of counts would itself be too large."""


@dataclass(frozen=True)
class Counts:
    texts: pd.DataFrame
    """Each combination once, in sorted order."""
    rows: Ints
    positions: Ints
    """Of the first row that has each combination."""


@dataclass(frozen=True)
class Counting:
    keys: dict[str, Key]
    size: int
    """The most combinations."""
    where: dict[str, list[str]]
    always: list[str]
    """The only keys that count in rows that `where` leaves out."""

    step = "Counting the rows"

    @property
    def columns(self) -> list[str]:
        return list(self.keys)

    def reduce(self, batches: Iterable[Batch]) -> pd.DataFrame:
        known = {name: _Known() for name in self.keys}
        nothing = Batch(dict.fromkeys(self.keys, pa.array([], TEXT)), np.zeros(0, np.int64))
        held, waiting = [self._rows(nothing, known)], 0
        for batch in batches:
            held.append(self._rows(batch, known))
            if (waiting := waiting + len(batch.positions)) >= _WAITING_ROWS:
                held, waiting = [self._added(held)], 0
        table = self._added(held)
        spelled = {
            name: known[name].texts.take(table[str(at)]) for at, name in enumerate(self.keys)
        }
        found: pd.DataFrame = pa.table(spelled | {n: table[n] for n in self._totals()}).to_pandas()
        return found

    def combine(self, frame: Any) -> Any:
        return frame.groupby(self.columns).agg(self._totals()).reset_index()

    def finish(self, frame: pd.DataFrame) -> Counts:
        self._check(len(frame))
        frame = frame.sort_values(self.columns, ignore_index=True)
        for name, key in self._summed().items():
            numbers = frame[_COUNT] if key.are_counts else frame[_MASS] / frame[_COUNT]
            texts = [format_number(each).replace(".", key.mark) for each in numbers.tolist()]
            frame[name] = frame[name].mask(frame[name].str.startswith(SUMMED), pd.Series(texts))
        return Counts(frame[self.columns], frame[_ROWS].to_numpy(), frame[_FIRST].to_numpy())

    def _summed(self) -> dict[str, Summed]:
        return {name: key for name, key in self.keys.items() if isinstance(key, Summed)}

    def _totals(self) -> dict[str, str]:
        sums = [_ROWS, _COUNT, _MASS] if self._summed() else [_ROWS]
        return dict.fromkeys(sums, "sum") | {_FIRST: "min"}

    def _rows(self, batch: Batch, known: dict[str, "_Known"]) -> pa.Table:
        left_out, ones = ~batch.selected(self.where), np.ones(len(batch.positions), np.int64)
        columns: dict[str, Any] = {}
        for at, (name, key) in enumerate(self.keys.items()):
            codes = known[name].codes(key.code(batch.columns[name], batch.positions))
            columns[str(at)] = codes if name in self.always else np.where(left_out, 0, codes)
        sums: dict[str, np.ndarray] = {
            _ROWS: ones,
            _COUNT: ones * 1.0,
            _MASS: ones * 1.0,
            _FIRST: batch.positions,
        }
        for name, key in self._summed().items():
            numbers = np.nan_to_num(key.numbers(batch.columns[name]), nan=1)
            sums[_MASS] = sums[_MASS] * numbers
            if key.are_counts:
                sums[_COUNT] = numbers
        return pa.table(columns | {name: sums[name] for name in self._totals()})

    def _added(self, held: list[pa.Table]) -> pa.Table:
        by, totals = [str(at) for at in range(len(self.keys))], self._totals()
        table = pa.concat_tables(held).group_by(by, use_threads=False).aggregate([*totals.items()])
        self._check(len(table))
        names = [f"{name}_{how}" for name, how in totals.items()]
        return table.select([*by, *names]).rename_columns([*by, *totals])

    def _check(self, combinations: int) -> None:
        if combinations > self.size:
            raise TooManyError(
                f"The values of {listing(self.keys)} occur in over {self.size:,} combinations, too "
                "many to count. Compare within fewer columns, or by longer periods.",
                "file",
            )


class _Known:
    """The texts of one key so far. The first is the blank."""

    def __init__(self) -> None:
        self.texts = pa.array([""], TEXT)

    def codes(self, found: Coded) -> np.ndarray:
        places = pc.index_in(found.texts, self.texts)
        if places.null_count:
            new = found.texts.filter(places.is_null()).unique()
            self.texts = pa.concat_arrays([self.texts, new])
            places = pc.index_in(found.texts, self.texts)
        return np.asarray(places.to_numpy()[found.codes])
