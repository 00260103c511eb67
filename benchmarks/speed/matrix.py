"""The processor seconds of each feature, by shape and interface."""

import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.server import serving
from benchmarks.speed.commands import Commands
from benchmarks.speed.features import FEATURES, RECOURSE_ROWS, Files
from benchmarks.speed.python_calls import PythonCalls
from benchmarks.speed.requests import Requests
from benchmarks.speed.tables import WARM_UP, table_of, write_csv

INTERFACES = ("command", "python", "api")


def _files(shape: str, folder: Path) -> Files:
    frame = table_of(shape)
    table = write_csv(frame, folder / "table.csv")
    return Files(table, write_csv(frame.head(RECOURSE_ROWS), folder / "few.csv"), folder)


def _measure(interface: str, shapes: Sequence[str]) -> dict[tuple[str, str], float]:
    """By shape and feature. A small table goes first, so that only commands pay for imports."""
    found = {}
    with ExitStack() as stack:
        if interface == "api":
            server = stack.enter_context(serving(Path(stack.enter_context(TemporaryDirectory()))))
        for shape in shapes if interface == "command" else [WARM_UP, *shapes]:
            files = _files(shape, Path(stack.enter_context(TemporaryDirectory())))
            user = (
                Requests(files, server)
                if interface == "api"
                else (Commands if interface == "command" else PythonCalls)(files)
            )
            for feature in (each for each in FEATURES if hasattr(user, each)):
                found[shape, feature] = seconds = user.seconds(feature)
                print(f"{interface}, {shape}, {feature}: {seconds:.2f} s", file=sys.stderr)
    return found


def matrix(shapes: Sequence[str], interfaces: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    measured = [_measure(interface, shapes) for interface in interfaces]

    def cell(shape: str, feature: str) -> str:
        seconds = (each.get((shape, feature)) for each in measured)
        return " / ".join("-" if each is None else f"{each:.1f}" for each in seconds)

    rows = [[title, *(cell(shape, name) for shape in shapes)] for name, title in FEATURES.items()]
    return ["Feature", *shapes], rows
