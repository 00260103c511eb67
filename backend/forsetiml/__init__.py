"""ForsetiML: a fairness workbench for decisions made about people from tables."""

from importlib import import_module
from typing import Any

# Loaded on first use, so that the command line starts without the numerical libraries.
_PUBLIC = {
    "audit": "forsetiml.workbench.frame_audit",
    "causal_analysis": "forsetiml.workbench.frame_causal",
    "experiment": "forsetiml.workbench.frame_experiment",
    "fetch": "forsetiml.workbench.public_data",
    "recommend": "forsetiml.knowledge.library",
    "rerun_study": "forsetiml.workbench.frame_study",
    "scorer": "forsetiml.mitigation.scoring",
    "search": "forsetiml.workbench.frame_search",
    "study": "forsetiml.workbench.frame_study",
    "study_steps": "forsetiml.workbench.study_steps",
    "InputError": "forsetiml.errors",
    "UnavailableError": "forsetiml.errors",
}

__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'forsetiml' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return __all__
