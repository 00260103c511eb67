"""Rows in another group: with the sensitive columns changed alone, and with their effects."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.causal.adjustment import unaffected_columns
from forsetiml.causal.layout import lay_out
from forsetiml.causal.spec import CausalSpec
from forsetiml.causal.structural import StructuralModel
from forsetiml.errors import InputError
from forsetiml.individual.cohort import Cohort, RowResult, Value, values_of
from forsetiml.metrics.design import Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.samples import NON_NEGATIVE, Means, Proportions
from forsetiml.mitigation.rows import Rows
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Ints, Result, Spec
from forsetiml.tables.roles.problem import BLANK_GROUP
from forsetiml.tables.spelling import quote, require

_MOST_ROWS_PER_GROUP = 20_000


class CausalKnowledge(Spec):
    """What the user has said about causes."""

    spec: CausalSpec = CausalSpec()
    static: list[str]
    changeable: list[str] = Field(default_factory=list, exclude_if=lambda names: not names)
    """Adds to the columns that the run was trained with as changeable."""


class ChangedRow(Result):
    changes: dict[str, Value]
    result: RowResult


class Counterfactual(Result):
    group: str
    to: str
    actual: RowResult
    alone: ChangedRow
    carried: ChangedRow | None
    reason: str | None
    """Why the effects could not be carried."""
    held: list[str]
    """The model's inputs that the group is taken not to affect."""


class Flips(Result):
    change: Estimate
    """The share of rows whose decision flips; for regression the mean absolute change."""
    gained: int = 0
    lost: int = 0


class GroupFlips(Result):
    group: str
    to: str
    rows: int
    """The group's test rows, or a seeded sample of them."""
    alone: Flips
    carried: Flips


class FlipShares(Result):
    groups: list[GroupFlips]


class Counterfactuals:
    """A row keeps its draw, and changes the same way alone as among its group."""

    def __init__(self, cohort: Cohort, knowledge: CausalKnowledge) -> None:
        roles = cohort.problem.roles
        changeable = [*roles.changeable, *knowledge.changeable]
        roles = roles.model_copy(update={"static": knowledge.static, "changeable": changeable})
        problem, spec = replace(cohort.problem, roles=roles), knowledge.spec
        layout, held = lay_out(problem, spec.constraints.omitted), unaffected_columns(problem, spec)
        self.cohort = cohort
        self.model = StructuralModel(
            problem.columns, problem.groups, layout, held, spec.seed, cohort.design, cohort.one_hot
        )

    def of_row(self, row: int, to: str | None = None) -> Counterfactual:
        cohort, place = self.cohort, self.cohort.locate(row)
        group = str(cohort.problem.groups[place[0]])
        others = [name for name in named_groups(cohort) if name != group]
        if to == group:
            raise InputError(f"This row is in the group {quote(group)} already.", "to")
        to = self._counterpart(group) if to is None else require(to, others, "other group", "to")
        actual = values_of(cohort.problem.columns, place[0])

        def changed(carry: bool) -> ChangedRow:
            frame, rows = self._moved(place, group, to, carry)
            values = values_of(frame, 0)
            return ChangedRow(
                changes={name: value for name, value in values.items() if value != actual[name]},
                result=cohort.decide_alone(rows),
            )

        reason, layout = self._too_small(group, to), self.model.layout
        moving = {*self.model.mediators, *self.model.with_group, *layout.sensitive}
        return Counterfactual(
            group=group,
            to=to,
            actual=cohort.decide_alone(cohort.rows(place)),
            alone=changed(carry=False),
            carried=None if reason else changed(carry=True),
            reason=reason,
            held=[n for n in cohort.problem.feature_names if layout.twins.get(n, n) not in moving],
        )

    def flip_shares(self) -> FlipShares:
        cohort = self.cohort
        shuffled = np.random.default_rng(cohort.seed).permutation(len(cohort.test))
        groups, found = cohort.problem.groups[cohort.test[shuffled]], []
        names = groups.remove_unused_categories().categories
        for done, group in enumerate(names):
            report_progress(done / len(names), "Moving rows to another group")
            members, to = shuffled[groups == group][:_MOST_ROWS_PER_GROUP], self._counterpart(group)
            alone, carried = (self._flips(members, group, to, carry) for carry in (False, True))
            found.append(
                GroupFlips(group=group, to=to, rows=len(members), alone=alone, carried=carried)
            )
        return FlipShares(groups=found)

    def _flips(self, members: Ints, group: str, to: str, carry: bool) -> Flips:
        cohort = self.cohort
        if reason := cohort.batch_note or (carry and self._too_small(group, to)):
            return Flips(change=Estimate.undefined(reason))
        places, decide = cohort.test[members], cohort.decider.decide_rows
        shifts = decide(self._moved(places, group, to, carry)[1]) - decide(cohort.rows(places))
        change = self._mean_change(np.abs(shifts), cohort.design.take(places))
        if not carry and not cohort.sees_group:
            change = Estimate(value=change.value, reason="The model never sees the group.")
        return Flips(change=change, gained=(shifts > 0).sum(), lost=(shifts < 0).sum())

    def _mean_change(self, sizes: Floats, design: Design) -> Estimate:
        if self.cohort.classifies:
            return Proportions.of(sizes, design.whole(len(sizes))).band().estimates("")[0]
        return Means.overall(sizes, NON_NEGATIVE, design).estimate("")

    def _moved(self, places: Ints, group: str, to: str, carry: bool) -> tuple[pd.DataFrame, Rows]:
        move = self.model.counterfactual if carry else self.model.switch_group
        frame = move(self.cohort.problem.columns.iloc[places], group, to, places)
        draws = self.cohort.rows(places).draws
        return frame, self.cohort.decider.rows(frame, [to] * len(places), draws)

    def _counterpart(self, group: str) -> str:
        pair = self.cohort.pair
        return pair.unprivileged if group == pair.privileged else pair.privileged

    def _too_small(self, *groups: str) -> str | None:
        design = self.cohort.design
        for group in groups:
            members = design.by(self.cohort.problem.groups == group, 2)
            if members.units[1] < SMALL_GROUP:
                few = f"{SMALL_GROUP} {'rows' if design.people is None else 'people'}"
                return f"{quote(group)} has under {few}, too few to learn its effects."
        return None


def named_groups(cohort: Cohort) -> list[str]:
    """The groups that a row can be moved to."""
    return [name for name in cohort.problem.groups.categories if name != BLANK_GROUP]
