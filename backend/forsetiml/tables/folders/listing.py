"""Which files of a folder are its parts, and what the names of their folders say."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from forsetiml.errors import InputError
from forsetiml.tables.spelling import quote

_VERSIONED = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}
_HIVE_BLANK = "__HIVE_DEFAULT_PARTITION__"
_ENDINGS = re.compile(r"(\.(csv|tsv|txt|parquet|parq|pq|snappy|zstd|gz))+$", re.IGNORECASE)
LEAVE_OUT = "If it is no part of the table, move it, or begin its name with _."


@dataclass(frozen=True)
class PartFile:
    path: Path
    name: str
    """Its path inside the folder."""
    size: int
    given: dict[str, str | None]
    """The columns that folders such as `year=2026/` give to all its rows."""

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        part = f"The part {self.name!r}"
        try:
            if self.path.stat().st_size != self.size:
                raise InputError("It changed while the folder was being read.", "file")
            yield
        except InputError as error:
            raise InputError(f"{part} cannot be used. {error.message}", error.field) from None
        except (FileNotFoundError, PermissionError) as error:
            raise InputError(f"{part} cannot be opened: {error.strerror}.", "file") from None
        except (pa.ArrowException, OSError) as error:
            if isinstance(error, MemoryError):
                raise
            raise InputError(f"{part} is damaged or incomplete.", "file") from None


def list_parts(folder: Path) -> list[PartFile]:
    """In the order of their names, with part 2 before part 10."""
    folder = folder.resolve()
    parts, stems = [], dict[str, str]()
    for path in _files(folder, {}):
        inside = path.relative_to(folder)
        name, size = inside.as_posix(), path.stat().st_size
        if not size:
            continue
        if (twin := stems.setdefault(_ENDINGS.sub("", name), name)) != name:
            message = f"{twin!r} and {name!r} seem to hold the same rows. Keep only one of them."
            raise InputError(message, "file")
        pairs = (each.split("=", 1) for each in inside.parent.parts if "=" in each[1:])
        given = {
            unquote(key): None if text == _HIVE_BLANK else unquote(text) for key, text in pairs
        }
        parts.append(PartFile(path, name, size, given))
    return parts


def _files(folder: Path, seen: dict[Path, Path]) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=_by_name):
        if system := _VERSIONED.get(path.name):
            raise InputError(
                f"{quote(folder.name)} is a {system} table, whose files also hold rows that were "
                "deleted or replaced. Export its present rows as plain Parquet.",
                "file",
            )
        if _is_bookkeeping(path):
            continue
        if (other := seen.setdefault(path.resolve(), path)) != path:
            message = f"{str(path)!r} and {str(other)!r} are linked, so rows would count twice."
            raise InputError(message, "file")
        yield from _files(path, seen) if path.is_dir() else [path]


def _is_bookkeeping(path: Path) -> bool:
    """As Spark and Hive write it, such as `_SUCCESS`. A folder `_year=2026` holds rows."""
    hidden = path.name.startswith((".", "_")) and not ("=" in path.name and path.is_dir())
    return hidden or path.name.endswith((".crc", "_$folder$"))


def _by_name(path: Path) -> tuple[list[str | int], str]:
    runs = re.split("([0-9]+)", path.name)
    return [int(run) if at % 2 else run for at, run in enumerate(runs)], path.name
