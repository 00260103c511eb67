"""Kills a real process at every step of an operation, and opens what it left.

A step is a SQL statement, a commit, or a file's creation, sync, renaming or removal. This is a
program of its own, so that it can fork: `python -m tests.storage.crash_points FOLDER`.
"""

import itertools
import json
import os
import shutil
import signal
import sys
from contextlib import closing
from pathlib import Path

from sqlalchemy import Engine, event, select, text, update

from forsetiml.jobs.executors import ThreadExecutor
from forsetiml.jobs.runner import Runner
from forsetiml.settings import Settings
from forsetiml.storage.records import AnalysisRecord, HoldsFiles, JobRecord, now
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench import datasets
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.jobs import wait_for
from tests.jobs.sample_tasks import sample_jobs, sample_workflow

EARLIER = b"name,age\nEarlier,1\nB,2\nC,3\n"
UPLOADED = b"name,age\nSecret,1\nB,2\nC,3\n"


def upload(bench):
    datasets.add_dataset(bench, "tiny", UPLOADED, ReadOptions())


def job(bench):
    with closing(Runner(bench.store, ThreadExecutor(), False, sample_workflow)) as runner:
        start = sample_jobs(bench, bench.settings.home.with_name("trace"))
        wait_for(bench, start(runner, "first", then="second").id)


def delete(bench):
    datasets.delete_dataset(bench, datasets.list_datasets(bench).datasets[0].id)


def die_at(step):
    steps = itertools.count()

    def count(*_):
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def before_statement(_connection, _cursor, statement, *_):
        if not statement.startswith(("SELECT", "BEGIN")):
            count()

    def before_commit(connection):
        if connection.get_execution_options().get("writes"):
            count()

    changes = ("tempfile.mkstemp", "os.rename", "os.remove")
    sys.addaudithook(lambda name, _: name in changes and count())
    sync = os.fsync
    os.fsync = lambda descriptor: count() or sync(descriptor)
    event.listen(Engine, "before_cursor_execute", before_statement)
    event.listen(Engine, "commit", before_commit)


def state_after_restart(home):
    with Workbench(Settings(home=home)) as bench:
        with bench.store.writing() as session:  # as if the dead process's lease had run out
            session.execute(update(JobRecord).values(lease_until=now()))
            job_ids = session.scalars(select(JobRecord.id)).all()
        with closing(Runner(bench.store, ThreadExecutor(), True, sample_workflow)):
            jobs = [wait_for(bench, job_id) for job_id in job_ids]
        with bench.store.reading() as session:
            assert session.scalar(text("PRAGMA integrity_check")) == "ok"
            held = {
                name
                for holder in HoldsFiles.__subclasses__()
                for hashes in session.scalars(select(holder.files))
                for name in hashes.values()
            }
            outputs = [sorted(files) for files in session.scalars(select(AnalysisRecord.files))]
        assert {path.name for path in home.glob("files-*/*")} == held
        for name in held:
            bench.store.files.read(name)
        stored = datasets.list_datasets(bench).datasets
        return {
            "tables": [bench.table(each.id).cells.frame().iloc[0, 0] for each in stored],
            "tasks": [[task.label, task.state] for each in jobs for task in each.tasks],
            "outputs": outputs,
            "on_disk": any(
                b"Secret" in path.read_bytes() for path in home.rglob("*") if path.is_file()
            ),
        }


def states_after_kills(operation, before, home):
    """One for each step, and last the state that the operation leaves when it is not killed."""
    states = []
    for step in itertools.count():
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(before, home)
        if not (child := os.fork()):
            bench = Workbench(Settings(home=home))
            die_at(step)
            operation(bench)
            os._exit(0)  # acknowledged, and still no chance to tidy up
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        states.append(state_after_restart(home))
        if status == 0:
            shutil.rmtree(before)
            home.rename(before)
            return states
    return None


if __name__ == "__main__":
    before, home = Path(sys.argv[1], "before"), Path(sys.argv[1], "home")
    with Workbench(Settings(home=before)) as bench:
        datasets.add_dataset(bench, "earlier", EARLIER, ReadOptions())
    operations = (upload, job, delete)
    print(
        json.dumps({each.__name__: states_after_kills(each, before, home) for each in operations})
    )
