"""A sample of rows that is the same whatever their order, units or category names."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.util import hash_array

from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import sorted_codes

LARGE_TABLE_ROWS = 400_000
"""Beyond this, the steps that more rows would barely sharpen use a sample, and say so."""


def sample_rows(features: pd.DataFrame, outputs: Floats, size: int, seed: int) -> Ints:
    """The positions of at most `size` rows. Outputs only tell equal rows apart."""
    order = _sorted_by(_fingerprints(features), outputs)
    return order[np.random.default_rng(seed).permutation(len(order))[:size]]


def _sorted_by(fingerprints: NDArray[np.uint64], outputs: Floats) -> Ints:
    """As `lexsort` would, but its slow, stable sort sees only the rows that tie."""
    order = np.argsort(fingerprints)
    equal = np.diff(fingerprints[order]) == 0
    tied = np.flatnonzero(np.append(equal, False) | np.append(False, equal))
    rows = np.sort(order[tied])
    order[tied] = rows[np.lexsort((outputs[rows], fingerprints[rows]))]
    return order


def _fingerprints(features: pd.DataFrame) -> NDArray[np.uint64]:
    """A number is known by its rank and a category by its count; sums forget the column order."""
    columns = []
    for _, column in features.items():
        numeric = pd.api.types.is_numeric_dtype(column)
        codes = sorted_codes(column) + 1
        counts = np.bincount(codes)
        narrow = codes.astype(np.min_scalar_type(len(counts)))
        columns.append((narrow, hash_array(np.cumsum(counts) if numeric else counts)))
    rows = np.zeros(len(features), np.uint64)
    # Later rounds tell equally frequent categories apart by the rows that hold them.
    for refines in (False, True, True):
        refined = np.zeros_like(rows)
        for codes, marks in columns:
            wide = codes.astype(np.intp)
            if refines:
                np.add.at(marks, wide, rows)
            refined += hash_array(marks).take(wide)
        rows = hash_array(refined)
    return rows
