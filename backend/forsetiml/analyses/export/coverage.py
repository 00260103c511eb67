"""Which models can be exported. This needs neither a fit nor the extra."""

from collections.abc import Sequence

from forsetiml.analyses.experiment.assembly import model_class
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.unmitigated import Unmitigated
from forsetiml.models.learner import Learner

NOT_EXPORTABLE = "not_exportable"
"""The limitation's id in the knowledge graph."""


def why_no_export(spec: RunSpec) -> str | None:
    problem = spec.experiment.roles.problem
    methods = [
        METHODS[each.method](problem=problem).set_params(**each.parameters) for each in spec.steps
    ]
    return _why_not(methods, model_class(spec.experiment))


def why_no_export_of(decider: Decider) -> str | None:
    methods, link = [], decider
    while isinstance(link, Method):
        methods.append(link)
        link = link.inner()
    return _why_not(methods, type(link.new_learner() if isinstance(link, Unmitigated) else link))


def _why_not(methods: Sequence[Method], model: type) -> str | None:
    for method in methods:
        if not method.exports:
            return f"{method.title} cannot be exported, because {_obstacle(method)}."
    if (issubclass(model, Learner) and model.exports) or not all(
        method.traits.uses_learner for method in methods
    ):
        return None
    return (
        f"The model, {getattr(model, 'title', model.__name__)}, cannot be exported. XGBoost, the "
        "linear models, the decision tree and the random forest can."
    )


def _obstacle(method: Method) -> str:
    if method.traits.decides_batch:
        return "it decides a whole batch, and not one person at a time"
    if method.randomizes:
        return "it decides partly by a random draw"
    if method.infers_group:
        return "it holds a model that guesses the group"
    return {
        "pre": "it changes each new row before the model reads it",
        "in": "it trains a model of its own, which the file cannot hold",
        "post": "it changes the scores by a curve for each group, which the file cannot hold",
    }[method.traits.stage]
