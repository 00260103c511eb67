"""The parameters of learners and methods, in words."""

from collections.abc import Mapping

from forsetiml.analyses.experiment.results import AppliedStep
from forsetiml.analyses.experiment.spec import MitigationStep
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.wording import number
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.configurable import Configurable
from forsetiml.present.settings import format_value, in_words


def format_parameters(owner: type[Configurable], values: Mapping[str, object]) -> str:
    """Under the titles that the forms give them, and with the digits needed to repeat the work."""
    fields = owner.parameter_model().model_fields
    return format_value(
        {
            fields[name].title if name in fields else in_words(name): _setting(value)
            for name, value in values.items()
        }
    )


def format_step(step: MitigationStep | AppliedStep) -> str:
    aim = f"aims at {GLOSSARY[step.notion].title.lower() if step.notion else 'its default'}"
    asked = format_parameters(METHODS[step.method], step.parameters)
    return f"{aim}; {asked}" if asked else aim


def format_chosen(values: Mapping[str, object]) -> str:
    """What a method worked out for itself, rounded like any other result."""
    return format_value(
        {
            in_words(name): number(value) if isinstance(value, float) else _setting(value)
            for name, value in values.items()
        }
    )


def _setting(value: object) -> object:
    if value is None:
        return "automatic"
    return in_words(value) if isinstance(value, str) else value
