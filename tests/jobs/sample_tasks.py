"""Tasks that a worker process can import."""

import os
import time
from pathlib import Path

from forsetiml.errors import InputError
from forsetiml.jobs.tasks import Output, TaskKind
from forsetiml.progress import report_progress
from forsetiml.schema import Result, Spec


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
    return Output(Counted(rows=len(inputs.table.cells)))


def keep(done):
    done.analysis.result = done.result.model_dump()
    if done.spec.then:
        done.follow_with(KIND.task("then", Order(action=done.spec.then, trace=done.spec.trace)))


KIND = TaskKind("sample", Order, work, keep)
