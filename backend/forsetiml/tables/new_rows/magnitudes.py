"""How large a column's numbers were in training, which tells when new ones have another unit."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import Self

import numpy as np

from forsetiml.errors import InputError
from forsetiml.schema import Floats
from forsetiml.tables.spelling import quote

_SEVERAL = 3
_MANY = 20
_FAR = 2
_FAR_AMONG_FEW = 5
_SHIFTED = 5
_OTHER_SCALE = 20


@dataclass(frozen=True)
class Magnitudes:
    """Sizes are without their sign, and zeros have none: zero is the same in every unit."""

    low: float
    high: float
    smallest: float
    typical: float
    largest: float
    count: int
    percent: bool | None
    """Whether the numbers had a percent sign; None where only some had."""

    @classmethod
    def learn(cls, numbers: Floats, percent: bool | None) -> Self | None:
        sizes = _sizes(numbers)
        if not sizes.size:
            return None
        low, high = _outward(np.nanmin(numbers), np.nanmax(numbers))
        smallest, largest = _outward(sizes.min(), sizes.max())
        typical = float(f"{np.median(sizes):.3g}")
        return cls(low, high, smallest, typical, largest, len(sizes), percent)

    def percent_factor(self, name: str, numbers: Floats) -> float:
        """What brings numbers that have a percent sign where training had none, or the reverse,
        to the training scale. A spreadsheet shows 60% and stores 0.6.
        """
        if not (sizes := _sizes(numbers)).size:
            return 1
        size = float(np.median(sizes))
        factors = (1, 100 if self.percent else 0.01)
        fitting = [factor for factor in factors if self.smallest <= size * factor <= self.largest]
        if not self.percent:
            # Training alone decides, so that a row reads the same in any batch.
            factor = 0.01 if self.typical <= 1 else 1
            if factor in fitting or not fitting:
                return factor
        elif len(fitting) == 1:
            return fitting[0]
        elif size > self.largest or 100 * size < self.smallest or len(sizes) >= _MANY:
            return min(factors, key=lambda factor: abs(np.log(size * factor / self.typical)))
        had, lack = ("a", "none") if self.percent else ("no", "one")
        raise InputError(
            f"In training, {quote(name)} had {had} percent sign and ran {self.span}. Here it has "
            f"{lack}, and {size:g} could be on either of two scales. Write it as in training.",
            "file",
        )

    def check(self, name: str, numbers: Floats) -> None:
        """Refuses a column that has moved as a whole. A few unusual people do not move it."""
        if len(numbers) < _SEVERAL:
            return
        values = numbers[np.abs(numbers) > 0]
        sizes, many = np.abs(values), min(len(values), self.count) >= _MANY
        reach = _FAR if many else _FAR_AMONG_FEW
        far = (sizes > self.largest * reach) | (sizes < self.smallest / reach)
        if many:
            far |= (values < 0) & (self.low >= 0) | (values > 0) & (self.high <= 0)
        # One person's repeated value is still one person's.
        several = far.sum() >= _MANY or len(np.unique(values[far])) >= _SEVERAL
        moved = several and far.mean() > 0.5
        if many and not moved:
            # A long tail, or a range that starts near zero, holds many values of another unit too.
            shift = np.exp(abs(np.log(np.median(sizes) / self.typical)))
            beyond = ((sizes > self.largest) | (sizes < self.smallest)).mean()
            moved = shift >= _OTHER_SCALE or (shift >= _SHIFTED and beyond > 0.25)
        if moved:
            raise InputError(
                f"The column {quote(name)} is far from its training range, as if its unit had "
                f"changed. In training it ran {self.span}, typically {self.typical:g}; here it "
                f"runs from {np.nanmin(numbers):g} to {np.nanmax(numbers):g}, typically "
                f"{np.median(sizes):.3g}. Convert it to the training unit.",
                "file",
            )

    @property
    def span(self) -> str:
        return f"from {self.low:g} to {self.high:g}"


def _sizes(numbers: Floats) -> Floats:
    return np.abs(numbers[np.abs(numbers) > 0])


def _outward(low: float, high: float) -> tuple[float, float]:
    """Ends of four digits that enclose these, so that a model holds nobody's exact amount."""
    down, up = (Context(4, rounding) for rounding in (ROUND_FLOOR, ROUND_CEILING))
    return float(down.create_decimal(f"{low:.15g}")), float(up.create_decimal(f"{high:.15g}"))
