"""An audit of groups that are known only as probabilities."""

from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.auditor import Auditor
from forsetiml.analyses.audit.context import Context
from forsetiml.analyses.audit.multiclass import is_neutral
from forsetiml.analyses.audit.parts import PARTS
from forsetiml.analyses.audit.parts.estimators import GroupEstimates
from forsetiml.analyses.audit.probabilities import FIELD, read_probabilities
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.metrics.assessment import Assessment, GroupPair, GroupResult, NotionResult, Verdict
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP, headline_groups
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.probable import ProbableGroups
from forsetiml.metrics.reference import GroupComparison, verdicts_of
from forsetiml.metrics.samples import UNIT, Means
from forsetiml.tables.roles.problem import CROSSING
from forsetiml.tables.spelling import listing, require
from forsetiml.tables.table import Table
from forsetiml.tables.table_cells import TableCells

_NEEDS_GROUP = "It needs each person's group, and only its probabilities are known."
_ALIKE = "The group's probability does not vary apart from the other groups'."
_NO_RATIO = "The reference's level is 0, or some amounts are negative."
_PARITY = "statistical_parity"
_STAND_IN = "\0likelier"
_EXPLANATIONS: dict[Verdict, str] = {
    "disparity": "The gap is more than chance explains, and it is outside the tolerances.",
    "inconclusive": "The probabilities are too unsure, or the rows too few, to tell.",
    "within_tolerance": "The whole interval is inside both tolerances.",
}


class ProbableAuditor(Auditor):
    """Its rows and decisions are prepared as any audit's, under a stand-in for the group."""

    lacking = _NEEDS_GROUP

    def __init__(self, table: Table, spec: AuditSpec) -> None:
        _check(spec)
        read, roles = read_probabilities(table, spec), spec.roles
        if roles.target and (roles.decision or roles.score):
            # Error rates need known groups, so the outcome would only cost the rows without one.
            roles = roles.model_copy(update={"target": None, "favorable": []})
        self.unusable = {"no group probabilities": read.isna().any(axis=1).to_numpy()}
        grouping = {
            "sensitive": [_STAND_IN],
            "reference": [],
            "unprivileged": None,
            "legitimate": [],
        }
        plain = AuditSpec(
            roles=roles.model_copy(update=grouping),
            cutoff=spec.cutoff,
            probabilities=spec.probabilities,
        )
        Context.__init__(self, _with_stand_in(table, read), plain)
        self.spec, grouped = spec.model_copy(update={"roles": roles}), self.grouped
        self.names, self.chances = list(read.columns), read.to_numpy()[self.problem.positions]
        self.groups = ProbableGroups(
            self.chances, grouped.decisions, grouped.design, grouped.regression
        )
        counts = grouped.design.counts
        self.sizes = np.rint(self.chances.sum(axis=0) if counts is None else counts @ self.chances)
        self.levels = self.groups.levels()
        self.leading = np.flatnonzero(
            headline_groups(self.names, self.sizes) & np.isfinite(self.levels.value)
        ).tolist()
        if len(self.leading) < 2:
            raise InputError("The probabilities vary too little to tell two groups apart.", FIELD)
        largest = self.names[max(self.leading, key=self.sizes.__getitem__)]
        self.reference = require(
            next(iter(roles.reference), largest), self.names, "group", "reference"
        )
        self.parts = [part for part in PARTS if part.name == "gate"]
        self.found = {"comparisons": self._comparisons(), "estimators": self._estimators()}

    @cached_property
    def assessment(self) -> Assessment:
        regression, design = self.grouped.regression, self.grouped.design
        rate = "mean_outcome" if self.audited == "outcomes" else "mean_prediction"
        groups = [
            GroupResult(
                name=name,
                n=self.sizes[code],
                share=Means.overall(self.chances[:, code], UNIT, design).estimate(""),
                small=self.sizes[code] < SMALL_GROUP,
                rates={rate if regression else "selection_rate": self._level(code)},
            )
            for code, name in enumerate(self.names)
        ]
        pairs = [
            sorted(each, key=self.levels.value.__getitem__)
            for each in combinations(self.leading, 2)
        ]
        verdicts = [self._verdict(low, high, len(pairs)) for low, high in pairs]
        worst = min(verdicts, key=list(_EXPLANATIONS).index)
        # By the sure part of its gap, since a group whose probabilities are low is mostly noise.
        low, high = max(
            (pair for pair, verdict in zip(pairs, verdicts, strict=True) if verdict == worst),
            key=lambda pair: -float(self.groups.beside(pair[0], pair[1], self.levels)[0].high),
        )
        pair = GroupPair(
            unprivileged=self.names[low],
            privileged=self.names[high],
            named=False,
            choices=len(pairs),
        )
        gap, ratios = self.groups.beside(low, high, self.groups.levels(pair.tail))
        metrics = {"statistical_parity_difference": gap.estimate(_ALIKE)}
        notions = {}
        if not regression:
            metrics["disparate_impact"] = ratios[0].estimate(_NO_RATIO)
            notions[_PARITY] = NotionResult(
                gap=self.groups.beside(high, low, self.groups.levels(pair.tail))[0]
                .clip(0, 1)
                .estimate(""),
                score=ratios[0].clip(0, 1).estimate(_NO_RATIO),
                verdict=worst,
                explanation=_EXPLANATIONS[worst],
                lowest=pair.unprivileged,
                highest=pair.privileged,
                left_out=[name for code, name in enumerate(self.names) if code not in self.leading],
            )
        absent = {
            name: _NEEDS_GROUP for name in NOTIONS[self.spec.roles.problem] if name not in notions
        }
        return Assessment(
            groups=groups,
            pair=pair,
            metrics=metrics,
            notions=notions,
            absent=absent,
            notes={"pair": "Theirs is the surest gap in the data."},
        )

    def _level(self, code: int) -> Estimate:
        return self.levels.at(code).estimate(_ALIKE)

    def _verdict(self, group: int, other: int, among: int) -> Verdict:
        grouped = self.grouped
        gap, ratios = self.groups.beside(group, other, self.levels)
        scale = 2 * np.sqrt(grouped.design.variance(grouped.decisions)) if grouped.regression else 1
        clear = np.array(self.groups.p_value(group, other) < self.alpha / among)
        judged = verdicts_of(
            gap.times(1 / (scale or 1)), ratios, clear, self.spec.tolerances_of(_PARITY)
        )
        verdict: Verdict = judged.item()
        return verdict

    def _comparisons(self) -> list[GroupComparison]:
        reference = self.names.index(self.reference)

        def one(code: int) -> GroupComparison:
            gap, ratios = self.groups.beside(code, reference, self.levels)
            chance, counts_people = (
                self.groups.p_value(code, reference),
                not self.grouped.regression,
            )
            return GroupComparison(
                column=CROSSING.join(self.spec.roles.sensitive),
                group=self.names[code],
                reference=self.reference,
                n=self.sizes[code],
                reference_n=self.sizes[reference],
                rate=self._level(code),
                reference_rate=self._level(reference),
                ratio=ratios[0].estimate(_NO_RATIO) if ratios else Estimate.undefined(_NO_RATIO),
                difference=gap.estimate(_ALIKE),
                smd=Estimate.undefined(_NEEDS_GROUP),
                p_value=chance if np.isfinite(chance) else None,
                exact=False,
                shortfall=0.0 - self.sizes[code] * gap.value
                if counts_people and np.isfinite(gap.value)
                else None,
                verdict=self._verdict(code, reference, len(self.names) - 1),
            )

        return [one(code) for code in range(len(self.names)) if code != reference]

    def _estimators(self) -> list[GroupEstimates]:
        weighted = self.groups.weighted().estimates("The group's probability is 0 in every row.")
        return [
            GroupEstimates(name=name, least_squares=self._level(code), weighted=weighted[code])
            for code, name in enumerate(self.names)
        ]


def _check(spec: AuditSpec) -> None:
    if spec.gated() and (columns := spec.slicing_columns()):
        raise InputError(f"The gate cannot cover {listing(columns)}. {_NEEDS_GROUP}", "fail_on")
    for role in ("unprivileged", "cuts"):
        if getattr(spec.roles, role):
            raise InputError("This forms groups from a column of known ones.", role)
    if is_neutral(spec.roles) or spec.order:
        raise InputError(f"Name the favorable values to compare on. {_NEEDS_GROUP}", "problem")


def _with_stand_in(table: Table, read: pd.DataFrame) -> Table:
    """Two halves by one probability: like a group, that is the same in all of a person's rows."""
    varied = read[read.std().fillna(0).idxmax()]
    halves = pd.Categorical(np.where(varied > varied.mean(), "more", "less"))
    if len(halves.categories) < 2:
        raise InputError("The probabilities are the same in every row.", FIELD)
    added: dict[str, Any] = {_STAND_IN: halves}
    return Table(TableCells(table.cells.held | added), table.values.assign(**added))
