"""Each group's gap to the reference, split into the columns' parts and what remains."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from forsetiml.metrics.adjusted.model import Model, additive, flexible
from forsetiml.metrics.adjusted.regression import student
from forsetiml.metrics.adjusted.terms import is_amount
from forsetiml.metrics.design import PLAIN, Design, Domains
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import headline_groups, known_groups
from forsetiml.metrics.intervals import TAIL, Interval, difference
from forsetiml.metrics.samples import Means, Proportions, correlations_among
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.numerals import format_number

_MOVED = 0.5
"""In standard errors."""
_LEAST_FREEDOM = 5
_ROUNDING = 1e-9
_ENDS = np.array([0, -1, 1])
_NO_PEERS = "The columns tell the two groups apart completely, so there are no people alike."
_TOO_FEW = "There are too few rows for so many columns and categories."


class GapPart(Result):
    column: str
    gap: Estimate
    """The part of the gap that comes with the groups' difference in this column."""
    value: str | None = None
    """For categories, the one that makes most of that part."""
    of_group: float | None = None
    of_reference: float | None = None
    """With `of_group`, the column's two means, or the two shares that have `value`."""


class AdjustedGap(Result):
    """Group minus reference, as a rate or in the values' unit. Raw is adjusted plus the parts."""

    group: str
    reference: str
    raw: Estimate
    """The gap over everyone."""
    adjusted: Estimate
    """What remains among people alike in the legitimate columns."""
    parts: list[GapPart]
    """First the one that does most to make the raw gap, last the one that most offsets it."""
    shape: Literal["straight", "bent"]
    """Whether the model is a plain linear regression, or has bends and pairs of columns."""
    overlap: float | None = None
    """The share of the raw gap's precision that is left: near 0, few people are alike."""
    clear: bool = False
    """Whether chance does not explain the adjusted gap, allowing for the number of groups."""


class Adjustment:
    """`values` regressed on the groups and the columns. Blank cells are allowed in the columns.

    Straight lines are kept, since anyone can check them, unless bends move a gap or a part.
    """

    def __init__(
        self,
        values: Floats,
        groups: pd.Categorical,
        reference: str,
        columns: pd.DataFrame,
        design: Design = PLAIN,
        straight: bool = False,
        alpha: float = 2 * TAIL,
    ) -> None:
        order = _by_content(values, groups, columns, design)
        self._places = np.argsort(order)
        values, groups, design = values[order], groups[order], design.take(order)
        columns = columns.iloc[order]
        self.names = [str(name) for name in groups.categories]
        self.reference = self.names.index(reference)
        self.groups = design.by(groups.codes, len(self.names))
        self._columns, self._values, self._alpha = columns, values, alpha
        others = (self.groups.rows > 0) & (np.arange(len(self.names)) != self.reference)
        self.compared: list[int] = np.flatnonzero(others & known_groups(self.names)).tolist()
        leading = headline_groups(self.names, self.groups.rows)
        self._leading = [code for code in self.compared if leading[code]] or self.compared
        self._unit = float(np.sqrt(design.variance(values))) or 1.0
        # Standardized, so that one threshold tells rounding from a gap in any unit.
        plain = additive((values - design.mean(values)) / self._unit, self.groups, columns)
        bent = None if straight else flexible(plain, columns, self._leading)
        self.bent = bent is not None and self._moved(plain, bent)
        self.model = bent if bent and self.bent else plain
        self._models = [plain, bent] if bent and not self.bent else [self.model]

    @property
    def residuals(self) -> Floats:
        """How far each row lies above what is expected of its columns and its group."""
        return np.asarray(self.model.fit.residuals[self._places] * self._unit)

    @property
    def noise(self) -> float:
        """The standard deviation of the values around what is expected."""
        return self.model.fit.noise * self._unit

    @property
    def explained(self) -> float:
        """The share of the values' variance that the groups and the columns account for."""
        return 1 - self.groups.design.mean(self.model.fit.residuals**2)

    def gaps(self, codes: Sequence[int] | None = None) -> list[AdjustedGap]:
        """Of these groups, or of every known one but the reference."""
        return [self._gap(code) for code in (self.compared if codes is None else codes)]

    def level(self, group: int) -> float | None:
        """The adjusted gap's value alone."""
        return self._level(self.model, group)

    def _level(self, model: Model, group: int) -> float | None:
        fit, contrast = model.fit, model.contrast(group, self.reference)
        if group == self.reference:
            return 0.0
        known = fit.freedom >= _LEAST_FREEDOM and fit.estimable(contrast)
        return float(contrast @ fit.coefficients) * self._unit if known else None

    def loadings(self, group: int) -> Floats:
        """The adjusted gap is the design's total of these times the values."""
        return self._loadings(group)[self._places]

    def classical_error(self, group: int) -> float:
        return self.model.fit.classical_error(self._loadings(group)) * self._unit

    def _loadings(self, group: int) -> Floats:
        return self.model.fit.loadings(self.model.contrast(group, self.reference))

    def _moved(self, plain: Model, bent: Model) -> bool:
        """Parts alone do not count unless bends also fit better: like columns trade theirs."""
        fits_better = bent.fit.fits_better_than(plain.fit)
        for group in self._leading:
            if self._level(plain, group) is None:
                continue
            if self._level(bent, group) is None:
                return True
            sides = plain.sides(group, self.reference)
            moves = bent.parts(sides) - plain.parts(sides)
            moved = max(abs(moves.sum()), np.abs(moves).max() / 2 * fits_better)
            loadings = plain.fit.loadings(plain.contrast(group, self.reference))
            if moved > max(_MOVED * plain.fit.classical_error(loadings), _ROUNDING):
                return True
        return False

    def _gap(self, group: int) -> AdjustedGap:
        fit, raw, level = self.model.fit, self._raw(group), self.level(group)
        gap = AdjustedGap(
            group=self.names[group],
            reference=self.names[self.reference],
            raw=raw,
            adjusted=Estimate.undefined(_TOO_FEW if fit.freedom < _LEAST_FREEDOM else _NO_PEERS),
            parts=[],
            shape="bent" if self.bent else "straight",
        )
        if level is None:
            return gap
        sides, loadings = self.model.sides(group, self.reference), self._loadings(group)
        parts = [
            self._part(name, contrast, sides, group)
            for name, contrast in self.model.part_contrasts(sides).items()
        ]
        parts.sort(key=lambda part: (part.gap.value or 0) * (1 if (raw.value or 0) < 0 else -1))
        strict = self._band(group, self._alpha / 2 / len(self.compared))
        found = {
            "adjusted": self._estimate(self._band(group, TAIL)),
            "parts": parts,
            "overlap": float(fit.mass @ sides**2 / (fit.mass @ loadings**2)),
            "clear": bool(strict.low > _ROUNDING or strict.high < -_ROUNDING),
        }
        return gap.model_copy(update=found)

    def _band(self, group: int, tail: float) -> Interval:
        """Where straight lines were kept it also spans the bent model's, as the data chose."""
        bands = []
        for model in (each for each in self._models if self._level(each, group) is not None):
            contrast = model.contrast(group, self.reference)
            margin = model.fit.margin(model.fit.loadings(contrast), tail)
            bands.append(contrast @ model.fit.coefficients + margin * _ENDS)
        return Interval(bands[0][0], np.min(bands), np.max(bands))

    def _part(self, name: str, contrast: Floats, sides: Floats, group: int) -> GapPart:
        fit, column, pair = self.model.fit, self._described[name], [group, self.reference]
        error = fit.robust_error(fit.loadings(contrast), sides * column.own_effect)
        fewest = self.groups.units[pair].min()
        gap = self._estimate(
            Interval(*contrast @ fit.coefficients + error * student(fewest - 1) * _ENDS)
        )
        value, sizes = column.sizes(sides * np.sign(gap.value or 1))
        own, other = (None if np.isnan(size) else float(size) for size in sizes[pair])
        return GapPart(column=name, gap=gap, value=value, of_group=own, of_reference=other)

    @cached_property
    def _described(self) -> dict[str, "_Column"]:
        effects = self.model.effects.items()
        return {name: _Column(self._columns[name], each, self.groups) for name, each in effects}

    def _estimate(self, band: Interval) -> Estimate:
        return Interval(*np.where(np.abs(band) < _ROUNDING, 0, band)).times(self._unit).estimate("")

    @cached_property
    def _means(self) -> Proportions | Means:
        if np.isin(self._values, (0, 1)).all():
            return Proportions.of(self._values, self.groups)
        return Means.of(self._values, self.groups)

    @cached_property
    def _bands(self) -> Interval:
        return self._means.band()

    def _raw(self, group: int) -> Estimate:
        band, linked = self._bands, correlations_among(self._means, group, self.reference)
        return difference(band.at(group), band.at(self.reference), linked).estimate("")


class _Column:
    """What the parts of all groups share."""

    def __init__(self, column: pd.Series, effect: Floats, groups: Domains) -> None:
        self.own_effect = groups.residuals(effect)
        """Each row's effect, less the mean of its group."""
        self._groups, self._means = groups, None
        if is_amount(column):
            known = column.notna().to_numpy()
            self._means = groups.where(known).means(column.to_numpy(float)[known])
        else:
            codes, self._levels = pd.factorize(column, sort=True, use_na_sentinel=False)
            self._categories = groups.design.by(codes, len(self._levels))
            self._effects = self._categories.means(effect)

    def sizes(self, sides: Floats) -> tuple[str | None, Floats]:
        """Each group's mean, or the category that adds most on these sides, and its shares."""
        if self._means is not None:
            return None, self._means
        most = int((self._categories.totals(sides) * self._effects).argmax())
        return _spelled(self._levels[most]), self._groups.means(self._categories.codes == most)


def _by_content(
    values: Floats, groups: pd.Categorical, columns: pd.DataFrame, design: Design
) -> Ints:
    """An order of the rows' own, so that sums agree to the last digit."""
    content = pd.util.hash_pandas_object(columns[sorted(columns.columns)], index=False).to_numpy()
    keys = [design.people, design.counts, design.weights, content, groups.codes, values]
    return np.lexsort([key for key in keys if key is not None])


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return "(blank)" if np.isnan(value) else format_number(value)
    return str(value)
