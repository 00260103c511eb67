"""Which run an experiment says to use."""

import pytest

import forsetiml
from forsetiml.analyses.experiment.recommendation import recommend
from forsetiml.analyses.experiment.results import AgainstBaseline
from forsetiml.errors import InputError
from forsetiml.metrics.estimate import Estimate
from forsetiml.tables.samples.lending import lending_sample

PARITY = "statistical_parity"


@pytest.fixture(scope="module")
def done():
    loans = forsetiml.fetch("lending")
    methods = ["reweighing", "group_thresholds", "group_calibration"]
    return forsetiml.experiment(
        loans.frame, **loans.roles, model="logistic_regression", mitigation=methods
    )


def advised(done, runs=None, **changes):
    changed = {"spec": done.spec.model_copy(update=changes), "runs": runs or done.runs}
    result = type(done)(**vars(done) | changed)
    chosen = recommend(result.spec, result.runs).chosen
    words = " ".join(f"{each.lead} {each.text}" for each in result._report().lead)
    return chosen and chosen.run.mitigation, words


def test_the_tutorial_reaches_a_verdict_and_a_recommendation(cli, tmp_path):
    (file := tmp_path / "loans.csv").write_bytes(lending_sample())
    roles = "--target loan_status --favorable approved --sensitive gender"
    options = "--ignore model_score --ignore model_decision --mitigation group_thresholds --json"
    found = cli("experiment", str(file), *f"{roles} {options}".split()).json
    verdicts = [run["across_folds"]["notions"][PARITY]["verdict"] for run in found["runs"]]
    assert verdicts == ["disparity", "within_tolerance"]
    assert found["recommended"] == found["runs"][1]["id"]


def test_ending_the_disparity_comes_before_cost_and_the_law_is_named(done):
    method, words = advised(done)
    assert method == "group_thresholds"
    assert done.recommended == done.runs[2].id
    assert "unlawful in some settings, such as US employment tests" in words
    assert "Reweighing costs less, but leaves a disparity." in words


@pytest.mark.parametrize(
    ("avoid", "method", "said"),
    [
        (["needs_group_at_decision"], "reweighing", "A disparity remains."),
        (["needs_retraining"], "group_thresholds", "rule out “Reweighing”"),
        (["needs_retraining", "needs_group_at_decision"], None, "No run is recommended."),
    ],
)
def test_it_obeys_the_limitations(done, avoid, method, said):
    found, words = advised(done, avoid=avoid)
    assert found == method
    assert said in words


def test_what_must_export_is_judged_by_the_runs_own_variant_and_learner(done):
    assert advised(done, avoid=["not_exportable"])[0] == "group_thresholds"
    assert advised(done, avoid=["not_exportable"], model="svm")[0] is None
    baseline, reweighed, ruled, _ = done.runs
    inferred = ruled.steps[0].model_copy(update={"parameters": {"variant": "inferred"}})
    runs = [baseline, reweighed, ruled.model_copy(update={"steps": [inferred]})]
    assert advised(done, runs, avoid=["not_exportable"])[0] == "reweighing"


def test_it_goes_by_the_chosen_gap(done):
    assert advised(done, goals=["sufficiency"], notion="predictive_parity")[0] != "group_thresholds"


def test_the_notion_that_is_asked_for_outranks_what_other_methods_aim_at():
    loans = forsetiml.fetch("lending")
    methods = {"mitigation": ["reweighing", "group_thresholds"], "notion": "predictive_equality"}
    quick = {"model": "logistic_regression", "across_folds": False}
    done = forsetiml.experiment(loans.frame, **loans.roles, **methods, **quick)
    assert "predictive equality gap" in advised(done)[1]


def test_of_runs_that_do_as_well_the_cheapest_is_taken(done):
    baseline, _, ruled, _ = done.runs
    costly, cheap = (
        ruled.model_copy(
            update={
                "id": str(cost),
                "against_baseline": AgainstBaseline(quality=Estimate(value=cost), gaps={}),
            }
        )
        for cost in (-0.03, -0.01)
    )
    assert recommend(done.spec, [baseline, costly, cheap]).chosen.run is cheap


def test_a_gain_that_only_just_shows_does_not_survive_being_picked_from_many(done):
    baseline, weighed, *_ = done.runs
    just = {PARITY: Estimate(value=-0.02, low=-0.038, high=-0.002)}
    gains = weighed.against_baseline.model_copy(update={"gaps": just})
    run = weighed.model_copy(update={"against_baseline": gains})
    assert advised(done, [baseline, run])[0] == "reweighing"
    method, words = advised(done, [baseline, *[run] * 10])
    assert method is None
    assert "do not narrow it beyond noise" in words


def test_an_unknown_limitation_is_refused():
    loans = forsetiml.fetch("lending")
    with pytest.raises(InputError, match="no limitation or conflict 'retraining'"):
        forsetiml.experiment(loans.frame, **loans.roles, avoid="retraining")
