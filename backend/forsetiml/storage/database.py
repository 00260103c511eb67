"""Opening the database and bringing it to this version's format."""

import json
import sqlite3
from contextlib import closing
from functools import partial

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError, DataError, OperationalError

from forsetiml.errors import DiskFullError, InputError, UnavailableError
from forsetiml.extras import require_extra

FORMAT = "2"
"""The revision of the newest migration."""

_POSTGRES_WRITE_LOCK = 0x466F7273
_POSTGRES_DISK_FULL = "53100"
_POSTGRES_CONNECT_SECONDS = 5
_SQLITE_LOCK_WAIT_SECONDS = 120
_SQLITE_ERASE_WAIT_SECONDS = 2
_SQLITE_DISK_FULL = ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE")


def postgres_url(setting: str) -> URL:
    try:
        url = make_url(setting)
    except (ArgumentError, ValueError):  # their messages may quote the password
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise InputError("FORSETIML_DATABASE_URL must look like postgresql://USER@HOST/NAME.")
    require_extra("postgresql", "FORSETIML_DATABASE_URL")
    query = {"connect_timeout": str(_POSTGRES_CONNECT_SECONDS), **url.query}
    return url.set(drivername="postgresql+psycopg", query=query)


def open_engine(url: URL) -> Engine:
    """An engine on which the execution option `writes=True` takes the one write lock."""
    engine = create_engine(
        url,
        hide_parameters=True,  # they hold cell values, which must stay out of errors and logs
        pool_pre_ping=True,
        max_overflow=32,
        # Escaped, text that is not valid Unicode would be stored, and break every later answer.
        json_serializer=partial(json.dumps, ensure_ascii=False),
    )
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "begin", _begin)
    event.listen(engine, "handle_error", _explain)
    return engine


def _explain(context: ExceptionContext) -> None:
    """Raises what the user can mend in words for them."""
    cause = context.original_exception
    if context.is_pre_ping:
        return
    if (
        getattr(cause, "sqlite_errorname", None) in _SQLITE_DISK_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
    ):
        raise DiskFullError
    if isinstance(context.sqlalchemy_exception, OperationalError):
        raise UnavailableError(f"The database cannot be used: {cause}")
    if isinstance(context.sqlalchemy_exception, DataError) or isinstance(cause, UnicodeError):
        raise InputError("A name or id holds a character that cannot be stored, such as NUL.")


def _configure_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # _begin opens transactions instead of the driver
    for pragma in (
        f"busy_timeout={_SQLITE_LOCK_WAIT_SECONDS * 1000}",
        "journal_mode=WAL",
        "synchronous=FULL",
        "foreign_keys=ON",
        "secure_delete=ON",
    ):
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    writes = connection.get_execution_options().get("writes", False)
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
    elif writes:
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_POSTGRES_WRITE_LOCK})")
    else:  # as in SQLite, a reader sees no change that commits after its first query
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def erase_deleted(engine: Engine) -> None:
    """Deleted rows stay readable on disk until SQLite's log is folded in and emptied.

    No one can write while that waits for a reader, so it soon gives up, until the next call.
    """
    if engine.dialect.name == "sqlite":
        with closing(engine.raw_connection()) as connection:
            cursor = connection.cursor()
            cursor.execute(f"PRAGMA busy_timeout={_SQLITE_ERASE_WAIT_SECONDS * 1000}")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout={_SQLITE_LOCK_WAIT_SECONDS * 1000}")
                cursor.close()


def migrate(engine: Engine) -> None:
    """Alembic is slow to load, so a database that is up to date opens without it."""
    with engine.connect() as connection:
        is_ours = inspect(connection).has_table("alembic_version")
        if is_ours and connection.scalar(text("SELECT version_num FROM alembic_version")) == FORMAT:
            return
    from forsetiml.storage.upgrading import upgrade

    upgrade(engine)
