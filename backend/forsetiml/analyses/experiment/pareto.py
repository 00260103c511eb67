"""Which of several points no other beats on every count."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np

from forsetiml.schema import Floats

Key = TypeVar("Key")


def pareto_optimal(points: Mapping[Key, Sequence[float] | Floats]) -> list[Key]:
    """Higher is better in every coordinate. Equal points do not beat each other."""
    values = np.array(list(points.values()))
    return [
        key
        for key, own in zip(points, values, strict=True)
        if not ((values >= own).all(axis=1) & (values > own).any(axis=1)).any()
    ]
