"""An audit of a million rows with 200 segments and 36 months, beside the plain one."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

import forsetiml
from benchmarks.harness import publish, timed

ROWS, SEGMENTS, MONTHS = 1_000_000, 200, 36
ROLES: dict[str, Any] = {"decision": "approved", "favorable_decision": "yes", "sensitive": "sex"}


def applications() -> pd.DataFrame:
    """Women's odds fall in the last two months, so the change's source is traced too."""
    rng = np.random.default_rng(0)
    days = pd.date_range("2024-01-01", periods=365 * MONTHS // 12)
    day, woman, income = (
        rng.integers(len(days), size=ROWS),
        rng.random(ROWS) < 0.5,
        rng.normal(size=ROWS),
    )
    chance = expit(income - 1 - 0.6 * (woman & (day >= len(days) - 60)))
    return pd.DataFrame(
        {
            "applied": pd.Categorical.from_codes(day, days.strftime("%Y-%m-%d")),
            "branch": pd.Categorical.from_codes(
                rng.integers(SEGMENTS, size=ROWS), pd.Index([f"B{at}" for at in range(SEGMENTS)])
            ),
            "sex": pd.Categorical(np.where(woman, "F", "M")),
            "income": (50 + 10 * income).round(1),
            "approved": pd.Categorical(np.where(rng.random(ROWS) < chance, "yes", "no")),
        }
    )


def main() -> None:
    frame, lines = applications(), []
    forsetiml.audit(frame.head(5000), **ROLES)  # loads the libraries
    for name, explores in (("All parts", True), ("No scan or proxies", False)):
        audit = partial(forsetiml.audit, frame, scan=explores, proxies=explores, **ROLES)
        _, plain = timed(audit)
        result, sliced = timed(partial(audit, within="branch", time="applied"))
        assert (len(result.segments.rows), len(result.periods.rows)) == (SEGMENTS, MONTHS)
        assert result.change
        lines.append([name, f"{plain:.1f}", f"{sliced:.1f}", f"{sliced / plain:.2f}"])
    header = ["Audit", "Plain, CPU seconds", "With segments and months", "Ratio"]
    publish("breakdowns-speed", header, lines)


if __name__ == "__main__":
    main()
