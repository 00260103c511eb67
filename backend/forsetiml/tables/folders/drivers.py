"""Who reads a folder's parts: this process, one batch after another, or a cluster."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

import pandas as pd

from forsetiml.errors import InputError
from forsetiml.progress import report_progress
from forsetiml.tables.folders.folder import Batch, Folder, survey
from forsetiml.tables.folders.listing import PartFile, list_parts
from forsetiml.tables.folders.surveyed import Surveyed
from forsetiml.tables.table import ReadOptions

T_co = TypeVar("T_co", covariant=True)
T = TypeVar("T")

SURVEYING = "Looking at the parts"


class Reduction(Protocol[T_co]):
    """Makes few rows of many, whichever way those are shared out."""

    step: str

    @property
    def columns(self) -> list[str]: ...

    @property
    def size(self) -> int:
        """`finish` needs at most one row more than this."""

    def reduce(self, batches: Iterable[Batch]) -> pd.DataFrame: ...

    def combine(self, frame: Any) -> Any:
        """Reduces a Dask frame whose partitions `reduce` has made."""

    def finish(self, frame: pd.DataFrame) -> T_co: ...


class Driver:
    def open(self, path: Path, options: ReadOptions) -> Folder:
        try:
            files = list_parts(path)
        except OSError as error:
            message = f"{error.filename!r} cannot be read: {error.strerror}."
            raise InputError(message, "file") from None
        return Folder.of(path.resolve(), list(zip(files, self.survey(files, options), strict=True)))

    def survey(self, files: Sequence[PartFile], options: ReadOptions) -> Iterator[Surveyed]:
        for done, file in enumerate(files):
            report_progress(done / len(files), SURVEYING)
            yield survey(file, options)

    def run(self, reduction: Reduction[T], folder: Folder) -> T:
        def batches() -> Iterator[Batch]:
            for piece in folder.pieces:
                for batch in piece.batches(reduction.columns):
                    report_progress(int(batch.positions[0]) / folder.rows, reduction.step)
                    yield batch

        return reduction.finish(reduction.reduce(batches()))
