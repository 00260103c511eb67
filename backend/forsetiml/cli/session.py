"""Opening the workbench and waiting for its jobs."""

from typing import TYPE_CHECKING

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from forsetiml.cli.output import console

if TYPE_CHECKING:
    from forsetiml.jobs.status import Job
    from forsetiml.workbench.bench import Workbench


def open_workbench(parallel: bool = False) -> "Workbench":
    from forsetiml.settings import Settings
    from forsetiml.workbench.bench import Workbench

    return Workbench(Settings(), parallel=parallel)


def follow(bench: "Workbench", job: "Job") -> "Job":
    """Wait for a job, with a progress bar on a terminal. Ctrl-C cancels it."""
    from forsetiml.workbench.jobs import cancel_job, wait_for

    errors = console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        line = bar.add_task("Starting", total=1)

        def show(current: "Job") -> None:
            running = ", ".join(task.label for task in current.tasks if task.state == "running")
            bar.update(line, completed=current.progress, description=running)

        try:
            return wait_for(bench, job.id, show)
        except KeyboardInterrupt:
            cancel_job(bench, job.id)
            raise
