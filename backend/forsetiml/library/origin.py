"""What a report says about a data frame or file, of which nothing is stored."""

from dataclasses import replace
from datetime import UTC, datetime

from forsetiml.present.report import Origin
from forsetiml.storage.files import content_hash
from forsetiml.tables.reading.parquet import to_parquet
from forsetiml.tables.reading.sources import Source, SourceFile
from forsetiml.tables.table import Table

_MOST_KEPT_CELLS = 500_000


def name_of(source: Source) -> str:
    return source.path.name if isinstance(source, SourceFile) else "A data frame"


def frame_origin(title: str, table: Table, data_name: str) -> Origin:
    return Origin(title, data_name, _hash_of(table), datetime.now(UTC))


class LateOrigin:
    """Hashing a small table takes a good part of its audit's time, so it waits for a report.

    A large table is not kept for that, and no table goes into a pickle.
    """

    def __init__(self, title: str, table: Table, data_name: str) -> None:
        self._origin = Origin(title, data_name, "", datetime.now(UTC))
        self._table: Table | None = table
        if table.values.size > _MOST_KEPT_CELLS:
            self.get()

    def get(self) -> Origin:
        if (table := self._table) is not None:
            self._origin = replace(self._origin, data_hash=_hash_of(table))
            self._table = None
        return self._origin

    def __getstate__(self) -> dict[str, object]:
        return {"_origin": self.get(), "_table": None}


def _hash_of(table: Table) -> str:
    return content_hash(to_parquet(table))
