import pandas as pd
import pytest

from forsetiml.knowledge.base_rates import base_rates
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.recommender import advise
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles

BOTH = Intent(goals=["sufficiency", "independence"])


def rates_of(size, good_in_a, good_in_b, favorable="good"):
    outcomes = [
        "good" if row < good else "bad" for good in (good_in_a, good_in_b) for row in range(size)
    ]
    frame = pd.DataFrame({"group": ["A"] * size + ["B"] * size, "outcome": outcomes})
    roles = Roles(target="outcome", favorable=[favorable], sensitive=["group"])
    return base_rates(prepare(table_from_frame(frame), roles))


@pytest.mark.parametrize(
    ("counts", "applies"),
    [((1000, 300, 600), "yes"), ((5000, 2500, 2510), "no"), ((40, 18, 22), "unsure")],
)
def test_the_users_base_rates_decide_whether_goals_conflict(embedded, counts, applies):
    (conflict,) = advise(embedded, BOTH, rates_of(*counts)).goal_conflicts
    assert [goal.id for goal in conflict.goals] == BOTH.goals
    assert conflict.applies == applies


@pytest.mark.parametrize(
    ("favorable", "shown"),
    [("good", "30.0% of “A” and 60.0% of “B”"), ("bad", "40.0% of “B” and 70.0% of “A”")],
)
def test_the_warning_quotes_the_favorable_rates(embedded, favorable, shown):
    (conflict,) = advise(embedded, BOTH, rates_of(1000, 300, 600, favorable)).goal_conflicts
    assert shown in conflict.evidence


@pytest.mark.parametrize(
    ("unit", "shown"),
    [(1, "30,050 for “A” and 45,050 for “B”"), (1e-7, "0.003 for “A” and 0.005 for “B”")],
)
def test_regression_compares_the_outcomes_themselves(embedded, unit, shown):
    pay = [30_000 + row % 100 for row in range(200)] + [45_000 + row % 100 for row in range(200)]
    frame = pd.DataFrame({"group": ["A"] * 200 + ["B"] * 200, "pay": pay})
    frame["pay"] *= unit
    roles = Roles(problem="regression", target="pay", sensitive=["group"])
    rates = base_rates(prepare(table_from_frame(frame), roles))
    intent = BOTH.model_copy(update={"problem": "regression"})
    (conflict,) = advise(embedded, intent, rates).goal_conflicts
    assert conflict.applies == "yes"
    assert shown in conflict.evidence


@pytest.mark.parametrize(
    ("goals", "pairs"),
    [(["independence", "separation", "sufficiency"], 3), (["independence", "loss", "causal"], 0)],
)
def test_without_data_each_exclusive_pair_is_a_possible_conflict(embedded, goals, pairs):
    conflicts = advise(embedded, Intent(goals=goals)).goal_conflicts
    assert [conflict.applies for conflict in conflicts] == ["unsure"] * pairs
