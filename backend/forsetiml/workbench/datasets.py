"""Storing tables, correcting how they are read, and saving the roles of their columns."""

from contextlib import suppress
from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from forsetiml.analyses.audit.multiclass import check_against
from forsetiml.analyses.roles_check import RolesCheck, check_roles
from forsetiml.schema import Result, Spec
from forsetiml.storage.files import DamagedFileError, content_hash
from forsetiml.storage.records import AnalysisRecord, DatasetRecord, Json, RunRecord
from forsetiml.storage.store import find
from forsetiml.tables.preview import RowsPage, rows_page
from forsetiml.tables.profile import ColumnProfile, profile_table
from forsetiml.tables.reading.parquet import as_stored, in_format_1, may_be_format_1, to_parquet
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.spec import DraftRoles, Roles
from forsetiml.tables.samples.lending import LENDING_NAME, LENDING_ROLES, lending_sample
from forsetiml.tables.suggestions.roles import SuggestedRoles, suggest_roles
from forsetiml.tables.table import ReadOptions, ReadReport, Table
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.revisions import merged, require_unchanged

_TOGETHER = (
    ("problem", "multiclass", "target", "favorable"),
    ("decision", "favorable_decision"),
    ("score", "favorable_score"),
    ("sensitive", "cuts", "unprivileged", "reference"),
)
"""Roles whose values mean something only with each other."""


class DatasetDescription(Result):
    rows: int
    options: ReadOptions
    report: ReadReport
    columns: list[ColumnProfile]
    corrects: str | None = None
    """The data set that this one is a corrected reading of."""


class _DatasetHeader(Result):
    id: str
    name: str
    created_at: datetime
    data_hash: str
    roles: Roles | None


class Dataset(_DatasetHeader, DatasetDescription):
    pass


class ListedDataset(_DatasetHeader):
    """Without the columns' profiles and how the file was read, which grow with the columns."""

    rows: int
    column_count: int
    corrects: str | None = None
    """The data set that this one is a corrected reading of."""


class RolesRevision(Spec):
    base: Roles | None
    """The saved roles that the change started from."""
    roles: Roles


class DatasetList(Result):
    datasets: list[ListedDataset]


class DatasetDependents(Result):
    """What is deleted with a data set."""

    analyses: dict[str, int]
    """How many of each kind."""
    runs: int


def describe(table: Table, options: ReadOptions, report: ReadReport) -> Json:
    return DatasetDescription(
        rows=len(table.cells), options=options, report=report, columns=profile_table(table)
    ).model_dump(mode="json")


def _fields(record: DatasetRecord) -> Json:
    return {
        **record.description,
        "id": record.id,
        "name": record.name,
        "created_at": record.created_at.replace(tzinfo=UTC),
        "data_hash": record.files["table"],
        "roles": record.roles,
    }


def dataset_view(record: DatasetRecord) -> Dataset:
    return Dataset.model_validate(_fields(record))


def add_dataset(
    bench: Workbench, name: str, data: bytes, options: ReadOptions, roles: Roles | None = None
) -> Dataset:
    """Read a file and store it, unless it or its roles are unusable, or it is stored already."""
    table, report = read_table(data, options)
    if roles:
        resolve_names(roles, table.values.columns.tolist())  # a mistyped name is refused early
    description = describe(table, options, report)
    parquet, table_hash = _stored_form(bench, name, data, table)
    # Analyses get the table in this form, and then find its rows prepared.
    table = as_stored(table, parquet)
    if roles:
        roles = check_against(table, roles).roles
    with bench.store.writing() as session:
        namesakes = session.scalars(select(DatasetRecord).where(DatasetRecord.name == name))
        record = next((found for found in namesakes if found.files["table"] == table_hash), None)
        record = record or DatasetRecord(name=name)
        record.description = description
        record.files = session.write_files({"table": parquet, "source": data})
        if roles and not record.roles:
            record.roles = roles.model_dump(mode="json")
        session.add(record)
        session.flush()
        dataset = dataset_view(record)
    bench.remember_table(table_hash, table)
    return dataset


def _stored_form(bench: Workbench, name: str, source: bytes, table: Table) -> tuple[bytes, str]:
    """The bytes and their hash. A file that format 1 stored under this name keeps those."""
    parquet = to_parquet(table)
    table_hash = content_hash(parquet)
    with bench.store.reading() as session:
        stored = session.scalars(select(DatasetRecord.files).where(DatasetRecord.name == name))
        sources = {files["table"]: files["source"] for files in stored}
    if sources and table_hash not in sources:
        source_hash = content_hash(source)
        for earlier in (each for each in sources if sources[each] == source_hash):
            with suppress(DamagedFileError):
                old = bench.store.files.read(earlier)
                if may_be_format_1(old) and old == in_format_1(table):
                    return old, earlier
    return parquet, table_hash


def add_sample(bench: Workbench) -> Dataset:
    """Store the synthetic lending sample, with its roles."""
    return add_dataset(bench, LENDING_NAME, lending_sample(), ReadOptions(), LENDING_ROLES)


def rename_dataset(bench: Workbench, dataset_id: str, name: str) -> Dataset:
    """Rename a data set."""
    with bench.store.writing() as session:
        record = find(session, DatasetRecord, dataset_id)
        record.name = name
        return dataset_view(record)


def get_dataset(bench: Workbench, dataset_id: str) -> Dataset:
    """One data set with its columns' profiles."""
    with bench.store.reading() as session:
        return dataset_view(find(session, DatasetRecord, dataset_id))


def list_datasets(bench: Workbench) -> DatasetList:
    """The stored data sets, newest first, without their columns' profiles."""
    query = select(DatasetRecord).order_by(DatasetRecord.created_at.desc())
    with bench.store.reading() as session:
        stored = map(_fields, session.scalars(query.options(undefer(DatasetRecord.description))))
        return DatasetList(
            datasets=[ListedDataset(**each, column_count=len(each["columns"])) for each in stored]
        )


def get_rows(bench: Workbench, dataset_id: str, offset: int, limit: int) -> RowsPage:
    """A page of rows, as the file spells them."""
    return rows_page(bench.table(dataset_id), offset, limit)


def try_roles(bench: Workbench, dataset_id: str, roles: Roles) -> RolesCheck:
    """What these roles would give, or why they cannot be used. Nothing is saved."""
    return check_roles(bench.table(dataset_id), roles.renewed())


def suggested_roles(bench: Workbench, dataset_id: str, given: DraftRoles) -> SuggestedRoles:
    """These roles, with what the columns' names and values suggest. Nothing is saved."""
    columns = get_dataset(bench, dataset_id).columns
    return suggest_roles(bench.table(dataset_id), columns, given.renewed())


def save_roles(bench: Workbench, dataset_id: str, roles: Roles) -> Dataset:
    """Check and save the columns' roles."""
    roles = check_against(bench.table(dataset_id), roles.renewed()).roles
    with bench.store.writing() as session:
        record = find(session, DatasetRecord, dataset_id)
        record.roles = roles.model_dump(mode="json")
        return dataset_view(record)


def merged_roles(table: Table, saved: Roles | None, revision: RolesRevision) -> Roles:
    """Checked, and with whatever was saved since the revision's base."""
    roles, base = revision.roles, revision.base or Roles.model_construct(sensitive=[])
    return check_against(
        table, (merged(base, roles, saved, _TOGETHER) if saved else roles).renewed()
    ).roles


def revise_roles(bench: Workbench, dataset_id: str, revision: RolesRevision) -> Dataset:
    """Save a change to the roles, merged with what others saved since. A clash answers 409."""
    saved = get_dataset(bench, dataset_id).roles
    roles = merged_roles(bench.table(dataset_id), saved, revision)
    with bench.store.writing() as session:
        record = find(session, DatasetRecord, dataset_id)
        replace_roles(record, saved, roles)
        return dataset_view(record)


def replace_roles(record: DatasetRecord, seen: Roles | None, roles: Roles | None) -> None:
    require_unchanged(seen, record.roles and Roles.model_validate(record.roles))
    record.roles = roles.model_dump(mode="json") if roles else None


def _dependents(session: Session, dataset_id: str) -> DatasetDependents:
    owned = AnalysisRecord.dataset_id == dataset_id
    kinds = select(AnalysisRecord.kind, func.count()).where(owned).group_by(AnalysisRecord.kind)
    runs = select(func.count(RunRecord.id)).join(RunRecord.analysis).where(owned)
    return DatasetDependents(
        analyses={row[0]: row[1] for row in session.execute(kinds)},
        runs=session.scalar(runs) or 0,
    )


def get_dependents(bench: Workbench, dataset_id: str) -> DatasetDependents:
    """What would be deleted with the data set."""
    with bench.store.reading() as session:
        return _dependents(session, find(session, DatasetRecord, dataset_id).id)


def delete_dataset(bench: Workbench, dataset_id: str) -> None:
    """Delete a data set with everything made from it."""
    bench.delete(DatasetRecord, dataset_id)


def discard_if_unused(bench: Workbench, dataset_id: str) -> None:
    with bench.store.reading() as session:
        unused = (
            session.get(DatasetRecord, dataset_id) and not _dependents(session, dataset_id).analyses
        )
    if unused:
        delete_dataset(bench, dataset_id)
