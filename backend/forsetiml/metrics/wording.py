"""Numbers and names as sentences and tables write them.

The dashboard writes numbers alike: tests/present/fixture.json holds both to the same texts.
"""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Literal

from forsetiml.metrics.estimate import Estimate

Unit = Literal["number", "percent", "points", "count", "p_value", "exact"]
"""`percent` is a share, `points` a difference of shares, and `exact` a setting or a data value."""
Style = Callable[[float], str]

UNDEFINED = "not defined"

_NOISE = 1e-12
_NAMES_SHOWN = 3


def _decimal(value: float) -> Decimal:
    return Decimal(repr(float(value)))


def _rounded(value: float, places: int, shift: int = 0) -> str:
    """Halves round away from zero, as people expect: 57.25% is 57.3%."""
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{_decimal(value).scaleb(shift):z,.{places}f}"


def count(value: float) -> str:
    return _rounded(value, 0)


def percent(share: float) -> str:
    """Only none reads as 0.0%, and only all as 100.0%."""
    if _NOISE < share < 0.000005:
        return "<0.001%"
    if 0.999995 <= share < 1 - _NOISE:
        return ">99.999%"
    near_an_end = _NOISE < abs(share) < 0.0005 or 0.9995 <= share < 1 - _NOISE
    return f"{_rounded(share, 3 if near_an_end else 1, shift=2)}%"


def points(difference: float) -> str:
    return f"{_rounded(difference, 3 if _NOISE < abs(difference) < 0.0005 else 1, shift=2)} points"


def number(value: float) -> str:
    """Three decimals, or four significant digits where large; a small value is not shown as 0."""
    size = abs(value)
    if _NOISE < size < 0.001:
        return _rounded(value, -_decimal(value).adjusted()).rstrip("0")
    return _rounded(value, 3 if size < 10 else 2 if size < 100 else 1 if size < 1000 else 0)


STYLES: dict[Unit, Style] = {
    "number": number,
    "percent": percent,
    "points": points,
    "count": count,
    "p_value": lambda value: "under 0.001" if value < 0.001 else number(value),
    "exact": lambda value: f"{_decimal(value).normalize():zf}",
}


def signed(value: float, style: Style) -> str:
    return "+" * (value > _NOISE) + style(value)


def written(value: float | None, style: Style) -> str:
    return UNDEFINED if value is None else style(value)


def interval(estimate: Estimate, style: Style) -> str:
    if estimate.value is None or estimate.low is None or estimate.high is None:
        return ""
    return f"{style(estimate.low).removesuffix(' points')} to {style(estimate.high)}"


def with_interval(estimate: Estimate, style: Style) -> str:
    span = interval(estimate, style)
    return written(estimate.value, style) + (f" (95% interval {span})" if span else "")


def named(text: str) -> str:
    return f"“{text}”"


def listed(names: Sequence[str]) -> str:
    shown = [named(name) for name in names[:_NAMES_SHOWN]]
    if len(names) > _NAMES_SHOWN:
        shown.append(f"{len(names) - _NAMES_SHOWN} more")
    return joined(shown)


def joined(words: Sequence[str]) -> str:
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} and {words[-1]}"


def lacking(names: Sequence[str], undefined_with: str) -> str:
    return f"{listed(names)} {'has' if len(names) == 1 else 'have'} {undefined_with}."


def rows(number_of_rows: int, noun: str = "row") -> str:
    return f"{number_of_rows:,} {noun}{'' if number_of_rows == 1 else 's'}"
