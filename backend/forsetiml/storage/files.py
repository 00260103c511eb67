"""Immutable files, named by the hash of their content."""

import hashlib
import os
import tempfile
from pathlib import Path

from forsetiml.errors import UnavailableError


class DamagedFileError(UnavailableError):
    """A stored file is gone, or no longer has its hash."""


def content_hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class FileStore:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        self._folder = folder

    def write(self, data: bytes) -> str:
        """Make the file durable under its final name; a crash leaves all of it or none."""
        name = content_hash(data)
        with tempfile.NamedTemporaryFile(dir=self._folder, suffix=".part", delete=False) as part:
            part.write(data)
            part.flush()
            os.fsync(part.fileno())
        Path(part.name).replace(self._folder / name)
        folder = os.open(self._folder, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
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
