import numpy as np
import pandas as pd

from forsetiml.tables.roles.spec import Roles

KEYWORDS = {"target": "repaid", "favorable": ["yes"], "sensitive": ["sex"]}
ROLES = Roles(**KEYWORDS)


def applicants(rows=900, seed=0):
    """The outcome is linear in skill, which is higher for men, so a linear model does best."""
    rng = np.random.default_rng(seed)
    male = rng.random(rows) < 0.5
    skill = rng.normal(size=rows) + 1.2 * male - 0.6
    return pd.DataFrame(
        {
            "sex": np.where(male, "M", "F"),
            "skill": skill.round(3),
            "trade": np.where(male == (rng.random(rows) < 0.95), "building", "care"),
            "noise": rng.normal(size=rows).round(3),
            "repaid": np.where(rng.logistic(size=rows) < 2 * skill, "yes", "no"),
        }
    )
