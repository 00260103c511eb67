"""Simulated applicants for the tests of audits and their reports."""

import numpy as np
import pandas as pd

HOSTILE_NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "[bold]plain"]
OUTCOME = {"target": "repaid", "favorable": "yes"}
DECISION = {"decision": "approved", "favorable_decision": "yes"}
SCORE = {"score": "score", "favorable_score": "high"}
QUICK = {"scan": False, "proxies": False}


def words(flags):
    return np.where(flags, "yes", "no")


def applicants(rows=600, seed=0, names=("A", "B")):
    """Calibrated scores, lower for the first group, and decisions at a cutoff of 0.5."""
    rng = np.random.default_rng(seed)
    group = rng.choice(names, rows)
    income = rng.normal(0, 1, rows) - 0.8 * (group == names[0])
    score = (1 / (1 + np.exp(-1.5 * income - 0.5))).round(3)
    return pd.DataFrame(
        {
            "group": group,
            "sex": rng.choice(["F", "M"], rows),
            "income": income.round(2),
            "score": score,
            "approved": words(score >= 0.5),
            "repaid": words(rng.random(rows) < score),
        }
    )
