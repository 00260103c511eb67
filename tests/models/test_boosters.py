import numpy as np
import pandas as pd
import pytest

from forsetiml.models import boosters
from forsetiml.models.boosters import BoostedRows, ValidatedBoosting, held_out_chances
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


def test_validation_scores_held_rows_as_the_finished_trees_do(monkeypatch):
    """Whether or not the table counts as large, and with a category that only they hold."""
    random = np.random.default_rng(0)
    codes = np.column_stack([random.normal(size=400), random.integers(6, size=400)])
    outcome = 1.0 * (codes[:, 0] + 2 * (codes[:, 1] == 5) > random.normal(1, 1, 400))
    codes[-20:, 1] = 6
    rows = BoostedRows(codes.astype(np.float32), outcome, np.ones(400), np.array([False, True]))

    def errors():
        kept, held = rows.take(np.arange(300)), rows.take(np.arange(300, 400))
        boosting = ValidatedBoosting(kept, held, {"objective": "binary:logistic"}, "mean")
        boosting.grow(10)
        decided = boosting.booster.inplace_predict(held.codes)
        assert boosting.errors() == pytest.approx((decided - held.outcome) ** 2)
        return boosting.errors().tolist()

    small = errors()
    monkeypatch.setattr(boosters, "_MOST_UNBINNED_CELLS", 0)
    assert errors() == small
