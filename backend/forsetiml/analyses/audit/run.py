"""A table and a spec become an audit."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from forsetiml.analyses.audit.adverse_impact import AdverseImpact, adverse_impact, impact_columns
from forsetiml.analyses.audit.captions import write_captions
from forsetiml.analyses.audit.curves import Curves, draw_curves
from forsetiml.analyses.audit.cutoff import Cutoff, direction, passes, settle_cutoff
from forsetiml.analyses.audit.dropped_rows import differ, with_scores, without_false_passes
from forsetiml.analyses.audit.excerpt import Excerpt
from forsetiml.analyses.audit.findings import write_findings
from forsetiml.analyses.audit.proxies import Proxies, find_proxies
from forsetiml.analyses.audit.result import PART_TITLES, Audit, Audited
from forsetiml.analyses.audit.scan.subgroups import Scan, scan_subgroups
from forsetiml.analyses.audit.shown_groups import shown_groups
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.sweep import Sweep, sweep_cutoffs
from forsetiml.errors import InputError
from forsetiml.individual.consistency import consistency
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment, GroupPair
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouped import NO_SCORES, GroupedRows, UnanswerableError
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import observe, observe_scored
from forsetiml.metrics.utility import utility
from forsetiml.progress import report_progress
from forsetiml.provenance import library_versions
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.table import Table

_TURNED_OFF = "It was turned off."


def run_audit(table: Table, spec: AuditSpec) -> Audit:
    return Auditor(table, spec).run()


class Auditor:
    """Making one checks the input, which is quick; `run` does the work."""

    def __init__(self, table: Table, spec: AuditSpec) -> None:
        self.table = table
        roles, impact = spec.roles, spec.adverse_impact
        self.impact_columns = impact_columns(table, impact) if impact else []
        if impact:
            unknown = list(dict.fromkeys([*roles.unknown, *impact.unknown]))
            roles = roles.model_copy(update={"unknown": unknown})
        self.problem = problem = prepare(table, roles, also_grouping=self.impact_columns)
        self.spec = spec.model_copy(update={"roles": problem.roles})
        self.observations, self.cutoff = _observe(problem, spec)
        self.grouped = self.scored = GroupedRows(self.observations)
        self.scores = problem.scores
        if self.scores is not None and np.isnan(self.scores).any():
            self.scores = self.scores[~np.isnan(self.scores)]
            self.scored = GroupedRows(_as_declared(observe_scored(problem), spec))
        # Chosen by the outcomes, the pair could miss the two groups that the decisions part most.
        judged = replace(self.observations, outcome=None, decisions=self.grouped.decisions)
        self.pair = choose_pair(judged, problem.unprivileged, problem.reference)
        self.shown = shown_groups(self.grouped, self.pair)
        self.impact = adverse_impact(problem, impact, spec.cutoff) if impact else None

    def run(self) -> Audit:
        report_progress(0, "Comparing the groups")
        assessment = self._assess(self.observations, self.pair)
        if self.scored is not self.grouped:
            assessment = with_scores(assessment, self._assess(self.scored.given, self.pair))
        steps = {
            "consistency": self._consistency,
            "utility": self._utility,
            "curves": self._curves,
            "sweep": self._sweep,
            "scan": self._scan,
            "proxies": self._proxies,
            "adverse_impact": self._adverse_impact,
        }
        parts: dict[str, Any] = {}
        absent = dict(assessment.absent)
        for done, (name, step) in enumerate(steps.items(), 1):
            report_progress(
                done / (len(steps) + 1), PART_TITLES.get(name, "Comparing similar rows")
            )
            try:
                parts[name] = step()
            except UnanswerableError as error:
                parts[name], absent[name] = None, str(error)
        metrics = dict(assessment.metrics)
        if alike := parts.pop("consistency"):
            metrics["consistency"] = alike
        all_decided = self._all_decided(assessment)
        notions = without_false_passes(assessment, all_decided or assessment)
        notes = assessment.notes | self._sampling_notes()
        audit = Audit(
            **dict(assessment)
            | {"metrics": metrics, "notions": notions, "absent": absent, "notes": notes},
            **parts | {"utility": parts["utility"] or {}},
            spec=self.spec,
            audited=_audited(self.problem),
            rows=self.problem.account,
            all_decided=all_decided,
            notices=self.problem.notices,
            cutoff=self.cutoff,
            versions=library_versions(),
        )
        words = {"findings": write_findings(audit), "captions": write_captions(audit)}
        return audit.model_copy(update=words)

    def _assess(self, observations: Observations, pair: GroupPair) -> Assessment:
        return assess(observations, pair, self.spec.tolerances, self.spec.seed)

    def _all_decided(self, used: Assessment) -> Assessment | None:
        spec, account = self.spec, self.problem.account
        if not account.dropped or self.grouped.outcomes_are_decisions:
            return None
        wider = prepare(
            self.table,
            spec.roles,
            ["decision" if spec.roles.decision else "score"],
            self.impact_columns,
        )
        if wider.account.used == account.used:
            return None
        same_cutoff = spec.model_copy(update={"cutoff": self.cutoff and self.cutoff.value})
        decided = replace(_observe(wider, same_cutoff)[0], scores=None)
        everyone = self._assess(decided, choose_pair(decided, wider.unprivileged, wider.reference))
        return everyone if differ(used, everyone) else None

    @cached_property
    def _excerpt(self) -> Excerpt:
        return Excerpt.of(self.problem, self.grouped, self.spec.seed)

    def _sampling_notes(self) -> dict[str, str]:
        explored, used = len(self._excerpt.columns), int(self.grouped.sizes.sum())
        note = (
            f"Consistency, the subgroup scan and the proxies use a random sample of {explored:,} "
            f"of the {used:,} rows. Every other figure uses them all."
        )
        return {"consistency": note} if explored < used else {}

    def _features(self) -> pd.DataFrame:
        features = self._excerpt.columns.drop(columns=self.spec.roles.sensitive)
        if features.empty:
            raise UnanswerableError("It needs a column besides the group and what is audited.")
        return features

    def _consistency(self) -> Estimate:
        rows = self._excerpt.grouped
        return consistency(
            self._features(), rows.decisions, design=rows.design, seed=self.spec.seed
        )

    def _utility(self) -> dict[str, Estimate]:
        _ = self.grouped.outcome  # Says why, where there is nothing to check against.
        found = utility(self.observations)
        if self.scored is self.grouped:
            return found
        scored = utility(self.scored.given)
        return found | {name: scored[name] for name in ("auc", "brier")}

    def _curves(self) -> Curves:
        roles = self.spec.roles
        values = self.grouped.decisions if self.grouped.regression else self.scores
        if values is None:
            raise UnanswerableError(NO_SCORES)
        column = str(roles.score or roles.decision or roles.target)
        shown = {name: code for name, code in self.shown.items() if self.scored.sizes[code]}
        return draw_curves(self.scored, shown, column, values, direction(roles) > 0)

    def _sweep(self) -> Sweep:
        if self.grouped.regression:
            raise UnanswerableError("Regression has no cutoff.")
        if self.scores is None:
            raise UnanswerableError(NO_SCORES)
        current = self.cutoff.value if self.cutoff else None
        return sweep_cutoffs(
            self.scored, self.shown, self.pair, self.scores, self.spec.roles, current
        )

    def _scan(self) -> Scan:
        if not self.spec.scan:
            raise UnanswerableError(_TURNED_OFF)
        roles, excerpt = self.spec.roles, self._excerpt
        columns = excerpt.columns.copy(deep=False)
        # Numbers that name groups are codes, and a range of codes means nothing.
        scope = self.problem.scope
        rows = np.searchsorted(scope.positions, self.problem.positions[excerpt.rows])
        for name in set(roles.sensitive) - set(roles.cuts):
            columns[name] = read_labels(scope.table, name).rows[rows]
        return scan_subgroups(columns, roles.sensitive, excerpt.grouped, excerpt.halves)

    def _proxies(self) -> Proxies:
        if not self.spec.proxies:
            raise UnanswerableError(_TURNED_OFF)
        return find_proxies(
            self._features(), self._excerpt.grouped, self.shown, self._excerpt.halves
        )

    def _adverse_impact(self) -> AdverseImpact:
        if self.impact is None:
            raise UnanswerableError("It needs a column of sex and one of race or ethnicity.")
        return self.impact


def _audited(problem: Problem) -> Audited:
    if problem.decisions is None and problem.scores is None:
        return "outcomes"
    if problem.roles.problem == "regression":
        return "predictions"
    return "scores" if problem.decisions is None else "decisions"


def _as_declared(given: Observations, spec: AuditSpec) -> Observations:
    return given if spec.probabilities else replace(given, scores_are_probabilities=False)


def _observe(problem: Problem, spec: AuditSpec) -> tuple[Observations, Cutoff | None]:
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
    cutoff = settle_cutoff(problem, scores, spec.cutoff, given.scores_are_probabilities)
    decisions = passes(scores, cutoff.value, problem.roles).astype(float)
    return replace(given, decisions=decisions), cutoff
