"""The parts of a folder as one table: its columns, and its rows in batches."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Ints
from forsetiml.tables.folders.csv_parts import survey_csv
from forsetiml.tables.folders.listing import LEAVE_OUT, PartFile
from forsetiml.tables.folders.parquet_parts import survey_parquet
from forsetiml.tables.folders.surveyed import Stretch, Surveyed, tidy_name
from forsetiml.tables.folders.texts import TEXT, is_number, may_be_among
from forsetiml.tables.limits import check_shape
from forsetiml.tables.spelling import find, listing, quote
from forsetiml.tables.table import ReadOptions

_MOST_BATCH_ROWS = 250_000
_BATCH_BYTES = 32 * 1024**2
_NUMBER_BYTES = 8
_MOST_NOTES = 5


@dataclass(frozen=True)
class Batch:
    columns: dict[str, pa.Array]
    positions: Ints
    """Where its rows stand in the whole table, however that is cut into parts."""

    def selected(self, where: Mapping[str, Collection[str]]) -> Bools:
        found = np.ones(len(self.positions), bool)
        for name, values in where.items():
            found &= may_be_among(self.columns[name], values)
        return found


@dataclass(frozen=True)
class Piece:
    """All that is needed to read some rows, in any process that sees the folder."""

    file: PartFile
    stretch: Stretch
    first: int
    own_names: dict[str, str]
    given: dict[str, str | None]
    batch_rows: int

    def batches(self, columns: Sequence[str]) -> Iterator[Batch]:
        """A column that the part lacks is blank."""
        own = {name: self.own_names[name] for name in columns if name in self.own_names}
        read = list(own.values() or self.own_names.values())[: max(len(own), 1)]
        at = self.first
        with self.file.named_in_errors():
            for table in self.stretch.read(self.file.path, read, self.batch_rows):
                table.validate(full=True)
                found = {
                    name: table[own[name]].combine_chunks()
                    if name in own
                    else _repeated(self.given.get(name), len(table))
                    for name in columns
                }
                yield Batch(found, np.arange(at, at := at + len(table)))
            if at != self.first + self.stretch.rows:
                raise InputError("It does not hold as many rows as it did, or states.", "file")


def _repeated(text: str | None, rows: int) -> pa.Array:
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), pa.array([text or ""], TEXT))


def survey(file: PartFile, options: ReadOptions) -> Surveyed:
    """The format is told from the content, as warehouses write parts without an ending."""
    with file.named_in_errors():
        with file.path.open("rb") as opened:
            start = opened.read(5)
        if start == b"PAR1\x15" or file.path.suffix == ".parquet":
            return survey_parquet(file.path)
        return survey_csv(file.path, options)


@dataclass(frozen=True)
class Folder:
    path: Path
    parts: int
    """Those that have rows."""
    rows: int
    row_bytes: float
    pieces: list[Piece]
    types: dict[str, dict[pa.DataType, str]]
    """For each column, the types that parts give it, each with the first such part."""
    lacking: dict[str, list[str]]
    """For a column that some parts lack, their names."""
    only_commas: bool
    """Whether no part has another delimiter, beside which a comma could be the decimal mark."""
    notes: list[str]

    @classmethod
    def of(cls, path: Path, surveyed: Sequence[tuple[PartFile, Surveyed]]) -> Self:
        filled = [(file, found) for file, found in surveyed if found.stretches]
        if not filled:
            message = f"The folder {quote(path.name)} holds no Parquet or CSV file with rows."
            raise InputError(message, "file")
        types: dict[str, dict[pa.DataType, str]] = {}
        pieces, rows, held = [], 0, {}
        for file, found in filled:
            names = _in_common([*found.types, *file.given], types)
            own = {names[name]: name for name in found.types}
            given = {names[name]: text for name, text in file.given.items()}
            held[file.name] = {*own, *given}
            for name in (*own, *given):
                kind = found.types[own[name]] if name in own else TEXT
                types.setdefault(name, {}).setdefault(kind, file.name)
            row_bytes = found.unpacked_bytes / sum(each.rows for each in found.stretches)
            fitting = int(_BATCH_BYTES / max(row_bytes, _NUMBER_BYTES * len(own), 1))
            for stretch in found.stretches:
                batch_rows = min(_MOST_BATCH_ROWS, fitting + 1)
                pieces.append(Piece(file, stretch, rows, own, given, batch_rows))
                rows += stretch.rows
        check_shape(0, len(types))
        lacking = {name: [part for part in held if name not in held[part]] for name in types}
        lacking = {name: parts for name, parts in lacking.items() if parts}
        notes = [f"{file.name}: {note}" for file, found in filled for note in found.notes]
        notes += [
            f"{quote(name)} is blank in the parts that lack it: {listing(parts)}."
            for name, parts in lacking.items()
        ]
        if len(notes) > _MOST_NOTES:
            notes[_MOST_NOTES:] = [f"Further notes like these: {len(notes) - _MOST_NOTES:,}."]
        row_bytes = sum(found.unpacked_bytes for _, found in filled) / rows
        commas = all(found.delimiter == "," for _, found in filled)
        return cls(path, len(filled), rows, row_bytes, pieces, types, lacking, commas, notes)

    def require(self, columns: Collection[str]) -> None:
        """Refuses parts that would drop out of a figure, or count as other values, unnoticed."""
        for name in columns:
            if parts := self.lacking.get(name):
                more = f", nor have {len(parts) - 1:,} more" if parts[1:] else ""
                message = f"The part {parts[0]!r} has no column {quote(name)}{more}. {LEAVE_OUT}"
                raise InputError(message, "file")
            kinds = self.types[name]
            numbers = [part for kind, part in kinds.items() if is_number(kind)]
            if numbers and pa.bool_() in kinds:
                raise InputError(
                    f"{quote(name)} holds true and false in the part {kinds[pa.bool_()]!r}, but "
                    f"numbers in {numbers[0]!r}.",
                    "file",
                )

    def as_parquet(self, texts: pd.DataFrame) -> bytes:
        """A file of these rows, with numbers where all parts have numbers."""
        columns = {}
        for name, column in texts.items():
            columns[name] = array = pa.array(column.mask(column == ""))
            kinds = [kind for kind in self.types.get(str(name), ()) if kind != pa.null()]
            if kinds and all(map(is_number, kinds)):
                whole = all(map(pa.types.is_integer, kinds))
                with suppress(pa.ArrowInvalid):
                    columns[name] = array.cast(pa.int64() if whole else pa.float64())
        sink = pa.BufferOutputStream()
        pq.write_table(pa.table(columns), sink, compression="zstd")
        return bytes(sink.getvalue())

    def reading(self, given: ReadOptions) -> ReadOptions:
        """The options for a file that `as_parquet` made."""
        done = ("header_row", "no_header", "names", "encoding", "delimiter")
        changes = {name: ReadOptions.model_fields[name].default for name in done}
        # Expecting a comma where the format implies a point leaves 1.234 open, so it is asked.
        expected = given.expected_decimal or (None if self.only_commas else ",")
        return given.model_copy(update=changes | {"expected_decimal": expected})

    @contextmanager
    def parts_in_errors(self, positions: Ints | None) -> Iterator[None]:
        """A row of a file that was made of the rows at these positions becomes its part."""

        def part(row: re.Match[str]) -> str:
            if positions is None:
                return ""
            starts = [piece.first for piece in self.pieces]
            piece = self.pieces[
                int(np.searchsorted(starts, positions[int(row[1]) - 1], "right")) - 1
            ]
            return f" in the part {piece.file.name!r}"

        try:
            yield
        except InputError as error:
            error.message = re.sub(r"(?<=['\"]) on row (\d+)", part, error.message)
            raise InputError(error.message, error.field) from None


def _in_common(names: list[str], known: Collection[str]) -> dict[str, str]:
    """Each name as earlier parts spell it, such as `Gender` for `gender`."""
    tidied = {name: tidy_name(name) for name in names}
    others = [name for name in known if name not in tidied.values()]
    return {name: own if own in known else find(own, others) or own for name, own in tidied.items()}
