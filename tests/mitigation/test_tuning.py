import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from forsetiml.mitigation.preprocessing.reweighing import Reweighing
from forsetiml.mitigation.splitting import out_of_fold
from forsetiml.mitigation.tuning import Trial, choose, evaluate_trial, is_degenerate, tune
from tests.mitigation.planted import applicants, group_means, scored_rows, training_rows


def trial(skill, gap, degenerate=False):
    return Trial(error=1 - skill, skill=skill, gap=gap, degenerate=degenerate, cutoff=0.5)


@pytest.mark.parametrize(
    ("trials", "best"),
    [
        ([trial(0.6, 0.2), trial(0.5, 0.01), trial(0.55, 0.02)], 2),
        ([trial(0.6, 0.2), trial(0.7, 0.0, degenerate=True)], 0),
        ([trial(0.6, 0.2), trial(0.56, 0.05), trial(0.3, 0.03)], 1),
        ([trial(0.6, 0.03), trial(0.1, 0.0)], 0),
        ([trial(0.24, 0.44), trial(0.13, 0.12), trial(0.11, 0.09)], 1),
        ([trial(0.5, None), trial(0.6, None), trial(0.7, None, degenerate=True)], 1),
    ],
    ids=["within the limit", "degenerate", "trade-off", "all but collapsed", "costly", "no gap"],
)
def test_choice(trials, best):
    assert choose(trials, max_gap=0.02) == best


def test_one_decision_for_all_and_coin_tosses_are_degenerate():
    outcome = np.tile([0.0, 0.0, 1.0, 1.0], 250)
    assert is_degenerate(outcome, np.zeros(1000))
    assert is_degenerate(outcome, np.ones(1000))
    assert is_degenerate(outcome, np.tile([0.0, 1.0], 500))
    assert is_degenerate(outcome, outcome * (np.arange(1000) < 80))
    assert not is_degenerate(outcome, outcome * (np.arange(1000) < 120))


def test_a_trial_measures_kappa_and_the_gap():
    train, scores = scored_rows(2000, seed=0)
    found = evaluate_trial(Reweighing(), train, scores)
    assert found.skill == pytest.approx(cohen_kappa_score(train.outcome, scores >= 0.5))
    assert found.gap == pytest.approx(np.ptp(group_means(scores >= 0.5, train)))


@pytest.mark.parametrize("count", [400, 4400])
def test_no_row_is_scored_by_a_fit_that_saw_it(count):
    train = training_rows(applicants(count, seed=0))

    def fit_and_score(kept, held):
        assert not np.isin(held.draws, kept.draws).any()
        assert len(kept) + len(held) == count
        return held.draws

    tune(Reweighing(), train, [1, 2], lambda _, kept, held: fit_and_score(kept, held))
    np.testing.assert_array_equal(out_of_fold(train, fit_and_score, seed=0), train.draws)
