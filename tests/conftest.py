import gc
import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from forsetiml.memory import collect_less_often

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
# They wait on other processes, so the rest should be there to fill the cores meanwhile.
STARTED_FIRST = {"browser", "cluster", "jobs", "storage"}
# The browser files that need no shared analysis, which make about half of the browser's work.
JOURNEYS = (
    *("test_data", "test_journey", "test_kept_work", "test_review", "test_search"),
    *("test_standing", "test_study"),
)


def pytest_configure():
    """Tests must never reach the developer's own home folder, database or graph."""
    for name in list(os.environ):
        if name.startswith("FORSETIML_") and not name.startswith("FORSETIML_TEST_"):
            del os.environ[name]
    collect_less_often()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share fixtures, so they go to one process. Some files share their servers."""
    for item in items:
        group = item.nodeid.split("::")[0]
        if item.path.parent.name == "browser":
            group = "journeys" if item.path.stem.startswith(JOURNEYS) else "screens"
        elif item.path.parent.name == "cluster":
            group = "cluster"
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: item.path.parent.name not in STARTED_FIRST)


def pytest_collection_finish():
    """Every library is loaded by now, and no garbage collection needs to scan them again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there means that a check silently did not run."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def cases():
    """Small invented files on which fairness tools go wrong."""
    return Path(__file__).with_name("cases")


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FORSETIML_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def bench(home):
    from forsetiml.settings import Settings
    from forsetiml.workbench.bench import Workbench

    with Workbench(Settings()) as workbench:
        yield workbench


@pytest.fixture(scope="session")
def app():
    """Its routes take long to compile, and it keeps nothing but its workbench."""
    from forsetiml.api.app import create_app

    return create_app(None)


@pytest.fixture
def client(app, bench, monkeypatch):
    monkeypatch.setitem(app.extensions, "forsetiml", bench)
    return app.test_client()


@pytest.fixture
def trace(tmp_path):
    """Where the tasks of tests/jobs/sample_tasks.py write down that they ran."""
    return tmp_path / "trace.txt"


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


@pytest.fixture
def cli(home, capsys):
    """Runs a command in this process, on a temporary home folder."""
    from forsetiml.cli.main import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code or 0, *capsys.readouterr())

    return run
