import numpy as np
import pytest

from forsetiml.errors import InputError
from forsetiml.individual.filtering import PeopleQuery, find_people
from forsetiml.individual.inspection import RowEdit, edit_row, inspect_row
from forsetiml.individual.pairs import similar_pairs
from forsetiml.individual.people_map import draw_map
from forsetiml.models.gradient_boosting import XGBoost
from tests.individual.cohorts import cohort, workers

FRAME = workers(250)
FRAME.loc[1, "hired"] = None


@pytest.fixture(scope="module")
def linear():
    return cohort(lambda x: (x.hours.fillna(0) + 20 * x.rate) / 100.5, frame=FRAME)


def gower(run, row):
    tested = FRAME.iloc[run.problem.positions[run.test]]
    numbers = tested[["age", "hours", "rate"]]
    sizes = (numbers - FRAME[numbers.columns].loc[row]).abs() / (numbers.max() - numbers.min())
    return (sizes.sum(axis=1) + (tested.job != FRAME.job[row])) / 4


def test_a_row_is_named_by_its_place_in_the_file(linear):
    row = int(linear.problem.positions[linear.test[5]])
    found = inspect_row(linear, row)
    assert found.tested
    assert found.cells["hours"] == str(FRAME.hours[row])
    nearest = gower(linear, row).drop(row).nsmallest(5)
    assert {n.row: n.distance for n in found.neighbors} == pytest.approx(dict(nearest))
    for absent, reason in ((1, "no outcome"), (250, "has 250"), (-1, "has 250")):
        with pytest.raises(InputError, match=reason):
            inspect_row(linear, absent)


def test_the_drivers_of_a_linear_model_are_its_terms(linear):
    found = inspect_row(linear, 0)
    means = linear.problem.features.iloc[linear.train][["hours", "rate"]].mean()
    terms = (FRAME[means.index].loc[0] - means) * [1, 20] / 100.5
    shares = {driver.column: driver.contribution for driver in found.drivers.columns}
    assert shares == pytest.approx({"age": 0, "job": 0, **terms})
    assert found.drivers.typical_score + sum(shares.values()) == pytest.approx(found.result.score)


def test_an_edit_is_scored_at_once(linear):
    edited = edit_row(linear, 0, RowEdit(changes={"hours": 60, "rate": 0.5, "job": "pilot"}))
    assert (edited.result.score, edited.result.favorable) == (pytest.approx(70 / 100.5), True)
    assert edited.unseen == ["job"]
    blank = edit_row(linear, 0, RowEdit(changes={"hours": None, "job": None, "rate": 1}))
    assert blank.result.score == pytest.approx(20 / 100.5)
    with pytest.raises(InputError, match="takes a number"):
        edit_row(linear, 0, RowEdit(changes={"hours": "many"}))


def test_an_edit_can_change_the_group_and_keeps_the_draw():
    roles = {"sensitive": ["age"], "cuts": {"age": [40]}, "categorical": ["hours"], "static": []}
    run = cohort(XGBoost(n_estimators=5), "equalized_odds", frame=FRAME, **roles)
    run.decider.chances_ = {0: np.array([0.5, 0.5]), 1: np.array([1.0, 1.0])}
    young = [edit_row(run, 0, RowEdit(changes={"age": 20, "rate": at / 9})) for at in range(9)]
    assert len({edited.result.favorable for edited in young}) == 1
    assert (young[0].group, young[0].result.chance, young[0].unseen) == ("<=40", 0.5, [])
    assert edit_row(run, 0, RowEdit(changes={"age": 41})).result.chance == 1


def test_a_batch_method_shows_its_test_decision_and_none_for_an_edit():
    run = cohort(lambda x: x.hours / 80, "deterministic_reranking", frame=FRAME)
    row = int(run.problem.positions[run.test[run.decisions.argmax()]])
    assert inspect_row(run, row).result.favorable is True
    assert edit_row(run, row, RowEdit(changes={"hours": 60})).result.favorable is None


def test_filters_combine(linear):
    filters = [{"column": "job", "category": "Nurse"}, {"column": "age", "low": 30, "high": 60}]
    found = find_people(linear, PeopleQuery(filters=filters, favorable=False, offset=1, limit=3))
    tested = FRAME.iloc[np.sort(linear.problem.positions[linear.test])]
    expected = tested.query("job == 'nurse' and 30 <= age <= 60 and hours + 20 * rate < 50.25")
    assert found.total == len(expected)
    assert [person.row for person in found.people] == list(expected.index[1:4])


def test_the_first_pair_is_the_closest_with_different_decisions(linear):
    pairs = similar_pairs(linear).pairs
    approved = linear.problem.positions[linear.test[linear.decisions == 1]]
    least = min(gower(linear, row).drop(approved).min() for row in approved)
    assert pairs[0].distance == pytest.approx(least)
    assert all(pair.higher.result.favorable > pair.lower.result.favorable for pair in pairs)


def test_the_map_finds_planted_clusters_and_names_them():
    frame = workers(600).drop(columns=["age", "rate"])
    frame["job"] = np.resize(["clerk", "nurse", "smith"], 600)
    frame["hours"] = frame.job.map({"clerk": 10, "nurse": 40, "smith": 70}) + frame.hours % 5
    run = cohort(lambda x: x.hours, frame=frame, problem="regression", static=[])
    drawn = draw_map(run, most_points=90)
    assert (len(drawn.points), drawn.test_rows, len(drawn.clusters)) == (90, len(run.test), 3)
    for point in drawn.points:
        traits = " ".join(drawn.clusters[point.cluster].traits)
        assert f"job is {frame.job[point.row]} (100%" in traits
        others = (other for other in drawn.points if other is not point)
        nearest = min(others, key=lambda other: np.hypot(other.x - point.x, other.y - point.y))
        assert nearest.cluster == point.cluster
    for pair in drawn.similar.pairs:
        assert pair.higher.result.score - pair.lower.result.score > drawn.similar.least_difference
