"""What may change, what is wanted, and what was found."""

from typing import Literal

from pydantic import Field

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


class RecourseOption(Result):
    changes: dict[str, int | float | str]
    effort: float
    """Each number's change in standard deviations, plus 1 for each changed category."""
    score: float
    """What the stored pipeline gives the changed row."""


class RowRecourse(Result):
    row: int
    options: list[RecourseOption]
    """Empty where none was found."""
    cut_short: bool
    """Whether the time budget ended the search, so that more time might find more."""


class Recourse(Result):
    rows: list[RowRecourse]
    """Only the rows that do not have the wanted result."""
    notes: list[str]
