"""Results kept on disk until the code behind them changes. Delete .cache/ to start afresh."""

import ast
import functools
import hashlib
import importlib.util
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from benchmarks.harness import ROOT

T = TypeVar("T")

_FOLDER = ROOT / ".cache" / "mitigation"
_FITTING_CODE = ("forsetiml.mitigation.", "forsetiml.models.")


def cached(name: str, key: str, compute: Callable[[], T]) -> T:
    path = _FOLDER / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}.pickle"
    if path.exists():
        stored: T = pickle.loads(path.read_bytes())
        return stored
    print(f"Running {name}", flush=True)
    result = compute()
    _FOLDER.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pickle.dumps(result))
    return result


@functools.cache
def fitting_code(*modules: str) -> str:
    """These modules and the methods and learners that they import, without comments or layout."""
    sources: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        spec = importlib.util.find_spec(name)
        if name in sources or spec is None or spec.origin is None:
            continue
        tree = ast.parse(Path(spec.origin).read_text())
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith(_FITTING_CODE):
                waiting.append(str(node.module))
            elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = None
        sources[name] = ast.dump(tree)
    return str(sorted(sources.items()))
