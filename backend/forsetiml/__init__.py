"""ForsetiML: a fairness workbench for decisions made about people from tables."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the command line starts without the numerical libraries.
_PUBLIC = {
    "audit": "forsetiml.workbench.frame_audit",
    "InputError": "forsetiml.errors",
    "recommend": "forsetiml.knowledge.library",
    "experiment": "forsetiml.workbench.frame_experiment",
    "study": "forsetiml.workbench.frame_study",
    "rerun_study": "forsetiml.workbench.frame_study",
    "search": "forsetiml.workbench.searches_frame",
    "causal_analysis": "forsetiml.causal.frames",
}

__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'forsetiml' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)
