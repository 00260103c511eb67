"""A command that needs little loads little. Each runs in a process of its own."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from forsetiml.storage.database import FORMAT
from tests.storage.stored_homes import FOLDER, unpack

LEARNING = {
    "sklearn",
    "scipy.stats",
    "scipy.optimize",
    "fairlearn",
    "torch",
    "forsetiml.mitigation.registry",
}
RARE = {"alembic", "networkx", "docx", "xlsxwriter", "jinja2", "flask", "distributed"}
TABLES = {"pandas", "pyarrow", "scipy", "xgboost"}

COMMAND = "from forsetiml.cli.main import main; main()"
ROLES = "--target hired --favorable yes --sensitive sex"


def loaded(folder, program, words=""):
    """The modules that it loaded, and what it printed."""
    listing = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    done = subprocess.run(
        [sys.executable, "-c", f"{listing}\n{program}", *words.split()],
        capture_output=True,
        text=True,
        cwd=folder,
    )
    assert done.returncode == 0, done.stderr
    return set(done.stderr.splitlines()[-1].split()), done.stdout


@pytest.fixture
def folder(tmp_path, bench):
    """Beside a home that is up to date."""
    random = np.random.default_rng(0)
    people = {
        "sex": random.choice(["F", "M"], 200),
        "job": random.choice(["clerk", "cook"], 200),
        "wage": random.integers(20, 70, 200),
        "hired": random.choice(["yes", "no"], 200),
        "points": random.random(200),
    }
    pd.DataFrame(people).to_csv(tmp_path / "people.csv", index=False)
    return tmp_path


def test_the_history_of_every_kind_loads_none_of_them(home):
    unpack(FOLDER / f"format_{FORMAT}.zip", home)
    modules, printed = loaded(home, COMMAND, "history --json")
    assert all(json.loads(printed).values())
    assert not modules & (LEARNING | RARE | TABLES)


def test_an_audit_and_its_report_load_no_learner_library(folder):
    scored = "--score points --favorable-score high"
    modules, printed = loaded(folder, COMMAND, f"audit people.csv {ROLES} {scored} --json")
    audit = json.loads(printed)
    assert audit["proxies"]["together"]["auc"]["value"] is not None
    assert not modules & (LEARNING | RARE)

    modules, _ = loaded(folder, COMMAND, f"report {audit['id']} --output report.html")
    assert modules & (LEARNING | RARE | {"xgboost"}) == {"jinja2"}


@pytest.mark.parametrize(
    ("program", "words", "unused"),
    [
        (COMMAND, "recommend --goal independence", TABLES | {"sqlalchemy"} | RARE - {"networkx"}),
        (COMMAND, "pay people.csv --pay wage --sensitive sex", RARE | {"xgboost"}),
        (
            "import forsetiml; forsetiml.audit('people.csv', target='hired', favorable='yes', "
            "sensitive='sex', proxies=False)",
            "",
            RARE | {"xgboost", "sqlalchemy", "typer"},
        ),
    ],
    ids=["recommend", "pay", "audit in Python"],
)
def test_light_work_loads_only_what_it_uses(folder, program, words, unused):
    assert not loaded(folder, program, words)[0] & (LEARNING | unused)
