"""How much difference between groups is accepted."""

from typing import Annotated

from pydantic import Field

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
