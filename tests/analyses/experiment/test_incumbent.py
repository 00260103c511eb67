"""The existing process beside the runs, and as their baseline."""

import numpy as np
import pandas as pd
import pytest
from fairlearn.metrics import demographic_parity_difference
from sklearn.metrics import r2_score, roc_auc_score

import forsetiml
from forsetiml.errors import InputError
from forsetiml.tables.samples.lending import simulate_lending

ROLES = {
    "target": "loan_status",
    "favorable": "approved",
    "sensitive": "gender",
    "model": "logistic_regression",
    "test": {"part": "test"},
}
SCORE = {"score": "risk", "favorable_score": "low"}
DECISION = {"decision": "model_decision", "favorable_decision": "approved"}


@pytest.fixture(scope="module")
def loans() -> pd.DataFrame:
    frame = simulate_lending(3000, 5)
    risk = (1000 - 1000 * frame.pop("model_score")).round()
    return frame.assign(risk=risk, part=np.where(np.arange(3000) % 3, "train", "test"))


def parity(rows: pd.DataFrame, approved) -> float:
    return demographic_parity_difference(approved, approved, sensitive_features=rows["gender"])


def test_the_incumbent_is_judged_on_the_test_rows_and_paired_with_each_run(loans):
    done = forsetiml.experiment(loans, **ROLES, **SCORE, **DECISION, mitigation="reweighing")
    test = loans[loans["part"] == "test"]
    approved, repaid = (test[name] == "approved" for name in ("model_decision", "loan_status"))
    assert not {"risk", "model_decision"} & set(done.plan.features)
    assert done.incumbent.gap("statistical_parity").value == pytest.approx(parity(test, approved))
    assert done.incumbent.utility["auc"].value == pytest.approx(
        roc_auc_score(repaid, -test["risk"])
    )
    for run in done.runs:
        ours = run.pipeline.predict(test)["decision"] == "approved"
        changes = {each.id: each.difference.value for each in run.against_incumbent.measures}
        assert changes["accuracy"] == pytest.approx(
            np.mean(ours == repaid) - np.mean(approved == repaid)
        )
        assert changes["statistical_parity"] == pytest.approx(
            parity(test, ours) - parity(test, approved)
        )
        assert run.against_incumbent.decisions_changed == pytest.approx(np.mean(ours != approved))
    assert "Each run beside the existing process" in done._repr_html_()


def test_rows_without_an_existing_score_still_train_and_test_the_runs(loans):
    frame = loans.assign(risk=loans["risk"].mask(loans.index < 300))
    done = forsetiml.experiment(frame, **ROLES, **SCORE, score_cutoff=400)
    test = frame[(frame["part"] == "test") & frame["risk"].notna()]
    assert (done.plan.rows.used, done.plan.test_rows, done.incumbent.test_rows) == (3000, 1000, 900)
    gap = done.incumbent.gap("statistical_parity").value
    assert gap == pytest.approx(parity(test, test["risk"] <= 400))


@pytest.mark.parametrize(
    "existing", [SCORE, SCORE | {"score_cutoff": 400}, DECISION, SCORE | DECISION]
)
def test_as_the_baseline_it_decides_as_it_did_and_a_rule_narrows_its_gap(loans, existing):
    method = "group_thresholds" if "score" in existing else "threshold_optimizer"
    options = ROLES | existing | {"model": "existing", "notion": "statistical_parity"}
    done = forsetiml.experiment(loans, **options, mitigation=method)
    baseline, ruled = done.runs
    assert baseline.against_incumbent.decisions_changed == 0
    assert baseline.utility["accuracy"] == done.incumbent.utility["accuracy"]
    fresh = simulate_lending(20_000, 6)
    fresh["risk"] = (1000 - 1000 * fresh["model_score"]).round()
    needed = fresh[["applicant_id", "gender", *done.plan.features]]
    before, after = (run.pipeline.predict(needed)["decision"] == "approved" for run in done.runs)
    assert parity(fresh, before) > 0.2
    assert parity(fresh, after) < 0.07
    if method == "group_thresholds":
        cutoffs = fresh["gender"].map(lambda group: ruled.steps[0].chosen[f"threshold for {group}"])
        assert (after == (fresh["risk"] <= cutoffs)).mean() > 0.998


def test_a_rule_that_draws_works_on_decisions_without_an_identifier(loans):
    options = ROLES | DECISION | {"model": "existing", "ignore": "risk"}
    frame = loans.drop(columns="applicant_id")
    baseline, ruled = forsetiml.experiment(frame, **options, mitigation="equalized_odds").runs
    assert baseline.against_incumbent.decisions_changed == 0
    assert ruled.gap("equalized_odds").value < baseline.gap("equalized_odds").value / 2


def test_existing_predictions_of_an_amount_serve_both_ways(loans):
    frame = loans.assign(guess=7000 + 0.2 * loans["income"])
    options = {"problem": "regression", "target": "loan_amount", "sensitive": "gender"}
    done = forsetiml.experiment(
        frame, **options, test=ROLES["test"], score="guess", model="existing", mitigation="all"
    )
    test = frame[frame["part"] == "test"]
    r2 = r2_score(test["loan_amount"], test["guess"])
    assert done.incumbent.utility["r2"].value == pytest.approx(r2)
    assert done.runs[0].utility["r2"].value == pytest.approx(r2)
    assert [run.mitigation for run in done.runs[1:]] == ["group_calibration", "quantile_matching"]


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"model": "existing"}, "score"),
        ({"model": "existing", "mitigation": "reweighing", **SCORE}, "mitigation"),
        ({"model": "existing", "cutoff": 0.4, **SCORE}, "cutoff"),
        ({"score_cutoff": 5000, **SCORE}, "score_cutoff"),
        ({"score_cutoff": 400, **DECISION}, "score_cutoff"),
    ],
)
def test_what_the_existing_process_cannot_do_is_refused_by_name(loans, options, field):
    with pytest.raises(InputError) as refusal:
        forsetiml.experiment(loans, **ROLES | options)
    assert refusal.value.field == field
