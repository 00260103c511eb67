"""How often the adjusted gap's interval holds a planted gap, and how long it takes."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.harness import publish, timed
from forsetiml.metrics.adjusted.gaps import AdjustedGap, Adjustment
from forsetiml.metrics.design import Design
from forsetiml.schema import Floats

TABLES = 300
GAPS = (0, 0.05)
DRIVER = "referred"


def _curves(c: pd.DataFrame) -> Floats:
    return np.asarray(expit(2.2 * c[DRIVER] + np.sin(2 * c.x0) - 0.4 * c.x1**2 + 0.3 * c.x2 - 0.5))


def _products(c: pd.DataFrame) -> Floats:
    return np.asarray(expit(2.2 * c[DRIVER] + 0.8 * c.x0 * c.x1 + 0.4 * (c.k0 == 1) * c.x2 - 1))


def _limits(c: pd.DataFrame) -> Floats:
    return np.asarray((c[DRIVER] == 1) | ((c.x0 > 0.3) & (c.x1 < 1)), float)


class Setting(NamedTuple):
    title: str
    chance: Callable[[pd.DataFrame], Floats]
    rows: int
    repeats: int = 1
    weighted: bool = False


SETTINGS = (
    Setting("Curves under a logit", _curves, 3000),
    Setting("Products of columns", _products, 3000),
    Setting("Hard limits", _limits, 3000),
    Setting("Curves, 600 rows", _curves, 600),
    Setting("Curves, weights and 3 rows a person", _curves, 3000, 3, True),
)


def simulate(setting: Setting, gap: float, seed: int) -> tuple[pd.DataFrame, Design]:
    """Twelve controls. The groups differ in their means, spreads and correlations."""
    rng, rows = np.random.default_rng(seed), setting.rows // setting.repeats
    behind = rng.random(rows) < 0.4
    table = pd.DataFrame({f"x{at}": rng.normal(-0.3 * behind, 1 + 0.2 * behind) for at in range(8)})
    table["x1"] = 0.8 * table.x1 + 0.3 * behind * table.x0
    table[DRIVER] = (rng.random(rows) < np.where(behind, 0.15, 0.45)).astype(float)
    for at in range(3):
        table[f"k{at}"] = pd.Categorical(rng.binomial(4, np.where(behind, 0.4, 0.5)))
    chance = 0.1 + 0.85 * setting.chance(table) - gap * behind
    table["favored"] = (rng.random(rows) < chance).astype(float)
    table["group"] = pd.Categorical(np.where(behind, "B", "A"))
    people = np.repeat(np.arange(rows), setting.repeats)
    weights = rng.lognormal(0, 0.6, rows)[people] if setting.weighted else None
    design = Design(weights, None, people if setting.repeats > 1 else None)
    return table.iloc[people].reset_index(drop=True), design


def adjusted(table: pd.DataFrame, design: Design, straight: bool = False) -> AdjustedGap:
    columns, groups = table.drop(columns=["favored", "group"]), pd.Categorical(table.group)
    return Adjustment(table.favored.to_numpy(), groups, "A", columns, design, straight).gaps()[0]


def covers(found: AdjustedGap, gap: float) -> bool:
    low, high = found.adjusted.low, found.adjusted.high
    return low is not None and high is not None and low <= -gap <= high


def main() -> None:
    rows = []
    for number, setting in enumerate(SETTINGS):
        row, first = [setting.title], []
        for turn, gap in enumerate(GAPS):
            seeds = np.arange(TABLES) + (2 * number + turn) * TABLES
            found = [adjusted(*simulate(setting, gap, int(seed))) for seed in seeds]
            row.append(f"{np.mean([covers(each, gap) for each in found]):.1%}")
            first += [each.parts[0].column == DRIVER for each in found]
        rows.append([*row, f"{np.mean(first):.1%}"])
    header = ["Rule", "Holds a gap of 0", "Holds a gap of 5 points", "Driver comes first"]
    publish("adjusted-gap-coverage", header, rows)
    large = simulate(Setting("", _curves, 50_000), 0.05, 0)
    print(f"50,000 rows: {timed(lambda: adjusted(*large))[1]:.2f} s")


if __name__ == "__main__":
    main()
