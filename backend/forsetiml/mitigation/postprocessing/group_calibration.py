from typing import Annotated, Literal

import numpy as np
from pydantic import Field
from scipy.optimize import isotonic_regression

from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.postprocessing.base import PostProcessor, Scored
from forsetiml.mitigation.rows import UNKNOWN_GROUP, Rows
from forsetiml.mitigation.splitting import FOLDS, fold_numbers
from forsetiml.schema import Floats, Ints

Curve = tuple[Floats, Floats]

MOST_POINTS = 400
# The fewest rows behind a point; single rows would let a curve end at a certainty of 0 or 1.
ROWS_PER_POINT = 10
LEAST_PROBABILITY = 1e-4


class GroupCalibration(PostProcessor):
    """Corrects each group's scores, so that one score means the same outcome in every group.

    Chouldechova 2017; DiCiccio et al. 2023. The score s of a row in group a becomes an estimate
    of E[Y | S = s, A = a], by isotonic regression or by a Gaussian kernel smoother. A group's
    curve is drawn toward that of all rows, as far as cross-validation finds its departures noise.

    Small groups use the curve of all rows. `isotonic` joins the centers of its steps. `kernel` is
    local linear, with a kernel over ranks, and keeps no monotone column. Where the scores were
    already calibrated alike, the measured gap is mostly noise and can rise.
    """

    id = "group_calibration"
    title = "Group calibration"
    traits = Traits(
        stage="post",
        keeps_monotone=True,
        aims={
            "classification": ("test_fairness", "well_calibration"),
            "regression": ("test_fairness",),
        },
        needs_group_at_decision=True,
    )

    variant: Annotated[
        Literal["isotonic", "kernel"],
        Field(
            title="Variant",
            description="Isotonic keeps the order within a group. Kernel gives a smoother curve.",
        ),
    ] = "isotonic"

    @property
    def keeps_monotone(self) -> bool:
        return self.variant == "isotonic" and super().keeps_monotone

    def score_rows(self, rows: Rows) -> Floats:
        return self._calibrated(rows.groups, super().score_rows(rows))

    def _fit_rule(self, scored: Scored) -> None:
        train = scored.rows
        # Left as they are, a small group's scores would be on another scale than the rest.
        pooled = self._curve(scored, np.arange(len(train)))
        self.curves_ = [
            self._shrunk(scored, scored.members[group], pooled)
            if group in scored.members
            else pooled
            for group in range(len(train.group_names))
        ]
        self.pooled_ = pooled
        if small := self.chosen_.pop("groups_left_unadjusted", None):
            self.chosen_["groups_calibrated_with_all_rows"] = small
        if self.problem == "classification":
            scores = self._calibrated(train.groups, scored.scores)
            self.cutoff_ = self.cutoff_for(train, scores)

    def _calibrated(self, groups: Ints, scores: Floats) -> Floats:
        calibrated = np.empty(len(scores))
        for group, curve in enumerate(self.curves_):
            calibrated[groups == group] = np.interp(scores[groups == group], *curve)
        if (unknown := groups == UNKNOWN_GROUP).any():
            calibrated[unknown] = np.interp(scores[unknown], *self.pooled_)
        if self.problem == "regression":
            return calibrated
        return np.clip(calibrated, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)

    def _shrunk(self, scored: Scored, rows: Ints, pooled: Curve) -> Curve:
        rows = rows[np.argsort(scored.scores[rows], kind="stable")]
        folds = np.arange(len(rows)) % FOLDS
        if scored.rows.design.people is not None:
            folds = fold_numbers(scored.rows.take(rows), self.random_state)
        if len(np.unique(folds)) < FOLDS:
            return pooled
        scores, weights = scored.scores[rows], scored.rows.weights[rows]
        common, own = np.interp(scores, *pooled), np.empty(len(rows))
        for fold in range(FOLDS):
            held = folds == fold
            own[held] = np.interp(scores[held], *self._curve(scored, rows[~held]))
        spread = weights @ (own - common) ** 2
        gain = weights @ ((own - common) * (scored.rows.outcome[rows] - common))
        trust = np.clip(gain / spread, 0, 1) if spread > 0 else 0.0
        curve = self._curve(scored, rows)
        x = np.union1d(curve[0], pooled[0])
        return x, trust * np.interp(x, *curve) + (1 - trust) * np.interp(x, *pooled)

    def _curve(self, scored: Scored, rows: Ints) -> Curve:
        scores, weights = scored.scores[rows], scored.rows.weights[rows]
        count = int(np.clip(len(rows) // ROWS_PER_POINT, 2, MOST_POINTS))
        edges = np.quantile(scores, np.arange(1, count) / count)
        # Both sides, so that a score that many rows share is a point of its own.
        places = np.searchsorted(edges, scores, "left") + np.searchsorted(edges, scores, "right")
        points = np.unique(places, return_inverse=True)[1]
        x, y = (_means(values, weights, points) for values in (scores, scored.rows.outcome[rows]))
        sizes = np.bincount(points, weights).astype(np.float64)
        if self.variant == "kernel":
            return x, _local_linear(x, y, sizes, bandwidth=0.3 * len(rows) ** -0.2)
        # A line through the steps' centers, since flat steps would tie rows that the model ranks.
        lengths = np.diff(isotonic_regression(y, weights=sizes).blocks)
        steps = np.repeat(np.arange(len(lengths)), lengths)
        return _means(x, sizes, steps), _means(y, sizes, steps)


def _means(values: Floats, weights: Floats, parts: Ints) -> Floats:
    return np.asarray(np.bincount(parts, weights * values) / np.bincount(parts, weights))


def _local_linear(x: Floats, y: Floats, sizes: Floats, bandwidth: float) -> Floats:
    """The kernel is over ranks, so it is as well filled where scores are sparse."""
    ranks = (np.cumsum(sizes) - sizes / 2) / sizes.sum()
    kernel = sizes * np.exp(-0.5 * ((ranks[:, None] - ranks) / bandwidth) ** 2)
    kernel /= kernel.sum(axis=1, keepdims=True)
    mean_x = kernel @ x
    offsets = x - mean_x[:, None]
    variance = (kernel * offsets**2).sum(axis=1)
    slope = np.divide(
        (kernel * offsets) @ y, variance, out=np.zeros(len(x)), where=variance > 1e-24
    )
    return np.asarray(kernel @ y + slope * (x - mean_x))
