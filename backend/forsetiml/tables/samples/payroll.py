"""A synthetic payroll whose true gap is known; docs/guides/pay.md describes it."""

from functools import cache

import numpy as np
import pandas as pd

from forsetiml.tables.roles.spec import Roles

PAYROLL_NAME = "Payroll sample"
PAYROLL_ROLES = Roles(
    problem="regression",
    target="salary",
    sensitive=["gender"],
    reference=["Male"],
    legitimate=["job", "level", "years_of_service", "location"],
    ignore=["bonus"],
)

_PENALTY = 0.06
_ROWS = 1_500
_SEED = 7
_FULL_TIME = 2_080
_JOBS = pd.DataFrame(
    [
        ("Engineering", 58_000, 0.15, 0.33),
        ("Finance", 52_000, 0.14, 0.12),
        ("Sales", 46_000, 0.18, 0.22),
        ("Operations", 40_000, 0.23, 0.21),
        ("Support", 35_000, 0.30, 0.12),
    ],
    columns=["name", "salary", "of_women", "of_men"],
)


def simulate_payroll(rows: int, seed: int, penalty: float = _PENALTY) -> pd.DataFrame:
    """By the hour, a woman is paid `penalty` less than a man like her."""
    rng = np.random.default_rng(seed)
    woman = rng.random(rows) < 0.46
    jobs = [rng.choice(len(_JOBS), rows, p=_JOBS[shares]) for shares in ("of_women", "of_men")]
    job = _JOBS.iloc[np.where(woman, *jobs)]
    years = np.round(rng.gamma(2, np.where(woman, 3.2, 4)), 1)
    level = 1 + rng.binomial(4, np.clip(0.18 + 0.018 * years - 0.05 * woman, 0, 0.9))
    capital = rng.random(rows) < 0.4
    part_time = rng.random(rows) < np.where(woman, 0.2, 0.06)
    hours = _FULL_TIME * np.where(part_time, rng.choice([0.6, 0.8], rows), 1)
    merit = 0.16 * (level - 1) + 0.18 * (1 - np.exp(-years / 7)) + 0.08 * capital
    full_time = job.salary.to_numpy() * np.exp(merit + rng.normal(0, 0.06, rows))
    salary = np.round(full_time * (1 - penalty * woman) * hours / _FULL_TIME)
    rewarded = rng.random(rows) < 0.3 + 0.12 * level
    return pd.DataFrame(
        {
            "employee_id": [f"E{number:04d}" for number in range(1, rows + 1)],
            "gender": np.where(woman, "Female", "Male"),
            "job": job.name.to_numpy(),
            "level": level,
            "years_of_service": years,
            "location": np.where(capital, "capital", "regions"),
            "hours": hours,
            "salary": salary,
            "bonus": np.round(rewarded * salary * 0.04 * level * rng.lognormal(0, 0.3, rows), -1),
        }
    )


@cache
def payroll_sample() -> bytes:
    frame = simulate_payroll(_ROWS, _SEED)
    return frame.to_csv(index=False, float_format="%g", lineterminator="\n").encode()
