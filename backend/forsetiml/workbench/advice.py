"""Advice from the knowledge graph, joined with what is known of the user's own data."""

from forsetiml.knowledge.advice import Advice
from forsetiml.knowledge.base_rates import base_rates
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.recommender import advise
from forsetiml.tables.roles.preparation import prepare
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import get_dataset
from forsetiml.workbench.measurements import with_measurements


def recommend(bench: Workbench, intent: Intent, dataset_id: str | None = None) -> Advice:
    """A data set counts under its saved roles, if they are for the intent's problem type."""
    roles = get_dataset(bench, dataset_id).roles if dataset_id else None
    if not dataset_id or not roles or roles.problem != intent.problem:
        return advise(bench.graph, intent)

    several = len(intent.goals) > 1 and roles.target is not None
    rates = base_rates(prepare(bench.table(dataset_id), roles, ["target"])) if several else None
    advice = with_measurements(bench, advise(bench.graph, intent, rates), dataset_id, roles)
    if roles.use_sensitive and "needs_group_at_decision" in intent.avoid:
        caution = (
            "This data set's roles let the model read the sensitive columns, so decisions will "
            "use the group whichever method you choose."
        )
        return advice.model_copy(update={"cautions": [caution]})
    return advice
