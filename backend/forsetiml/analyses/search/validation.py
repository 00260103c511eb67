"""Judging one recipe against the limit, without the test rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.flags import why_degenerate
from forsetiml.analyses.search.candidates import BASELINE, Candidate, Standing, ValidatedGroup
from forsetiml.analyses.search.dropping import droppable_features
from forsetiml.analyses.search.margin import gap_bound
from forsetiml.analyses.search.naming import recipe_settings, recipe_title
from forsetiml.analyses.search.outputs import Folds, Outputs
from forsetiml.analyses.search.spec import Recipe, SearchSpec
from forsetiml.analyses.search.yardsticks import GapLimit, figures_of
from forsetiml.errors import ForsetiError
from forsetiml.logs import log_unexpected
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.notions import NOTIONS
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.utility import utility
from forsetiml.schema import Floats, Spec

_RATE_TOLERANCE = 0.005


class Proposal(Spec):
    number: int
    recipe: Recipe
    scores_of: int | None = None
    """For a rule, the candidate whose scores it is fitted on."""
    approval_rate: float | None = None
    """The rate to hold."""


@dataclass(frozen=True)
class Validated:
    candidate: Candidate
    scores: Floats | None = None
    """A plain learner's, for the rules that build on it."""


def validate(folds: Folds, proposal: Proposal, scores: Floats | None) -> Validated:
    """A candidate that cannot be fitted is recorded as failed, unless it is the baseline."""
    try:
        outputs = folds.outputs(proposal.recipe, scores, proposal.approval_rate)
        figures = _figures(folds, outputs, proposal.approval_rate)
    except Exception as error:  # one method's trouble with this table must not end the search
        if proposal.number == BASELINE:
            raise
        if isinstance(error, ForsetiError):
            failure = error.message
        else:
            log_unexpected(error)
            failure = f"Unexpected {type(error).__name__}: {error}"
        described = _described(folds.spec, proposal.number, proposal.recipe)
        return Validated(Candidate(**described, standing="failed", failure=failure))
    if proposal.number == BASELINE and folds.spec.retrains:
        figures["droppable"] = droppable_features(folds, outputs)
    candidate = Candidate(**_described(folds.spec, proposal.number, outputs.recipe), **figures)
    return Validated(candidate, None if proposal.recipe.step else outputs.scores)


def _described(spec: SearchSpec, number: int, recipe: Recipe) -> dict[str, Any]:
    decider = build_decider(spec.run_spec(recipe))
    return {
        "number": number,
        "title": "Baseline" if number == BASELINE else recipe_title(recipe),
        "recipe": recipe,
        "settings": recipe_settings(recipe),
        "needs_group_at_decision": decider.needs_group_at_decision or spec.roles.use_sensitive,
        "randomizes": decider.randomizes,
    }


def _figures(folds: Folds, outputs: Outputs, held_rate: float | None) -> dict[str, Any]:
    """A rule's gap is the larger of its cross-fitted one and that of the rule to be deployed.

    The first alone would favor a loose rule whose folds happened to cancel out, and the second
    alone a rule that follows noise.
    """
    spec, limit = folds.spec, GapLimit.of(folds.spec)
    views = [folds.part.observe(o.decisions, o.scores) for o in (outputs, outputs.final) if o]
    figures, usefulness = figures_of(spec, *views), utility(views[0])
    disparity, bound = figures.disparity, None
    if disparity is not None:
        asked = spec.notion, len(folds.split.test.rows), spec.bound_confidence, spec.seed
        bound = _largest([disparity, *(gap_bound(view, *asked, limit.on_ratio) for view in views)])
    missed = 0 if held_rate is None else abs((figures.approval_rate or 0) - held_rate)
    standing: Standing = "meets_limit"
    if any(why_degenerate(view, usefulness) for view in views):
        standing = "degenerate"
    elif disparity is None or (spec.confidence and bound is None):
        standing = "no_gap"
    elif held_rate is not None and missed > _rate_tolerance(held_rate, views[-1]):
        standing = "other_rate"
    elif not limit.keeps(disparity):
        standing = "over_limit"
    elif spec.confidence and not limit.keeps(bound):
        standing = "lacks_margin"
    return dict(figures) | {
        "standing": standing,
        "ratio_bound" if limit.on_ratio else "gap_bound": (
            None if bound is None else limit.mirrored(bound)
        ),
        "groups": [] if disparity is None else _groups(views[-1], spec.notion),
    }


def _groups(view: Observations, notion: str) -> list[ValidatedGroup]:
    seen = GroupedRows(view)
    in_gap = np.all([part.judged(seen.headline) for part in NOTIONS[view.kind][notion](seen)], 0)
    return [
        ValidatedGroup(name=name, n=seen.sizes[at], level=level, in_gap=in_gap[at])
        for at, (name, level) in enumerate(zip(seen.names, seen.selection.value, strict=True))
    ]


def _largest(gaps: list[float | None]) -> float | None:
    return None if None in gaps else max(gap or 0.0 for gap in gaps)


def _rate_tolerance(rate: float, view: Observations) -> float:
    """Half a point, less for a rare decision, but no finer than the rate itself is known."""
    size = view.design.whole(len(view.groups)).effective_n(GroupedRows(view).decisions)[0]
    error = float(np.sqrt(rate * (1 - rate) / size))
    return max(error, min(_RATE_TOLERANCE, rate / 20, (1 - rate) / 20))
