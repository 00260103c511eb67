import numpy as np
import pandas as pd
import pytest

from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.tables.roles.spec import Roles


@pytest.fixture(scope="session")
def applicants():
    """Group B's income is lower, and income drives the outcome."""
    random = np.random.default_rng(0)
    count = 3000
    group = random.choice(["A", "B"], count)
    income = random.normal(np.where(group == "A", 0.6, -0.6)).round(2)
    amount = (2 * income + random.normal(size=count)).round(2)
    return pd.DataFrame(
        {
            "group": group,
            "income": income,
            "noise": random.integers(0, 5, count),
            "job": random.choice(["clerk", "nurse", "smith"], count),
            "amount": amount,
            "loan": np.where(amount > 0, "granted", "refused"),
        }
    )


@pytest.fixture(scope="session")
def spec():
    roles = Roles(target="loan", favorable=["granted"], sensitive=["group"], ignore=["amount"])
    return ExperimentSpec(roles=roles, parameters={"n_estimators": 20, "max_depth": 3})
