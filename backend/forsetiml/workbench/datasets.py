"""Storing tables and the roles of their columns."""

from datetime import UTC, datetime

from sqlalchemy import select

from forsetiml.schema import Result
from forsetiml.storage.files import content_hash
from forsetiml.storage.records import DatasetRecord
from forsetiml.storage.store import find
from forsetiml.tables.parquet import to_parquet
from forsetiml.tables.preparation import prepare
from forsetiml.tables.profile import ColumnProfile, profile_table
from forsetiml.tables.reader import ReadReport, read_table
from forsetiml.tables.roles import Roles
from forsetiml.tables.sample import LENDING_ROLES, lending_sample
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.bench import Workbench


class DatasetDescription(Result):
    rows: int
    options: ReadOptions
    report: ReadReport
    columns: list[ColumnProfile]


class Dataset(DatasetDescription):
    id: str
    name: str
    created_at: datetime
    data_hash: str
    roles: Roles | None


class DatasetList(Result):
    datasets: list[Dataset]


def _view(record: DatasetRecord) -> Dataset:
    return Dataset.model_validate(
        {
            **record.description,
            "id": record.id,
            "name": record.name,
            "created_at": record.created_at.replace(tzinfo=UTC),
            "data_hash": record.files["table"],
            "roles": record.roles,
        }
    )


def add_dataset(
    bench: Workbench, name: str, data: bytes, options: ReadOptions, roles: Roles | None = None
) -> Dataset:
    """Read a file and store it, unless it or its roles are unusable, or it is stored already."""
    table, report = read_table(data, options)
    if roles:
        prepare(table, roles)
    parquet = to_parquet(table)
    table_hash = content_hash(parquet)
    description = DatasetDescription(
        rows=len(table.cells), options=options, report=report, columns=profile_table(table)
    )
    with bench.store.writing() as session:
        namesakes = session.scalars(select(DatasetRecord).where(DatasetRecord.name == name))
        record = next((found for found in namesakes if found.files["table"] == table_hash), None)
        record = record or DatasetRecord(name=name)
        record.description = description.model_dump(mode="json")
        record.files = session.write_files({"table": parquet, "source": data})
        if roles and not record.roles:
            record.roles = roles.model_dump(mode="json")
        session.add(record)
        session.flush()
        return _view(record)


def add_sample(bench: Workbench) -> Dataset:
    return add_dataset(bench, "Lending sample", lending_sample(), ReadOptions(), LENDING_ROLES)


def get_dataset(bench: Workbench, dataset_id: str) -> Dataset:
    with bench.store.reading() as session:
        return _view(find(session, DatasetRecord, dataset_id))


def list_datasets(bench: Workbench) -> DatasetList:
    with bench.store.reading() as session:
        records = session.scalars(select(DatasetRecord).order_by(DatasetRecord.created_at.desc()))
        return DatasetList(datasets=[_view(record) for record in records])


def save_roles(bench: Workbench, dataset_id: str, roles: Roles) -> Dataset:
    prepare(bench.table(dataset_id), roles)
    with bench.store.writing() as session:
        record = find(session, DatasetRecord, dataset_id)
        record.roles = roles.model_dump(mode="json")
        return _view(record)


def delete_dataset(bench: Workbench, dataset_id: str) -> None:
    bench.store.delete(DatasetRecord, dataset_id)
