"""How often the subgroup scan raises a false alarm, and how often it finds a planted subgroup."""

import numpy as np
import pandas as pd

from benchmarks.harness import publish
from forsetiml.analyses.audit.excerpt import split_halves
from forsetiml.analyses.audit.parts.scan import Scan, Subgroup, scan_subgroups
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.schema import Floats, ProblemKind

NOISE_TABLES = 300
PLANTED_TABLES = 100
PLANTED_COLUMNS = {"sex", "region", "age"}


def people(rng: np.random.Generator, rows: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "sex": pd.Categorical(rng.choice(["F", "M"], rows)),
            "region": pd.Categorical(rng.choice(["north", "south", "east", "west"], rows)),
            "job": pd.Categorical(rng.choice(list("abcdefgh"), rows)),
            "age": rng.integers(20, 60, rows).astype(float),
            "income": rng.lognormal(10, 1, rows),
        }
    )


def flips(rng: np.random.Generator, chance: float | Floats, rows: int) -> Floats:
    return (rng.random(rows) < chance).astype(float)


def scan(columns: pd.DataFrame, kind: ProblemKind = "classification", **judged: Floats) -> Scan:
    observations = Observations(
        kind, pd.Categorical(columns["sex"]), judged.get("outcome"), judged["decisions"]
    )
    halves = split_halves(columns, observations, seed=0)
    return scan_subgroups(columns, ["sex"], GroupedRows(observations), halves)


def on_noise(seed: int, rate: float) -> list[Subgroup]:
    rng = np.random.default_rng(seed)
    return scan(
        people(rng, 1000), decisions=flips(rng, rate, 1000), outcome=flips(rng, 0.5, 1000)
    ).subgroups


def on_planted(seed: int, rows: int) -> list[Subgroup]:
    """About 5% of the people are selected at a rate of 0.25, and all others at 0.6."""
    rng = np.random.default_rng(seed)
    columns = people(rng, rows)
    planted = (columns["sex"] == "F") & (columns["region"] == "north") & (columns["age"] > 44)
    return scan(columns, decisions=flips(rng, np.where(planted, 0.25, 0.6), rows)).subgroups


def main() -> None:
    lines = []
    for rate in (0.5, 0.03):
        alarms = sum(bool(on_noise(seed, rate)) for seed in range(NOISE_TABLES))
        lines.append([f"Noise, {rate:.0%} selected", "1,000", f"{alarms} of {NOISE_TABLES}", ""])
    for rows in (2000, 4000, 8000):
        found = [first for seed in range(PLANTED_TABLES) for first in on_planted(seed, rows)[:1]]
        exact = sum({each.column for each in one.conditions} == PLANTED_COLUMNS for one in found)
        lines.append(["Planted", f"{rows:,}", f"{len(found)} of {PLANTED_TABLES}", str(exact)])
    header = ["Tables", "Rows", "A subgroup is reported", "With exactly the planted columns"]
    publish("subgroup-scan", header, lines)


if __name__ == "__main__":
    main()
