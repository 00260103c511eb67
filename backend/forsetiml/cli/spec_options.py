"""A spec's fields as a command's options, and the spec from what was typed."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from inspect import Parameter
from typing import Annotated, Any, get_origin

import typer
from pydantic import JsonValue
from rich.markup import escape

from forsetiml.causal.spec import ColumnLink
from forsetiml.errors import InputError, checking_input
from forsetiml.metrics.tolerances import NotionLimit
from forsetiml.options import Declared, Option, declared
from forsetiml.schema import Direction, Spec
from forsetiml.tables.table import ColumnKind


@dataclass(frozen=True)
class SpecOptions:
    spec: type[Spec]
    within: Option

    def _fields(self) -> list[Declared]:
        fields = declared(self.spec, "command")
        return [each for each in fields if each.option.panel not in self.within.without]

    def _needed(self) -> list[Declared]:
        required = (each for each in self._fields() if each.field.is_required())
        return [each for each in required if each.name not in self.within.optional]

    def _inner(self, field: Declared) -> "SpecOptions | None":
        return SpecOptions(field.nested, field.option) if field.nested else None

    def parameters(self, optional: bool = False) -> Iterator[Parameter]:
        """What an `optional` spec requires is needed only once another of its options is given."""
        for each in self._fields():
            if inner := self._inner(each):
                yield from inner.parameters(optional or not each.field.is_required())
                continue
            required = each in self._needed() and not optional
            kind = list[str] if get_origin(each.kind) in (list, dict) else each.kind
            option = typer.Option(
                _declaration(each),
                help=escape(each.help),
                metavar=each.option.metavar,
                rich_help_panel=each.option.panel or self.within.panel,
            )
            yield Parameter(
                _parameter_name(each),
                Parameter.KEYWORD_ONLY,
                default=Parameter.empty if required else each.default,
                annotation=Annotated[kind if required else kind | None, option],
            )

    def flags(self) -> dict[str, str]:
        """By the name under which an error may blame the option."""
        found: dict[str, str] = {}
        for each in self._fields():
            if inner := self._inner(each):
                found |= inner.flags()
            else:
                found |= dict.fromkeys((each.name, _parameter_name(each)), _flag(each))
        return found

    def typed(self, values: Mapping[str, Any]) -> list[str]:
        """The words that would give these values, which are by the names of their fields."""
        words: list[str] = []
        for each in self._fields():
            if inner := self._inner(each):
                words += inner.typed(values)
            elif isinstance(value := values.get(each.name), bool):
                words.append(_declaration(each).split("/")[0 if value else -1])
            elif value is not None:
                words += [word for text in _spelled(each, value) for word in (_flag(each), text)]
        return words

    def build(self, typed: Mapping[str, Any]) -> Spec:
        with checking_input():
            return self.spec(**self._given(typed))

    def _given(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        given = {}
        for each in self._fields():
            if inner := self._inner(each):
                if values := inner._given(typed):
                    given[each.name] = values
            elif (value := typed[_parameter_name(each)]) != each.default:
                parse = _PARSERS.get(each.kind)
                given[each.name] = parse(value, _flag(each)) if parse else value
        needed = self._needed()
        if given and any(each.name not in given for each in needed):
            flags = [_flag(each) for each in needed]
            raise InputError(f"{self.within.panel} needs {' and '.join(flags)}.")
        return given


def _spelled(field: Declared, value: Any) -> list[str]:
    if field.kind == dict[str, list[float]]:
        return [f"{name}={','.join(f'{at:.15g}' for at in cuts)}" for name, cuts in value.items()]
    if field.kind == dict[str, list[str]]:
        return [f"{name}={each}" for name, values in value.items() for each in values]
    return list(map(str, value if isinstance(value, list | dict) else [value]))


def _declaration(field: Declared) -> str:
    flag = f"--{field.name.replace('_', '-')}"
    return field.option.flag or (f"{flag}/--no-{flag[2:]}" if field.default is True else flag)


def _flag(field: Declared) -> str:
    return _declaration(field).partition("/")[0]


def _parameter_name(field: Declared) -> str:
    return _flag(field)[2:].replace("-", "_")


def key_values(pairs: list[str] | None, flag: str) -> dict[str, str]:
    """The last = ends the name, which may be a column's."""
    for pair in pairs or ():
        if "=" not in pair:
            raise InputError(f"{flag} takes NAME=VALUE, not {pair!r}.")
    return {name: value for name, _, value in (pair.rpartition("=") for pair in pairs or ())}


def _values_by_column(pairs: list[str], flag: str) -> dict[str, list[str]]:
    """The first = ends the column's name, since a value such as >=50K has one too."""
    found: dict[str, list[str]] = {}
    for pair in pairs:
        column, equals, value = pair.partition("=")
        if not equals:
            raise InputError(f"{flag} takes COL=VALUE, not {pair!r}.")
        found.setdefault(column, []).append(value)
    return found


def _numbers_by_column(pairs: list[str], flag: str) -> dict[str, list[float]]:
    texts = key_values(pairs, flag)
    try:
        return {name: [float(at) for at in text.split(",")] for name, text in texts.items()}
    except ValueError:
        raise InputError(f"{flag} takes a column and numbers, such as age=25,60.") from None


def _by_learner(pairs: list[str], flag: str) -> dict[str, dict[str, str]]:
    parameters: dict[str, dict[str, str]] = {}
    for key, value in key_values(pairs, flag).items():
        learner, dot, name = key.partition(".")
        if not dot:
            raise InputError(f"{flag} names its learner, as in xgboost.{key}={value}.")
        parameters.setdefault(learner, {})[name] = value
    return parameters


def _limits(pairs: list[str], flag: str) -> dict[str, dict[str, str]]:
    limits: dict[str, dict[str, str]] = {}
    for key, value in key_values(pairs, flag).items():
        notion, _, kind = key.partition(".")
        limits.setdefault(notion, {})[kind or "gap"] = value
    return limits


def _links(texts: list[str], flag: str) -> list[ColumnLink]:
    links = []
    for text in texts:
        source, arrow, target = text.partition("->")
        if not arrow:
            raise InputError(f"{flag} takes 'SOURCE->TARGET', not {text!r}.")
        links.append(ColumnLink(source=source.strip(), target=target.strip()))
    return links


_PARSERS: dict[Any, Callable[[list[str], str], Any]] = {
    dict[str, list[str]]: _values_by_column,
    dict[str, list[float]]: _numbers_by_column,
    dict[str, JsonValue]: key_values,
    dict[str, Direction]: key_values,
    dict[str, dict[str, JsonValue]]: _by_learner,
    dict[str, ColumnKind]: lambda names, _: dict.fromkeys(names, "numeric"),
    list[list[str]]: lambda texts, _: [[name.strip() for name in t.split(",")] for t in texts],
    dict[str, NotionLimit]: _limits,
    list[ColumnLink]: _links,
}
"""How a repeated option is read, by the type of its field."""
