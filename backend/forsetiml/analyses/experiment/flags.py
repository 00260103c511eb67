"""Runs whose good-looking gaps should not be taken at face value."""

from collections.abc import Mapping, Sequence
from itertools import compress

from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.changes import GroupChange
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import headline_groups
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.wording import listed
from forsetiml.mitigation.tuning import is_degenerate

DEGENERATE = (
    "It gives nearly everyone the same decision, or cannot be shown to be better than guessing, "
    "so small gaps say nothing in its favor."
)
DEGENERATE_AMOUNTS = "Its predictions cannot be shown to be better than predicting the mean."
_NEGLIGIBLE_GAIN = 0.1
"""A gain under this share of the largest loss does not count as helping a group."""

_ERROR_NOTIONS = frozenset(
    {"overall_accuracy_equality", "equal_loss", "loss_independence", "pairwise_equal_accuracy"}
)


def why_degenerate(observed: Observations, utility: Mapping[str, Estimate]) -> str | None:
    assert observed.decisions is not None
    assert observed.outcome is not None
    if observed.kind == "regression":
        least = utility["r2"].low
        if least is None or least <= 0:
            return DEGENERATE_AMOUNTS
    elif is_degenerate(observed.outcome, observed.decisions, observed.design):
        return DEGENERATE
    return None


def narrowed(before: Mapping[str, float | None], after: Assessment) -> list[str]:
    """The notions whose gaps are smaller than they were."""
    gaps = {notion: (old, after.gap(notion).value) for notion, old in before.items()}
    return [
        n for n, (old, new) in gaps.items() if old is not None and new is not None and new < old
    ]


def leveled_down(notions: Sequence[str], changes: Sequence[GroupChange]) -> list[str]:
    """The groups that lost beyond noise in one of these notions, where none really gained.

    Better off means fewer errors for the notions about errors, and otherwise more favorable
    decisions or higher predictions. A small group sets no gap, and one lucky row in it is no gain.
    """
    counted = headline_groups([each.name for each in changes], [each.n for each in changes])
    for notion in notions:
        gains, clear_losses = [], {}
        for change in compress(changes, counted):
            gain, most = _gain(change, notion)
            gains.append(gain)
            if most is not None and most < 0:
                clear_losses[change.name] = -gain
        if clear_losses and max(gains) < _NEGLIGIBLE_GAIN * max(clear_losses.values()):
            return list(clear_losses)
    return []


def why_leveling_down(losers: Sequence[str]) -> str:
    who = listed(losers) if losers else "a group"
    return f"It narrows the gap only by making {who} worse off; no group gains."


def _gain(change: GroupChange, notion: str) -> tuple[float, float | None]:
    """The group's gain, and the upper end of its interval."""
    if notion in _ERROR_NOTIONS:
        errors = change.error_change
        return -(errors.value or 0.0), None if errors.low is None else -errors.low
    return change.decision_change.value or 0.0, change.decision_change.high
