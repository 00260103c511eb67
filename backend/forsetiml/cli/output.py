"""Printing for people and for scripts."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pydantic import BaseModel
from pydantic_core import to_json
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from forsetiml.present.report import INTERVALS, Block, Finding
from forsetiml.present.terminal import draw, plain
from forsetiml.progress import Listener


def console(stderr: bool = False) -> Console:
    """Users' text is printed as it is, never as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str) -> None:
    console().print(plain(text), soft_wrap=True)


def warn(text: str) -> None:
    console(stderr=True).print(plain(text), soft_wrap=True)


def show(*parts: Finding | Block) -> None:
    draw(console(), *parts)


def point_to_report(what: str, analysis_id: str | None) -> None:
    say(f"{INTERVALS} {what}: forsetiml report {analysis_id} --output report.html")


@contextmanager
def progress_bar() -> Iterator[Listener]:
    """Drawn only on a terminal."""
    errors = console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal) as bar:
        line = bar.add_task("Starting", total=1)
        yield lambda share, step: bar.update(line, completed=share, description=step)


def print_json(result: BaseModel | Mapping[str, object]) -> None:
    print(to_json(result, indent=2, ensure_ascii=True, by_alias=False).decode())
