"""Data that strains a layout: long names, twelve groups, and values that are not defined."""

import numpy as np
import pandas as pd

MARKUP = "<img src=x onerror=alert(1)>"
NEVER_APPROVED = "Returning residents without a domestic credit file"
GROUP_SIZES = {
    "Applicants whose self-described background did not fit any of the listed categories": 150,
    "American Indian or Alaska Native (not Hispanic or Latino)": 150,
    "Native Hawaiian or other Pacific Islander": 150,
    "Black or African American": 160,
    "Hispanic or Latino": 160,
    "White": 220,
    MARKUP: 60,
    "=1+1": 60,
    "{a|b}": 50,
    "Middle Eastern or North African": 25,
    NEVER_APPROVED: 20,
    "Two or more": 6,
}
GROUP = "self_described_ethnic_or_national_background"
INCOME = "verified_gross_annual_household_income_before_tax"
MONTHS = "months_since_the_most_recent_delinquency_on_any_revolving_or_installment_account"
PURPOSE = "Stated purpose of the loan (as entered by the branch)"
OUTCOME = "repaid_in_full_within_the_agreed_term"
SCORE = "incumbent_underwriting_model_probability_v2"
LIMIT = "credit_limit_granted_at_origination_in_dollars"
FAVORABLE, UNFAVORABLE = "Repaid in full and on time", "Defaulted or charged off"

ROLES = {
    "target": OUTCOME,
    "favorable": [FAVORABLE],
    "sensitive": [GROUP],
    "score": SCORE,
    "favorable_score": "high",
    "static": ["age"],
    "ignore": [LIMIT, "sex"],
}
REGRESSION_ROLES = {
    "problem": "regression",
    "target": LIMIT,
    "sensitive": [GROUP],
    "ignore": [OUTCOME, SCORE, "sex"],
}


def awkward_frame():
    draw = np.random.default_rng(0)
    group = draw.permutation(np.repeat(list(GROUP_SIZES), list(GROUP_SIZES.values())))
    rows = len(group)
    advantage = pd.Series(group).map({name: at % 6 for at, name in enumerate(GROUP_SIZES)})
    income = draw.normal(46_000 + 3_000 * advantage, 10_000).round(2)
    months = draw.integers(0, 60, rows)
    merit = (income - 52_000) / 9_000 + (months - 30) / 25
    repaid = (merit + draw.logistic(0, 0.6, rows) > 0) & (group != NEVER_APPROVED)
    purposes = ["Consolidation of existing unsecured consumer debt", "Car", "Home improvement"]
    return pd.DataFrame(
        {
            GROUP: group,
            "sex": draw.choice(["Female", "Male"], rows),
            "age": draw.integers(20, 70, rows),
            INCOME: income,
            MONTHS: pd.Series(months, dtype="Int64").mask(draw.random(rows) < 0.03),
            PURPOSE: draw.choice(purposes, rows),
            SCORE: (1 / (1 + np.exp(-merit))).round(4),
            LIMIT: (income / 4 + draw.normal(0, 1_500, rows)).round(),
            OUTCOME: np.where(repaid, FAVORABLE, UNFAVORABLE),
        }
    )
