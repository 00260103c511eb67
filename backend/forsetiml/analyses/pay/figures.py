"""The figures of Article 9 of Directive (EU) 2023/970: mean and median gaps, and pay bands."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.analyses.pay.payroll import Payroll
from forsetiml.analyses.pay.result import FLAGGED_FROM, PayBand
from forsetiml.analyses.pay.withholding import withheld, withheld_reason
from forsetiml.metrics.design import Design, Domains
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.intervals import TAIL, Interval, critical_z, ratio
from forsetiml.metrics.samples import Proportions
from forsetiml.metrics.totals import Levels
from forsetiml.schema import Bools, Floats

KINDS = ("basic", "variable", "total", "hourly", "hourly_variable", "hourly_total")
_BANDS = 4
_ROUNDING = 1e-12


def field_of(kind: str, statistic: str) -> str:
    return statistic if kind == "basic" else f"{kind}_{statistic}"


def amounts(payroll: Payroll) -> dict[str, Floats]:
    """Each kind of pay that the columns give. NaN is a person who does not count for it."""
    found = {"basic": payroll.pay}
    if (variable := payroll.variable) is not None:
        counted = (variable > 0) | payroll.spec.count_non_recipients
        found |= {"variable": np.where(counted, variable, np.nan), "total": payroll.pay + variable}
    if (hours := payroll.hours) is not None:
        found |= {
            f"hourly_{kind}".removesuffix("_basic"): each / hours for kind, each in found.items()
        }
    return found


@dataclass(frozen=True)
class Slices:
    """The payroll by category, or as one whole. Arrays are shaped (slices, groups)."""

    payroll: Payroll
    categories: pd.Categorical | None = None

    @cached_property
    def cells(self) -> Domains:
        grouped, groups = self.payroll.grouped, len(self.payroll.grouped.names)
        if self.categories is None:
            return grouped.domains
        codes = self.categories.codes.astype(np.int64) * groups + grouped.codes
        return grouped.design.by(codes, len(self.categories.categories) * groups)

    def shaped(self, by_cell: Floats) -> Floats:
        return by_cell.reshape(-1, len(self.payroll.grouped.names))

    def figures(self, compared: list[int]) -> list[dict[int, dict[str, Any]]]:
        """For each slice and each of these groups that it has, the fields of a `PayGap`."""
        payroll, sizes = self.payroll, self.shaped(self.cells.rows)
        names, given = payroll.grouped.names, amounts(payroll)
        fields: list[dict[int, dict[str, Any]]] = [
            {
                group: {
                    "group": names[group],
                    "reference": payroll.reference,
                    "n": rows[group],
                    "reference_n": rows[names.index(payroll.reference)],
                    "flagged_in": [],
                }
                for group in compared
                if rows[group]
            }
            for rows in sizes
        ]
        for kind in KINDS:
            found = self._gaps(given[kind]) if kind in given else {}
            for group in compared:
                hidden = self._withheld(kind, group, found) if found else None
                for at in np.flatnonzero(sizes[:, group]):
                    own = fields[at][group]
                    for statistic in ("mean", "median"):
                        if hidden is None or hidden[at]:
                            gap = Estimate.undefined(_why_not(payroll, kind, hidden is not None))
                        else:
                            ends = (end[at, group] for end in found[statistic])
                            gap = Interval(*ends).estimate(_why_none(kind))
                        own[field_of(kind, statistic)] = gap
                    wide = found and abs(found["mean"].value[at, group]) >= FLAGGED_FROM - _ROUNDING
                    own["flagged_in"] += [kind] if wide and "variable" not in kind else []
        return fields

    def _gaps(self, values: Floats) -> dict[str, Interval]:
        names, counted = self.payroll.grouped.names, ~np.isnan(values)
        values, cells = values[counted], self.cells.where(counted)
        reference = names.index(self.payroll.reference)
        means = Levels.of(values, cells, len(names), reference, amounts=True).band().clip(0, np.inf)
        medians = Interval(*map(self.shaped, _medians(values, cells)))
        return {
            statistic: _shortfall(ratio(own, Interval(*(end[:, [reference]] for end in own))))
            for statistic, own in (("mean", means), ("median", medians))
        }

    def _withheld(self, kind: str, group: int, found: dict[str, Interval]) -> Bools:
        """A mean with zeros in it, or of total pay, still gives away a lone bonus."""
        payroll, cells = self.payroll, self.cells
        pair = [group, payroll.grouped.names.index(payroll.reference)]
        sets = [cells]
        if payroll.variable is not None and kind not in ("basic", "hourly"):
            sets.append(cells.where(payroll.variable > 0))
        people = np.hstack([self.shaped(each.units)[:, pair] for each in sets])
        blank, least = np.isnan(found["mean"].value[:, group]), payroll.spec.withhold_under
        return withheld(people, least, blank) & ~blank


def _shortfall(ratios: Interval) -> Interval:
    return Interval(1 - ratios.value, 1 - ratios.high, 1 - ratios.low)


def _why_not(payroll: Payroll, kind: str, hidden: bool) -> str:
    if hidden:
        return withheld_reason(payroll.spec.withhold_under)
    without_hours = kind.startswith("hourly") and payroll.hours is None
    return f"No column of {'hours' if without_hours else 'variable pay'} was named."


def _why_none(kind: str) -> str:
    if "variable" in kind:
        return "The reference's figure is 0, or one of the two groups has nobody who counts here."
    return "The reference group has nobody here."


def _medians(values: Floats, cells: Domains) -> Interval:
    found = np.full((3, cells.size), np.nan)
    order = np.argsort(cells.codes, kind="stable")
    codes, starts = np.unique(cells.codes[order], return_index=True)
    for code, rows in zip(codes, np.split(order, starts[1:]), strict=False):
        found[:, code] = _median(values[rows], cells.design.take(rows))
    return Interval(*found)


def _median(values: Floats, design: Design) -> tuple[float, float, float]:
    """Halfway between the two middle people, with Woodruff's interval."""
    middle = float(design.quantiles(values, 0.5) - design.quantiles(-values, 0.5)) / 2
    size = design.whole(len(values)).effective_n((values <= middle).astype(float))[0]
    if (level := 0.5 - critical_z(TAIL) * 0.5 / np.sqrt(size)) <= 0:
        return middle, np.nan, np.nan
    return middle, float(design.quantiles(values, level)), -float(design.quantiles(-values, level))


def receiving(payroll: Payroll) -> dict[str, Estimate]:

    if payroll.variable is None:
        return {}
    grouped, least = payroll.grouped, payroll.spec.withhold_under
    shares = (
        Proportions.of((payroll.variable > 0).astype(float), grouped.domains).band().estimates("")
    )
    return {
        name: share if shown else Estimate.undefined(withheld_reason(least))
        for name, share, shown in zip(grouped.names, shares, payroll.published, strict=True)
    }


def quartiles(payroll: Payroll, values: Floats) -> list[PayBand]:
    """People with equal pay are spread evenly over the places that they fill together.

    A group that is too small to publish is in no band, or the others' shares would place it.
    """
    grouped = payroll.grouped
    rows = payroll.published[grouped.codes]
    if not rows.any():
        return []
    # Rounded, so that one hourly rate is one tie whatever the hours that it was divided by.
    distinct, ties = np.unique(values[rows].astype(np.float32), return_inverse=True)
    mass = grouped.design.take(rows).by(ties, len(distinct)).mass
    ends = np.cumsum(mass) / mass.sum() * _BANDS
    starts = np.insert(ends[:-1], 0, 0)
    bands = []
    for band in range(_BANDS):
        inside = (np.clip(ends, band, band + 1) - np.clip(starts, band, band + 1)) / (ends - starts)
        totals = grouped.domains.where(rows).totals(inside[ties])
        shares = zip(grouped.names, totals / totals.sum(), payroll.published, strict=True)
        bands.append(PayBand(shares={name: share for name, share, shown in shares if shown}))
    return bands
