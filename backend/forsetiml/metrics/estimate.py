"""A number with its 95% interval, or the reason why there is none."""

from typing import Self

from forsetiml.schema import Result


class Estimate(Result):
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str | None = None

    @classmethod
    def undefined(cls, reason: str) -> Self:
        return cls(value=None, reason=reason)
