"""A synthetic lending table whose causal structure is known; docs/guides/data.md describes it."""

from functools import cache

import numpy as np
import pandas as pd
from scipy.special import expit

from forsetiml.schema import Floats
from forsetiml.tables.roles.spec import Roles

LENDING_NAME = "Lending sample"
LENDING_ROLES = Roles(
    target="loan_status",
    favorable=["approved"],
    sensitive=["gender"],
    unprivileged="Female",
    static=["age", "ethnicity", "region"],
    ignore=["model_score", "model_decision"],
)

_ROWS = 4_000
_SEED = 7


def simulate_lending(
    rows: int, seed: int, *, female: bool | None = None, treated_as_female: bool | None = None
) -> pd.DataFrame:
    """Applicants with no value missing.

    `female` sets everyone's gender, and `treated_as_female` only the gender that the loan officer
    sees. The same seed gives the same people, so differences between calls are causal effects.
    """
    rng = np.random.default_rng(seed)

    def noise(scale: float) -> Floats:
        return rng.normal(0, scale, rows)

    age = np.round(21 + 49 * rng.beta(2, 3, rows))
    urban = rng.random(rows) < 0.6
    ethnicity = rng.choice(["White", "Black", "Hispanic", "Asian"], rows, p=[0.55, 0.18, 0.17, 0.1])
    underpaid = np.isin(ethnicity, ["Black", "Hispanic"])
    # Women are a larger share of urban applicants, which makes the region a confounder.
    woman = rng.random(rows) < np.where(urban, 0.54, 0.3)
    if female is not None:
        woman = np.full(rows, female)
    seen_as_woman = woman if treated_as_female is None else np.full(rows, treated_as_female)

    years_employed = np.clip(np.round(0.35 * (age - 18) - 2.5 * woman + 2 + noise(3)), 0, None)
    thousands = 46 + 1.2 * years_employed + 9 * urban - 8 * woman - 7 * underpaid + noise(11)
    income = np.clip(np.round(thousands * 1000, -2), 9000, None)
    credit_score = np.clip(np.round(560 + 0.0014 * income + 0.9 * age + noise(45)), 300, 850)
    loan_amount = np.clip(np.round(7000 + 0.2 * income + noise(5000), -2), 1000, None)
    retail_share = np.clip(np.round(0.3 + 0.17 * woman + noise(0.09), 2), 0, 1)
    purpose = rng.choice(["car", "home", "education", "business"], rows, p=[0.35, 0.3, 0.15, 0.2])

    merit = (
        0.055 * (income / 1000 - 56)
        + 0.018 * (credit_score - 675)
        - 0.09 * (loan_amount / 1000 - 18)
    )
    approved = rng.random(rows) < expit(0.6 + merit + 0.6 * urban - 0.7 * seen_as_woman)
    # The lender's existing model never sees gender, but it leans on the proxy.
    score = expit(0.6 + 0.9 * merit - 3 * (retail_share - 0.38) + noise(0.4)).round(3)
    return pd.DataFrame(
        {
            "applicant_id": [f"A{number:05d}" for number in range(1, rows + 1)],
            "gender": np.where(woman, "Female", "Male"),
            "ethnicity": ethnicity,
            "age": age,
            "region": np.where(urban, "urban", "rural"),
            "years_employed": years_employed,
            "income": income,
            "credit_score": credit_score,
            "loan_amount": loan_amount,
            "purpose": purpose,
            "retail_share": retail_share,
            "model_score": score,
            "model_decision": np.where(score >= 0.5, "approved", "denied"),
            "loan_status": np.where(approved, "approved", "denied"),
        }
    )


@cache
def lending_sample() -> bytes:
    """The sample as CSV, with a few values missing completely at random."""
    frame = simulate_lending(_ROWS, _SEED)
    rng = np.random.default_rng(_SEED + 1)
    for name, share in (("years_employed", 0.02), ("credit_score", 0.01), ("purpose", 0.015)):
        frame[name] = frame[name].mask(rng.random(_ROWS) < share)
    return frame.to_csv(index=False, float_format="%g", lineterminator="\n").encode()
