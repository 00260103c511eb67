import pytest

from forsetiml.analyses.experiment.ranking import rank
from forsetiml.analyses.experiment.summary import RunSummary
from forsetiml.errors import InputError


def run(name, accuracy, parity, flags=(), key="same"):
    criteria = {"accuracy": accuracy, "statistical_parity": parity}
    return RunSummary.model_construct(id=name, flags=flags, criteria=criteria, comparable_key=key)


def order(runs, **weights):
    return [[ranked.run.id for ranked in group] for group in rank(runs, weights).groups]


def test_the_score_is_the_weighted_mean():
    [[ranked]] = rank([run("a", 0.9, 0.5)], {"accuracy": 3, "statistical_parity": 1}).groups
    assert ranked.score == pytest.approx(0.8)


def test_the_weights_decide_the_order():
    runs = [run("accurate", 0.9, 0.4), run("even", 0.8, 0.9)]
    assert order(runs, accuracy=10, statistical_parity=1) == [["accurate", "even"]]
    assert order(runs, accuracy=1, statistical_parity=1) == [["even", "accurate"]]


def test_an_undefined_criterion_counts_as_the_worst():
    runs = [run("undefined", 0.9, None), run("poor", 0.9, 0.01)]
    [[first, last]] = rank(runs, {"accuracy": 1, "statistical_parity": 1}).groups
    assert (first.run.id, last.undefined) == ("poor", ["statistical_parity"])


def test_a_degenerate_run_ranks_last():
    runs = [run("collapsed", 0.76, 1.0, ["degenerate"]), run("useful", 0.87, 0.3)]
    assert order(runs, statistical_parity=1) == [["useful", "collapsed"]]


def test_runs_on_other_rows_are_ranked_apart():
    runs = [run("a", 0.7, 1), run("elsewhere", 0.9, 1, key="other"), run("b", 0.8, 1)]
    assert order(runs, accuracy=1) == [["b", "a"], ["elsewhere"]]


def test_equal_runs_share_a_rank():
    [group] = rank([run("a", 0.8, 1), run("b", 0.8, 1), run("c", 0.7, 1)], {"accuracy": 1}).groups
    assert [ranked.rank for ranked in group] == [1, 1, 3]


def test_all_weights_at_zero_is_an_error():
    with pytest.raises(InputError, match="weight above 0"):
        rank([run("a", 0.8, 1)], {"accuracy": 0})


def test_only_unbeaten_runs_are_pareto_optimal():
    runs = [run("accurate", 0.9, 0.4), run("even", 0.8, 0.9), run("beaten", 0.8, 0.5)]
    runs += [run("twin", 0.8, 0.9), run("collapsed", 0.95, 1.0, ["degenerate"])]
    [group] = rank(runs, {"accuracy": 1, "statistical_parity": 1}).groups
    assert {one.run.id for one in group if one.pareto_optimal} == {"accurate", "even", "twin"}


def test_a_close_lead_is_unstable_and_tips_at_the_stated_weight():
    runs = [run("accurate", 0.9, 0.7), run("even", 0.8, 0.8)]
    [stability] = rank(runs, {"accuracy": 11, "statistical_parity": 10}).stability
    # It loses where 11 u < 10 v, for u and v uniform on [0.8, 1.2]: a triangle in that square.
    losing = (1.2 / 1.1 - 0.8) * (1.2 - 0.88) / 2 / 0.16
    assert stability.top_shares["accurate"] == pytest.approx(1 - losing, abs=0.03)
    assert (stability.tipping.criterion, stability.tipping.run_id) == ("accuracy", "even")
    assert stability.tipping.weight == pytest.approx(10)


def test_a_run_that_is_best_in_everything_cannot_be_dislodged():
    runs = [run("best", 0.9, 0.9), run("other", 0.8, 0.9), run("alone", 0.5, 0.5, key="other")]
    firm, alone = rank(runs, {"accuracy": 1, "statistical_parity": 5}).stability
    assert (firm.top_shares, firm.tipping, alone) == ({"best": 1, "other": 0}, None, None)
