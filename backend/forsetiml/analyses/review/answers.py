"""For each protected column, whether there is a problem and for whom, read from its audit."""

import math
from collections.abc import Iterator, Sequence

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import Behind, seriousness
from forsetiml.metrics.adjusted.gaps import GapPart
from forsetiml.metrics.assessment import Verdict
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.intervals import FALSE_ALARM, TAIL, critical_z
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.tolerances import Tolerances
from forsetiml.schema import Result

VERDICTS: tuple[Verdict, ...] = ("disparity", "inconclusive", "within_tolerance")
"""The most serious first."""
ERRORS = {"equal_opportunity": "true_positive_rate", "predictive_equality": "false_positive_rate"}
_FEWEST_AMOUNTS = 3
_FURTHER_ALARMS = 0.01 / 6
"""Six further looks share a 1% chance of a false alarm: the two ends, single segments, their
average, stages, periods, and the columns that nobody named."""
_ROOM = 1.1
_MOST_TIMES = 100


class Answer(Result):
    column: str
    """The protected column."""
    verdict: Verdict
    """Whether there is a problem."""
    group: str
    """Of the column's most serious comparison, the side that fares worse."""
    reference: str
    """The group on the other side."""
    n: int
    rate: float
    reference_rate: float
    """With `rate`, the share of favorable decisions, or the mean amount."""
    gap: Estimate
    """The group's rate minus the reference's."""
    shortfall: float | None
    """How many more of the group would be favored at the reference's rate; None for amounts."""
    rows_needed: int | None = None
    """Where it is inconclusive, about how many rows with the same rates would settle it."""
    drivers: list[GapPart] = []  # noqa: RUF012
    """For a disparity, each column's part of the gap, the largest first."""


def comparisons_of(audit: Audit) -> list[GroupComparison]:
    """The most serious first. Those of a funnel are from end to end."""
    found = audit.stages.overall if audit.stages else audit.decided_comparisons or audit.comparisons
    return sorted((each for each in found if shown(audit, each)), key=seriousness)


def shown(audit: Audit, found: GroupComparison) -> bool:
    """The mean of one or two people's amounts would give away their pay."""
    fewest = _FEWEST_AMOUNTS if audit.is_regression else 1
    return found.difference.value is not None and min(found.n, found.reference_n) >= fewest


def answers_of(audit: Audit) -> list[Answer]:
    """The most serious first."""
    audits = audit.each()
    found = [
        _answer(column, each, len(audits))
        for column, each in audits.items()
        if comparisons_of(each)
    ]
    return sorted(
        found,
        key=lambda each: (VERDICTS.index(each.verdict), each.n * (each.gap.value or 0)),
    )


def _answer(column: str, audit: Audit, columns: int) -> Answer:
    compared = comparisons_of(audit)
    worst, behind = compared[0], Behind.of(compared[0])
    if worst.verdict != "disparity" and (ends := _apart_at_the_ends(column, audit, columns)):
        return ends
    times = _times_the_rows(compared, audit.spec.tolerances, columns, audit.is_regression)
    rows = worst.reference_n + sum(each.n for each in compared)
    return Answer(
        column=column,
        verdict=worst.verdict,
        group=behind.group,
        reference=behind.other,
        n=behind.n,
        rate=behind.rate,
        reference_rate=behind.other_rate,
        gap=worst.difference if behind.group == worst.group else worst.difference.negated(),
        shortfall=None if audit.is_regression else behind.shortfall.value,
        rows_needed=_round_up(rows * times) if times and worst.verdict == "inconclusive" else None,
    )


def is_rare(p_value: float | None, tests: float) -> bool:
    """Whether one of so many tests may raise an alarm that the main comparisons did not."""
    return p_value is not None and p_value * tests < _FURTHER_ALARMS


def _apart_at_the_ends(column: str, audit: Audit, columns: int) -> Answer | None:
    """Two groups can each be near the reference, and far from each other."""
    decided = audit.all_decided or audit
    notion = decided.notions["statistical_parity"]
    if notion.verdict != "disparity" or not notion.lowest or audit.is_regression or audit.stages:
        return None
    groups = {group.name: group for group in decided.groups}
    low, high = groups[notion.lowest], groups[str(notion.highest)]
    noise = math.hypot(*(standard_error(each.rates["selection_rate"]) for each in (low, high)))
    chance = math.erfc((notion.gap.value or 0) / noise / math.sqrt(2))
    if not is_rare(chance, columns * math.comb(len(groups), 2)):
        return None
    return Answer(
        column=column,
        verdict="disparity",
        group=low.name,
        reference=high.name,
        n=low.n,
        rate=low.rates["selection_rate"].value or 0,
        reference_rate=high.rates["selection_rate"].value or 0,
        gap=notion.gap.negated(),
        shortfall=low.n * (notion.gap.value or 0),
    )


def standard_error(estimate: Estimate) -> float:
    return ((estimate.high or 0) - (estimate.low or 0)) / 2 / float(critical_z(TAIL))


def _times_the_rows(
    compared: Sequence[GroupComparison], tolerances: Tolerances, columns: int, amounts: bool
) -> float | None:
    """One gap beyond the tolerance must show clearly, or else all must stay clearly inside it."""
    if amounts:
        return None
    strict = float(critical_z(FALSE_ALARM / 2 / columns / len(compared)))
    to_show, to_clear = [], [1.0]
    for each in compared:
        margins = list(_margins(each, tolerances))
        if min(room for room, _ in margins) < 0:
            to_show.append(
                (strict * standard_error(each.difference) / (each.difference.value or 1)) ** 2
            )
        else:
            z = float(critical_z(TAIL))
            to_clear += [(z * error / room) ** 2 if room else math.inf for room, error in margins]
    times = _ROOM * max(min(to_show) if to_show else max(to_clear), 1)
    return times if times <= _MOST_TIMES else None


def _margins(found: GroupComparison, tolerances: Tolerances) -> Iterator[tuple[float, float]]:
    """How far the gap and the logs of its two ratios lie inside their limits, with their errors."""
    yield tolerances.gap - abs(found.difference.value or 0), standard_error(found.difference)
    sides = found.rate, found.reference_rate
    for rates in ([each.value or 0 for each in sides], [1 - (each.value or 0) for each in sides]):
        if not min(rates):
            yield (-1 if max(rates) else 0), 0
            continue
        error = math.hypot(
            *(standard_error(e) / rate for e, rate in zip(sides, rates, strict=True))
        )
        yield math.log(min(rates) / max(rates) / tolerances.ratio), error


def _round_up(rows: float) -> int:
    """To two digits."""
    step = 10 ** max(math.floor(math.log10(rows)) - 1, 0)
    return int(math.ceil(rows / step) * step)


def unequal_errors(audit: Audit) -> list[str]:
    """The notions by which wrong decisions fall on the groups unequally."""
    found = {name: audit.notions[name] for name in ERRORS if name in audit.notions}
    return [name for name, each in found.items() if each.verdict == "disparity" and each.lowest]
