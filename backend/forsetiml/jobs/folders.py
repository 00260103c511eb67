"""Reading a folder's parts here, or on the Dask cluster if one is set."""

from pathlib import Path

from forsetiml.analyses.audit.folder.gathering import Gathered, gather
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.extras import require_extra
from forsetiml.settings import Settings
from forsetiml.tables.folders.drivers import Driver
from forsetiml.tables.table import ReadOptions


def gather_folder(
    path: Path, spec: AuditSpec, reading: ReadOptions, settings: Settings
) -> Gathered:
    if not settings.dask_scheduler:
        return gather(path, spec, reading, Driver())
    require_extra("dask", "FORSETIML_DASK_SCHEDULER")
    from forsetiml.jobs.cluster import connect  # Dask is slow to import
    from forsetiml.jobs.cluster_frames import DaskDriver

    with connect(settings.dask_scheduler) as client:
        return gather(path, spec, reading, DaskDriver(client))
