"""What the parts of an audit share. All that takes time is computed on first use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.challenger import Rivals, read_rivals
from forsetiml.analyses.audit.cutoff import Cutoff, direction, passes, settle_cutoff
from forsetiml.analyses.audit.dividing import used_periods
from forsetiml.analyses.audit.excerpt import Excerpt
from forsetiml.analyses.audit.multiclass import (
    assess_shares,
    is_neutral,
    used_classes,
    with_favorable,
)
from forsetiml.analyses.audit.spec import AdverseImpactSpec, AuditSpec
from forsetiml.errors import InputError
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment, GroupPair
from forsetiml.metrics.grouped import NO_SCORES, GroupedRows, UnanswerableError
from forsetiml.metrics.intervals import FALSE_ALARM
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import observe, observe_scored
from forsetiml.metrics.reference import GroupComparison, choose_reference, compare
from forsetiml.metrics.totals import Totals
from forsetiml.schema import Bools, Floats
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.problem import CROSSING, Problem
from forsetiml.tables.spelling import quote, require
from forsetiml.tables.table import Table

Audited = Literal["outcomes", "decisions", "scores", "predictions"]

PARITY = "statistical_parity"
TURNED_OFF = "It was turned off."
_MOST_SHOWN = 12
_MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Shared:
    """What the audits of several sensitive columns, each on its own, have in common."""

    columns: Sequence[str] = ()
    memo: dict[str, Any] = field(default_factory=dict)
    """For slow results that do not depend on the groups."""


class Context:
    unusable: Mapping[str, Bools] | None = None
    """Further rows of the table to leave out, by reason."""
    no_scores = NO_SCORES
    """Why a comparison has none."""

    def __init__(self, table: Table, spec: AuditSpec, shared: Shared | None = None) -> None:
        self.table, self.shared = table, shared or Shared()
        self.found: dict[str, Any] = {}
        """What the parts so far have measured, by name."""
        roles, impact = with_favorable(table, spec.roles, spec.order), spec.adverse_impact
        self.is_neutral = is_neutral(spec.roles) and not spec.order
        """Whether no value is favorable, so that only the classes' shares can be compared."""
        self.also_grouping = _impact_columns(table, impact) if impact else []
        if impact:
            unknown = list(dict.fromkeys([*roles.unknown, *impact.unknown]))
            roles = roles.model_copy(update={"unknown": unknown})
        # As codes they cannot be taken for the person, which would make one of each segment.
        amounts = {roles.score, roles.weight, roles.count, *roles.legitimate}
        dividing = [name for name in spec.slicing_columns() if name not in amounts]
        codes = {"categorical": [*roles.categorical, *dividing]}
        codes["ignore"] = [*roles.ignore, *filter(None, [spec.challenger])]
        self.problem = problem = prepare(
            table,
            roles.model_copy(update=codes),
            also_grouping=self.also_grouping,
            unusable=self.unusable,
        )
        self.spec = spec.model_copy(update={"roles": spec.roles if self.is_neutral else roles})
        self.protected = list(self.shared.columns or problem.roles.sensitive)
        """The sensitive columns, with those that are audited beside this one."""
        self.audited = _audited(problem)
        observations, self.cutoff = _observe_decided(problem, spec)
        self.grouped = self.scored = GroupedRows(observations)
        self.scores = problem.scores
        """As the file gives them, for the rows of `scored`, which are those that have one."""
        if self.scores is not None and np.isnan(self.scores).any():
            self.scores = self.scores[~np.isnan(self.scores)]
            self.scored = GroupedRows(_as_declared(observe_scored(problem), spec))
        # Chosen by the outcomes, the pair could miss the two groups that the decisions part most.
        judged = replace(observations, outcome=None, decisions=self.grouped.decisions)
        self.pair = choose_pair(judged, problem.unprivileged, problem.reference)
        self.reference = choose_reference(self.grouped, problem.reference, problem.unprivileged)
        """The name of the group that each other one is compared with."""
        self.alpha = FALSE_ALARM / max(len(self.shared.columns), 1)
        """How often one of this audit's families of tests may raise a false alarm."""

    def totals(self, slices: pd.Categorical | None = None, flags: Floats | None = None) -> Totals:
        """Of what is audited, with the scores that stand beside it; or of `flags` alone."""
        scores = None if self.grouped.regression or flags is not None else self.problem.scores
        signed = None if scores is None else direction(self.spec.roles) * scores
        found = Totals.of(self.grouped, self.reference, slices, signed, flags)
        return replace(found, no_scores=self.no_scores)

    @cached_property
    def decided(self) -> "Context":
        """With the rows that have a decision but no outcome: often the refused, or the latest."""
        roles = self.spec.roles
        if not (self.problem.account.dropped and roles.target) or self.audited == "outcomes":
            return self
        without = {"target": None, "favorable": [], "ignore": [*roles.ignore, roles.target]}
        same = {
            "roles": roles.model_copy(update=without),
            "cutoff": self.cutoff and self.cutoff.value,
        }
        wider = Context(self.table, self.spec.model_copy(update=same), self.shared)
        if self.reference in wider.grouped.names:
            wider.reference = self.reference
        return wider if wider.problem.account.used > self.problem.account.used else self

    @cached_property
    def rivals(self) -> Rivals | None:
        if self.spec.challenger is None:
            return None
        return read_rivals(self.table, self.spec, self.problem, self.grouped, self.cutoff)

    @cached_property
    def periods(self) -> pd.Categorical:
        return used_periods(self.problem, str(self.spec.time), self.spec.every, "time")

    @cached_property
    def classes(self) -> pd.Categorical | None:
        """The audited column's values, where it has several, the worst first if that is known."""
        return used_classes(self.problem, self.audited == "outcomes", self.spec)

    def compare(
        self, totals: Totals, notion: str = PARITY, among: int = 1
    ) -> list[list[GroupComparison]]:
        """For each slice, each known group beside the reference; one `among` so many families."""
        column = CROSSING.join(self.spec.roles.sensitive)
        return compare(totals, column, self.spec.tolerances_of(notion), self.alpha / among)

    @cached_property
    def assessment(self) -> Assessment:
        if self.is_neutral and self.classes is not None:
            tolerances = self.spec.tolerances_of(PARITY)
            return assess_shares(self.grouped, self.classes, self.pair, tolerances, self.alpha)
        everyone = self.assess(self.grouped.given, self.pair)
        if self.scored is self.grouped:
            return everyone
        return _with_scores(everyone, self.assess(self.scored.given, self.pair))

    def assess(self, given: Observations, pair: GroupPair) -> Assessment:
        """Under this audit's tolerances and its risk of a false alarm."""
        spec = self.spec
        limits = {notion: spec.tolerances_of(notion) for notion in spec.limits}
        return assess(given, pair, spec.tolerances, spec.seed, self.alpha, limits)

    @cached_property
    def amended(self) -> Assessment:
        """The assessment as the parts so far have left it."""
        return self.assessment

    @cached_property
    def shown(self) -> dict[str, int]:
        """The groups that get a line of their own, with codes: the pair and the largest others."""
        names = self.grouped.names
        paired = np.isin(names, [self.pair.unprivileged, self.pair.privileged])
        chosen = np.lexsort((-self.grouped.sizes, ~paired))[:_MOST_SHOWN]
        return {names[code]: code for code in sorted(chosen.tolist())}

    @cached_property
    def excerpt(self) -> Excerpt:
        return Excerpt.of(self.problem, self.grouped, self.spec.seed)

    def features(self) -> pd.DataFrame:
        """The excerpt's columns but the sensitive ones."""
        if set(self.protected).issuperset(self.problem.columns.columns.tolist()):
            raise UnanswerableError("It needs a column besides the group and what is audited.")
        return self.excerpt.columns.drop(columns=self.protected, errors="ignore")

    def sampling_notes(self) -> dict[str, str]:
        """Says so where a part has used an excerpt that is not all of the rows."""
        used = int(self.grouped.sizes.sum())
        if "excerpt" not in vars(self) or (explored := len(self.excerpt.columns)) >= used:
            return {}
        return {
            "consistency": "Consistency, the subgroup scan and the proxies use a random sample of "
            f"{explored:,} of the {used:,} rows. Every other figure uses them all."
        }


def _audited(problem: Problem) -> Audited:
    if problem.decisions is None and problem.scores is None:
        return "outcomes"
    if problem.roles.problem == "regression":
        return "predictions"
    return "scores" if problem.decisions is None else "decisions"


def _as_declared(given: Observations, spec: AuditSpec) -> Observations:
    return given if spec.probabilities else replace(given, scores_are_probabilities=False)


def _observe_decided(problem: Problem, spec: AuditSpec) -> tuple[Observations, Cutoff | None]:
    """The file's columns, with decisions made from the scores where it has none."""
    given, scores, audited = observe(problem), problem.scores, _audited(problem)
    if spec.cutoff is not None and audited != "scores":
        raise InputError(
            "A cutoff makes yes-or-no decisions from a score column, so it needs scores and no "
            "column of decisions.",
            "cutoff",
        )
    if scores is None:
        return given, None
    if audited == "predictions":
        if problem.decisions is not None:
            raise InputError("A regression has one column of predictions, not two.", "score")
        return replace(given, decisions=scores, scores=None, scores_are_probabilities=False), None
    given = _as_declared(given, spec)
    if audited == "decisions":
        return given, None
    rows = scores, given.outcome, given.design
    first = None
    if spec.time and spec.cutoff is None:
        first = used_periods(problem, spec.time, spec.every, "time").codes == 0
    cutoff = settle_cutoff(problem.roles, *rows, spec.cutoff, given.scores_are_probabilities, first)
    decisions = passes(scores, cutoff.value, problem.roles).astype(float)
    return replace(given, decisions=decisions), cutoff


def _with_scores(everyone: Assessment, scored: Assessment) -> Assessment:
    """What only scores answer comes from the rows that have one."""
    groups = [
        group.model_copy(update={"rates": part.rates | group.rates})
        for group, part in zip(everyone.groups, scored.groups, strict=True)
    ]
    # Without scores this one falls back on the decisions.
    of_scores = {"ks_statistical_parity": scored.metrics["ks_statistical_parity"]}
    return everyone.model_copy(
        update={
            "groups": groups,
            "metrics": scored.metrics | everyone.metrics | of_scores,
            "notions": scored.notions | everyone.notions,
            "absent": scored.absent,
        }
    )


def _impact_columns(table: Table, spec: AdverseImpactSpec) -> list[str]:
    """Of "sex" and "race", those that are given, as the table spells them."""
    columns = {}
    for role, wanted in spec.columns().items():
        name = require(wanted, list(table.values.columns), "column", f"adverse_impact.{role}")
        if not table.cells.at_most(name, _MOST_CATEGORIES):
            message = f"{quote(name)} has over {_MOST_CATEGORIES} values, too many for categories."
            raise InputError(message, f"adverse_impact.{role}")
        columns[role] = name
    if len(set(columns.values())) < len(columns):
        raise InputError("Sex and race or ethnicity need different columns.", "adverse_impact.race")
    return list(columns.values())
