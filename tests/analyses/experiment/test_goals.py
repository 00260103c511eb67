"""Runs are judged by the goal that the user chose."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import forsetiml

SHIFT = 1.0
ROLES = {"target": "loan", "favorable": "yes", "sensitive": "group", "model": "logistic_regression"}


@pytest.fixture(scope="module")
def people():
    """The group moves income by SHIFT and leaves skill alone. Each decides one outcome."""
    random = np.random.default_rng(0)
    group = random.choice(["A", "B"], 4000)
    income = random.normal(np.where(group == "A", SHIFT, -SHIFT) / 2)
    return pd.DataFrame({"group": group, "income": income, "skill": random.normal(size=4000)})


def decided_by(people, column, **settings):
    noise = np.random.default_rng(1).normal(0, 0.5, len(people))
    loan = np.where(people[column] + noise > 0, "yes", "no")
    return forsetiml.experiment(people.assign(loan=loan), **ROLES, **settings)


def headlines(result):
    return [each.topic for each in result._report().findings if each.code == "gap"]


def test_the_causal_goal_finds_the_share_of_decisions_that_the_group_flips(people):
    result = decided_by(people, "income", goal="causal", mitigation="disparate_impact_remover")
    baseline = result.runs[0].gap("counterfactual_fairness")
    assert baseline.value == pytest.approx(2 * norm.cdf(SHIFT / 2) - 1, abs=0.04)
    assert headlines(result) == ["counterfactual_fairness"] * 2
    assert result._report().tables["runs"].columns[3].title == "Counterfactual fairness gap"
    compared = forsetiml.compare(result)
    assert list(compared.weights) == ["balanced_accuracy", "counterfactual_fairness"]
    better = {each.id: each.better for each in compared.difference.measures}
    assert better["counterfactual_fairness"] == "second"


@pytest.mark.parametrize("role", ["weight", "count", "person"])
def test_the_flips_are_counted_as_the_rows_are(people, role):
    """People keep their rank, so as many cross the cutoff as the groups' rates differ by."""
    far = (people.income.abs() > 1.2).to_numpy()
    people = people.assign(size=np.where(far, 4, 1)) if role != "person" else people[:1000]
    if role == "person":
        people = pd.concat([people.assign(size=people.index)] * 3, ignore_index=True)
    [run] = decided_by(people, "income", goal="causal", **{role: "size"}).runs
    mass = pd.Series(1, people.index) if role == "person" else people["size"]
    rates = (mass * (people.income > 0)).groupby(people.group).sum() / mass.groupby(
        people.group
    ).sum()
    truth = rates["A"] - rates["B"]
    found = run.gap("counterfactual_fairness")
    assert found.low < truth < found.high


def test_an_amount_changes_by_what_the_group_does_to_it(people):
    roles = {"target": "pay", "problem": "regression", "sensitive": "group"}
    paid = people.assign(pay=100 * people.income + 20 * people.skill)
    [run] = forsetiml.experiment(paid, **roles, goal="causal").runs
    assert run.gap("counterfactual_fairness").value == pytest.approx(100 * SHIFT, rel=0.1)


def test_the_existing_process_gets_no_figure_since_it_cannot_decide_again(people):
    scored = people.assign(
        rating=people.income + people.skill, loan=np.where(people.income > 0, "yes", "no")
    )
    settings = ROLES | {"model": "existing", "score": "rating", "favorable_score": "high"}
    [run] = forsetiml.experiment(scored, **settings, goal="causal").runs
    assert run.gap("counterfactual_fairness").value is None


def test_a_model_of_what_the_group_leaves_alone_flips_almost_nobody(people):
    [run] = decided_by(people, "skill", goal="causal").runs
    assert run.gap("counterfactual_fairness").value < 0.03


@pytest.mark.parametrize(
    ("goal", "measure"), [("individual", "consistency"), ("separation", "equal_opportunity")]
)
def test_headline_and_ranking_follow_the_goal_and_not_what_a_method_aims_at(people, goal, measure):
    result = decided_by(people, "income", goal=goal, mitigation="reweighing")
    assert headlines(result) == [measure] * 2
    assert list(forsetiml.compare(result).weights) == ["balanced_accuracy", measure]


def test_an_unknown_goal_is_refused(people):
    with pytest.raises(forsetiml.InputError, match="no goal 'casual'"):
        decided_by(people, "income", goal="casual")


def test_runs_with_other_legitimate_columns_are_not_ranked_by_conditional_parity(people):
    both = [decided_by(people, "income", legitimate=name) for name in ("income", "skill")]
    with pytest.raises(forsetiml.InputError, match="other legitimate columns"):
        forsetiml.compare(*both, weights={"conditional_statistical_parity": 1})
    stability = forsetiml.compare(*both).stability
    assert (len(stability.tied), list(stability.top_shares.values())) == (1, [0.5, 0.5])


def test_the_runs_of_a_search_are_ranked_by_its_notion(people):
    loans = people.assign(loan=np.where(people.income + people.skill > 0, "yes", "no"))
    found = forsetiml.search(loans, **ROLES, notion="predictive_equality", max_gap=0.1, budget=4)
    assert "predictive_equality" in forsetiml.compare(found.baseline, found.keep(2).run).weights
