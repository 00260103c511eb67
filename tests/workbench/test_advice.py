import pytest

from forsetiml.analyses.experiment.spec import ExperimentSpec, Mitigation, MitigationStep
from forsetiml.knowledge.intent import Intent
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.advice import recommend
from forsetiml.workbench.datasets import add_dataset, save_roles
from forsetiml.workbench.experiments import ExperimentRequest, get_experiment, start_experiment
from forsetiml.workbench.jobs import wait_for

ROLES = Roles(target="repaid", favorable=["yes"], sensitive=["group"])


@pytest.fixture
def dataset(bench):
    """A repays at 25% and B at 75%."""
    lines = [
        f"{group},{'north' if row % 3 else 'south'},{(row % 4 < good) * 5 + row % 7},"
        f"{'yes' if row % 4 < good else 'no'}"
        for group, good in [("A", 1), ("B", 3)]
        for row in range(300)
    ]
    content = "\n".join(["group,region,income,repaid", *lines]).encode()
    return add_dataset(bench, "loans.csv", content, ReadOptions(), ROLES).id


def measured(advice):
    return {m.id: m.measured for m in advice.methods + advice.excluded if m.measured}


def test_goal_conflicts_quote_the_data_sets_base_rates(bench, dataset):
    intent = Intent(goals=["independence", "separation"])
    (conflict,) = recommend(bench, intent, dataset).goal_conflicts
    assert conflict.applies == "yes"
    assert "25.0% of “A” and 75.0% of “B”" in conflict.evidence

    other_problem = intent.model_copy(update={"problem": "regression"})
    assert recommend(bench, other_problem, dataset) == recommend(bench, other_problem)


@pytest.mark.parametrize("role", ["weight", "count"])
def test_base_rates_follow_weights_and_counts(bench, role):
    lines = ["A,yes,1", "A,no,3", "B,yes,3", "B,no,1"] * 100
    content = "\n".join(["group,repaid,n", *lines]).encode()
    roles = ROLES.model_copy(update={role: "n"})
    dataset = add_dataset(bench, "survey.csv", content, ReadOptions(), roles).id
    advice = recommend(bench, Intent(goals=["independence", "separation"]), dataset)
    assert "25.0% of “A” and 75.0% of “B”" in advice.goal_conflicts[0].evidence


def test_runs_show_beside_the_advice_while_the_groups_stay_the_same(bench, dataset):
    steps = [
        MitigationStep(method="group_thresholds"),
        MitigationStep(method="group_thresholds", notion="equalized_odds"),
    ]
    request = ExperimentRequest(
        dataset_id=dataset,
        spec=ExperimentSpec(roles=ROLES, model="logistic_regression"),
        mitigations=[Mitigation(steps=[step]) for step in steps],
    )
    started = start_experiment(bench, request)
    wait_for(bench, started.job.id)
    baseline, *runs = get_experiment(bench, started.id).runs
    by_aim = {run.steps[0].notion: run for run in runs}

    for intent, aim in [
        (Intent(goals=["independence"]), "statistical_parity"),
        (Intent(goals=["separation"], avoid=["needs_group_at_decision"]), "equalized_odds"),
    ]:
        ((method, shown),) = measured(recommend(bench, intent, dataset)).items()
        assert (method, shown.experiment_id) == ("group_thresholds", started.id)
        assert shown.fairness.before == baseline.notions[aim].gap
        assert shown.fairness.after == by_aim[aim].notions[aim].gap
        assert shown.utility.after == by_aim[aim].utility["accuracy"]

    save_roles(bench, dataset, ROLES.model_copy(update={"sensitive": ["region"]}))
    assert measured(recommend(bench, Intent(goals=["independence"]), dataset)) == {}


def test_ruling_out_the_group_is_pointless_while_the_model_reads_it(bench, dataset):
    intent = Intent(goals=["independence"], avoid=["needs_group_at_decision"])
    assert recommend(bench, intent, dataset).cautions == []
    save_roles(bench, dataset, ROLES.model_copy(update={"use_sensitive": True}))
    (caution,) = recommend(bench, intent, dataset).cautions
    assert "read the sensitive columns" in caution
