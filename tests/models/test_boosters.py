import numpy as np
import pandas as pd
import pytest

from forsetiml.models.boosters import held_out_chances
from forsetiml.models.gradient_boosting import XGBoost


@pytest.mark.parametrize("columns", [["amount", "job", "note"], ["note"]])
def test_held_out_chances_are_those_of_the_learner(columns):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "amount": np.where(random.random(300) < 0.1, np.nan, random.normal(size=300)),
            "job": pd.Categorical(random.choice(["cook", "clerk", None], 300)),
            "note": pd.Categorical([f"note {row}" for row in range(300)]),
        }
    )
    outcome = ((frame["amount"] > 0) ^ (frame["job"] == "cook")).to_numpy(float)[:200]
    learned, held, weights = frame[columns][:200], frame[columns][200:], random.uniform(1, 9, 200)
    [chances] = held_out_chances(learned, [outcome], weights, held, 9, {"max_depth": 3})
    learner = XGBoost(n_estimators=9, max_depth=3).fit(learned, outcome, weights)
    assert chances == pytest.approx(learner.predict_score(held), abs=1e-7)
