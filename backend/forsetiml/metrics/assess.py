"""Every rate, metric and notion that the observations can answer."""

from forsetiml.errors import InputError
from forsetiml.metrics.assessment import (
    Assessment,
    GroupPair,
    GroupResult,
    NotionResult,
    Tolerances,
)
from forsetiml.metrics.evidence import Evidence, answer
from forsetiml.metrics.group_metrics import GroupMetrics, has_benefits
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.inequality import INDICES
from forsetiml.metrics.intervals import Band
from forsetiml.metrics.notions import NOTIONS, in_strata
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pooling import without_pooled_passes
from forsetiml.metrics.rates import RATES, lack
from forsetiml.metrics.verdict import judge

_DEFAULT_TOLERANCES = Tolerances()
_CONDITIONAL = "conditional_statistical_parity"


def assess(
    observations: Observations,
    pair: GroupPair,
    tolerances: Tolerances = _DEFAULT_TOLERANCES,
    seed: int = 0,
) -> Assessment:
    kind = observations.kind
    evidence = Evidence(observations).in_canonical_order()
    for name in (pair.unprivileged, pair.privileged):
        if name not in evidence.names:
            raise InputError(f"There is no group named “{name}”.", "unprivileged")
    rates, absent_rates = answer(RATES[kind], evidence)
    comparisons, absent_notions = answer(NOTIONS[kind], evidence)
    notions = {
        name: judge(parts, evidence, tolerances, seed) for name, parts in comparisons.items()
    }
    notions |= _with_direction(notions, evidence)
    notions |= without_pooled_passes(notions, evidence.given, pair, tolerances, seed)
    group_metrics = GroupMetrics(pair, seed, notions, absent_notions)
    metrics, absent_metrics = answer(group_metrics.questions(kind), evidence)
    absent = absent_rates | absent_metrics | absent_notions
    if evidence.regression:
        for name in [*group_metrics.questions("classification"), *NOTIONS["classification"]]:
            if name not in metrics and name not in notions:
                absent.setdefault(
                    name, "It is defined for yes-or-no decisions, not for regression."
                )
    return Assessment(
        groups=_groups(evidence, rates),
        pair=pair,
        metrics=metrics,
        notions=notions,
        absent=absent,
        notes={name: note for name, note in _notes(evidence).items() if name in metrics},
    )


def _with_direction(
    notions: dict[str, NotionResult], evidence: Evidence
) -> dict[str, NotionResult]:
    result = notions.get(_CONDITIONAL)
    if result is None or not result.gap.value:
        return {}
    lower, higher, lead = in_strata(evidence).clearest_difference(evidence.headline)
    direction = {
        "lowest": evidence.names[lower],
        "highest": evidence.names[higher],
        "adjusted": (lead if evidence.regression else lead.clip(-1, 1)).estimate(""),
    }
    return {_CONDITIONAL: result.model_copy(update=direction)}


def _groups(evidence: Evidence, rates: dict[str, Band]) -> list[GroupResult]:
    given, domains = evidence.given, evidence.domains
    shares = evidence.shares.band().estimates("")
    judged = next(c for c in (given.decisions, given.outcome, given.scores) if c is not None)
    effective = domains.effective_n(judged)
    columns = {name: band.estimates(f"The group has {lack(name)}.") for name, band in rates.items()}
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
        for code, (name, size) in enumerate(
            zip(evidence.names, evidence.sizes.tolist(), strict=True)
        )
    ]


def _notes(evidence: Evidence) -> dict[str, str]:
    if evidence.regression:
        return {"statistical_parity_difference": "It is the difference of the two groups' means."}
    if has_benefits(evidence):
        return {}
    lacks, rate = (
        ("outcomes", "selection") if evidence.given.outcome is None else ("decisions", "outcome")
    )
    note = f"Without {lacks}, it measures the spread of the groups' {rate} rates."
    return dict.fromkeys(INDICES, note)
