import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, confusion_matrix, r2_score, roc_auc_score

from forsetiml.analyses.experiment.planning import feasible_mitigations
from forsetiml.analyses.experiment.requests import requested_mitigations
from forsetiml.analyses.experiment.restoring import restore_from
from forsetiml.analyses.experiment.running import (
    Baseline,
    mitigated_spec,
    perform_run,
    split_for,
)
from forsetiml.analyses.experiment.spec import RunSpec
from forsetiml.analyses.workflow import Inputs
from forsetiml.errors import InputError
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles


@pytest.fixture(scope="module")
def table(applicants):
    return table_from_frame(applicants)


@pytest.fixture(scope="module")
def baseline(table, spec):
    return perform_run(table, RunSpec(experiment=spec), "baseline")


def mitigate(table, spec, baseline, name, **parameters):
    [mitigation] = requested_mitigations([name], spec.roles.problem, parameters=parameters)
    run_spec = mitigated_spec(spec, mitigation.steps, baseline.run)
    return perform_run(table, run_spec, name, Baseline(baseline.run, baseline.predictions))


def with_roles(spec, **changes):
    return spec.model_copy(update={"roles": spec.roles.model_copy(update=changes)})


def test_a_run_reports_what_its_pipeline_decides_on_the_test_rows(applicants, baseline):
    held = applicants.iloc[baseline.predictions.positions]
    decided = baseline.pipeline.predict(held)
    run = baseline.run
    assert (run.train_rows, run.test_rows) == (2400, 600)
    assert run.utility["accuracy"].value == pytest.approx(
        accuracy_score(held.loan, decided.decision)
    )
    assert run.utility["auc"].value == pytest.approx(
        roc_auc_score(held.loan == "granted", decided.score)
    )
    counts = confusion_matrix(held.loan == "granted", decided.decision == "granted")
    assert (run.confusion.false_positives, run.confusion.false_negatives) == (
        counts[0, 1],
        counts[1, 0],
    )
    rates = (decided.decision == "granted").groupby(held.group).mean()
    assert run.metrics["statistical_parity_difference"].value == pytest.approx(rates.B - rates.A)
    assert run.importance[0].column == "income"
    assert "group" not in [entry.column for entry in run.importance]
    assert (run.flags, run.needs_group_at_decision, run.cutoff) == ([], False, 0.5)


def test_the_split_keeps_each_groups_and_outcomes_share(applicants, baseline):
    held = applicants.iloc[baseline.predictions.positions]
    expected = applicants.groupby(["group", "loan"]).size() * 0.2
    assert (held.groupby(["group", "loan"]).size() - expected).abs().max() <= 1


def test_which_outcome_sorts_first_does_not_matter(applicants, spec, baseline):
    renamed = applicants.replace({"loan": {"granted": "z", "refused": "a"}})
    swapped = perform_run(
        table_from_frame(renamed), RunSpec(experiment=with_roles(spec, favorable=["z"])), "swapped"
    )
    assert swapped.run.notions == baseline.run.notions
    assert swapped.run.utility == baseline.run.utility


def test_a_mitigation_is_compared_on_the_baselines_rows(applicants, table, spec, baseline):
    after = mitigate(table, spec, baseline, "group_thresholds")
    run, shifts = after.run, after.predictions.decisions - baseline.predictions.decisions
    assert (run.split, run.pair) == (baseline.run.split, baseline.run.pair)
    gaps = [found.notions["statistical_parity"].gap.value for found in (baseline.run, run)]
    assert gaps[1] < gaps[0] / 3
    assert run.cost.data_distortion == pytest.approx(np.mean(shifts != 0))
    in_b = (applicants.group.iloc[after.predictions.positions] == "B").to_numpy()
    change = next(change for change in run.changes if change.name == "B")
    assert (change.gained, change.lost) == ((shifts[in_b] > 0).sum(), (shifts[in_b] < 0).sum())
    assert run.needs_group_at_decision


def test_a_mitigation_that_changes_no_decision_leaves_every_number_as_it_was(applicants, spec):
    table = table_from_frame(
        applicants.assign(loan=np.where(applicants.noise > 1, "granted", "no"))
    )
    before = perform_run(table, RunSpec(experiment=spec), "before")
    after = mitigate(table, spec, before, "group_thresholds", max_gap=0.5).run
    assert (after.metrics, after.utility) == (before.run.metrics, before.run.utility)
    assert after.notions == before.run.notions
    assert (after.cost.data_distortion, after.flags) == (0, [])


def test_a_chain_runs_in_stage_order(table, spec, baseline):
    run = mitigate(table, spec, baseline, "group_thresholds+reweighing").run
    assert run.mitigation == "reweighing+group_thresholds"
    assert [step.stage for step in run.steps] == ["pre", "post"]


def test_test_labels_reach_no_fitted_part(applicants, table, spec, baseline, monkeypatch):
    split = split_for(table, spec)
    before = mitigate(table, spec, baseline, "reweighing+group_thresholds").predictions
    split.problem.outcome[split.test.rows] = np.random.default_rng(1).permutation(
        split.test.outcome
    )
    monkeypatch.setattr("forsetiml.analyses.experiment.running.split_for", lambda *_: split)
    after = mitigate(table, spec, baseline, "reweighing+group_thresholds").predictions
    assert np.array_equal(before.decisions, after.decisions)
    assert np.array_equal(before.scores, after.scores)


def test_a_model_that_rejects_everyone_is_degenerate(table, spec):
    strict = RunSpec(experiment=spec.model_copy(update={"cutoff": 0.99999}))
    assert perform_run(table, strict, "strict").run.flags == ["degenerate"]


def test_a_rare_outcome_moves_the_cutoff_to_its_base_rate(applicants, spec):
    chance = 0.03 * np.exp(applicants.income * 0.9 - 0.5)
    refused = np.random.default_rng(2).random(len(applicants)) < chance
    table = table_from_frame(applicants.assign(loan=np.where(refused, "refused", "granted")))
    finished = perform_run(table, RunSpec(experiment=spec), "rare")
    assert finished.run.cutoff > 0.5
    assert 1 - finished.predictions.decisions.mean() == pytest.approx(refused.mean(), abs=0.02)


def test_regression(applicants, table, spec):
    spec = with_roles(spec, problem="regression", target="amount", favorable=[], ignore=["loan"])
    finished = perform_run(table, RunSpec(experiment=spec), "regression")
    held = applicants.iloc[finished.predictions.positions]
    expected = r2_score(held.amount, finished.pipeline.predict(held).decision)
    assert finished.run.utility["r2"].value == pytest.approx(expected)
    assert (finished.run.confusion, len(finished.run.residuals)) == (None, 600)


def test_new_rows_keep_their_index_and_count_unseen_categories(applicants, baseline):
    rows = applicants.iloc[[7, 3]].drop(columns=["loan", "group"]).assign(job=["pilot", "nurse"])
    decided = baseline.pipeline.predict(rows)
    assert list(decided.index) == [7, 3]
    assert decided.attrs["unseen"] == {"job": 1}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nothing", "no mitigation method 'nothing'"),
        ("reweighing+reweighing", "one method of each stage"),
        ("quantile_matching", "does not serve classification"),
    ],
)
def test_what_cannot_work_is_refused_before_training(table, spec, name, cause):
    with pytest.raises(InputError, match=cause):
        feasible_mitigations(
            split_for(table, spec), spec, requested_mitigations([name], "classification"), False
        )


def restore(table, spec, predictions, model):
    files = {"predictions": predictions.to_parquet(), "model": model}
    return restore_from("run", spec, Inputs(table, files))


class TestRestoring:
    def test_a_sound_model_is_used_as_it_is(self, table, spec, baseline):
        model = pickle.dumps(baseline.pipeline)
        assert restore(table, RunSpec(experiment=spec), baseline.predictions, model).refit is None

    @pytest.mark.parametrize("model", [None, b"not a pickle", pickle.dumps("something else")])
    def test_an_unusable_model_is_fitted_again(self, table, spec, baseline, model):
        assert restore(table, RunSpec(experiment=spec), baseline.predictions, model).refit.matches

    def test_a_refit_that_differs_says_so(self, table, spec, baseline):
        other = RunSpec(experiment=spec.model_copy(update={"parameters": {"n_estimators": 2}}))
        refit = restore(table, other, baseline.predictions, None).refit
        assert not refit.matches
        assert "differ" in refit.message


def test_training_keeps_the_rows_that_lack_an_existing_decision(applicants, spec):
    earlier = applicants.loan.where(applicants.noise > 1)
    spec = with_roles(spec, decision="earlier", favorable_decision=["granted"])
    problem = split_for(table_from_frame(applicants.assign(earlier=earlier)), spec).problem
    assert problem.account.used == len(applicants)
    assert "earlier" not in problem.feature_names


def test_a_wide_table_lists_its_strongest_columns_also_a_rare_one():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 130)).round(2)).add_prefix("x")
    frame = frame.copy().assign(default=random.random(3000) < 0.03, sex=["F", "M"] * 1500)
    merit = 2 * frame["x7"] + frame["x120"] - 9 * frame["default"] + random.normal(size=3000)
    roles = Roles(target="ok", favorable=["True"], sensitive=["sex"])
    spec = RunSpec(
        experiment={"roles": roles, "model": "logistic_regression", "across_folds": False}
    )
    run = perform_run(table_from_frame(frame.assign(ok=merit > 0)), spec, "wide").run
    listed = [each.column for each in run.importance]
    assert (len(listed), listed[:2]) == (100, ["x7", "x120"])
    assert "default" in listed[:10]
