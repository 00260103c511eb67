import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import forsetiml
from forsetiml.cli.main import main
from forsetiml.settings import Settings
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles import preparation, recent
from forsetiml.tables.roles.preparation import prepare, prepare_outcome
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import add_dataset, delete_dataset

PEOPLE = b"sex,years,hired,offer\n" + b"M,1,yes,yes\nF,1,no,\nF,2,yes,no\nM,2,no,no\n" * 20
WORDS = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"]}
ROLES = Roles(**WORDS)


@pytest.fixture
def table():
    return read_table(PEOPLE)[0]


@pytest.fixture
def made(monkeypatch):
    """The roles of each preparation that was really carried out."""
    calls, real = [], preparation._prepare
    monkeypatch.setattr(
        preparation, "_prepare", lambda *given: calls.append(given[1]) or real(*given)
    )
    return calls


def test_a_command_and_a_call_each_prepare_once(made, tmp_path, monkeypatch):
    monkeypatch.setenv("FORSETIML_HOME", str(tmp_path / "home"))
    (file := tmp_path / "people.csv").write_bytes(PEOPLE)
    words = ["--target=hired", "--favorable=yes", "--sensitive=sex", "--no-proxies"]
    with pytest.raises(SystemExit, match="0"):
        main(["audit", str(file), *words])
    assert len(made) == 1
    assert forsetiml.audit(file, **WORDS, proxies=False).rows.used == 80
    assert len(made) == 2


def test_whatever_changes_the_rows_is_prepared_anew(table):
    decided = Roles(**WORDS, decision="offer", favorable_decision=["yes"])
    first, last = np.arange(80) < 3, np.arange(80) > 76

    def ask(_):
        return [
            prepare(table, ROLES).outcome[0],
            prepare(table, Roles(**WORDS | {"favorable": ["no"]})).outcome[0],
            prepare(table, decided).account.used,
            prepare_outcome(table, decided).account.used,
            prepare(table, ROLES, unusable={"no pay": first}).positions[0],
            prepare(table, ROLES, unusable={"no pay": last}).positions[0],
        ]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ask, range(8))) == [[1, 0, 60, 80, 3, 0]] * 8


def test_one_user_of_a_problem_cannot_change_the_next_ones_frame(table, made):
    first = prepare(table, ROLES)
    first.columns["years"] = 0.0
    first.feature_names.clear()
    assert prepare_outcome(table, ROLES).features["years"].tolist() == [1, 1, 2, 2] * 20
    assert len(made) == 1


def test_only_the_latest_table_keeps_problems_and_none_too_large(table, made, monkeypatch):
    other = read_table(PEOPLE)[0]
    for each in (table, other, table):
        prepare(each, ROLES)
    assert len(made) == 3
    monkeypatch.setattr(recent, "_MOST_BYTES", 100)
    for _ in range(2):
        prepare(other, ROLES)
    assert len(made) == 5


def test_a_deleted_table_leaves_memory_at_once(tmp_path):
    gc.disable()
    try:
        with Workbench(Settings(home=tmp_path)) as bench:
            dataset = add_dataset(bench, "people", PEOPLE, ReadOptions(), ROLES)
            cells = weakref.ref(bench.table(dataset.id).cells)
            assert prepare(bench.table(dataset.id), ROLES).scope.table.cells is cells()
            delete_dataset(bench, dataset.id)
            assert cells() is None
    finally:
        gc.enable()
