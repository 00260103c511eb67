"""Bias mitigation methods as scikit-learn-style estimators, each under its class name."""

from typing import Any


def _classes() -> dict[str, type]:
    from forsetiml.mitigation.registry import METHODS

    return {method.__name__: method for method in METHODS.values()}


def __getattr__(name: str) -> Any:
    # Only class names: the registry itself imports this package's modules by their names.
    if name[:1].isupper() and name in _classes():
        return _classes()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(_classes())
