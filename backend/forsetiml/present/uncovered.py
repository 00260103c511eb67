"""Groups that a gap does not speak for, and how they fared, in sentences."""

from collections.abc import Sequence
from typing import NamedTuple

from forsetiml.metrics.wording import named
from forsetiml.present.assessment_tables import style_of, title_of

UNKNOWN = "group not known"
_MOST_NAMED = 12


class Uncovered(NamedTuple):
    name: str
    why: str
    fared: str
    level: float
    """Its favorable rate or mean prediction, by which the worst off are named first."""


def how_they_fared(groups: Sequence[Uncovered]) -> str:
    ordered = sorted(groups, key=lambda group: group.level)
    said = [f"{named(group.name)} ({group.why}): {group.fared}." for group in ordered[:_MOST_NAMED]]
    if rest := [named(group.name) for group in ordered[_MOST_NAMED:]]:
        said.append(f"The others fared no worse than these: {', '.join(rest)}.")
    return " ".join(said)


def rate_span(rate: str, values: Sequence[float]) -> str:
    ends = dict.fromkeys(map(style_of(rate), (min(values), max(values))))
    return f"{title_of(rate).lower()} of {' to '.join(ends)}"
