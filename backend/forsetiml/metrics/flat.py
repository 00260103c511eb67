"""A result's numbers as one flat dictionary, for experiment trackers."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from forsetiml.metrics.estimate import Estimate

_LONGEST_NAME = 80


class Measured:
    __slots__ = ()

    def _measures(self) -> Mapping[str, Any]:
        """Estimates, numbers and further results, nested by name."""
        raise NotImplementedError

    def flat_metrics(self) -> dict[str, float]:
        """For `mlflow.log_metrics`: floats under keys such as `notions.statistical_parity.gap`.

        The ends of an interval add `.low` and `.high`, and what is undefined is left out. The keys
        of an experiment or a study start with `baseline` or the method's id, and those of a search
        with `baseline` or `chosen`.

        A group's name is kept if it has at most 80 ASCII letters, digits, spaces, dashes and
        underscores. Any other is simplified and gets a short hash, so that each group has a key of
        its own, and the same one in every run.
        """
        return {".".join(map(_key, path)): value for path, value in _leaves(self, ())}


def picked(result: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names}


def method_names(mitigations: Iterable[str | None]) -> list[str]:
    """A name for each run or arm. A method that comes again, with other settings, is numbered."""
    names = [(each or "baseline").replace("+", "-") for each in mitigations]
    repeats = (names[: at + 1].count(name) for at, name in enumerate(names))
    return [name if n == 1 else f"{name}_{n}" for name, n in zip(names, repeats, strict=True)]


def _leaves(node: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], float]]:
    if isinstance(node, Estimate):
        if node.value is not None:
            yield path, float(node.value)
            yield from _leaves(picked(node, ("low", "high")), path)
    elif isinstance(node, Measured):
        yield from _leaves(node._measures(), path)
    elif isinstance(node, Mapping):
        for name, inner in node.items():
            yield from _leaves(inner, (*path, name))
    elif node is not None:
        yield path, float(node)


def _key(name: str) -> str:
    """It depends on this name alone, so a group has one key in every run."""
    words = name
    for sign, word in (("<=", "up to "), (">", "over "), ("&", "and"), ("+", " plus")):
        words = words.replace(sign, word)
    plain = re.sub(r"[^A-Za-z0-9_ -]+", "_", words)[:_LONGEST_NAME].strip()
    if plain and plain == name:
        return name
    return f"{plain}_{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"
