"""A number with its 95% interval, or the reason why there is none."""

from typing import Self

from forsetiml.schema import Result


class Estimate(Result):
    value: float | None
    """None where it cannot be computed."""
    low: float | None = None
    """The lower end of the 95% interval."""
    high: float | None = None
    """Its upper end."""
    reason: str | None = None
    """Why there is no value."""

    @classmethod
    def undefined(cls, reason: str) -> Self:
        return cls(value=None, reason=reason)

    def negated(self) -> Self:
        value, low, high = (None if at is None else -at for at in (self.value, self.high, self.low))
        return type(self)(value=value, low=low, high=high, reason=self.reason)
