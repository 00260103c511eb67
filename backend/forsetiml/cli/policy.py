"""A TOML file that holds a command's options, so that a team can keep them beside its code."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from forsetiml.errors import InputError


def _take_defaults(context: typer.Context, path: Path | None) -> None:
    """Its keys are the options' names. What is typed beside the file replaces what it holds."""
    if path is None:
        return
    from forsetiml.tables.spelling import quote, require  # it loads pandas

    try:
        held = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"The policy {quote(path.name)} is not TOML: {error}.") from None
    options = {
        flag[2:]: option
        for option in context.command.params
        for flag in (*option.opts, *option.secondary_opts)
        if flag.startswith("--") and flag not in ("--policy", "--help")
    }
    defaults = {}
    for key, value in held.items():
        name = key.replace("_", "-")
        name = name[:-1] if name not in options and name[:-1] in options else name  # a plural
        name = require(name, options, f"option, in the policy {quote(path.name)}, named", "")
        option = options[name]
        defaults[str(option.name)] = _as_typed(option, name, value)
    context.default_map = defaults


def _as_typed(option: Any, name: str, value: object) -> object:
    if option.is_flag:
        if not isinstance(value, bool):
            raise InputError(f"In the policy, {name} is true or false, not {value!r}.")
        return value != (f"--{name}" in option.secondary_opts)
    texts = list(_texts(value, commas=name == "cut"))
    if not option.multiple and len(texts) != 1:
        raise InputError(f"In the policy, {name} takes one value.")
    return texts if option.multiple else texts[0]


def _texts(value: object, commas: bool, key: str = "") -> Iterator[str]:
    """A list repeats its option, and a table gives KEY=VALUE."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _texts(inner, commas, f"{key}.{name}" if key else name)
    elif isinstance(value, list) and commas and key:
        yield f"{key}={','.join(map(str, value))}"
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner, commas, key)
    else:
        yield f"{key}={value}" if key else str(value)


Policy = Annotated[
    Path | None,
    typer.Option(
        exists=True,
        dir_okay=False,
        is_eager=True,
        callback=_take_defaults,
        metavar="FILE.toml",
        help="A file that holds any of these options.",
        rich_help_panel="Verdicts",
    ),
]
