"""How much difference between groups is accepted."""

from typing import Annotated

from pydantic import Field, model_validator

from forsetiml.options import Option
from forsetiml.schema import Spec


class Tolerances(Spec):
    gap: Annotated[float, Option("Tolerated gap", flag="--gap-tolerance")] = Field(
        default=0.05, gt=0, lt=1
    )
    """The largest difference between two groups that is accepted."""
    ratio: Annotated[float, Option("Tolerated ratio", flag="--ratio-tolerance")] = Field(
        default=0.8, gt=0, lt=1
    )
    """The lowest accepted ratio of one group's value to another's."""


class NotionLimit(Spec):
    """One notion's own tolerances. What it leaves out is as for all notions."""

    gap: float | None = Field(default=None, gt=0, lt=1)
    ratio: float | None = Field(default=None, gt=0, lt=1)

    @model_validator(mode="before")
    @classmethod
    def _a_number_is_the_gap(cls, given: object) -> object:
        return {"gap": given} if isinstance(given, str | float) else given

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:g}" for name, value in self if value is not None)
