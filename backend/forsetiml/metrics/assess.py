"""Every rate, metric and notion that the observations can answer."""

from collections.abc import Mapping

from forsetiml.errors import InputError
from forsetiml.metrics.assessment import (
    Assessment,
    GroupPair,
    GroupResult,
    NotionResult,
    Tolerances,
)
from forsetiml.metrics.group_metrics import GroupMetrics, has_benefits
from forsetiml.metrics.grouped import GroupedRows, answer
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.inequality import INDICES
from forsetiml.metrics.intervals import FALSE_ALARM, Interval
from forsetiml.metrics.notions import NOTIONS, Notion, in_strata
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pooling import without_pooled_passes
from forsetiml.metrics.rates import RATES, undefined_with
from forsetiml.metrics.verdict import evaluate_notion

_DEFAULT_TOLERANCES = Tolerances()
_CONDITIONAL = "conditional_statistical_parity"


def assess(
    observations: Observations,
    pair: GroupPair,
    tolerances: Tolerances = _DEFAULT_TOLERANCES,
    seed: int = 0,
    alpha: float = FALSE_ALARM,
    limits: Mapping[str, Tolerances] | None = None,
    asked: Mapping[str, Notion] | None = None,
) -> Assessment:
    """`limits` are the tolerances of the notions that have their own.

    `asked` are the notions to judge, where they are not all those of the problem type.
    """
    kind = observations.kind
    grouped = GroupedRows(observations).in_canonical_order()
    for name in (pair.unprivileged, pair.privileged):
        if name not in grouped.names:
            raise InputError(f"There is no group named “{name}”.", "unprivileged")
    rates, absent_rates = answer(RATES[kind], grouped)
    comparisons, absent_notions = answer(NOTIONS[kind] if asked is None else asked, grouped)
    limits = dict.fromkeys(comparisons, tolerances) | dict(limits or {})
    notions = {
        name: evaluate_notion(parts, grouped, limits[name], seed, alpha)
        for name, parts in comparisons.items()
    }
    notions |= _with_direction(notions, grouped)
    notions |= without_pooled_passes(notions, grouped.given, pair, limits, seed, alpha)
    group_metrics = GroupMetrics(pair, seed, notions, absent_notions)
    metrics, absent_metrics = answer(group_metrics.questions(kind), grouped)
    absent = absent_rates | absent_metrics | absent_notions
    if grouped.regression:
        for name in [*group_metrics.questions("classification"), *NOTIONS["classification"]]:
            if name not in metrics and name not in notions:
                absent.setdefault(
                    name, "It is defined for yes-or-no decisions, not for regression."
                )
    return Assessment(
        groups=group_results(grouped, rates),
        pair=pair,
        metrics=metrics,
        notions=notions,
        absent=absent,
        notes={name: note for name, note in _notes(grouped).items() if name in metrics},
    )


def _with_direction(
    notions: dict[str, NotionResult], grouped: GroupedRows
) -> dict[str, NotionResult]:
    result = notions.get(_CONDITIONAL)
    if result is None or not result.gap.value:
        return {}
    lower, higher, lead = in_strata(grouped).clearest_difference(grouped.headline)
    direction = {
        "lowest": grouped.names[lower],
        "highest": grouped.names[higher],
        "adjusted": (lead if grouped.regression else lead.clip(-1, 1)).estimate(""),
    }
    return {_CONDITIONAL: result.model_copy(update=direction)}


def group_results(grouped: GroupedRows, rates: dict[str, Interval]) -> list[GroupResult]:
    given, domains = grouped.given, grouped.domains
    shares = grouped.shares.band().estimates("")
    judged = next(c for c in (given.decisions, given.outcome, given.scores) if c is not None)
    effective = domains.effective_n(judged)
    columns = {
        name: band.estimates(f"The group has {undefined_with(name)}.")
        for name, band in rates.items()
    }
    return [
        GroupResult(
            name=name,
            n=size,
            share=shares[code],
            small=size < SMALL_GROUP,
            people=None if given.design.people is None else int(domains.units[code]),
            effective_n=None if given.design.independent else effective[code],
            rates={rate: column[code] for rate, column in columns.items()},
        )
        for code, (name, size) in enumerate(zip(grouped.names, grouped.sizes.tolist(), strict=True))
    ]


def _notes(grouped: GroupedRows) -> dict[str, str]:
    if grouped.regression:
        return {"statistical_parity_difference": "It is the difference of the two groups' means."}
    if has_benefits(grouped):
        return {}
    lacks, rate = (
        ("outcomes", "selection") if grouped.given.outcome is None else ("decisions", "outcome")
    )
    note = f"Without {lacks}, it measures the spread of the groups' {rate} rates."
    return dict.fromkeys(INDICES, note)
