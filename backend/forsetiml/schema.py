"""Bases and types shared by every spec and result."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

ProblemKind = Literal["classification", "regression"]

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


class Spec(BaseModel):
    """What a user asks for. An unknown key is an error, since a typo would change the result."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )


class Result(BaseModel):
    """What the product answers. NaN is refused: an unknown value is None with a reason."""

    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class Summarized(Result):
    """A result too large to print whole, which a notebook or a prompt shows in a few lines."""

    def _summary(self) -> Iterator[str]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(self._summary())

    __str__ = __repr__
