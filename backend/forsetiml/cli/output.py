"""Printing for people and for scripts."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pydantic import BaseModel
from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn
from rich.table import Table

from forsetiml.progress import Listener

if TYPE_CHECKING:
    from forsetiml.metrics.estimate import Estimate

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def console(stderr: bool = False) -> Console:
    """Users' text is printed as it is, never as markup."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def _printable(text: str) -> str:
    """A cell must not be able to send commands to the terminal."""
    return _CONTROL_CHARACTERS.sub(" ", text)


def say(text: str) -> None:
    console().print(_printable(text), soft_wrap=True)


def warn(text: str) -> None:
    console(stderr=True).print(_printable(text), soft_wrap=True)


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


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(title=_printable(title), title_justify="left", box=box.SIMPLE_HEAD)
    for name in header:
        table.add_column(_printable(name), overflow="fold")
    for row in rows:
        table.add_row(*map(_printable, row))
    console().print(table)


def show_estimate(estimate: "Estimate | None", interval: bool = True) -> str:
    if estimate is None or estimate.value is None:
        return "undefined"
    if interval and estimate.low is not None and estimate.high is not None:
        return f"{estimate.value:.4f} [{estimate.low:.4f}, {estimate.high:.4f}]"
    return f"{estimate.value:.4f}"
