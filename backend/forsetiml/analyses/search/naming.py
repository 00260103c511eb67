"""A recipe in words."""

from collections.abc import Iterator, Mapping

from pydantic import JsonValue

from forsetiml.analyses.experiment.existing import ExistingProcess
from forsetiml.analyses.experiment.spec import MitigationStep
from forsetiml.analyses.search.spec import Recipe
from forsetiml.metrics.wording import listed
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF, shifted
from forsetiml.mitigation.own_model import OwnModel
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.configurable import Configurable
from forsetiml.models.registry import LEARNERS
from forsetiml.options import OWN_MODEL


def method_title(step: MitigationStep) -> str:
    method = METHODS[step.method]
    variant = step.parameters.get("variant")
    if variant == method.checked_parameters({}).get("variant"):
        return method.title
    return f"{method.title} ({str(variant).replace('_', ' ')})"


def recipe_title(recipe: Recipe) -> str:
    learner = LEARNERS.get(
        recipe.model, OwnModel if recipe.model == OWN_MODEL else ExistingProcess
    ).title
    if recipe.without:
        return f"{learner} without {listed(recipe.without)}"
    if recipe.step is None:
        return learner
    method = method_title(recipe.step)
    return f"{learner} + {method}" if METHODS[recipe.step.method].traits.uses_learner else method


def recipe_settings(recipe: Recipe) -> str:
    method = METHODS[recipe.step.method] if recipe.step else None
    parts: list[str] = []
    if recipe.parameters and (method is None or method.traits.uses_learner):
        parts += _departures(LEARNERS[recipe.model], recipe.parameters)
    if method and recipe.step:
        parts += _departures(method, recipe.step.parameters)
    if recipe.cutoff and (recipe.cutoff != DEFAULT_CUTOFF or recipe.cutoff_shift):
        parts.append(f"Cutoff {shifted(recipe.cutoff, recipe.cutoff_shift):.3g}")
    return " · ".join(parts) or "Default settings"


def _departures(owner: type[Configurable], values: Mapping[str, JsonValue]) -> Iterator[str]:
    for name, field in owner.parameter_model().model_fields.items():
        value = values.get(name)
        if isinstance(value, int | float) and value != field.default:
            yield f"{field.title} {value:.4g}"
        elif (name, value) == ("start", "linear"):
            yield "Linear start"
