"""Reducing a folder's parts as a Dask data frame, on the cluster."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from itertools import groupby
from typing import Any

import dask.dataframe as dd
import distributed
import pandas as pd

from forsetiml.errors import ForsetiError, InputError, UnavailableError
from forsetiml.progress import report_progress
from forsetiml.tables.folders.drivers import SURVEYING, Driver, Reduction, T
from forsetiml.tables.folders.folder import Folder, Piece, survey
from forsetiml.tables.folders.listing import PartFile
from forsetiml.tables.folders.surveyed import Surveyed
from forsetiml.tables.table import ReadOptions

_PARTITIONS_PER_THREAD = 4


@dataclass(frozen=True, repr=False)
class _Share:
    """The work of one partition. Its keys hold cell values, which Dask must not log."""

    reduction: Reduction[Any]
    pieces: list[Piece]


def _reduced(share: _Share) -> pd.DataFrame:
    columns = share.reduction.columns
    return share.reduction.reduce(each for piece in share.pieces for each in piece.batches(columns))


def _surveyed(file: PartFile, options: ReadOptions, sent_by: str) -> Surveyed | ForsetiError:
    """A refusal may quote cells, so it is returned: Dask would log one that is raised."""
    if (installed := version("forsetiml")) != sent_by:
        message = f"A Dask worker has ForsetiML {installed}. Install {sent_by} on every worker."
        return ForsetiError(message)
    try:
        return survey(file, options)
    except InputError as error:
        return error


class DaskDriver(Driver):
    """The workers read the parts, so only counts and sampled rows cross the network."""

    def __init__(self, client: distributed.Client) -> None:
        self._client = client

    def survey(self, files: Sequence[PartFile], options: ReadOptions) -> Iterator[Surveyed]:
        work = partial(_surveyed, options=options, sent_by=version("forsetiml"))
        for file in files[:1]:
            self._require_seen(file)
        futures = _followed(self._client.map(work, files, pure=False), SURVEYING)
        for found in self._client.gather(futures):
            if isinstance(found, ForsetiError):
                raise found
            yield found

    def run(self, reduction: Reduction[T], folder: Folder) -> T:
        count = _PARTITIONS_PER_THREAD * max(sum(self._client.nthreads().values()), 1)
        by_share = groupby(folder.pieces, lambda piece: piece.first * count // folder.rows)
        shares = [_Share(reduction, list(pieces)) for _, pieces in by_share]
        meta = reduction.reduce([])
        frame = self._client.persist(dd.from_map(_reduced, shares, meta=meta))
        _followed(distributed.futures_of(frame), reduction.step)
        combined = reduction.combine(frame).map_partitions(pd.DataFrame.head, reduction.size + 1)
        (whole,) = _followed([self._client.compute(combined)], reduction.step)
        return reduction.finish(whole.result())

    def _require_seen(self, file: PartFile) -> None:
        seen = self._client.run(file.path.is_file)
        if blind := sorted(worker for worker, sees in seen.items() if not sees):
            raise InputError(
                f"The Dask worker {blind[0]} cannot see {str(file.path)!r}. Every worker needs the "
                "folder under the same path. To read it on this machine, unset "
                "FORSETIML_DASK_SCHEDULER.",
                "file",
            )


def _followed(futures: list[Any], step: str) -> list[Any]:
    """Waits for all, and raises as soon as one fails."""
    report_progress(0, step)
    for done, future in enumerate(
        distributed.as_completed(futures, loop=futures[0].client.loop), 1
    ):
        if future.status != "finished":
            try:
                future.result()
            except (distributed.KilledWorker, distributed.client.FutureCancelledError) as error:
                raise UnavailableError(
                    f"The Dask cluster could not read the parts: {error}"
                ) from None
        report_progress(done / len(futures), step)
    return futures
