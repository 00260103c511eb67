"""What may change, what is wanted, and what was found."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.schema import Result, Spec

Direction = Literal["any", "up", "down"]


class MutableColumn(Spec):
    column: str
    direction: Direction = "any"
    low: float | None = None
    high: float | None = None
    """With `low`, bounds on a new number, which also stays within the training rows' range."""
    categories: list[str] | None = Field(default=None, min_length=1)
    """The categories that may be taken up; None allows every real one."""


class RecourseSpec(Spec):
    mutable: list[MutableColumn] = Field(min_length=1)
    at_least: float | None = None
    at_most: float | None = None
    """With `at_least`, the wanted prediction of a regression; one of the two is enough."""
    seconds: float = Field(default=10, gt=0, le=60)
    """The time budget of a row. The search normally ends long before, at its own bounds."""


def mutable_columns(
    mutable: Sequence[str],
    only_up: Sequence[str],
    only_down: Sequence[str],
    bounds: Mapping[str, Sequence[float | None]],
    allow: Mapping[str, list[str]],
) -> list[dict[str, Any]]:
    """A spec's `mutable`, from the options of the command or the Python call."""
    columns: dict[str, dict[str, Any]] = {name: {"column": name} for name in mutable}
    for name in (*only_up, *only_down, *bounds, *allow):
        if name not in columns:
            raise InputError(f"{name!r} is given a limit, but is not named as mutable.", "mutable")
    if both := set(only_up) & set(only_down):
        raise InputError(f"{min(both)!r} cannot both only rise and only fall.")
    for name in (*only_up, *only_down):
        columns[name]["direction"] = "up" if name in only_up else "down"
    for name, ends in bounds.items():
        if not isinstance(ends, tuple | list) or len(ends) != 2:
            raise InputError(f"The bounds of {name!r} must be two ends, low and high.", "bounds")
        columns[name].update(low=ends[0], high=ends[1])
    for name, categories in allow.items():
        columns[name]["categories"] = categories
    return list(columns.values())


class RecourseOption(Result):
    changes: dict[str, int | float | str]
    """The new values, by column."""
    effort: float
    """Each number's change in standard deviations, plus 1 for each changed category."""
    score: float
    """What the stored pipeline gives the changed row."""


class RowRecourse(Result):
    row: int
    """Its position among the given rows, from 0."""
    options: list[RecourseOption]
    """Empty where none was found."""
    cut_short: bool
    """Whether the time budget ended the search, so that more time might find more."""


class Recourse(Result):
    rows: list[RowRecourse]
    """Only the rows that do not have the wanted result."""
    notes: list[str]
