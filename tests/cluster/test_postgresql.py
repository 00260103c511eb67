import threading
from contextlib import closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import URL, select, text

from forsetiml.settings import Settings
from forsetiml.storage.database import open_engine
from forsetiml.storage.records import DatasetRecord, Record, RunRecord
from forsetiml.storage.store import Store
from tests.servers import free_port
from tests.storage.stored_homes import FOLDER, unpack


@pytest.fixture
def store(home, database_url):
    with closing(Store(Settings())) as opened:
        yield opened


def test_the_migrations_build_exactly_the_records_in_postgresql(store):
    with store.reading() as session:
        assert (
            compare_metadata(MigrationContext.configure(session.connection()), Record.metadata)
            == []
        )


def test_format_one_is_pinned_to_its_rules_in_postgresql(home, database_url, tmp_path):
    unpack(FOLDER / "format_1_untidy.zip", tmp_path / "stored")
    stored = open_engine(URL.create("sqlite", database=str(tmp_path / "stored/forsetiml.db")))
    with closing(Store(Settings())) as store, store.writing() as session, stored.connect() as old:
        for table in Record.metadata.sorted_tables:
            if table.name != "home":
                rows = old.execute(select(table).order_by(table.c.created_at)).mappings().all()
                session.execute(table.insert(), rows)
        session.execute(text("UPDATE alembic_version SET version_num = '1'"))
        before = {run.id: run.result for run in session.scalars(select(RunRecord))}
    stored.dispose()
    with closing(Store(Settings())) as store, store.reading() as session:
        runs = session.scalars(select(RunRecord)).all()
        assert {run.spec["experiment"]["roles"]["rules"] for run in runs} == {1}
        assert {run.id: run.result for run in runs} == before
        assert "rules" not in session.scalar(select(DatasetRecord)).roles


def test_writers_take_turns_and_a_reader_sees_one_moment(store):
    with store.writing() as session:
        session.add(DatasetRecord(name="", description={}))

    def append():
        for _ in range(10):
            with store.writing() as session:
                session.scalar(select(DatasetRecord)).name += "x"

    with store.reading() as early:
        assert early.scalar(select(DatasetRecord.name)) == ""
        writers = [threading.Thread(target=append) for _ in range(4)]
        for writer in writers:
            writer.start()
        for writer in writers:
            writer.join()
        assert early.scalar(select(DatasetRecord.name)) == ""
    with store.reading() as late:
        assert late.scalar(select(DatasetRecord.name)) == "x" * 40


def test_text_that_postgresql_cannot_hold_is_bad_input(database_url, client):
    assert client.get("/api/history?dataset_id=a%00b").status_code == 400
    assert client.get("/api/datasets/a%00b").status_code == 400


def test_it_goes_on_after_the_database_dropped_its_connections(database_url, client):
    assert client.get("/api/history").status_code == 200
    with psycopg.connect(database_url) as connection:
        connection.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert client.post("/api/datasets/sample").status_code == 201


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("postgresql://me:hunter2@127.0.0.1:{port}/none", 1, "The database cannot be used"),
        ("postgresql://me:hunter2@127.0.0.1:port/none", 2, "must look like"),
        ("mysql://me:hunter2@127.0.0.1:{port}/none", 2, "must look like"),
    ],
)
def test_an_unusable_database_is_named_without_its_password(cli, monkeypatch, url, status, cause):
    monkeypatch.setenv("FORSETIML_DATABASE_URL", url.format(port=free_port()))
    failed = cli("history")
    assert (failed.status, cause in failed.err, "hunter2" in failed.err) == (status, True, False)
