"""Numbers and names as sentences and tables write them."""

from collections.abc import Callable

from forsetiml.metrics.estimate import Estimate

Style = Callable[[float], str]


def count(value: float) -> str:
    return f"{value:,.0f}"


def percent(share: float) -> str:
    """Only none reads as 0.0%, and only all as 100.0%."""
    edge = min(abs(share), abs(1 - share))
    return f"{share:z.{1 if edge >= 0.0005 or edge < 1e-9 else 3}%}"


def points(difference: float) -> str:
    return f"{difference * 100:z.1f} points"


def number(value: float) -> str:
    """Three decimals, or four significant digits where the value is large."""
    size = abs(value)
    return f"{value:z,.{3 if size < 10 else 2 if size < 100 else 1 if size < 1000 else 0}f}"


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


def rows(number_of_rows: int) -> str:
    return f"{number_of_rows:,} row{'' if number_of_rows == 1 else 's'}"
