import subprocess
import sys

EVERY_HELP = """
import contextlib, sys, typer.main
from forsetiml.cli.main import application, main

def paths(command):
    yield []
    for name, inner in getattr(command, "commands", {}).items():
        yield from ([name, *rest] for rest in paths(inner))

for path in paths(typer.main.get_command(application())):
    with contextlib.suppress(SystemExit):
        main([*path, "--help"])
print(*sys.modules, file=sys.stderr)
"""
NUMERICAL = {"numpy", "pandas", "pyarrow", "scipy", "sklearn", "torch", "xgboost", "networkx"}


def test_no_commands_help_imports_a_numerical_library():
    done = subprocess.run(
        [sys.executable, "-c", EVERY_HELP], capture_output=True, text=True, check=True
    )
    for usage in ("forsetiml [OPTIONS]", "forsetiml audit", "forsetiml graph load"):
        assert f"Usage: {usage}" in done.stdout
    assert not NUMERICAL & set(done.stderr.split())
