"""What a report says about a data frame or file, of which nothing is stored."""

from datetime import UTC, datetime

from forsetiml.present.report import Origin
from forsetiml.storage.files import content_hash
from forsetiml.tables.reading.parquet import to_parquet
from forsetiml.tables.table import Table

FRAME_NAME = "A data frame"


def frame_origin(title: str, table: Table, data_name: str = FRAME_NAME) -> Origin:
    return Origin(title, data_name, content_hash(to_parquet(table)), datetime.now(UTC))
