"""Intervals for a model's own values, from rows that models like it decided.

Stand-ins, such as the models of the folds, give many more unseen rows than the model has. Where
both have decided the same unseen rows, their difference says how far the model lies from them.
Each interval is extended on that side, by up to that much.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment, GroupPair
from forsetiml.metrics.comparison import Comparison, GapBounds, LevelComparison
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, divide
from forsetiml.metrics.notions import NOTIONS, Notion
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.tolerances import Tolerances
from forsetiml.metrics.utility import utility
from forsetiml.schema import Bools, Floats, Result

Estimates = Mapping[str, Estimate]


class Reach(Result):
    """How far the model's own value may lie below and above the one that was found."""

    down: float
    up: float


@dataclass(frozen=True)
class Transfer:
    rows: Observations
    """Each decided by the model or by a stand-in, and by one that was not fitted on it."""
    own: Observations
    """Rows that none of them was fitted on, as the model decided them."""
    stand_ins: Observations
    """The same rows once for each stand-in. All three have the same groups in one order."""

    @property
    def share(self) -> float:
        """Of the rows, those that stand-ins decided."""
        return 1 - len(self.own.groups) / len(self.rows.groups)

    def assess(self, pair: GroupPair, tolerances: Tolerances, seed: int) -> Assessment:
        notions: dict[str, Notion] = {
            name: partial(self._asked, name) for name in NOTIONS[self.rows.kind]
        }
        found = assess(self.rows, pair, tolerances, seed, asked=notions)
        own, others = (assess(side.given, pair, tolerances, seed, asked={}) for side in self._sides)
        groups = [
            group.model_copy(update={"rates": self._extended(group.rates, one.rates, other.rates)})
            for group, one, other in zip(found.groups, own.groups, others.groups, strict=True)
        ]
        metrics = self._extended(found.metrics, own.metrics, others.metrics)
        return found.model_copy(update={"groups": groups, "metrics": metrics})

    def utility(self) -> dict[str, Estimate]:
        return self._extended(*map(utility, (self.rows, self.own, self.stand_ins)))

    def gap_reach(self, notions: Iterable[str]) -> dict[str, Reach]:
        grouped, reach = GroupedRows(self.rows), {}
        for name in notions:
            parts, among = self._parts(name, grouped), grouped.headline
            gaps = np.nan_to_num([[part.gap(among), *part.gaps(among)] for part in parts]).max(
                axis=0
            )
            reach[name] = Reach(down=gaps[0] - gaps.min(), up=gaps.max() - gaps[0])
        return reach

    @cached_property
    def _sides(self) -> tuple[GroupedRows, GroupedRows]:
        return GroupedRows(self.own), GroupedRows(self.stand_ins)

    def _asked(self, name: str, rows: GroupedRows) -> list[Comparison]:
        return [*self._parts(name, rows)]

    def _parts(self, name: str, rows: GroupedRows) -> list["_Moved"]:
        parts = (NOTIONS[rows.given.kind][name](side) for side in (rows, *self._sides))
        return [
            _Moved(found, own, others, self.share)
            for found, own, others in zip(*parts, strict=True)
        ]

    def _extended(self, found: Estimates, own: Estimates, others: Estimates) -> dict[str, Estimate]:
        extended = dict(found)
        for name in found.keys() & own.keys() & others.keys():
            term, was = GLOSSARY[name], found[name]
            numbers = np.array(
                [was.value, was.low, was.high, own[name].value, others[name].value], float
            )
            if term.unit == "count" or np.isnan(numbers).any():
                continue
            band = _reaching(Interval(*numbers[:3]), (numbers[3:4] - numbers[4]) * self.share)
            least = 0 if term.range.startswith("0") else -np.inf
            most = 1 if term.range == "0 to 1" or term.ideal == "higher" else np.inf
            extended[name] = band.clip(least, most).estimate("")
        return extended


@dataclass(frozen=True)
class _Moved:
    """A comparison whose bounds reach to where the model's difference from the stand-ins points."""

    found: Comparison
    own: Comparison
    stand_ins: Comparison
    share: float

    @property
    def undefined_with(self) -> str:
        return self.found.undefined_with

    def judged(self, among: Bools) -> Bools:
        return self.found.judged(among)

    def gap(self, among: Bools) -> float:
        return self.found.gap(among)

    def gaps(self, among: Bools) -> Floats:
        """Two gaps that the model may have in place of `gap`."""
        if (levels := self._levels(among)) is not None:
            return np.full(2, np.ptp(levels[1]) if levels.size else np.nan)
        # A gap has no sign, so its change on a few rows does not say which way the model lies.
        change = np.nan_to_num(abs(self.own.gap(among) - self.stand_ins.gap(among)))
        return np.asarray(self.gap(among) + np.array([-change, change]) * self.share)

    def bounds(self, among: Bools, alpha: float, rng: np.random.Generator) -> GapBounds:
        found = self.found.bounds(among, alpha, rng)
        changes, levels = self.gaps(among) - self.gap(among), self._levels(among)
        score, complement = -changes / found.scale, found.complement
        if levels is not None and levels.min() >= 0:
            score = _change_of_ratio(levels)
        if levels is not None and complement:
            complement = _reaching(complement, _change_of_ratio(1 - levels)).clip(0, 1)
        return replace(
            found,
            gap=_reaching(found.gap, changes).clip(0, np.inf),
            score=_reaching(found.score, score).clip(0, 1),
            complement=complement,
        )

    def _levels(self, among: Bools) -> Floats | None:
        """Where one rate or mean is compared: each group's, as found and as moved."""
        sides = (self.found, self.own, self.stand_ins)
        values = [side.sample.value for side in sides if isinstance(side, LevelComparison)]
        if not values:
            return None
        found, own, others = values
        moved = found + np.nan_to_num(own - others) * self.share
        return np.array([found, moved])[:, self.judged(among)]


def _change_of_ratio(levels: Floats) -> Floats:
    return np.nan_to_num(np.diff(divide(levels.min(axis=1), levels.max(axis=1))))


def _reaching(band: Interval, changes: Floats) -> Interval:
    """A change is mostly the noise of a few rows while it is small, and so adds like an error."""
    margins = np.array([band.value - band.low, band.high - band.value])
    moved = np.array([-changes.min(initial=0), changes.max(initial=0)])
    down, up = np.minimum(np.hypot(margins, critical_z(TAIL) * moved), margins + moved) - margins
    return Interval(band.value, band.low - np.nan_to_num(down), band.high + np.nan_to_num(up))
