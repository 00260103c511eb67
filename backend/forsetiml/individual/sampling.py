"""A sample of rows that is the same whatever their order, units or category names."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array

from forsetiml.schema import Floats, Ints


def sample_rows(features: pd.DataFrame, outputs: Floats, size: int, seed: int) -> Ints:
    """The positions of at most `size` rows. Outputs only tell equal rows apart."""
    order = np.lexsort((outputs, _fingerprints(features)))
    return order[np.random.default_rng(seed).permutation(len(order))[:size]]


def _fingerprints(features: pd.DataFrame) -> NDArray[np.uint64]:
    """A number is known by its rank and a category by its count; sums forget the column order."""
    columns = []
    for _, column in features.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        codes = pd.factorize(column, sort=numeric)[0] + 1
        counts = np.bincount(codes)
        columns.append((codes, hash_array(np.cumsum(counts) if numeric else counts)))
    rows = np.zeros(len(features), np.uint64)
    # Later rounds tell equally frequent categories apart by the rows that hold them.
    for _ in range(3):
        refined = np.zeros_like(rows)
        for codes, marks in columns:
            np.add.at(marks, codes, rows)
            refined += hash_array(marks)[codes]
        rows = hash_array(refined)
    return rows
