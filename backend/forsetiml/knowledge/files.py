"""Reads the graph/ folder: inside the package in a wheel, at the top of a checkout."""

import functools
from pathlib import Path
from typing import Any

from forsetiml.yaml_text import parse_yaml

_PACKAGED = Path(__file__).parent / "graph"
FOLDER = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[3] / "graph"


@functools.cache
def read_yaml(name: str) -> Any:
    return parse_yaml((FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))


@functools.cache
def read_cypher(name: str) -> tuple[str, ...]:
    text = (FOLDER / "cypher" / f"{name}.cypher").read_text(encoding="utf-8")
    return tuple(statement for statement in text.split(";\n") if statement.strip())
