import sqlite3
import stat
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import select

from forsetiml.errors import InputError, UnavailableError
from forsetiml.settings import Settings
from forsetiml.storage.files import DamagedFileError
from forsetiml.storage.records import DatasetRecord, Record
from forsetiml.storage.store import Store


@pytest.fixture
def store(home):
    with closing(Store(Settings())) as opened:
        yield opened


def add(store, content):
    with store.writing() as session:
        record = DatasetRecord(name="a", description={}, files=session.write_files({"t": content}))
        session.add(record)
    return record


def stored_files(home):
    return [path.read_bytes() for path in home.glob("files-*/*")]


def test_the_migrations_build_exactly_the_records(store):
    with store.reading() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, Record.metadata) == []


@pytest.mark.parametrize("existing", [False, True])
def test_only_the_owner_can_read_what_is_stored(home, existing):
    if existing:
        home.mkdir(mode=0o755)
    with closing(Store(Settings())) as store:
        add(store, b"personal")
        paths = [*home.rglob("*")] + ([] if existing else [home])
        assert len(paths) >= 3
        assert [path for path in paths if stat.S_IMODE(path.stat().st_mode) & 0o077] == []


def test_a_file_goes_with_the_last_record_that_holds_it(store, home):
    first, second = add(store, b"same"), add(store, b"same")
    store.delete(DatasetRecord, first.id)
    assert stored_files(home) == [b"same"]
    store.delete(DatasetRecord, second.id)
    assert stored_files(home) == []


def test_a_failed_transaction_leaves_nothing(store, home):
    def write_and_fail():
        with store.writing() as session:
            files = session.write_files({"table": b"half"})
            session.add(DatasetRecord(name="a", description={}, files=files))
            session.flush()
            raise RuntimeError

    with pytest.raises(RuntimeError):
        write_and_fail()
    with store.reading() as session:
        assert session.scalars(select(DatasetRecord)).all() == []
    assert stored_files(home) == []


def test_text_that_no_answer_could_hold_is_not_stored(store):
    """A command's argument in another encoding arrives as half characters."""
    with pytest.raises(InputError, match="cannot be stored"), store.writing() as session:
        session.add(DatasetRecord(name="a", description={"scenario": "caf\udce9"}))


def test_a_changed_file_is_never_read(store, home):
    name = add(store, b"original").files["t"]
    next(home.glob(f"files-*/{name}")).write_bytes(b"tampered")
    with pytest.raises(DamagedFileError):
        store.files.read(name)


def test_a_home_of_a_newer_version_is_refused_untouched(home, cli):
    Store(Settings()).close()
    with closing(sqlite3.connect(home / "forsetiml.db")) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '999'")
    (next(home.glob("files-*")) / "held-in-a-new-way").write_bytes(b"personal")

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in home.rglob("*")}

    before = contents()
    for command in (["history"], ["serve", "--no-browser"]):
        refused = cli(*command)
        assert (refused.status, "newer ForsetiML" in refused.err) == (1, True)
    assert contents() == before


def test_a_deleted_record_is_gone_from_the_disk_while_the_store_is_open(store, home):
    with store.writing() as session:
        session.add(record := DatasetRecord(name="Jane Roe", description={}))
    store.delete(DatasetRecord, record.id)
    assert [path for path in home.glob("*.db*") if b"Jane Roe" in path.read_bytes()] == []


def test_files_outlast_a_database_that_was_moved_away_for_a_while(home, tmp_path):
    with closing(Store(Settings())) as store:
        name = add(store, b"personal").files["t"]
    aside = (home / "forsetiml.db").rename(tmp_path / "aside.db")
    with closing(Store(Settings())) as empty:
        empty.tidy()
    aside.replace(home / "forsetiml.db")
    with closing(Store(Settings())) as store:
        assert store.files.read(name) == b"personal"


def test_a_damaged_database_is_named(home):
    home.mkdir()
    (home / "forsetiml.db").write_bytes(b"not a database" * 100)
    with pytest.raises(UnavailableError, match=r"forsetiml\.db cannot be opened"):
        Store(Settings())
