"""What the legitimate columns alone lead one to expect, finer than their strata say.

A band of a number still holds a range of it, and a group that sits higher in the band would seem
to be favored by a rule that reads nothing else.
"""

import numpy as np
import pandas as pd

from forsetiml.metrics.binning import column_bins
from forsetiml.metrics.design import Design
from forsetiml.metrics.ranking import dense_ranks
from forsetiml.schema import Floats, Ints, ProblemKind

_BANDS = 10
_MOST_INDICATORS = 30
_MOST_FITTED_ROWS = 200_000
_LEAST_CHI_SQUARE = 12
"""What a split of the tree must gain, so that it follows the rule and not the noise."""
_FAINT_PENALTY = 1e-3


def stratify(columns: pd.DataFrame, design: Design) -> tuple[Ints, Floats | None]:
    """Each row's stratum, and the columns as a matrix if the strata blur any of them."""
    strata, blurred = np.zeros(len(columns), np.int64), False
    blocks: list[tuple[pd.Series | None, Ints]] = []
    for name in sorted(columns.columns):
        column = columns[name]
        levels = column_bins(column, _BANDS, design)
        strata = dense_ranks(strata * (levels.max() + 1) + levels)
        if column.dtype == "float64":
            blurred |= column.nunique() > _BANDS
            blocks.append((column, levels))
        else:
            blocks.append((None, levels))
    return strata, np.hstack([_encoded(*block, design) for block in blocks]) if blurred else None


def _encoded(numbers: pd.Series | None, levels: Ints, design: Design) -> Floats:
    if numbers is None:
        frequent = np.argsort(-design.by(levels, levels.max() + 1).mass, kind="stable")
        return np.asarray(levels[:, None] == frequent[:_MOST_INDICATORS], float)
    values, blank = numbers.fillna(numbers.min()).fillna(0).to_numpy(), levels == 0
    return np.column_stack([values, blank] if blank.any() else [values]).astype(float)


def expected_from(matrix: Floats, judged: Floats, design: Design, kind: ProblemKind) -> Floats:
    """Two columns: a linear model's expectation, and that of a tree which may also split on it.

    The first follows a scorecard, and the second its cutoff and any hard limit on one column.
    """
    # Slow to load, and only legitimate columns of numbers need it.
    from sklearn.linear_model import LogisticRegression, Ridge
    from sklearn.tree import DecisionTreeRegressor

    if not np.ptp(judged):
        return np.zeros((len(judged), 2))
    rows = np.lexsort([*matrix.T, judged])[:: -(-len(judged) // _MOST_FITTED_ROWS)]
    fitted, target = design.take(rows), judged[rows]
    center = np.average(matrix[rows], axis=0, weights=fitted.mass)
    spread = np.sqrt(np.average((matrix[rows] - center) ** 2, axis=0, weights=fitted.mass))
    scaled = (matrix - center) / np.where(np.ptp(matrix[rows], axis=0) > 0, spread, np.inf)
    weights = fitted.effective_weights(target)
    size = len(rows) if weights is None else weights.sum()
    if kind == "regression" or not np.ptp(target):
        line = Ridge(_FAINT_PENALTY).fit(scaled[rows], target, weights)
        index = smooth = line.predict(scaled)
        target = target - smooth[rows]
    else:
        line = LogisticRegression(C=1 / _FAINT_PENALTY, solver="newton-cholesky")
        index = line.fit(scaled[rows], target, weights).decision_function(scaled)
        smooth = line.predict_proba(scaled)[:, 1]
    inputs = np.column_stack([scaled, index])
    least_gain = _LEAST_CHI_SQUARE * fitted.variance(target) / size
    tree = DecisionTreeRegressor(min_impurity_decrease=least_gain, max_depth=20, random_state=0)
    return np.column_stack([smooth, tree.fit(inputs[rows], target, weights).predict(inputs)])
