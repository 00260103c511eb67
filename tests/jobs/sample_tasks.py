"""Tasks that a worker process can import."""

import gc
import os
import time
from pathlib import Path

from forsetiml.analyses.workflow import Output, TaskKind, Workflow
from forsetiml.errors import InputError
from forsetiml.progress import report_progress
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord
from forsetiml.tables.table import ReadOptions, Table


class Order(Spec):
    action: str
    trace: str


class Orders(Spec):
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
        raise ValueError(inputs.table.cells.frame().iloc[0, 0])
    if order.action == "hold":
        report_progress(0.5, "Holding")
        while not trace.with_suffix(".go").exists():
            time.sleep(0.02)
    if order.action == "survey":  # of all the tables in this process, wherever they are held
        while len(actions(trace)) < 2:
            time.sleep(0.02)
        held = {each.values.iloc[0, 0] for each in gc.get_objects() if type(each) is Table}
        with trace.with_suffix(".tables").open("a") as lines:
            lines.write(f"{os.getpid()} {' '.join(held)}\n")
    return Output(Counted(rows=len(inputs.table.cells)), {order.action: order.action.encode()})


KIND = TaskKind("sample", Order, Counted, work)


class Sample(Workflow):
    spec_type, known_type, task_kinds = Orders, Counted, (KIND,)

    def next_tasks(self, state):
        if state.spec.then in (None, *state.files):
            return []
        return [KIND.task("then", Order(action=state.spec.then, trace=state.spec.trace))]

    def absorb(self, state, done):
        state.known, state.files = done.result, state.files | done.files

    def result(self, state):
        return state.known


def sample_workflow(_kind):
    return Sample()


def actions(trace):
    return [line.split()[0] for line in trace.read_text().splitlines()]


def sample_jobs(bench, trace, first_name="Secret"):
    """A function that starts a job with one task for each action."""
    from forsetiml.workbench.datasets import add_dataset  # slow, and no worker needs it

    rows = f"name,age\n{first_name},1\nB,2\nC,3\n"
    dataset = add_dataset(bench, "tiny", rows.encode(), ReadOptions())

    def start(runner, *wanted, then=None):
        tasks = [KIND.task(name, Order(action=name, trace=str(trace))) for name in wanted]
        orders = {"trace": str(trace), "then": then}
        with bench.store.writing() as session:
            analysis = AnalysisRecord(kind="sample", name="", dataset_id=dataset.id, spec=orders)
            session.add(analysis)
            session.flush()
            return runner.enqueue(session, analysis, "sample", tasks)

    return start
