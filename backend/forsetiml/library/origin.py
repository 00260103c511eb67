"""What a report says about a data frame or file, of which nothing is stored."""

from datetime import UTC, datetime

from forsetiml.present.report import Origin
from forsetiml.storage.files import content_hash
from forsetiml.tables.reading.parquet import to_parquet
from forsetiml.tables.reading.sources import Source, SourceFile
from forsetiml.tables.table import Table


def name_of(source: Source) -> str:
    return source.path.name if isinstance(source, SourceFile) else "A data frame"


def frame_origin(title: str, table: Table, data_name: str) -> Origin:
    return Origin(title, data_name, content_hash(to_parquet(table)), datetime.now(UTC))
