"""A payroll becomes its figures."""

from functools import cached_property
from typing import Any

import numpy as np

from forsetiml.analyses.pay import figures
from forsetiml.analyses.pay.figures import Slices
from forsetiml.analyses.pay.payroll import Payroll
from forsetiml.analyses.pay.raises import Raises, adjust, as_shares, fit_of, plan_raises
from forsetiml.analyses.pay.result import PaidPerson, PayCategory, PayGap, PayRecord
from forsetiml.analyses.pay.withholding import withheld
from forsetiml.metrics.adjusted.gaps import AdjustedGap, Adjustment
from forsetiml.metrics.design import Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import NO_STRATA
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions


class PayAnalysis:
    def __init__(self, payroll: Payroll) -> None:
        self.payroll, self.names = payroll, payroll.grouped.names
        self.reference = self.names.index(payroll.reference)
        known = np.flatnonzero(payroll.grouped.known).tolist()
        self.compared: list[int] = [code for code in known if code != self.reference]

    def run(self) -> PayRecord:
        payroll = self.payroll
        report_progress(0, "Comparing pay")
        bands = {
            kind: figures.quartiles(payroll, values)
            for kind, values in figures.amounts(payroll).items()
            if "variable" not in kind
        }
        gaps = self._gaps(Slices(payroll))[0]
        report_progress(0.5, "Comparing within categories")
        return PayRecord(
            spec=payroll.spec,
            rows=payroll.account,
            notices=payroll.notices,
            reference=payroll.reference,
            gaps=gaps,
            receiving=figures.receiving(payroll),
            quartiles=bands.pop("basic"),
            other_quartiles=bands,
            categories=self._categories(),
            versions=library_versions(),
            **(self._remedy(self._raises) if self._raises else {}),
        )

    @cached_property
    def _adjustment(self) -> Adjustment:
        return adjust(self.payroll, self.payroll.rate)

    @cached_property
    def _overall(self) -> dict[int, AdjustedGap]:
        """A gap that is withheld is not closed either, since its cost would give it away."""
        published = self.payroll.published
        if self.payroll.legitimate.columns.empty or not published[self.reference]:
            return {}
        codes = [code for code in self.compared if published[code]]
        return dict(zip(codes, self._adjustment.gaps(codes), strict=True))

    @cached_property
    def _raises(self) -> Raises | None:
        found = {code: gap for code, gap in self._overall.items() if gap.parts}
        return plan_raises(self.payroll, self._adjustment, found) if found else None

    @cached_property
    def _listed(self) -> Design:
        """A cost is that of the people in the file, whatever their weights."""
        return Design(None, self.payroll.design.counts, self.payroll.design.people)

    def _categories(self) -> list[PayCategory]:
        if (categories := self.payroll.categories) is None:
            return []
        by_name = zip(
            categories.categories, self._gaps(Slices(self.payroll, categories)), strict=True
        )
        return [
            PayCategory(
                name=name, gaps=gaps, flagged=any("basic" in gap.flagged_in for gap in gaps)
            )
            for name, gaps in by_name
        ]

    def _gaps(self, slices: Slices) -> list[list[PayGap]]:
        costs, gaps = self._costs(slices), []
        for at, groups in enumerate(slices.figures(self.compared)):
            adjusted = self._adjusted(
                slices, at, {code: own["mean"] for code, own in groups.items()}
            )
            gaps.append(
                [
                    PayGap(**own | adjusted[code] | costs.get((at, code), {}))
                    for code, own in groups.items()
                ]
            )
        return gaps

    def _adjusted(
        self, slices: Slices, at: int, means: dict[int, Estimate]
    ) -> dict[int, dict[str, Any]]:
        """Where the mean gap is withheld or not defined, so is the adjusted one."""
        payroll = self.payroll
        if payroll.legitimate.columns.empty:
            return {code: {"adjusted": Estimate.undefined(NO_STRATA)} for code in means}
        found: dict[int, dict[str, Any]] = {
            code: {"adjusted": mean} for code, mean in means.items()
        }
        if not (codes := [code for code, mean in means.items() if mean.value is not None]):
            return found
        if slices.categories is None:
            adjustment, gaps = self._adjustment, [self._overall[code] for code in codes]
        else:
            adjustment = adjust(
                payroll, payroll.rate, np.flatnonzero(slices.categories.codes == at)
            )
            gaps = adjustment.gaps(codes)
        for code, gap in zip(codes, map(as_shares, gaps), strict=True):
            found[code] = {"adjusted": gap.adjusted, "split": gap, "fit": fit_of(adjustment, code)}
        return found

    def _costs(self, slices: Slices) -> dict[tuple[int, int], dict[str, Any]]:
        """Where a group is ahead, its gap is closed by the raises of the reference."""
        if (raises := self._raises) is None:
            return {}
        cells = self._listed.by(slices.cells.codes, slices.cells.size)
        raised = cells.where(raises.amounts > 0)
        sums, rows, people = map(
            slices.shaped, (cells.totals(raises.amounts), raised.rows, raised.units)
        )
        found = {}
        for group in (code for code, gap in self._overall.items() if gap.parts):
            paid = self.reference if group == raises.top else group
            hidden = withheld(people[:, [paid]], self.payroll.spec.withhold_under)
            for at in np.flatnonzero(~hidden).tolist():
                found[at, group] = {
                    "cost_to_close": round(sums[at, paid], 2),
                    "raised": rows[at, paid],
                }
        return found

    def _remedy(self, raises: Raises) -> dict[str, Any]:
        payroll, grouped = self.payroll, self.payroll.grouped
        everyone = self._listed.whole(len(payroll.pay))
        under = grouped.domains.where(raises.well_under).rows
        identifiers = payroll.identifiers()
        categories = None if payroll.categories is None else payroll.categories.tolist()
        listed = np.flatnonzero((raises.amounts > 0) | raises.well_under)
        people = [
            PaidPerson(
                row=payroll.problem.positions[row] + 1,
                identifier=identifiers[row] if identifiers else None,
                group=self.names[grouped.codes[row]],
                category=None if categories is None else categories[row],
                pay=payroll.pay[row],
                expected=round(raises.expected[row], 2),
                well_under=raises.well_under[row],
                raise_by=raises.amounts[row],
            )
            for row in listed[np.argsort((payroll.pay / raises.expected)[listed], kind="stable")]
        ]
        cost = everyone.totals(raises.amounts)[0]
        totals = {
            "cost_to_close": round(cost, 2),
            "cost_share": cost / everyone.totals(payroll.pay)[0],
        }
        raised = grouped.domains.where(raises.amounts > 0).units
        return {
            **({} if withheld(raised[:, None], payroll.spec.withhold_under).any() else totals),
            "raised_to": self.names[raises.top],
            "well_under": {
                name: under[code] for code, name in enumerate(self.names) if payroll.published[code]
            },
            "people": people,
        }
