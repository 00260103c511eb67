"""Two random halves of the rows that do not depend on the order of the file."""

import numpy as np
import pandas as pd

from forsetiml.metrics.observations import Observations
from forsetiml.schema import Ints


def split_halves(columns: pd.DataFrame, observations: Observations, seed: int) -> tuple[Ints, Ints]:
    """Both halves come shuffled, so the start of either is a random sample.

    Rows are sorted by content and then shuffled. Splitting on the hash itself would send equal
    rows to the same half, and in a table of few categories most rows have equals.
    """
    parts = [columns[name] for name in sorted(columns.columns)]
    parts.append(pd.Series(observations.groups))
    parts += [
        pd.Series(values)
        for values in (observations.outcome, observations.decisions)
        if values is not None
    ]
    content = pd.util.hash_pandas_object(pd.concat(parts, axis=1, ignore_index=True), index=False)
    order = np.random.default_rng(seed).permutation(np.argsort(content.to_numpy()))
    middle = len(order) // 2
    return order[:middle], order[middle:]
