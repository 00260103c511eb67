"""The gap in what a model gives, split among the columns that it may have read."""

import pandas as pd

from forsetiml.metrics.adjusted.gaps import AdjustedGap, Adjustment
from forsetiml.metrics.binning import column_bins
from forsetiml.metrics.design import Design
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.schema import Floats, Result

MOST_ROWS = 50_000
_MOST_COLUMNS = 15
_MOST_GROUPS = 11
_BANDS = 10
_ROWS_PER_COEFFICIENT = 10


class GapDrivers(Result):
    gaps: list[AdjustedGap]
    """Of the largest groups. `adjusted` is what no column accounts for."""
    explained: float
    """The share of the values' variance that the regression follows."""
    rows: int
    left_out: list[str]
    """Columns beyond those that go most with the values."""


def split_by_feature(
    values: Floats, groups: pd.Categorical, reference: str, features: pd.DataFrame, design: Design
) -> GapDrivers:
    """It needs no access to the model: a regression on the columns stands in for it."""
    if features.empty or reference not in groups or len(groups.unique()) < 2:
        raise UnanswerableError("It needs two groups, and a column to split their gap by.")
    rows = design.rows(len(values))
    bins = {name: column_bins(features[name], _BANDS, design) for name in sorted(features.columns)}

    def strength(name: str) -> float:
        """The variance between the column's bins, less what chance gives so many."""
        binned = design.by(bins[name], bins[name].max() + 1)
        within = design.mean(binned.residuals(values) ** 2)
        return -within * rows / max(rows - int((binned.rows > 0).sum()), 1)

    most = min(_MOST_COLUMNS, max(rows // _ROWS_PER_COEFFICIENT, 1))
    ranked = sorted(bins, key=lambda name: (bins[name].max() > rows / 2, -strength(name)))
    adjustment = Adjustment(values, groups, reference, features[ranked[:most]], design)
    largest = sorted(adjustment.compared, key=lambda code: -adjustment.groups.rows[code])
    return GapDrivers(
        gaps=adjustment.gaps(sorted(largest[:_MOST_GROUPS])),
        explained=adjustment.explained,
        rows=rows,
        left_out=ranked[most:],
    )
