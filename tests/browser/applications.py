"""Invented loan applications: people who apply again, sampling weights, and withdrawals."""

import numpy as np
import pandas as pd

_PEOPLE = 1_500
ROLES = {"target": "status", "favorable": ["approved"], "sensitive": ["sex"]}


def applications():
    """Women withdraw more often, and their rejections were sampled more thinly."""
    draw = np.random.default_rng(0)
    sex = draw.choice(["Female", "Male"], _PEOPLE)
    income = draw.normal(np.where(sex == "Female", 46, 54), 10)
    person = np.repeat(np.arange(_PEOPLE), draw.integers(1, 5, _PEOPLE))
    rows, female = len(person), sex[person] == "Female"
    debt = draw.uniform(0, 30, rows)
    merit = (income[person] - 50) / 6 - (debt - 15) / 10
    approved = merit + draw.logistic(0, 0.7, rows) > 0
    status = np.where(approved, "approved", "denied").astype(object)
    status[draw.random(rows) < np.where(female, 0.2, 0.05)] = "withdrawn"
    return pd.DataFrame(
        {
            "applicant_id": [f"P{number:04}" for number in person],
            "sex": sex[person],
            "region": draw.choice(["North", "South", "West"], _PEOPLE)[person],
            "income": income[person].round(1),
            "debt": debt.round(1),
            "sample_weight": draw.integers(1, 4, rows) * np.where(female & ~approved, 2, 1),
            "status": status,
        }
    )
