"""Numbers and names as sentences and tables write them."""

from collections.abc import Callable, Sequence
from decimal import ROUND_HALF_UP, Decimal, localcontext

from forsetiml.metrics.estimate import Estimate

Style = Callable[[float], str]

_NOISE = 1e-12
_NAMES_SHOWN = 3


def _rounded(value: float, places: int, shift: int = 0) -> str:
    """Halves round up, as the dashboard's do: 57.25% must not be 57.2% here and 57.3% there."""
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(repr(float(value))).scaleb(shift):z,.{places}f}"


def count(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    """Only none reads as 0.0%, and only all as 100.0%."""
    edge = min(abs(share), abs(1 - share))
    return f"{_rounded(share, 1 if edge >= 0.0005 or edge < _NOISE else 3, shift=2)}%"


def points(difference: float) -> str:
    return f"{_rounded(difference, 1, shift=2)} points"


def number(value: float) -> str:
    """Three decimals, or four significant digits where large; a small value is not shown as 0."""
    size = abs(value)
    if _NOISE < size < 0.001:
        return f"{Decimal(f'{value:.1g}'):f}"
    return _rounded(value, 3 if size < 10 else 2 if size < 100 else 1 if size < 1000 else 0)


def interval(estimate: Estimate, style: Style) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{style(estimate.low).removesuffix(' points')} to {style(estimate.high)}"


def with_interval(estimate: Estimate, style: Style) -> str:
    if estimate.value is None:
        return "not defined"
    span = interval(estimate, style)
    return style(estimate.value) + (f" (95% interval {span})" if span else "")


def named(text: str) -> str:
    return f"“{text}”"


def listed(names: Sequence[str]) -> str:
    shown = [named(name) for name in names[:_NAMES_SHOWN]]
    if len(names) > _NAMES_SHOWN:
        shown.append(f"{len(names) - _NAMES_SHOWN} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def lacking(names: Sequence[str], undefined_with: str) -> str:
    return f"{listed(names)} {'has' if len(names) == 1 else 'have'} {undefined_with}."


def rows(number_of_rows: int, noun: str = "row") -> str:
    return f"{number_of_rows:,} {noun}{'' if number_of_rows == 1 else 's'}"
