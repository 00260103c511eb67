"""Bias mitigation methods as scikit-learn-style estimators, each under its class name."""

from typing import Any


def __getattr__(name: str) -> Any:
    # Only class names: the registry itself imports this package's modules by their names.
    if name[:1].isupper():
        from forsetiml.mitigation.registry import METHODS

        for method in METHODS.values():
            if method.__name__ == name:
                return method
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
