"""What a report says about a data frame, of which nothing is stored."""

from datetime import UTC, datetime

from forsetiml.reports.page import Origin
from forsetiml.storage.files import content_hash
from forsetiml.tables.parquet import to_parquet
from forsetiml.tables.table import Table


def frame_origin(title: str, table: Table) -> Origin:
    return Origin(title, "A data frame", content_hash(to_parquet(table)), datetime.now(UTC))
