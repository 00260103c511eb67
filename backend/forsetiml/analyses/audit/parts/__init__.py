"""The parts of an audit, in their order. Each is the `PART` of one module here."""

from importlib import import_module
from typing import Any

from forsetiml.analyses.audit.part import Part

_MODULES = (
    "groups",
    "estimators",
    "stages",
    "segments",
    "periods",
    "change",
    "classes",
    "at_least",
    "challenger",
    "adjusted",
    "notions",
    "comparisons",
    "decided_comparisons",
    "suggested",
    "dropped_rows",
    "consistency",
    "utility",
    "curves",
    "sweep",
    "drivers",
    "scan",
    "proxies",
    "adverse_impact",
    "gate",
)

PARTS: list[Part[Any]] = [import_module(f"{__name__}.{name}").PART for name in _MODULES]
