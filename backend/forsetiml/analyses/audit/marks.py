"""A few readable values that spread over a numeric column."""

import numpy as np

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.schema import Floats


def quantile_marks(values: Floats, most: int, design: Design = PLAIN) -> Floats:
    """Every distinct value where there are few; otherwise quantiles, rounded as far as is safe."""
    distinct = np.unique(values)
    if len(distinct) <= most:
        return distinct
    marks = np.unique(design.quantiles(values, np.linspace(0, 1, most)))
    steps = np.diff(marks)
    # Each mark is rounded by less than half the way to its neighbors, so skewed columns keep all.
    room = np.minimum(np.append(steps, steps[-1]), np.insert(steps, 0, steps[0]))
    decimals = -np.floor(np.log10(room)).astype(int)
    rounded = [
        round(float(mark), int(places)) for mark, places in zip(marks, decimals, strict=True)
    ]
    return np.unique(np.clip(rounded, distinct[0], distinct[-1]))
