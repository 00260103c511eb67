import os
import signal
from contextlib import closing
from pathlib import Path

import pytest

from forsetiml.jobs.executors import ThreadExecutor
from forsetiml.jobs.processes import ProcessExecutor
from forsetiml.jobs.runner import MAX_ATTEMPTS, Runner
from forsetiml.storage.records import AnalysisRecord, JobRecord, now
from forsetiml.workbench.analyses import delete_analysis
from forsetiml.workbench.datasets import delete_dataset
from forsetiml.workbench.jobs import cancel_job, get_job, retry_task, wait_for
from tests.jobs.sample_tasks import actions, sample_jobs, sample_workflow
from tests.servers import wait_until


def alive(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@pytest.fixture
def enqueue(bench, trace):
    return sample_jobs(bench, trace)


@pytest.fixture
def in_thread(bench):
    with closing(Runner(bench.store, ThreadExecutor(), False, sample_workflow)) as runner:
        yield runner


@pytest.fixture
def in_process(bench):
    with closing(Runner(bench.store, ProcessExecutor(1), False, sample_workflow)) as runner:
        yield runner


def test_a_result_is_kept_and_its_follow_up_runs(bench, enqueue, in_thread, trace):
    job = wait_for(bench, enqueue(in_thread, "count", then="again").id)
    assert (job.state, job.progress, actions(trace)) == ("done", 1, ["count", "again"])
    with bench.store.reading() as session:
        assert session.get(AnalysisRecord, job.analysis_id).result == {"rows": 3}


def test_one_failure_stops_no_other_task_and_can_be_retried_alone(bench, enqueue, in_thread, trace):
    job = wait_for(bench, enqueue(in_thread, "refuse", "count").id)
    assert (job.state, [task.state for task in job.tasks]) == ("failed", ["failed", "done"])
    assert job.tasks[0].failure.model_dump() == {
        "message": "No such column.",
        "field": "target",
        "bad_input": True,
    }
    wait_for(bench, retry_task(bench, job.tasks[0].id).id)
    assert actions(trace) == ["refuse", "count", "refuse"]


def test_the_log_of_a_crash_holds_no_cell_value(bench, enqueue, in_thread, caplog):
    assert wait_for(bench, enqueue(in_thread, "crash").id).state == "failed"
    assert "Unexpected ValueError" in caplog.text
    assert "Secret" not in caplog.text


@pytest.mark.parametrize("deleting", [False, True])
def test_cancel_or_delete_ends_the_worker(bench, enqueue, in_process, trace, deleting):
    job = enqueue(in_process, "hold", "count")
    wait_until(lambda: get_job(bench, job.id).tasks[0].step == "Holding")
    assert get_job(bench, job.id).progress == 0.25
    if deleting:
        delete_analysis(bench, job.analysis_id)
    else:
        assert cancel_job(bench, job.id).state == "cancelled"
    wait_until(lambda: not alive(int(trace.read_text().split()[1])))
    assert actions(trace) == ["hold"]


def test_a_task_that_keeps_killing_its_worker_fails_clearly(bench, enqueue, in_process, trace):
    job = wait_for(bench, enqueue(in_process, "die", "count").id)
    assert actions(trace) == ["die"] * MAX_ATTEMPTS + ["count"]
    assert "died 3 times" in job.tasks[0].failure.message


def test_the_next_server_resumes_at_the_unfinished_tasks(bench, enqueue, trace):
    with closing(Runner(bench.store, ProcessExecutor(1), True, sample_workflow)) as first:
        job = enqueue(first, "count", "hold")
        wait_until(lambda: get_job(bench, job.id).tasks[1].step == "Holding")
    Path(trace).with_suffix(".go").touch()
    with closing(Runner(bench.store, ThreadExecutor(), True, sample_workflow)):
        assert wait_for(bench, job.id).state == "done"
    assert actions(trace) == ["count", "hold", "hold"]


def test_a_living_owner_keeps_its_job(bench, enqueue, in_thread, trace):
    job = enqueue(in_thread, "hold")
    wait_until(lambda: get_job(bench, job.id).tasks[0].step == "Holding")
    with closing(Runner(bench.store, ThreadExecutor(), True, sample_workflow)) as second:
        wait_for(bench, enqueue(second, "count").id)
        trace.with_suffix(".go").touch()
        assert wait_for(bench, job.id).state == "done"
    assert actions(trace) == ["hold", "count"]


def test_jobs_still_run_after_an_idle_worker_was_killed(bench, enqueue, in_process, trace):
    wait_for(bench, enqueue(in_process, "count").id)
    worker = int(trace.read_text().split()[1])
    os.kill(worker, signal.SIGKILL)
    wait_until(lambda: not alive(worker))
    assert wait_for(bench, enqueue(in_process, "count").id).state == "done"


def test_a_command_takes_back_the_job_of_a_server_that_is_gone(bench, enqueue, in_thread, trace):
    job = enqueue(in_thread, "hold")
    wait_until(lambda: get_job(bench, job.id).tasks[0].step == "Holding")
    with bench.store.writing() as session:
        record = session.get(JobRecord, job.id)
        record.lease_owner, record.lease_until = "a server", now()
    trace.with_suffix(".go").touch()
    wait_until(lambda: get_job(bench, job.id).state == "done")


def test_a_deleted_table_leaves_every_worker_and_they_live_on(bench, enqueue, trace):
    def tables_by_worker():
        """Two tasks that wait for each other, so each worker takes one."""
        trace.write_text("")
        wait_for(bench, on_other(runner, "survey", "survey").id).raise_on_failure()
        lines = trace.with_suffix(".tables").read_text().splitlines()[-2:]
        return {pid: set(names) for pid, *names in map(str.split, lines)}

    on_other = sample_jobs(bench, trace, "Other")
    with closing(Runner(bench.store, ProcessExecutor(2), False, sample_workflow)) as runner:
        job = wait_for(bench, enqueue(runner, "survey", "survey").id)
        before = tables_by_worker()
        assert list(before.values()) == [{"Secret", "Other"}] * 2
        bench.runner, own = runner, bench.runner
        delete_dataset(bench, job.dataset_id)
        bench.runner = own
        wait_until(lambda: tables_by_worker() == {pid: {"Other"} for pid in before})
