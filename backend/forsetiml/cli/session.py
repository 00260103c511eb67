"""Opening the workbench, storing a file in it and waiting for its jobs."""

from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from forsetiml.cli.output import progress_bar, warn
from forsetiml.tables.limits import read_within_limit

if TYPE_CHECKING:
    from forsetiml.jobs.status import Job
    from forsetiml.tables.roles.spec import Roles
    from forsetiml.tables.table import ReadOptions
    from forsetiml.workbench.bench import Workbench
    from forsetiml.workbench.datasets import Dataset


def open_workbench(parallel: bool = False) -> "Workbench":
    from forsetiml.settings import Settings
    from forsetiml.workbench.bench import Workbench

    return Workbench(Settings(), parallel=parallel)


def store_file(
    bench: "Workbench", file: Path, options: "ReadOptions", roles: "Roles | None"
) -> "Dataset":
    return store_data(bench, file.name, read_within_limit(file), options, roles)


def store_data(
    bench: "Workbench", name: str, data: bytes, options: "ReadOptions", roles: "Roles | None"
) -> "Dataset":
    """A new data set goes again if the command is refused before it starts an analysis."""
    from forsetiml.workbench.datasets import add_dataset, discard_if_unused

    started = datetime.now(UTC)
    dataset = add_dataset(bench, name, data, options.for_roles(roles) if roles else options, roles)
    if dataset.created_at >= started:
        bench.on_close.callback(discard_if_unused, bench, dataset.id)
    for note in (*dataset.report.skipped_sentences(), *dataset.report.notes):
        warn(note)
    return dataset


def follow(bench: "Workbench", job: "Job") -> "Job":
    """Wait for a job, with a progress bar on a terminal. Ctrl-C cancels it."""
    from forsetiml.workbench.jobs import cancel_job, wait_for

    with progress_bar() as draw:

        def show(current: "Job") -> None:
            running = ", ".join(task.label for task in current.tasks if task.state == "running")
            draw(current.progress, running)

        try:
            return wait_for(bench, job.id, show)
        except KeyboardInterrupt:
            cancel_job(bench, job.id)
            raise
