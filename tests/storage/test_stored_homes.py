import sqlite3
from contextlib import closing

import pytest

from forsetiml.api.app import create_app
from forsetiml.jobs.executors import ThreadExecutor
from forsetiml.jobs.runner import Runner
from forsetiml.settings import Settings
from forsetiml.storage.store import Store
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.individuals_tasks import FILE_RECOURSE
from forsetiml.workbench.jobs import unfinished_jobs, wait_for
from forsetiml.workbench.runs import restored_run
from forsetiml.workbench.task_kinds import TASK_KINDS
from tests.storage.stored_homes import ARCHIVES, FOLDER, unpack

each_format = pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.stem)


def query(home, sql):
    with closing(sqlite3.connect(home / "forsetiml.db")) as database:
        return {row[0] for row in database.execute(sql)}


def facts(answer, path=()):
    """Every value but the sentences, which a later version may word otherwise."""
    if isinstance(answer, dict | list):
        items = answer.items() if isinstance(answer, dict) else enumerate(answer)
        return {fact for key, item in items for fact in facts(item, (*path, key))}
    is_sentence = isinstance(answer, str) and " " in answer and path[-1] != "name"
    return set() if is_sentence else {(path, answer)}


def test_this_format_has_a_home_with_every_kind_of_task(home, tmp_path):
    Store(Settings()).close()
    [current] = query(home, "SELECT version_num FROM alembic_version")
    unpack(FOLDER / f"format_{current}.zip", tmp_path / "stored")
    kinds = query(tmp_path / "stored", "SELECT kind FROM tasks")
    transient = {FILE_RECOURSE.name}  # the command deletes it once it has printed the result
    assert kinds == {kind.name for kind in TASK_KINDS} - transient


@each_format
def test_all_of_a_stored_home_opens(archive, home):
    answers = unpack(archive, home)
    with Workbench(Settings()) as bench:
        client = create_app(bench).test_client()
        for method, path, body, then in answers:
            now = client.open(f"/api{path}", method=method, json=body)
            assert now.status_code == 200, path
            assert facts(then) - facts(now.json) == set(), path

        [interrupted] = unfinished_jobs(bench).jobs
        with closing(Runner(bench.store, ThreadExecutor(), TASK_KINDS, adopts=True)):
            assert wait_for(bench, interrupted.id).state == "done"

        entries = client.get("/api/history").json["entries"]
        assert {each["kind"] for each in entries} == {"audit", "experiment", "search", "study"}
        for entry in entries:
            with client.get(f"/api/analyses/{entry['id']}/report") as report:
                assert report.status_code == 200
            for run in entry["runs"]:
                refit = restored_run(bench, run["id"]).refit
                assert refit is None or refit.matches
