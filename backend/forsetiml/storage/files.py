"""Immutable files, named by the hash of their content."""

import errno
import hashlib
import os
import tempfile
from pathlib import Path

from forsetiml.errors import DiskFullError, UnavailableError

OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT)


class DamagedFileError(UnavailableError):
    """A stored file is gone, or no longer has its hash."""


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_whole(path: Path, data: bytes) -> None:
    """Make the file durable under its final name; a crash leaves all of it or none."""
    try:
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".part", delete=False) as part:
            part.write(data)
            part.flush()
            os.fsync(part.fileno())
        Path(part.name).replace(path)
    except OSError as error:
        if error.errno in OUT_OF_SPACE:
            raise DiskFullError from None
        raise
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


class FileStore:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder = folder

    def write(self, data: bytes) -> str:
        name = content_hash(data)
        write_whole(self._folder / name, data)
        return name

    def read(self, name: str) -> bytes:
        path = self._folder / name
        if not path.is_file() or content_hash(data := path.read_bytes()) != name:
            raise DamagedFileError(f"The stored file {name[:12]} is missing or damaged.")
        return data

    def remove_all_but(self, kept: set[str]) -> None:
        for path in self._folder.iterdir():
            if path.name not in kept and path.is_file():
                path.unlink()
