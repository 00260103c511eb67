"""A report's findings, sentences and tables on a terminal. Charts are left to the page."""

import re

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from forsetiml.present.report import (
    LEVELS,
    Block,
    Facts,
    Figure,
    Finding,
    Paragraph,
    ResultTable,
    ShownCell,
    shown,
)

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_COLORS = {"disparity": "red", "inconclusive": "yellow", "caution": "yellow", "note": ""}
_MOST_COLUMNS_WITH_ROOM = 2


def draw(console: Console, *parts: Finding | Block) -> None:
    for part in parts:
        if isinstance(part, Finding):
            level = (f"[{LEVELS[part.level]}]", f"bold {_COLORS.get(part.level, 'blue')}")
            console.print(Text.assemble(level, " ", plain(f"{part}\n")), soft_wrap=True)
        elif isinstance(part, ResultTable):
            console.print(plain(part.title), style="bold", soft_wrap=True)
            console.print(_table(part))
            console.print(plain("".join(f"{note}\n" for note in part.footnotes())), soft_wrap=True)
        elif text := _sentences(part):
            console.print(plain(f"{text}\n"), soft_wrap=True)


def plain(text: str) -> Text:
    """Users' text is never markup, and cannot send commands to the terminal."""
    return Text(_CONTROL_CHARACTERS.sub(" ", text))


def _sentences(block: Block) -> str:
    if isinstance(block, Paragraph):
        return f"{block.lead} {block.text}".strip()
    if isinstance(block, Facts):
        return "\n".join(f"{fact.label}: {fact.text}" for fact in block.facts)
    if isinstance(block, Figure):
        return f"{block.title}: {_cell(shown(block.estimate, block.unit), ' ')} {block.caption}"
    return ""


def _table(content: ResultTable) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in content.columns:
        table.add_column(
            plain(column.title),
            justify="right" if column.unit else "left",
            overflow="fold",
            no_wrap=column.is_code,
        )
    gap = " " if len(content.columns) <= _MOST_COLUMNS_WITH_ROOM else "\n"
    for row in content.rows:
        cells = zip(row, content.columns, strict=True)
        table.add_row(*(plain(_cell(shown(cell, each.unit), gap)) for cell, each in cells))
    return table


def _cell(cell: ShownCell, gap: str) -> str:
    text = f"{cell.text} {cell.mark}" if cell.mark else cell.text
    return f"{text}{gap}({cell.interval})" if cell.interval else text
