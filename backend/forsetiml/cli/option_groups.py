"""Lets a command take a spec, or a dataclass of options, as one parameter."""

import dataclasses
import functools
import inspect
import shlex
from collections.abc import Callable, Iterator, Mapping
from typing import Annotated, Any, get_args, get_origin

from forsetiml.cli.spec_options import SpecOptions
from forsetiml.errors import InputError, checking_input
from forsetiml.options import option_in, spec_type


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each such parameter as its fields, and hand the command the whole."""
    flat = list(_flattened(command))

    @functools.wraps(command)
    def regrouped(**typed: Any) -> None:
        try:
            with checking_input():
                _call(command, typed)
        except InputError as error:
            raise InputError(error.message + _hint(error, _flags(command)), error.field) from None

    regrouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regrouped


def _members(group: Callable[..., Any]) -> Iterator[tuple[inspect.Parameter, Any]]:
    """Each parameter, with the options of its spec or with its dataclass, if it has either."""
    for parameter in inspect.signature(group).parameters.values():
        annotation = parameter.annotation
        kind, *metadata = (
            get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
        )
        if spec := spec_type(kind):
            yield parameter, SpecOptions(spec, option_in(metadata))
        else:
            yield parameter, kind if dataclasses.is_dataclass(kind) else None


def _flattened(group: Callable[..., Any]) -> Iterator[inspect.Parameter]:
    for parameter, inner in _members(group):
        if isinstance(inner, SpecOptions):
            yield from inner.parameters()
        else:
            yield from (
                _flattened(inner) if inner else [parameter.replace(kind=parameter.KEYWORD_ONLY)]
            )


def _call(group: Callable[..., Any], typed: Mapping[str, Any]) -> Any:
    arguments = {}
    for parameter, inner in _members(group):
        if isinstance(inner, SpecOptions):
            arguments[parameter.name] = inner.build(typed)
        else:
            arguments[parameter.name] = _call(inner, typed) if inner else typed[parameter.name]
    return group(**arguments)


def _flags(group: Callable[..., Any]) -> dict[str, str]:
    found: dict[str, str] = {}
    for _, inner in _members(group):
        if inner:
            found |= inner.flags() if isinstance(inner, SpecOptions) else _flags(inner)
    return found


def _hint(error: InputError, flags: Mapping[str, str]) -> str:
    """The option that settles an error, where this command has it."""
    name, _, column = (error.field or "").partition(".")
    if name not in flags or flags[name] in error.message:
        return ""
    if name == "no_answer" and column:
        pair = shlex.quote(f"{column}=VALUE")
        return f" The options are --answer {pair} and --no-answer {pair}."
    if name == "column_kinds" and "no_answer" in flags:
        return (
            " Name the column with --numeric, --categorical or --ignore, "
            "or the word with --no-answer."
        )
    return f" The option is {flags[name]}."
