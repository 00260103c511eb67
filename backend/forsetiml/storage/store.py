"""The home folder: records and files, kept consistent with each other."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import URL, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from forsetiml.errors import NotFoundError, UnavailableError
from forsetiml.settings import Settings
from forsetiml.storage.database import erase_deleted, migrate, open_engine, postgres_url
from forsetiml.storage.files import FileStore
from forsetiml.storage.records import FileHashes, HoldsFiles, HomeRecord, Record

R = TypeVar("R", bound=Record)


class Transaction(Session):
    """A session that holds the write lock, under which alone files are written or removed."""

    files: FileStore
    wrote_files = False

    def write_files(self, contents: Mapping[str, bytes]) -> FileHashes:
        self.wrote_files = True
        return {purpose: self.files.write(data) for purpose, data in contents.items()}


class Store:
    def __init__(self, settings: Settings) -> None:
        home = settings.home.expanduser()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if settings.database_url:
            self._engine = open_engine(postgres_url(settings.database_url.get_secret_value()))
        else:
            database = home / "forsetiml.db"
            # The folder may have existed with wider rights; SQLite's side files copy this mode.
            if not database.exists():
                database.touch(mode=0o600)
            self._engine = open_engine(URL.create("sqlite", database=str(database)))
        try:
            migrate(self._engine)
        except BaseException as error:
            self.close()
            if isinstance(error, DBAPIError):
                message = f"The database {self._engine.url.database} cannot be opened: {error.orig}"
                raise UnavailableError(message) from None
            raise
        # Files that a database does not know are removed, so two must never share a folder.
        with self.reading() as session:
            self.files = FileStore(home / f"files-{session.scalar(select(HomeRecord.id))}")

    def reading(self) -> Session:
        return Session(self._engine)

    @contextmanager
    def writing(self) -> Iterator[Transaction]:
        engine = self._engine.execution_options(writes=True)
        with Transaction(engine, expire_on_commit=False) as session:
            session.files = self.files
            session.connection()  # takes the lock before any file is touched
            try:
                yield session
                session.commit()
            except BaseException:
                session.rollback()
                if session.wrote_files:
                    self.remove_unused_files()
                raise

    def delete(self, kind: type[Record], record_id: str) -> None:
        """Remove a record, all that it owns, and the files that only they held."""
        with self.writing() as session:
            session.delete(find(session, kind, record_id))
        self.tidy()

    def tidy(self) -> None:
        """Erase what a delete, or a write that a crash cut short, has left on the disk."""
        self.remove_unused_files()
        erase_deleted(self._engine)

    def remove_unused_files(self) -> None:
        with self.writing() as session:
            held = {
                name
                for holder in HoldsFiles.__subclasses__()
                for hashes in session.scalars(select(holder.files))
                for name in hashes.values()
            }
            self.files.remove_all_but(held)

    def close(self) -> None:
        self._engine.dispose()


def find(session: Session, kind: type[R], record_id: str) -> R:
    record = session.get(kind, record_id)
    if record is None:
        raise NotFoundError(f"There is no {kind.noun} {record_id!r}. It may have been deleted.")
    return record
