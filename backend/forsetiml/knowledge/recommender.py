"""Turns an intent into ranked methods and the metrics to watch, with the reasons."""

from forsetiml.errors import InputError
from forsetiml.knowledge.advice import Advice, BaseRates, ExcludedMetric, MeasureAdvice
from forsetiml.knowledge.candidates import Candidate, drawbacks_of, named
from forsetiml.knowledge.changes import smallest_changes
from forsetiml.knowledge.elements import Node, node_order
from forsetiml.knowledge.goal_conflicts import goal_conflicts
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.store import GraphStore
from forsetiml.knowledge.vocabulary import Vocabulary
from forsetiml.knowledge.wording import why_ruled_out


def advise(store: GraphStore, intent: Intent, base_rates: BaseRates | None = None) -> Advice:
    vocabulary = Vocabulary.of(store)
    intent = vocabulary.checked(intent)
    known = {goal.id: goal for goal in vocabulary.goals}
    goals = [known[goal] for goal in intent.goals]
    notions = _notions(store, intent)

    candidates = _candidates(store, intent, goals, vocabulary.concerns)
    fitting = [candidate for candidate in candidates if candidate.fits]
    methods = [candidate.advised() for candidate in fitting if candidate.runnable]
    left_out = sorted(
        (candidate for candidate in candidates if not candidate.fits),
        key=lambda one: (not one.serves_problem, not one.supports, len(one.ruled_out)),
    )

    served = {support.goal for method in methods for support in method.supports}
    unserved = [named(goal) for goal in goals if named(goal) not in served]
    changes = smallest_changes(candidates, unserved, vocabulary.concerns)
    if not methods and not changes:
        others = [goal for goal in vocabulary.goals if goal.id not in intent.goals]
        widened = _candidates(store, intent, others, vocabulary.concerns)
        changes = smallest_changes(
            widened, [named(goal) for goal in others], vocabulary.concerns, adding=True
        )

    metrics, excluded_metrics = _metrics(store, intent, vocabulary.concerns)
    return Advice(
        intent=intent,
        store=store.name,
        methods=methods,
        external=[candidate.advised() for candidate in fitting if not candidate.runnable],
        excluded=[candidate.excluded() for candidate in left_out],
        notions=notions,
        metrics=metrics,
        excluded_metrics=excluded_metrics,
        unserved_goals=unserved,
        changes=changes,
        goal_conflicts=goal_conflicts(store, goals, intent.problem, base_rates),
    )


def _candidates(
    store: GraphStore, intent: Intent, goals: list[Node], concerns: list[Node]
) -> list[Candidate]:
    matches = store.methods([goal.id for goal in goals], intent.problem)
    candidates = [
        Candidate(match, intent, goals, drawbacks_of(match, concerns)) for match in matches
    ]
    return sorted(candidates, key=lambda candidate: candidate.rank)


def _notions(store: GraphStore, intent: Intent) -> list[MeasureAdvice]:
    found = store.notions(intent.goals, intent.problem)
    nodes = {node.id: node for _, node in found}
    notions = _in_goal_order(
        intent,
        [(node, {goal for goal, its in found if its.id == node.id}) for node in nodes.values()],
    )
    if intent.notion is not None and intent.notion not in nodes:
        choices = ", ".join(notion.id for notion in notions) or "none"
        raise InputError(
            f"{intent.notion!r} is not a {intent.problem} notion of the chosen goals. "
            f"Their notions: {choices}.",
            field="notion",
        )
    return notions


def _metrics(
    store: GraphStore, intent: Intent, concerns: list[Node]
) -> tuple[list[MeasureAdvice], list[ExcludedMetric]]:
    kept, excluded = [], []
    matches = store.metrics(intent.goals, intent.problem)
    for match in sorted(matches, key=lambda match: node_order(match.node)):
        node = match.node
        ruled_out = [item for item in drawbacks_of(match, concerns) if item.id in intent.ruled_out]
        if ruled_out:
            because = [item.id for item in ruled_out]
            why = why_ruled_out(ruled_out)
            excluded.append(ExcludedMetric(id=node.id, title=node.title, because=because, why=why))
        else:
            kept.append((node, {goal for goal, _ in match.serves}))
    return _in_goal_order(intent, kept), excluded


def _in_goal_order(intent: Intent, measures: list[tuple[Node, set[str]]]) -> list[MeasureAdvice]:
    advised = [
        MeasureAdvice(
            id=node.id,
            title=node.title,
            goals=[goal for goal in intent.goals if goal in goals],
            description=node.description,
        )
        for node, goals in sorted(measures, key=lambda measure: node_order(measure[0]))
    ]
    return sorted(advised, key=lambda measure: intent.goals.index(measure.goals[0]))
