import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

USE_IT = """
import re, sys
import forsetiml
from forsetiml.api.app import create_app
from forsetiml.settings import Settings
from forsetiml.workbench.bench import Workbench

assert forsetiml.__file__.startswith(sys.argv[1])
assert forsetiml.recommend(goals=["independence"]).methods
with Workbench(Settings()) as bench:
    client = create_app(bench).test_client()
    script = re.search(r'src="(/assets/[^"]+)"', client.get("/history").text)[1]
    for address in (script, "/api/docs/", "/api/history"):
        assert client.get(address).status_code == 200, address
"""


def test_the_wheel_works_outside_the_checkout_with_its_dashboard_and_graph(tmp_path, home):
    if not (ROOT / "backend/forsetiml/api/dashboard").is_dir():
        pytest.skip("the dashboard is not built")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    installed = tmp_path / "installed"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed)
    subprocess.run(
        [sys.executable, "-c", USE_IT, installed],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(installed)},
        check=True,
    )
