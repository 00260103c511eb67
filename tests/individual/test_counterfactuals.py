import numpy as np
import pytest

from forsetiml.causal.spec import CausalSpec
from forsetiml.individual.counterfactuals import CausalKnowledge, Counterfactuals
from tests.individual.cohorts import cohort, workers

FRAME = workers()


def moved(run, **spec):
    return Counterfactuals(run, CausalKnowledge(spec=CausalSpec(**spec), static=["age"]))


@pytest.fixture(scope="module")
def blind():
    return cohort(lambda x: x.hours / 79)


def test_a_blind_model_passes_alone_and_fails_through_the_mediator(blind):
    counterfactuals = moved(blind)
    women, men = counterfactuals.flip_shares().groups
    assert not blind.sees_group
    for group in (women, men):
        assert (group.alone.change.value, group.alone.change.high) == (0, None)
        assert group.carried.change.low < 10 / 41 < group.carried.change.high
    assert (women.to, women.carried.lost, men.to, men.carried.gained) == ("M", 0, "F", 0)

    row = FRAME.query("sex == 'F' and hours == 35").index[0]
    one = counterfactuals.of_row(row)
    assert (one.alone.changes, one.alone.result) == ({"sex": "M"}, one.actual)
    assert one.carried.changes == {"sex": "M", "hours": pytest.approx(45, abs=3)}
    assert (one.actual.favorable, one.carried.result.favorable) == (False, True)


@pytest.mark.parametrize(
    "spec",
    [
        {"removed": [{"source": "sex", "target": "hours"}]},
        {"constraints": {"tiers": [["hours"], ["sex", "rate", "job"]]}},
        {"constraints": {"omitted": ["hours"]}},
    ],
)
def test_a_column_that_the_user_cut_off_is_held(blind, spec):
    counterfactuals = moved(blind, **spec)
    assert "hours" in counterfactuals.of_row(0).held
    assert [group.carried.change.value for group in counterfactuals.flip_shares().groups] == [0, 0]


def test_a_model_that_reads_the_group_fails_alone():
    run = cohort(lambda x: (x.rate + 0.2 * (x.sex == "M")) / 1.21, use_sensitive=True)
    tested = FRAME.iloc[run.test]
    expected = tested.rate.between(0.405, 0.605).groupby(tested.sex).mean()
    shares = [group.alone.change.value for group in moved(run).flip_shares().groups]
    assert shares == pytest.approx(list(expected))


def test_the_draw_is_held():
    run = cohort(lambda x: x.hours / 80, "equalized_odds")
    run.decider.chances_ = dict.fromkeys((0, 1), np.array([0.5, 0.5]))
    assert [group.carried.change.value for group in moved(run).flip_shares().groups] == [0, 0]


def test_regression_with_three_groups_and_a_tiny_one():
    frame = workers(groups=("F", "M", "X"))
    frame.loc[:11, "sex"] = "tiny"
    counterfactuals = moved(cohort(lambda x: x.hours, frame=frame, problem="regression"))
    groups = {group.group: group.carried.change for group in counterfactuals.flip_shares().groups}
    assert [groups[name].value for name in "FX"] == pytest.approx([10, 10], abs=1.5)
    assert "under 30 rows" in groups["tiny"].reason
    one = counterfactuals.of_row(0, "X")
    assert (one.alone.changes, one.carried) == ({"sex": "X"}, None)


def test_a_batch_method_has_scores_and_no_flips():
    counterfactuals = moved(cohort(lambda x: x.hours / 80, "deterministic_reranking"))
    assert counterfactuals.of_row(0).carried.result.favorable is None
    assert "whole batch" in counterfactuals.flip_shares().groups[0].alone.change.reason
