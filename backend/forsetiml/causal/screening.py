"""How far a linear fit may rely on each regressor, where there are too many for the rows.

Fitted freely, such regressors tell any two groups apart by chance. So the columns that stand out
are fitted as usual, and all others share a penalty that held-out rows choose.
"""

import numpy as np
from scipy import special

from forsetiml.causal.linear import Regressors, fit_linear, scaled
from forsetiml.causal.precision import effective_n, fitting_weights
from forsetiml.causal.sample import standardized
from forsetiml.metrics.design import Design
from forsetiml.schema import Bools, Floats, Ints

_FEW_REGRESSORS = 30
_ROWS_PER_REGRESSOR = 10
_FEWEST_COLUMNS = 8
_LARGEST_P = 0.05
_HELD_OUT_EVERY = 4
_DIRECTIONS = 20
_RIDGES = 2.0 ** np.arange(18)


def reliance(
    matrix: Regressors, sources: Ints, values: Floats, binary: bool, design: Design
) -> Floats:
    """The scales of `fit_scaled`, which are all 1 where the rows suffice.

    `sources` numbers the column that each regressor comes from, with 0 for the intercept.
    """
    if len(sources) <= _FEW_REGRESSORS:
        return np.ones(len(sources))
    share = design.mean(values)
    rows = effective_n(design, values) * (2 * min(share, 1 - share) if binary else 1)
    room = max(rows / _ROWS_PER_REGRESSOR, _FEW_REGRESSORS)
    if len(sources) <= room:
        return np.ones(len(sources))
    kept, left = _standing_out(matrix, sources, standardized(values, design), room, design)
    ridge = _held_out_ridge(matrix, left, design)
    if binary and np.isfinite(ridge):
        # A row tells of the log odds in proportion to its variance.
        ridge *= design.variance(left) * design.variance(values)
    return np.where(kept, 1, max(ridge, 1) ** -0.5)


def _standing_out(
    matrix: Regressors, sources: Ints, values: Floats, room: float, design: Design
) -> tuple[Bools, Floats]:
    """The regressors of the columns that explain more than chance, and what they leave.

    Columns enter a few at a time, so that many measures of one thing do not take all the room.
    """
    weights = fitting_weights(design, len(values))
    shares, widths = weights / len(values), np.bincount(sources)
    spreads = np.maximum(shares @ matrix**2 - (shares @ matrix) ** 2, 1e-9)
    freedom = np.maximum(widths - 1, 1)
    # One column of very many categories must leave room for others.
    taken = np.minimum(widths, room / _FEWEST_COLUMNS)
    kept, left = np.arange(len(widths)) == 0, values
    while (variance := design.variance(left)) > 1e-9:
        squares = effective_n(design, left) * ((shares * left) @ matrix) ** 2 / spreads / variance
        statistics = np.bincount(sources, squares) * freedom / widths
        chances = special.chdtrc(freedom, statistics)
        clear = np.flatnonzero(~kept & (chances < min(_LARGEST_P, 1 / len(widths))))
        entering = clear[np.lexsort([-statistics[clear], chances[clear]])][: 2 * kept.sum()]
        if not entering.size or taken[kept].sum() >= room:
            break
        before = taken[kept].sum() + taken[entering].cumsum() - taken[entering]
        kept[entering[before < room]] = True
        chosen = scaled(matrix, kept[sources] * 1.0)
        left = values - chosen @ fit_linear(chosen, values, False, weights)
    return kept[sources], left


def _held_out_ridge(matrix: Regressors, values: Floats, design: Design) -> float:
    """The penalty that predicts held-out rows best; infinite unless they clearly gain by a fit.

    The fits of all penalties lie close to one Krylov space, so they are sought in it.
    """
    held_out = design.folds(np.zeros(len(values), np.int64), _HELD_OUT_EVERY, 0) == 0
    weights = fitting_weights(design, len(values))
    training = weights * ~held_out
    basis, images = np.zeros((_DIRECTIONS, matrix.shape[1])), np.zeros((_DIRECTIONS, len(values)))
    image = values
    for step in range(_DIRECTIONS):
        direction = (training * image) @ matrix
        direction -= basis @ direction @ basis
        if (length := np.linalg.norm(direction)) < 1e-6:
            break
        basis[step] = direction / length
        images[step] = image = matrix @ basis[step]
    grams = (images * training) @ images.T + _RIDGES[:, None, None] * np.eye(_DIRECTIONS)
    fits = np.linalg.solve(grams, images @ (training * values)) @ images[:, held_out]
    gains = values[held_out] ** 2 - (values[held_out] - fits) ** 2
    best, judges = int((gains @ weights[held_out]).argmax()), design.take(held_out)
    noise = np.sqrt(judges.variance(gains[best]) / effective_n(judges, gains[best]))
    return float(_RIDGES[best]) if judges.mean(gains[best]) > noise else np.inf
