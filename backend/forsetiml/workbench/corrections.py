"""Reading a stored file again, without losing the work that was done on it."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.errors import InputError
from forsetiml.storage.records import AnalysisRecord, DatasetRecord
from forsetiml.storage.store import find
from forsetiml.tables.reading.parquet import to_parquet
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.renaming import Renaming
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import ReadOptions, Table
from forsetiml.workbench import causal
from forsetiml.workbench.analyses import GRAPH_KIND
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import Dataset, dataset_view, describe
from forsetiml.workbench.revisions import require_unchanged


class Correction(Dataset):
    copied: str | None
    """Says so where this is a new data set, since analyses rest on the old one."""
    roles_cleared: str | None
    """Why the saved roles do not fit the new reading."""
    unsettled_roles: Roles | None
    """What is left of the cleared roles, to start from."""


def correct_reading(bench: Workbench, dataset_id: str, options: ReadOptions) -> Correction:
    """Read the file again with these options. If analyses rest on it, this adds a data set."""
    with bench.store.reading() as session:
        record = find(session, DatasetRecord, dataset_id)
        old, source = dataset_view(record), bench.store.files.read(record.files["source"])
    table, report = read_table(source, options)
    renaming = Renaming(bench.table(dataset_id), table, report.sheet == old.report.sheet)
    if (followed := renaming.follow(options)) != options:  # the types of renamed columns
        options, (table, report) = followed, read_table(source, followed)
    parquet = to_parquet(table)
    roles, cleared, unsettled = _followed_roles(old.roles, renaming, table)
    description, copied = describe(table, options, report) | {"corrects": old.corrects}, None
    with bench.store.writing() as session:
        record = find(session, DatasetRecord, dataset_id)
        require_unchanged(old, dataset_view(record))
        graph = causal.stored_spec(session, dataset_id)
        files = session.write_files({"table": parquet, "source": source})
        changed = files != record.files
        if changed and _is_analyzed(session, dataset_id):
            record, description["corrects"] = DatasetRecord(name=_copy_name(session, old)), old.id
            copied = (
                f"This is a corrected copy. {quote(old.name)} stays as it was, since earlier "
                "results rest on it. The copy goes on with its roles, audit settings and causal "
                "edits, as far as they fit."
            )
        record.description, record.files = description, files
        record.roles = roles.model_dump(mode="json") if roles else None
        session.add(record)
        session.flush()
        if graph and changed:
            causal.store_spec(session, record, renaming.follow(graph))
        corrected = dataset_view(record)
    bench.store.remove_unused_files()
    return Correction(
        **dict(corrected), copied=copied, roles_cleared=cleared, unsettled_roles=unsettled
    )


def _followed_roles(
    roles: Roles | None, renaming: Renaming, table: Table
) -> tuple[Roles | None, str | None, Roles | None]:
    """The roles if they all fit; otherwise why not, and those whose columns remain."""
    try:
        return roles and prepare(table, renaming.follow(roles)).roles, None, None
    except InputError as error:
        left = roles and renaming.follow(roles, without_lost=True)
        reason = f"The roles do not fit the table as it is now read. {error.message}"
        return None, reason, left if left and left.sensitive else None


def _is_analyzed(session: Session, dataset_id: str) -> bool:
    """The user's statements about causes are no result."""
    results = select(AnalysisRecord.id).filter_by(dataset_id=dataset_id)
    return session.scalar(results.where(AnalysisRecord.kind != GRAPH_KIND).limit(1)) is not None


def _copy_name(session: Session, old: Dataset) -> str:
    stem = old.name.rpartition(" (corrected")[0] or old.name
    taken = set(session.scalars(select(DatasetRecord.name)))
    names = (f"{stem} (corrected{f' {n}' * (n > 1)})" for n in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)
