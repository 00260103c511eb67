"""How much of the gap between two groups runs along which paths."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from forsetiml.causal.adjustment import Adjustment
from forsetiml.causal.mediation import Mediation
from forsetiml.causal.overlap import Revealing, revealing_alone, revealing_together
from forsetiml.causal.sample import Sample
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.intervals import TAIL
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Result

_FEWEST_PEOPLE = 10


class Effects(Result):
    """Unprivileged minus privileged, over the rows of both groups, in the outcome's units."""

    observed: Estimate
    """The gap as the table shows it."""
    total: Estimate
    """The gap among people with like static columns."""
    direct: Estimate
    """The natural direct effect: the mediators stay as they would be for the privileged."""
    indirect: Estimate
    """The part of the total that runs through the mediators."""
    confounded: Estimate
    """The observed gap less the total effect."""
    on_treated: Estimate
    """The total effect among the unprivileged."""
    path_specific: Estimate
    """Along the paths that pass through no resolving column."""


class WaterfallStep(Result):
    """One bar of the waterfall. The steps add up to the observed gap."""

    kind: Literal["direct", "indirect", "total", "confounded"]
    """`total` stands for direct and indirect where they cannot be told apart."""
    columns: list[str]
    effect: Estimate


@dataclass(frozen=True)
class Decomposition:
    effects: Effects
    waterfall: list[WaterfallStep]
    revealing: Revealing | None = None


def decompose(
    sample: Sample, adjustment: Adjustment, seed: int, tail: float = TAIL
) -> Decomposition:
    """`sample` holds the two compared groups only. An interval misses by `tail` on each side."""
    smaller = min(sample.unprivileged.sum(), sample.privileged.sum())
    if smaller < SMALL_GROUP:
        reason = f"Effects need {SMALL_GROUP} rows in each group, and one has {smaller}."
        return Decomposition(_effects({}, reason), [])
    if (people := sample.fewest_people) < _FEWEST_PEOPLE:
        reason = f"Effects need {_FEWEST_PEOPLE} people in each group, and one has {people}."
        return Decomposition(_effects({}, reason), [])
    covariates, mediators = adjustment.covariates, adjustment.mediators
    report_progress(0.05, "Adjusting for the confounders")
    mediation = Mediation(sample, covariates, seed, tail)
    observed = mediation.observed_gap()
    scores = {"observed": observed}

    def revealing(names: list[str], given: list[str]) -> Revealing | None:
        alone = revealing_alone(sample, names)
        return alone or revealing_together(sample, names, mediation.odds_ratio(given))

    def finish(steps: list[WaterfallStep], reason: str, found: Revealing | None) -> Decomposition:
        estimates = {name: mediation.estimate(score) for name, score in scores.items()}
        if steps:
            steps.append(
                WaterfallStep(kind="confounded", columns=covariates, effect=estimates["confounded"])
            )
        return Decomposition(_effects(estimates, reason), steps, found)

    if found := revealing(covariates, []):
        return finish([], found.reason, found)
    privileged, unprivileged = mediation.all_privileged(), mediation.all_unprivileged()
    total = unprivileged - privileged
    scores |= {
        "total": total,
        "confounded": observed - total if covariates else np.zeros(len(sample)),
        "on_treated": mediation.effect_on_members(),
    }
    if adjustment.resolving_stages == 0:
        scores["path_specific"] = total
    if mediators and (found := revealing(mediators, mediators)):
        whole = WaterfallStep(kind="total", columns=[], effect=mediation.estimate(total))
        return finish([whole], found.reason, found)

    # Each mean sets one more stage of mediators to what it would be for the privileged.
    means: list[Floats] = [unprivileged]
    held: list[str] = []
    for stage in adjustment.stages:
        report_progress(0.2 + 0.4 * len(held) / len(mediators), "Following the mediators")
        held += stage
        means.append(mediation.cross_world(held))
    scores |= {"direct": means[-1] - privileged, "indirect": unprivileged - means[-1]}
    if adjustment.resolving_stages is not None:
        scores["path_specific"] = means[adjustment.resolving_stages] - privileged
    steps = [WaterfallStep(kind="direct", columns=[], effect=mediation.estimate(scores["direct"]))]
    steps += [
        WaterfallStep(
            kind="indirect", columns=stage, effect=mediation.estimate(means[k] - means[k + 1])
        )
        for k, stage in enumerate(adjustment.stages)
    ]
    unordered = (
        "Paths through the resolving columns can be told from the others only where those columns "
        "come before every other mediator. Put them in the first tier if that is so."
    )
    return finish(steps, unordered, None)


def _effects(known: dict[str, Estimate], reason: str) -> Effects:
    return Effects(**dict.fromkeys(Effects.model_fields, Estimate.undefined(reason)) | known)
