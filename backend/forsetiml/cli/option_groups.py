"""Lets a command take a dataclass of options as one parameter."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each dataclass parameter as its fields, and hand the command the dataclass."""
    declared = inspect.signature(command).parameters.values()
    groups = {
        parameter.name: parameter.annotation
        for parameter in declared
        if inspect.isclass(parameter.annotation) and dataclasses.is_dataclass(parameter.annotation)
    }
    flat = [
        field.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for parameter in declared
        for field in (
            inspect.signature(parameter.annotation).parameters.values()
            if parameter.name in groups
            else [parameter]
        )
    ]

    @functools.wraps(command)
    def regrouped(**given: Any) -> None:
        built = {
            name: group(
                **{field.name: given.pop(field.name) for field in dataclasses.fields(group)}
            )
            for name, group in groups.items()
        }
        command(**built, **given)

    regrouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regrouped
