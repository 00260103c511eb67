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

    def negated(self) -> Self:
        value, low, high = (None if at is None else -at for at in (self.value, self.high, self.low))
        return type(self)(value=value, low=low, high=high, reason=self.reason)
