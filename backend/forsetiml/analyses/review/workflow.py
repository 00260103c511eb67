"""A review as a workflow whose steps are other analyses."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from typing import Any

from pydantic import Field

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.analyses.pay.result import Pay
from forsetiml.analyses.pay.spec import PayRoles, PaySpec
from forsetiml.analyses.pay.workflow import PAY
from forsetiml.analyses.review.answers import Answer, answers_of
from forsetiml.analyses.review.causes import CAUSES, CausesSpec
from forsetiml.analyses.review.completion import period_for
from forsetiml.analyses.review.found import (
    ALTERNATIVE,
    AdvisedMethod,
    EarlierReview,
    can_search,
    causes_step,
    is_modelled,
    pay_step,
    to_mitigate,
)
from forsetiml.analyses.review.places import worst_stage
from forsetiml.analyses.review.presenter import review_report
from forsetiml.analyses.review.result import Review
from forsetiml.analyses.review.spec import ReviewSpec
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.workflow import SEARCH
from forsetiml.analyses.steps import Sequential, Steps, Wanted
from forsetiml.analyses.workflow import State
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.opening import open_graph
from forsetiml.knowledge.recommender import advise
from forsetiml.knowledge.store import GraphStore
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import joined
from forsetiml.present.report import Origin, Report
from forsetiml.settings import Settings
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.protected import protected_attribute
from forsetiml.tables.spelling import words_of
from forsetiml.tables.suggestions.results import is_pay
from forsetiml.tables.table import Table

_AUDIT = "audit"
_NOTIONS = ("statistical_parity", "equal_opportunity", "predictive_equality")
_AVOID = ["needs_group_at_decision", "randomized_decisions"]
_METHODS_ADVISED = 3
_CANDIDATES = 10
_LEARNERS = ["xgboost", "logistic_regression"]


class ReviewProgress(Steps):
    advice: dict[str, list[AdvisedMethod]] = Field(default_factory=dict)
    earlier: EarlierReview | None = None
    protected: list[str] = Field(default_factory=list)
    """The compared columns, and those that hold the same, as an age does beside its band."""


ReviewState = State[ReviewSpec, ReviewProgress]


class ReviewWorkflow(Sequential[ReviewSpec, ReviewProgress, Review]):
    spec_type, known_type = ReviewSpec, ReviewProgress

    def plan(
        self,
        table: Table,
        spec: ReviewSpec,
        graph: GraphStore | None = None,
        earlier: EarlierReview | None = None,
    ) -> ReviewState:
        """The spec must be complete: nothing is suggested here."""
        spec.require_good_result()
        if graph is None and is_modelled(spec):
            with closing(open_graph(Settings())) as graph:
                return self.plan(table, spec, graph, earlier)
        roles = resolve_names(spec.roles.renewed(), list(table.cells.columns))
        spec = spec.model_copy(update={"roles": roles, "every": period_for(table, spec)})
        AUDIT.plan(table, spec.audit_spec())
        advice = _advice(graph, spec) if graph and is_modelled(spec) else {}
        decided = roles.decision or roles.score or roles.target
        title = f"Review of {decided} by {joined(roles.sensitive)}"
        return State(
            title,
            spec,
            ReviewProgress(
                advice=advice, earlier=earlier, protected=_protected(table, roles.sensitive)
            ),
        )

    def steps(self, state: ReviewState, results: Mapping[str, Any]) -> Iterator[Wanted]:
        spec, protected = state.spec, state.known.protected
        yield Wanted(_AUDIT, "audit", "Comparing the groups", spec.audit_spec())
        if (audit := results.get(_AUDIT)) is None:
            return
        for answer in answers_of(audit):
            if answer.verdict == "disparity":
                title = f"Explaining the gap by {answer.column}"
                yield Wanted(
                    causes_step(answer.column), "causes", title, _causes(audit, answer, protected)
                )
        if audit.audited == "outcomes" and audit.is_regression and _is_in_money(spec.roles.target):
            for column, own in audit.each().items():
                yield Wanted(pay_step(column), "pay", f"Pay gaps by {column}", _pay(own))
        if spec.alternative and can_search(spec, audit):
            yield Wanted(
                ALTERNATIVE, "search", "Searching for an alternative", _search(audit, protected)
            )

    def result(self, state: ReviewState) -> Review | None:
        results, failures = self.results(state), self.failures(state)
        if (audit := results.get(_AUDIT)) is None:
            return None

        def by_column(step_of: Any) -> dict[str, Any]:
            return {
                name: results[step] for name in audit.each() if (step := step_of(name)) in results
            }

        return Review(
            spec=state.spec,
            audit=audit,
            causes=by_column(causes_step),
            pay={name: _without_people(pay) for name, pay in by_column(pay_step).items()},
            advice=state.known.advice,
            alternative=results.get(ALTERNATIVE),
            earlier=state.known.earlier,
            unfinished={
                step.name: failures[step.name].message if step.name in failures else None
                for step in self.steps(state, results)
                if step.name not in results
            },
        )

    def report(self, result: Review, origin: Origin) -> Report:
        return review_report(result, origin)


def _protected(table: Table, compared: list[str]) -> list[str]:
    held = {n: protected_attribute(n, table.cells.few_texts(n)) for n in table.cells.columns}
    attributes = {held[name] for name in compared} - {None}
    return [name for name in held if name in compared or held[name] in attributes]


def _advice(graph: GraphStore, spec: ReviewSpec) -> dict[str, list[AdvisedMethod]]:
    """Which notion it will be for is not known yet, and a task cannot ask a team's own graph."""
    advice = {}
    for notion in _NOTIONS if spec.roles.problem == "classification" else _NOTIONS[:1]:
        goals = [str(GLOSSARY[notion].goal)]
        intent = Intent(problem=spec.roles.problem, goals=goals, avoid=_AVOID, notion=notion)
        advice[notion] = [
            AdvisedMethod(id=each.id, title=each.title, description=each.description or each.why)
            for each in advise(graph, intent).methods[:_METHODS_ADVISED]
        ]
    return advice


def _causes(audit: Audit, answer: Answer, protected: list[str]) -> CausesSpec:
    own, whole = audit.each()[answer.column], audit.spec
    spec = own.spec.model_copy(update={"within": [], "time": None, "stage": None})
    if own.cutoff:
        spec = spec.model_copy(update={"cutoff": own.cutoff.value})
    if whole.stage and (stage := worst_stage(own, answer)):
        roles = spec.roles.model_copy(update={"where": spec.roles.where | {whole.stage: [stage]}})
        spec = spec.model_copy(update={"roles": roles})
    without = [*protected, *filter(None, [whole.stage])]
    return CausesSpec(audit=spec, group=answer.group, reference=answer.reference, without=without)


def _is_in_money(column: str | None) -> bool:
    """Pay, and not its logarithm."""
    return is_pay(column or "") and {"ln", "log"}.isdisjoint(words_of(column or "").split())


def _pay(audit: Audit) -> PaySpec:
    category = next(iter(audit.spec.within), None)
    return PaySpec(roles=PayRoles.model_validate(audit.spec.roles), category=category)


def _without_people(record: Pay) -> Pay:
    return Pay(**{name: getattr(record, name) for name in Pay.model_fields})


def _search(audit: Audit, protected: list[str]) -> SearchSpec:
    aim = to_mitigate(audit)
    assert aim is not None
    answer, notion = aim
    own, limits = audit.each()[answer.column], audit.spec.tolerances
    others = [name for name in protected if name != answer.column]
    unread = {
        role: [name for name in getattr(own.spec.roles, role) if name not in others]
        for role in ("static", "keep", "legitimate")
    }
    blind = unread | {"ignore": [*own.spec.roles.ignore, *others], "use_sensitive": False}
    # Of the two tolerances, the one that binds at these rates.
    on_ratio = notion == _NOTIONS[0] and answer.reference_rate * (1 - limits.ratio) < limits.gap
    return SearchSpec(
        roles=own.spec.roles.model_copy(update=blind),
        notion=notion,
        min_ratio=limits.ratio if on_ratio else None,
        max_gap=None if on_ratio else limits.gap,
        avoid=_AVOID,
        score_cutoff=own.cutoff and own.cutoff.value,
        models=_LEARNERS,
        budget=_CANDIDATES,
        seed=audit.spec.seed,
    )


REVIEW = ReviewWorkflow(audit=AUDIT, causes=CAUSES, pay=PAY, search=SEARCH)
