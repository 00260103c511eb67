"""Choosing a method's strength on rows that its candidates were not fitted on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.metrics.gaps import notion_gap
from forsetiml.metrics.observations import Observations
from forsetiml.mitigation.groups import compared_groups
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import fold_splits, validation_split
from forsetiml.progress import report_progress
from forsetiml.schema import Floats

Setting = TypeVar("Setting")

MaxGap = Annotated[
    float | None,
    Field(
        ge=0,
        le=1,
        title="Largest gap",
        description="The gap between groups to stay within on validation rows. "
        "On new rows it can be somewhat larger. Unless set, 0.02, or less for a rare outcome.",
    ),
]
DEFAULT_MAX_GAP = 0.02

# Below this, one validation split measures a gap too noisily, and refitting is cheap.
CROSS_VALIDATE_BELOW = 4000
# A candidate that meets the limit by giving up more skill than this has all but collapsed.
LEAST_SKILL_KEPT = 2 / 3
# Outside the limit, candidates that cut the gap this far and keep this much skill come first.
MOST_GAP_LEFT = 2 / 3
LEAST_SKILL_LEFT = 1 / 3
# Closing the whole gap is worth half of the skill.
SKILL_WEIGHT = 2.0
# Keeps a trade between two small gaps from looking like a large gain.
LEAST_GAP_SCALE = 0.1


@dataclass(frozen=True)
class Trial:
    """How one candidate did on validation rows."""

    error: float
    """The share of wrong decisions; for regression the mean squared error."""
    skill: float
    """Agreement beyond chance: Cohen's kappa, which for regression is Lin's concordance."""
    gap: float | None
    degenerate: bool
    cutoff: float | None
    """The cutoff that turned its scores into decisions, if one did."""


def gap_limit(method: Method, train: TrainingRows, max_gap: float | None) -> float:
    """The user's limit, or the default, which for parity is at most a tenth of the rarer outcome.

    Rates of 1% and 3% are within 0.02 of each other, and far outside the four-fifths rule.
    A tenth keeps that rule as long as the rarer decision gets half of its outcome's share.
    """
    if max_gap is not None:
        return max_gap
    if method.problem == "regression" or method.aim != "statistical_parity":
        return DEFAULT_MAX_GAP
    base_rate = float(np.average(train.outcome, weights=train.weights))
    return min(DEFAULT_MAX_GAP, base_rate / 10, (1 - base_rate) / 10)


def is_degenerate(outcome: Floats, decisions: Floats, design: Design = PLAIN) -> bool:
    """Whether the rarer decision is all but absent, or balanced accuracy could be 0.5."""
    base_rate, selection_rate = design.mean(outcome), design.mean(decisions)
    if min(selection_rate, 1 - selection_rate) <= min(base_rate, 1 - base_rate) / 10:
        return True
    classes = design.by(outcome, 2)
    if not classes.rows.all():
        return True
    rates = classes.means(decisions).clip(0, 1)
    spread = np.sqrt((rates * (1 - rates) / classes.effective_n(decisions)).sum())
    return bool(rates[1] - rates[0] <= 1.96 * spread)


def evaluate_trial(
    method: Method, validation: TrainingRows, scores: Floats, decisions: Floats | None = None
) -> Trial:
    """Measure a candidate by `method.aim`. Without `decisions`, the cutoff rule decides."""
    outcome, design, cutoff = validation.outcome, validation.design, None
    classifies = method.problem == "classification"
    if decisions is None and classifies:
        cutoff = method.cutoff_for(validation, scores)
        decisions = (scores >= cutoff).astype(np.float64)
    elif decisions is None:
        decisions = scores
    error = design.mean((decisions - outcome) ** 2)
    bias = design.mean(outcome) - design.mean(decisions)
    by_chance = design.variance(outcome) + design.variance(decisions) + bias**2
    skill = float(1 - error / by_chance) if by_chance > 0 else 0.0
    groups = pd.Categorical(np.array(validation.group_names, dtype=object)[validation.groups])
    observations = Observations(
        kind=method.problem,
        groups=groups,
        outcome=outcome,
        decisions=decisions,
        scores=scores if classifies else None,
        scores_are_probabilities=classifies,
        design=design,
    )
    present = [validation.group_names.index(name) for name in groups.categories]
    return Trial(
        error=error,
        skill=skill,
        gap=notion_gap(observations, method.aim, compared_groups(validation)[present]),
        degenerate=is_degenerate(outcome, decisions, design) if classifies else skill < 1e-6,
        cutoff=cutoff,
    )


def choose(trials: Sequence[Trial], max_gap: float = DEFAULT_MAX_GAP) -> int:
    """The position of the most accurate trial within the limit, or else of the best trade-off.

    A degenerate trial is chosen only where all are, and then the most skilled one.
    """
    skill = np.array([trial.skill for trial in trials])
    gap = np.array([np.nan if trial.gap is None else trial.gap for trial in trials])
    usable = ~np.isnan(gap) & (skill > 0) & [not trial.degenerate for trial in trials]
    if not usable.any():
        return int(np.where([trial.degenerate for trial in trials], skill - 2, skill).argmax())
    kept = skill / skill[usable].max()
    within = usable & (gap <= max_gap) & (kept >= LEAST_SKILL_KEPT)
    if within.any():
        return int(np.where(within, [trial.error for trial in trials], np.inf).argmin())
    objective = SKILL_WEIGHT * kept - gap / max(gap[usable].max(), LEAST_GAP_SCALE)
    # Whoever asks for a method wants a smaller gap, and is shown what it costs.
    effective = usable & (gap <= MOST_GAP_LEFT * gap[usable].max()) & (kept >= LEAST_SKILL_LEFT)
    return int(np.where(effective if effective.any() else usable, objective, -np.inf).argmax())


def tune(
    method: Method,
    train: TrainingRows,
    settings: Sequence[Setting],
    fit_and_score: Callable[[Setting, TrainingRows, TrainingRows], Floats],
    max_gap: float | None = None,
    *,
    weakest_first: bool = False,
) -> tuple[Setting, Trial]:
    """The best setting and its trial, whose cutoff serves the final fit.

    `fit_and_score(setting, kept, held)` fits on `kept` and returns the scores of `held`.
    Where the settings come `weakest_first`, the search ends at the first within the limit.
    It sets the method's `limit_`, unless there was neither a choice nor a limit of the user's.
    """
    if len(settings) > 1 and train.design.whole(len(train)).units[0] < CROSS_VALIDATE_BELOW:
        splits = fold_splits(train, method.random_state)
    else:
        splits = [validation_split(train, method.random_state)]
    parts = [(train.take(kept), train.take(held)) for kept, held in splits]
    validation = train.take(np.concatenate([held for _, held in splits]))
    limit, trials = gap_limit(method, train, max_gap), []
    for done, setting in enumerate(settings):
        report_progress(done / (len(settings) + 1), f"{method.title}: validating")
        scores = np.concatenate([fit_and_score(setting, kept, held) for kept, held in parts])
        trials.append(trial := evaluate_trial(method, validation, scores))
        if weakest_first and not trial.degenerate and trial.gap is not None and trial.gap <= limit:
            break
    best = choose(trials, limit)
    if len(settings) > 1 or max_gap is not None:
        method.limit_ = Limit(limit, trials[best].gap)
    return settings[best], trials[best]
