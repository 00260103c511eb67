import itertools
import json
import subprocess
import sys
from pathlib import Path

import pytest

WITHOUT = {"tables": ["Earlier"], "tasks": [], "outputs": [], "on_disk": False}
UPLOADED = {**WITHOUT, "tables": ["Secret", "Earlier"], "on_disk": True}
WORKED = {
    **UPLOADED,
    "tasks": [["first", "done"], ["then", "done"]],
    "outputs": [["first", "second"]],
}


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    program = [sys.executable, "-m", "tests.storage.crash_points", tmp_path_factory.mktemp("kills")]
    return json.loads(subprocess.check_output(program, cwd=Path(__file__).parents[2]))


@pytest.mark.parametrize(
    ("operation", "before", "after"),
    [("upload", WITHOUT, UPLOADED), ("job", UPLOADED, WORKED), ("delete", WORKED, WITHOUT)],
)
def test_a_kill_at_any_step_leaves_all_of_it_or_none(states, operation, before, after):
    assert len(states[operation]) > 5
    assert [state for state, _ in itertools.groupby(states[operation])] == [before, after]
