"""The libraries that are installed only on request, and what to say where one is missing."""

from importlib.util import find_spec
from typing import Literal

from forsetiml.errors import InputError

Extra = Literal["torch", "causal", "dask", "postgresql", "neo4j", "onnx"]

LIBRARIES: dict[Extra, dict[str, str]] = {
    "torch": {"torch": "PyTorch"},
    "causal": {"causallearn": "causal-learn"},
    "dask": {"distributed": "Dask"},
    "postgresql": {"psycopg": "psycopg"},
    "neo4j": {"neo4j": "Neo4j's driver"},
    "onnx": {"onnx": "ONNX", "onnxruntime": "onnxruntime"},
}
"""For each extra of pyproject.toml, the modules that it brings, with their libraries' names."""


def missing_extra(extra: Extra | None, needed_by: str) -> str | None:
    """Why `needed_by` cannot work here, or None if it can. Nothing is imported."""
    for module, library in LIBRARIES[extra].items() if extra else ():
        spec = find_spec(module)
        # A mere folder of that name, as `neo4j/` beside a script, is found too but has no origin.
        if not (spec and spec.origin):
            return (
                f"{needed_by} needs {library}, which is not installed. "
                f'Add it with `pip install ".[{extra}]"` in your clone of ForsetiML.'
            )
    return None


def require_extra(extra: Extra | None, needed_by: str, field: str | None = None) -> None:
    if reason := missing_extra(extra, needed_by):
        raise InputError(reason, field)
