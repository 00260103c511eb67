"""A report's findings, sentences and tables on a terminal. Most charts are left to the page."""

import re
from collections.abc import Iterator

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from forsetiml.metrics.wording import STYLES, written
from forsetiml.present.report import (
    LEVELS,
    Block,
    Column,
    Facts,
    Figure,
    Finding,
    Paragraph,
    ResultTable,
    ShownCell,
    WaterfallChart,
    shown,
)

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_COLORS = {"disparity": "red", "inconclusive": "yellow", "caution": "yellow", "note": ""}
_MOST_COLUMNS_WITH_ROOM = 2
_WRAPPED_TEXT = 12
_GUTTER = 2
_BAR_WIDTH = 24


def draw(console: Console, *parts: Finding | Block) -> None:
    for part in parts:
        if isinstance(part, Finding):
            level = (f"[{LEVELS[part.level]}]", f"bold {_COLORS.get(part.level, 'blue')}")
            console.print(Text.assemble(level, " ", plain(f"{part}\n")), soft_wrap=True)
        elif isinstance(part, ResultTable):
            console.print(plain(part.title), style="bold", soft_wrap=True)
            for table in _tables(part, console.width):
                console.print(table)
            console.print(plain("".join(f"{note}\n" for note in part.footnotes())), soft_wrap=True)
        elif isinstance(part, WaterfallChart):
            draw(console, _waterfall(part))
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
        was = f"{shown(block.before, block.unit).text} → " if block.before else ""
        level = f" [{LEVELS[block.level]}]" if block.level else ""
        value = _cell(shown(block.estimate, block.unit), " ")
        return f"{block.title}: {was}{value}{level} {block.caption}"
    return ""


def _waterfall(chart: WaterfallChart) -> ResultTable:
    placed = zip(chart.starts(), chart.steps, strict=True)
    spans = [sorted((at, at + (step.size.value or 0))) for at, step in placed]
    least, most = min(low for low, _ in spans), max(high for _, high in spans)
    letters = _BAR_WIDTH / (most - least or 1)
    bars = [
        " " * round((low - least) * letters) + "#" * round((high - low) * letters)
        for low, high in spans
    ]
    style = STYLES[chart.axis.unit]
    return ResultTable(
        f"{chart.title} ({chart.axis.title})",
        [Column("Part"), Column("Size", chart.axis.unit), Column("", is_code=True)],
        [
            [step.name, written(step.size.value, style), bar]
            for step, bar in zip(chart.steps, bars, strict=True)
        ],
    )


def _tables(content: ResultTable, room: int) -> Iterator[Table]:
    """Numbers and ids never break, so a wide table comes in parts that repeat its first column."""
    gap = " " if len(content.columns) <= _MOST_COLUMNS_WITH_ROOM else "\n"
    cells = [
        [plain(_cell(shown(row[place], column.unit), gap)) for row in content.rows]
        for place, column in enumerate(content.columns)
    ]
    needs = [_least_width(*each) for each in zip(content.columns, cells, strict=True)]
    parts = [[0]]
    for place in range(1, len(cells)):
        if len(parts[-1]) > 1 and sum(needs[each] + _GUTTER for each in (*parts[-1], place)) > room:
            parts.append([0])
        parts[-1].append(place)
    for places in parts:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place in places:
            column = content.columns[place]
            table.add_column(
                plain(column.title),
                justify="right" if column.unit else "left",
                overflow="fold",
                width=needs[place] if column.unit or column.is_code else None,
            )
        for row in zip(*(cells[place] for place in places), strict=True):
            table.add_row(*row)
        yield table


def _least_width(column: Column, cells: list[Text]) -> int:
    longest = max((cell_len(line) for cell in cells for line in cell.plain.split("\n")), default=0)
    if not (column.unit or column.is_code):
        longest = min(longest, _WRAPPED_TEXT)
    return max(longest, min(max(map(cell_len, column.title.split(" "))), _WRAPPED_TEXT))


def _cell(cell: ShownCell, gap: str) -> str:
    text = f"{cell.text} {cell.mark}" if cell.mark else cell.text
    return f"{text}{gap}({cell.interval})" if cell.interval else text
