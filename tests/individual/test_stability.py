import numpy as np
import pytest
from scipy.spatial.distance import cdist

from forsetiml.individual.stability import individual_metrics
from tests.individual.cohorts import cohort, workers

FRAME = workers(600)
NUMBERS = ["age", "hours", "rate"]
SLOPES = np.array([0.001, 0.01, 0.2])


def measure(run, distance="gower"):
    rows = run.rows(run.test)
    return individual_metrics(
        run.decider, rows, run.decisions, run.scores, sensitive=["sex"], distance=distance
    )


@pytest.fixture(scope="module")
def linear():
    return cohort(lambda x: x[NUMBERS] @ SLOPES, frame=FRAME)


@pytest.mark.parametrize("distance", ["gower", "manhattan", "euclidean", "mahalanobis"])
def test_a_linear_model_has_the_sensitivity_of_its_dual_norm(linear, distance):
    tested = FRAME.iloc[linear.test][NUMBERS]
    expected = {
        "gower": 0.05 * (SLOPES * (tested.max() - tested.min())).max(),
        "manhattan": 0.25 * (SLOPES * tested.std(ddof=0)).max(),
        "euclidean": 0.25 * np.linalg.norm(SLOPES * tested.std(ddof=0)),
        "mahalanobis": 0.25 * np.sqrt(SLOPES @ tested.cov(ddof=0) @ SLOPES),
    }
    assert measure(linear, distance)["sensitivity"].value == pytest.approx(expected[distance])


def test_local_lipschitz_matches_the_whole_matrix(linear):
    tested = FRAME.iloc[linear.test]
    scaled = tested[NUMBERS] / (tested[NUMBERS].max() - tested[NUMBERS].min())
    jobs = tested.job.to_numpy(object)
    apart = (cdist(scaled, scaled, "cityblock") + (jobs[:, None] != jobs)) / 4
    apart[apart == 0] = np.inf
    slopes = np.abs(linear.scores[:, None] - linear.scores) / apart
    near = apart <= np.sort(apart)[:, [4]] + 1e-9
    found = measure(linear)["local_lipschitz"]
    assert found.value == pytest.approx((slopes * near).max(axis=1).mean())
    assert found.low < found.value < found.high


def test_a_draw_is_not_mistaken_for_a_slope():
    run = cohort(lambda x: x.hours / 80, "calibrated_equalized_odds", frame=FRAME)
    run.decider.score_rows = lambda rows: rows.draws
    run.scores[:] = run.rows(run.test).draws
    found = measure(run)
    assert (found["sensitivity"].value, found["local_lipschitz"].value) == (0, 0)


def test_categories_alone_have_no_sensitivity_and_equal_rows_are_no_neighbors():
    frame = FRAME[["sex", "job", "pay", "hired"]]
    found = measure(cohort(lambda x: 0.3 * (x.job == "nurse"), frame=frame, static=[]))
    assert found["sensitivity"].value is None
    assert "No numeric feature" in found["sensitivity"].reason
    assert found["local_lipschitz"].value == pytest.approx(0.3)
