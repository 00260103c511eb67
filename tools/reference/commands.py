"""Every command and option, as Typer holds them."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import typer.main

from forsetiml.cli.main import application
from tools.reference.markdown import joined, link, prose, shared, some_of, table

_HEADER = ["Option", "Default", "Meaning"]
_REQUIRED = "required"
_VALUES = {"str": "TEXT", "int": "N", "float": "X", "file": "FILE", "path": "PATH"}


class Row(NamedTuple):
    panel: str
    flag: str
    usage: str
    default: str
    help: str


def commands(group: Any = None, prefix: str = "") -> Iterator[tuple[str, Any]]:
    group = group or typer.main.get_command(application())
    context = typer.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if hasattr(command, "list_commands"):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def parts() -> dict[str, str]:
    found = dict(commands())
    common = shared(
        [row for row in _options(each) if row.panel and row.default != _REQUIRED]
        for each in found.values()
    )
    panels = (
        joined(f"### {panel}", table(_HEADER, _cells(common, panel))) for panel in _panels(common)
    )
    index = [[link(f"`{n}`", n), each.help.split("\n\n")[0]] for n, each in found.items()]
    return {
        "index": table(["Command", "What it does"], index),
        "commands": joined(*(_command(name, each, common) for name, each in found.items())),
        "shared": joined(*panels),
    }


def _panels(rows: list[Row]) -> list[str]:
    return sorted(dict.fromkeys(row.panel for row in rows), key=bool)


def _options(command: Any) -> list[Row]:
    return [_row(command, each) for each in command.params if each.param_type_name == "option"]


def _row(command: Any, option: Any) -> Row:
    usage, _ = option.get_help_record(typer.Context(command))
    usage = re.sub(r"<(?:list\[)?(\w+)[\w ]*\]?>", lambda kind: _VALUES[kind[1]], usage)
    usage = re.sub(r" <(.*)>", r" \1", usage) + " ..." * option.multiple
    if option.is_flag:
        default = f"`{option.opts[0]}`" * bool(option.default)
    else:
        default = "" if option.default in (None, "") else f"`{option.default}`"
    panel = option.rich_help_panel or ""
    text = (option.help or "").replace("\\[", "[")
    return Row(panel, option.opts[0], usage, _REQUIRED if option.required else default, text)


def _cells(rows: list[Row], panel: str) -> list[list[str]]:
    return [[f"`{row.usage}`", row.default, row.help] for row in rows if row.panel == panel]


def _command(name: str, command: Any, common: list[Row]) -> str:
    options = _options(command)
    arguments = {
        each.metavar or each.name.upper(): each.help
        for each in command.params
        if each.param_type_name == "argument"
    }
    needed = [row.usage for row in options if row.default == _REQUIRED]
    own = [row for row in options if row not in common]
    cells, taken = [], []
    for panel in _panels(own):
        cells += [[f"**{panel}**", "", ""]] * bool(panel) + _cells(own, panel)
    for panel in _panels([row for row in options if row in common]):
        replaced = {row.flag for row in own}
        flags = [row.flag for row in common if row.panel == panel and row.flag not in replaced]
        taken.append(f"- {some_of(link(panel, panel), flags, [row.flag for row in options])}")
    return joined(
        f"### {name}",
        f"```text\n{' '.join(['forsetiml', name, *arguments, *needed])} [OPTIONS]\n```",
        prose(command.help),
        "\n".join(f"- `{argument}`: {text}" for argument, text in arguments.items() if text),
        table(_HEADER, cells),
        "It also takes these shared options:" * bool(taken),
        "\n".join(taken),
    )
