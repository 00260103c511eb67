"""How often comparisons of two models on shared rows are right, with people and with weights."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.harness import publish
from forsetiml.analyses.study.comparison import ArmComparison
from forsetiml.metrics import paired
from forsetiml.metrics.changes import group_changes
from forsetiml.metrics.design import Design
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.paired import paired_differences

TABLES = 300
NOTIONS = ("statistical_parity", "equalized_odds")
_TRUTH_ROWS = 2_000_000
_HEAVY = 10
_REPLICATES = 1000
"""Fewer than in use, for speed. Coarser tails make an error more likely, not less."""


class Setting(NamedTuple):
    groups: int
    people: int
    """In each group."""
    rows: int
    """Of each person."""
    weighted: bool


SETTINGS = (
    Setting(2, 200, 1, False),
    Setting(2, 200, 1, True),
    Setting(2, 60, 5, False),
    Setting(2, 60, 5, True),
    Setting(2, 15, 20, False),
    Setting(2, 60, 20, True),
    Setting(14, 100, 1, False),
    Setting(14, 30, 5, True),
)


def two_models(setting: Setting, alike: bool, seed: int) -> tuple[Observations, Observations]:
    """Most of the risk, and of each model's error, is the person's own.

    Models that are `alike` are equally good and even. Otherwise the first favors the first group.
    A weighted sample's unfavorable outcomes each stand for ten.
    """
    rng = np.random.default_rng(seed)
    people = np.repeat(np.arange(setting.groups * setting.people), setting.rows)
    codes = people // setting.people

    def varying(spread: float) -> np.ndarray:
        own = rng.normal(size=people.max() + 1)[people]
        return np.asarray(spread * (0.9 * own + 0.44 * rng.normal(size=len(people))))

    risk = 0.5 + varying(1.5)
    outcome = 1.0 * (rng.logistic(size=len(people)) < risk)
    design = Design(
        weights=np.where(outcome == 1, 1.0, _HEAVY) if setting.weighted else None,
        people=people if setting.rows > 1 else None,
    )
    names: list[object] = [*range(setting.groups)]
    groups: pd.Categorical = pd.Categorical(names)[codes]
    scores = risk + varying(0.6) + (not alike) * (codes == 0), risk + varying(0.6)
    first, second = (
        Observations("classification", groups, outcome, 1.0 * (each > 0.5), each, design=design)
        for each in scores
    )
    return first, second


def _true_values(side: Observations) -> dict[str, float]:
    """By plain weighted counting. All groups but the first are alike, so they are pooled."""
    weights = np.ones(len(side.groups)) if side.design.weights is None else side.design.weights
    first, good = side.groups.codes == 0, np.asarray(side.outcome) == 1

    def approved(rows: np.ndarray) -> float:
        return float(np.average(np.asarray(side.decisions)[rows], weights=weights[rows]))

    return {
        "accuracy": float(np.average(side.outcome == side.decisions, weights=weights)),
        "balanced_accuracy": (approved(good) + 1 - approved(~good)) / 2,
        "statistical_parity": abs(approved(first) - approved(~first)),
        "equalized_odds": max(
            abs(approved(first & y) - approved(~first & y)) for y in (good, ~good)
        ),
        "first group": approved(first),
    }


def _covers(found: Estimate, truth: float) -> bool:
    """Where no interval is given, none is wrong."""
    return found.low is None or found.high is None or found.low <= truth <= found.high


def measure(setting: Setting, tables: int, truth_rows: int = _TRUTH_ROWS) -> dict[str, float]:
    everyone = setting._replace(people=truth_rows // setting.groups, rows=1)
    before, after = map(_true_values, two_models(everyone, False, 0))
    truth = {name: after[name] - before[name] for name in before}
    found = []
    for seed in range(1, tables + 1):
        first, second = two_models(setting, False, seed)
        assert first.decisions is not None
        covered = [
            _covers(one.difference, truth[one.id])
            for one in paired_differences(first, second, NOTIONS, seed)
        ]
        change = group_changes(first.decisions, second)[0].decision_change
        first, second = two_models(setting, True, seed)
        pair = choose_pair(replace(first, decisions=None, scores=None))
        study = ArmComparison([[first], [second]], pair, seed)
        found.append(
            {
                "runs covered": all(covered),
                "group covered": _covers(change, truth["first group"]),
                "false difference": any(
                    one.better for one in paired_differences(first, second, NOTIONS, seed)
                ),
                **{
                    f"false mark {name}": any((p < 0.05).any() for p in family.p_values.values())
                    for name, family in (
                        ("between groups", study.between_groups),
                        ("on a change", study.changes),
                        ("on a group", study.group_changes),
                    )
                },
            }
        )
    return {str(name): float(share) for name, share in pd.DataFrame(found).mean().items()}


def main() -> None:
    paired.REPLICATES = _REPLICATES
    header = [
        *("Groups", "People a group", "Rows a person", "Weights"),
        *("All intervals of two runs cover", "A group's change covers", "False difference"),
        *("False * in a study", "False † overall", "False † by group"),
    ]
    lines = [
        [*map(str, setting[:3]), "tenfold" if setting.weighted else "none"]
        + [f"{share:.1%}" for share in measure(setting, TABLES).values()]
        for setting in SETTINGS
    ]
    publish("paired-coverage", header, lines)


if __name__ == "__main__":
    main()
