"""What a first look at one part finds."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import pyarrow as pa

from forsetiml.tables.cells import tidy


class Stretch(Protocol):
    """Rows of one part that can be read on their own."""

    @property
    def rows(self) -> int: ...

    def read(self, path: Path, columns: list[str], batch_rows: int) -> Iterator[pa.Table]: ...


@dataclass(frozen=True)
class Surveyed:
    types: dict[str, pa.DataType] = field(default_factory=dict)
    stretches: list[Stretch] = field(default_factory=list)
    unpacked_bytes: int = 0
    delimiter: str = ","
    notes: list[str] = field(default_factory=list)


def tidy_name(text: str) -> str:
    return " ".join(tidy(text).split())
