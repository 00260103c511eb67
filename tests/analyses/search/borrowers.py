"""Invented loans with an existing score and a date."""

import numpy as np
import pandas as pd
from scipy.special import expit


def borrowers(rows, seed):
    """The existing points lean on the district, which tracks the group and says little else."""
    random = np.random.default_rng(seed)
    group = random.choice(["A", "B"], rows)
    income, savings, hobby = random.normal(size=(3, rows))
    district = random.normal(size=rows) + 2 * (group == "A") - 1
    repaid = random.random(rows) < expit(1.5 * income + savings + 0.4 * district)
    points = 500 + 40 * (1.5 * income + savings + 0.9 * district)
    days = pd.Timestamp("2025-01-01") + pd.to_timedelta(random.integers(500, size=rows), "D")
    columns = {"income": income, "savings": savings, "hobby": hobby, "district": district}
    return (
        pd.DataFrame(columns)
        .round(3)
        .assign(
            group=group,
            points=points.round(1),
            applied=days.strftime("%Y-%m-%d"),
            repaid=np.where(repaid, "yes", "no"),
        )
    )
