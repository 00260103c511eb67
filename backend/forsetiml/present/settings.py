"""The settings that a report lists, so that someone can repeat the work."""

from collections.abc import Mapping

from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.options import OWN_MODEL, Declared, settings_of
from forsetiml.schema import Spec
from forsetiml.tables.numerals import format_number

_NOTHING: tuple[object, ...] = (None, [], {})


def format_value(value: object) -> str:
    if isinstance(value, Mapping):
        return "; ".join(f"{name}: {format_value(item)}" for name, item in value.items())
    if isinstance(value, list):
        return ", ".join(map(format_value, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return format_number(value)
    return "none" if value is None else str(value)


def in_words(name: str) -> str:
    """A name with spaces is in words already, and may hold a group's name, which must stay."""
    return name if " " in name else name.replace("_", " ")


def list_settings(spec: Spec, more: Mapping[str, object]) -> dict[str, str]:
    """The spec's options by title, and `more`, which may replace one. What is unset is left out."""
    given = {
        field.title: _value(spec, path, field) for path, field in settings_of(type(spec)).items()
    }
    return {
        title: format_value(value)
        for title, value in {**given, **more}.items()
        if value not in _NOTHING
    }


def _value(spec: Spec, path: tuple[str, ...], field: Declared) -> object:
    value: object = spec
    for name in path:
        value = value and getattr(value, name)
    if value is False or value in _NOTHING:
        return field.option.unset
    if field.option.metavar == "ID":
        return [_title(str(each)) for each in (value if isinstance(value, list) else [value])]
    return value


def _title(name: str) -> str:
    from forsetiml.models.registry import LEARNERS  # an audit names no learner

    known = LEARNERS.get(name) or GLOSSARY.get(name)
    if name == OWN_MODEL:
        return "Your model"
    return known.title if known else in_words(name)
