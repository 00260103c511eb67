"""Writes the stubs that show editors and static checkers what the package exports.

Run `python -m tools.stubs` after changing a public name, a spec's fields or a registry.
"""

import inspect
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import forsetiml
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS

PACKAGE = Path(__file__).parents[1] / "backend" / "forsetiml"

_HEADER = "# Written by `python -m tools.stubs`.\n"
_TYPES = """
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from pandas import DataFrame

from .options import Estimator
from .tables.reading.frames import ArrowFrame
"""


def stubs() -> dict[Path, str]:
    texts = {
        PACKAGE / "__init__.pyi": _library(),
        PACKAGE / "mitigation" / "__init__.pyi": _exports(METHODS.values(), "forsetiml.mitigation"),
        PACKAGE / "models" / "__init__.pyi": _exports(LEARNERS.values(), "forsetiml.models"),
    }
    return {path: _tidied(path, _HEADER + text) for path, text in texts.items()}


def _library() -> str:
    public = [getattr(forsetiml, name) for name in dir(forsetiml)]
    # Only these calls have keywords that their source does not show.
    derived = [each for each in public if hasattr(each, "__wrapped__")]
    plain = [each for each in public if callable(each) and each not in derived]
    modules = [each.__name__.rpartition(".")[2] for each in public if inspect.ismodule(each)]
    return "".join(
        [
            _TYPES,
            *(f"from . import {name} as {name}\n" for name in modules),
            _exports(plain, "forsetiml"),
            "__version__: str\n",
            *(
                f"def {call.__name__}{inspect.signature(call)}:\n"
                f'    """{call.__doc__.splitlines()[0]}"""\n'
                for call in derived
            ),
        ]
    )


def _exports(members: Iterable[Any], package: str) -> str:
    return "".join(
        f"from {each.__module__.removeprefix(package)} import {each.__name__} as {each.__name__}\n"
        for each in members
    )


def _tidied(path: Path, text: str) -> str:
    for command in (["check", "--select", "I", "--fix"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--stdin-filename", str(path)]
        text = subprocess.run(ruff, input=text, capture_output=True, text=True, check=True).stdout
    return text


if __name__ == "__main__":
    for stub, written in stubs().items():
        stub.write_text(written, encoding="utf-8")
