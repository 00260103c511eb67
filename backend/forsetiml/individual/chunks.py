"""Distances between many rows, without ever holding all of them."""

from collections.abc import Iterator

from forsetiml.individual.distances import Points, Space
from forsetiml.schema import Floats

_CELLS = 500_000


def in_chunks(space: Space, queries: Points, rows: Points) -> Iterator[tuple[int, Floats]]:
    """The distances of a few queries at a time, each with the position of the first."""
    count = max(_CELLS // len(rows), 1)
    for start in range(0, len(queries), count):
        yield start, space.between(queries.take(slice(start, start + count)), rows)
