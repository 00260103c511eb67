"""Tasks that a worker process can import."""

import os
import time
from pathlib import Path

from forsetiml.errors import InputError
from forsetiml.jobs.tasks import Output, TaskKind
from forsetiml.progress import report_progress
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord
from forsetiml.tables.table import ReadOptions


class Order(Spec):
    action: str
    trace: str
    then: str | None = None


class Counted(Result):
    rows: int


def work(order, inputs):
    trace = Path(order.trace)
    with trace.open("a") as lines:
        lines.write(f"{order.action} {os.getpid()}\n")
    if order.action == "die":
        os._exit(9)
    if order.action == "refuse":
        raise InputError("No such column.", field="target")
    if order.action == "crash":
        raise ValueError(inputs.table.cells.iloc[0, 0])
    if order.action == "hold":
        report_progress(0.5, "Holding")
        while not trace.with_suffix(".go").exists():
            time.sleep(0.02)
    return Output(Counted(rows=len(inputs.table.cells)), {order.action: order.action.encode()})


def keep(done):
    done.analysis.result = done.result.model_dump()
    done.analysis.files = {**done.analysis.files, **done.files}
    if done.spec.then:
        done.follow_with(KIND.task("then", Order(action=done.spec.then, trace=done.spec.trace)))


KIND = TaskKind("sample", Order, work, keep)


def actions(trace):
    return [line.split()[0] for line in trace.read_text().splitlines()]


def sample_jobs(bench, trace):
    """A function that starts a job with one task for each action."""
    from forsetiml.workbench.datasets import add_dataset  # slow, and no worker needs it

    dataset = add_dataset(bench, "tiny", b"name,age\nSecret,1\nB,2\nC,3\n", ReadOptions())

    def start(runner, *wanted, then=None):
        tasks = [
            KIND.task(name, Order(action=name, trace=str(trace), then=then)) for name in wanted
        ]
        with bench.store.writing() as session:
            analysis = AnalysisRecord(kind="sample", name="", dataset_id=dataset.id, spec={})
            session.add(analysis)
            session.flush()
            return runner.enqueue(session, analysis, "sample", tasks)

    return start
