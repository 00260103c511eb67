"""Checking a search, and settling what it may try, before anything is trained."""

from collections.abc import Iterator

from forsetiml.analyses.experiment.assembly import build_decider, check_against_rows
from forsetiml.analyses.experiment.incumbent import Existing
from forsetiml.analyses.experiment.planning import ExperimentPlan, Refusal, plan_experiment
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import EXISTING_MODEL, MitigationStep
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.export.coverage import NOT_EXPORTABLE, why_no_export_of
from forsetiml.analyses.search.candidates import Figures
from forsetiml.analyses.search.naming import method_title
from forsetiml.analyses.search.outputs import Folds
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.analyses.search.yardsticks import figures_of
from forsetiml.errors import InputError
from forsetiml.knowledge.advice import NO_GOAL, WRONG_PROBLEM, MethodAdvice
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.recommender import advise
from forsetiml.knowledge.store import GraphStore
from forsetiml.knowledge.vocabulary import Vocabulary
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.notions import NOTIONS
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.postprocessing.decision_rule import DecisionRule
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS, find_learner
from forsetiml.options import OWN_MODEL
from forsetiml.schema import Result
from forsetiml.tables.table import Table

NEEDS_GROUP = "needs_group_at_decision"
_RANDOMIZES = "randomized_decisions"
_COSTS = ("false_approval_cost", "false_refusal_cost")
_LINEAR = {"logistic_regression", "linear_regression"}
_READABLE = {*_LINEAR, "decision_tree"}


class AllowedMethod(Result):
    title: str
    step: MitigationStep
    """One variant, with its default parameters."""
    costly: bool


class SearchPlan(ExperimentPlan):
    spec: SearchSpec
    """As it is run: with the learners spelled out, and roles that obey what is ruled out."""
    methods: list[AllowedMethod]
    """The most direct first."""
    left_out: list[Refusal]
    notes: list[str]
    existing: Figures | None = None
    """The existing process on the validation rows, where the roles name a score or a decision."""


def plan_search(table: Table, asked: SearchSpec, graph: GraphStore) -> SearchPlan:
    _check(asked)
    problem = asked.roles.problem
    intent = Intent(
        problem=problem, goals=[GLOSSARY[asked.notion].goal], avoid=asked.avoid, notion=asked.notion
    )
    advice = advise(graph, intent)
    titles = {concern.id: concern.title for concern in Vocabulary.of(graph).concerns}
    roles, notes = asked.roles, []
    if roles.use_sensitive and NEEDS_GROUP in asked.avoid:
        roles = roles.model_copy(update={"use_sensitive": False})
        notes.append(
            "You ruled out decisions that need the group, so no model of this search reads the "
            "sensitive columns, although the roles allow it."
        )
    models, left_out = _learners(asked, titles)
    spec = asked.model_copy(update={"roles": roles, "models": models, "avoid": advice.intent.avoid})
    split = split_for(table, spec)
    existing = _existing_figures(spec, split)
    if spec.hold_approval_rate is None:
        holds = existing is not None and problem == "classification"
        spec = spec.model_copy(update={"hold_approval_rate": holds})
    plain = Recipe(model=models[0], parameters={})
    plan = plan_experiment(split, spec.run_spec(plain).experiment)

    fitting = [one for one in advice.excluded if not {NO_GOAL, WRONG_PROBLEM} & {*one.because}]
    methods = []
    for advised, step in _variants([*advice.methods, *fitting], spec.notion):
        try:
            decider = build_decider(spec.run_spec(plain.model_copy(update={"step": step})))
            if METHODS[step.method].traits.decides_batch:
                raise InputError("It decides a whole batch, and cannot decide one person.")
            if spec.measure == "auc" and isinstance(decider, DecisionRule):
                raise InputError("It changes decisions and no score, so AUC cannot see its cost.")
            if broken := [name for name in advice.intent.ruled_out if _has(name, advised, decider)]:
                raise InputError(_ruled_out(broken, titles))
            check_against_rows(decider, split.train)
        except InputError as error:
            left_out.append(Refusal(title=method_title(step), reason=error.message))
        else:
            costly = "computational_cost" in advised.limitations
            methods.append(AllowedMethod(title=method_title(step), step=step, costly=costly))
    return SearchPlan(
        **dict(plan), spec=spec, methods=methods, left_out=left_out, notes=notes, existing=existing
    )


def _existing_figures(spec: SearchSpec, split: Split) -> Figures | None:
    if (existing := Existing.of(split)) is None:
        return None
    validated = existing.observe(Folds(spec, split).part)
    role = "decision" if spec.roles.decision else "score"
    if not len(validated.groups):
        raise InputError(f"No validation row has a {role} of the existing process.", role)
    if spec.measure == "auc" and (
        validated.scores is None or existing.observe(split.test).scores is None
    ):
        raise InputError("To compare in AUC, every row needs an existing score.", "measure")
    figures = figures_of(spec, validated)
    if figures.approval_rate in (0, 1) and spec.hold_approval_rate is not False:
        raise InputError(
            "The existing process gave every row with a known outcome the same decision, so its "
            "approval rate cannot be held. That happens where outcomes are known only for those "
            "whom it approved.",
            "hold_approval_rate",
        )
    return figures


def _check(spec: SearchSpec) -> None:
    problem = spec.roles.problem
    if spec.notion not in NOTIONS[problem]:
        raise InputError(
            f"There is no {problem} notion {spec.notion!r}. "
            f"Choose from: {', '.join(NOTIONS[problem])}.",
            field="notion",
        )
    if spec.notion == "conditional_statistical_parity" and not spec.roles.legitimate:
        raise InputError("Conditional parity needs a column named as legitimate.", field="notion")
    if (spec.max_gap is None) == (spec.min_ratio is None):
        raise InputError(
            "Give one limit: a largest gap, such as 0.02, or a least impact ratio, such as 0.8.",
            field="max_gap",
        )
    if spec.min_ratio and spec.notion != "statistical_parity":
        raise InputError(
            "An impact ratio compares approval rates. For another notion, give a largest gap.",
            field="min_ratio",
        )
    costs = [name for name in _COSTS if getattr(spec, name)]
    if problem == "regression":
        for name in ("hold_approval_rate", "min_ratio", "measure", *costs):
            if getattr(spec, name):
                raise InputError("Regression approves nobody, and is measured by R².", field=name)
        return
    if len(costs) == 1:
        (missing,) = {*_COSTS} - {*costs}
        raise InputError("Give the cost of both errors, or of neither.", field=missing)
    if costs and spec.measure:
        raise InputError("With the errors' costs, the cost per person is the measure.", "measure")
    for name in ("max_gap", *["max_loss"] * (not costs)):
        if (limit := getattr(spec, name) or 0) >= 1:
            raise InputError(
                f"A limit of {limit:g} limits nothing. Write two percentage points as 0.02.", name
            )


def _learners(spec: SearchSpec, titles: dict[str, str]) -> tuple[list[str], list[Refusal]]:
    if spec.on_existing:
        if NOT_EXPORTABLE in spec.avoid:
            raise InputError("Rules on the existing process cannot be exported.", field="avoid")
        return spec.models, []
    if EXISTING_MODEL in spec.models:
        raise InputError(
            "Name `existing` alone to try rules on it. Other learners are compared with it anyway.",
            field="models",
        )
    problem = spec.roles.problem
    serving = [name for name, learner in LEARNERS.items() if problem in learner.problems]
    allowed: list[str] = []
    left_out = []
    for name in dict.fromkeys(spec.models or serving):
        if name == OWN_MODEL and spec.own_model:
            if NOT_EXPORTABLE in spec.avoid:
                raise InputError(
                    f"Your model cannot be exported. {_ruled_out([NOT_EXPORTABLE], titles)}",
                    "avoid",
                )
            allowed.append(name)
            continue
        learner = find_learner(name, problem)
        has = {
            NOT_EXPORTABLE: not learner.exports,
            "assumption_of_linearity": name in _LINEAR,
            "interpretability": bool(allowed) and name not in _READABLE,
            "needs_retraining": bool(allowed),
        }
        broken = [concern for concern in spec.avoid if has.get(concern)]
        reason = _ruled_out(broken, titles) if broken else learner.unavailable()
        if reason := reason or (learner.not_monotone() if spec.monotone else None):
            left_out.append(Refusal(title=learner.title, reason=reason))
        else:
            allowed.append(name)
    if not allowed:
        raise InputError(f"No chosen learner is left. {left_out[0].reason}", field="models")
    return allowed, left_out


def _variants(
    advised: list[MethodAdvice], notion: str
) -> Iterator[tuple[MethodAdvice, MitigationStep]]:
    """Methods that aim at the notion itself first; every default variant before any other."""
    options = []
    for rank, one in enumerate(advised):
        if one.runnable:
            method = METHODS[one.id]
            default = method.checked_parameters({})
            others = [name for name in method.variants() if name != default.get("variant")]
            # Where the variant is left open, it follows from the aim.
            varies = default.get("variant") and not method.traits.decides_batch
            changes = [{"variant": name} for name in others if varies]
            for place, change in enumerate([{}, *changes]):
                step = MitigationStep(method=one.id, notion=one.notion, parameters=default | change)
                options.append(((one.notion != notion, place, rank), one, step))
    for _, one, step in sorted(options, key=lambda option: option[0]):
        yield one, step


def _has(concern: str, advised: MethodAdvice, decider: Decider) -> bool:
    """The graph speaks of a method's default variant; these traits are the variant's own."""
    own = {
        NEEDS_GROUP: decider.needs_group_at_decision,
        "infers_group": decider.infers_group,
        _RANDOMIZES: decider.randomizes,
        NOT_EXPORTABLE: bool(why_no_export_of(decider)),
    }
    return own.get(concern, concern in (*advised.limitations, *advised.conflicts))


def _ruled_out(concerns: list[str], titles: dict[str, str]) -> str:
    return f"You ruled out: {', '.join(titles[name].lower() for name in concerns)}."
