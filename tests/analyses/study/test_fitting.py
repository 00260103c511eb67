from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from forsetiml.analyses.experiment.assembly import build_decider
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.spec import MitigationStep, RunSpec
from forsetiml.analyses.study.arms import apply_arm, baseline_predictions
from forsetiml.analyses.study.candidates import compare_candidates, fit_candidate, merit
from forsetiml.analyses.study.file import StudyFile
from forsetiml.analyses.study.folds import Folds
from forsetiml.analyses.study.planning import plan_study, spelled_out
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.analyses.study.summary import summarize
from forsetiml.errors import InputError
from forsetiml.metrics.estimate import Estimate
from forsetiml.mitigation.postprocessing.base import PostProcessor
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS
from forsetiml.tables.reading.frames import table_from_frame
from tests.analyses.study.applicants import ROLES, applicants

MODEL = "logistic_regression"
SPEC = StudySpec(roles=ROLES, models=[MODEL], folds=3)


def cross_validate(folds):
    held, tested, _ = zip(*(fit_candidate(folds, MODEL, fold) for fold in range(3)), strict=True)
    return compare_candidates(folds, {MODEL: list(held)})[0], list(held), tested


@pytest.fixture(scope="module")
def folds():
    return Folds.of(table_from_frame(applicants()), SPEC)


@pytest.fixture(scope="module")
def fitted(folds):
    return cross_validate(folds)


@pytest.mark.parametrize(
    "method",
    [
        name
        for name, method in METHODS.items()
        if issubclass(method, PostProcessor) and "classification" in method.traits.aims
    ],
)
def test_stored_scores_decide_as_the_model_itself_would(folds, fitted, method):
    baseline, held, tested = fitted
    steps, (kept, _) = [MitigationStep(method=method)], folds.positions[0]
    real = build_decider(RunSpec(experiment=SPEC.experiment(MODEL, 0.5), steps=steps))
    train = folds.train.take(kept)
    real.fit_rows(train).fit_scores(train, folds.joined(held)[kept])
    replayed = apply_arm(folds, baseline, steps, 0, held, tested[0], {})
    assert replayed.matches(Predictions.of(real, folds.split.test))


def test_the_test_rows_outcomes_change_no_choice_and_no_decision(folds, fitted):
    split = folds.split
    outcome = split.problem.outcome.copy()
    outcome[split.test.rows] = 1 - outcome[split.test.rows]
    problem = replace(split.problem, outcome=outcome)
    parts = {name: replace(getattr(split, name), problem=problem) for name in ("train", "test")}
    flipped = Folds(SPEC, replace(split, problem=problem, **parts))
    refitted = cross_validate(flipped)
    assert refitted[0] == fitted[0]
    for arm in plan_study(folds).arms[1:]:
        one, other = (
            apply_arm(rows, baseline, arm.steps, 1, held, tested[1], {})
            for rows, (baseline, held, tested) in ((folds, fitted), (flipped, refitted))
        )
        assert one.matches(other)


def test_means_are_those_of_scikit_learn_over_the_folds(folds, fitted):
    baseline, _, tested = fitted
    decided = [baseline_predictions(folds, baseline, scores) for scores in tested]
    [arm] = summarize(folds, plan_study(folds).arms[:1], [decided])
    truth, women = folds.split.test.outcome, folds.split.test.groups == "F"
    by_fold = {
        "balanced_accuracy": [metrics.balanced_accuracy_score(truth, f.decisions) for f in decided],
        "auc": [metrics.roc_auc_score(truth, f.scores) for f in decided],
    }
    for name, values in by_fold.items():
        assert arm.utility[name].value == pytest.approx(np.mean(values))
    recalls = [metrics.recall_score(truth[women], f.decisions[women]) for f in decided]
    rate = arm.groups[0].rates["true_positive_rate"]
    assert rate.folds == pytest.approx(recalls)
    assert rate.mean.value == pytest.approx(np.mean(recalls))
    assert rate.box[::2] == pytest.approx(sorted(recalls))


def test_macro_f1_settles_a_tie_in_balanced_accuracy(fitted):
    def rated(balanced, f1):
        utility = {"balanced_accuracy": Estimate(value=balanced), "f1_macro": Estimate(value=f1)}
        return merit(fitted[0].model_copy(update={"utility": utility}))

    assert rated(0.81, 0.6) > rated(0.8001, 0.75) > rated(0.8003, 0.7)


def test_duplicate_and_incomplete_rows_are_accounted_for():
    frame = applicants(200)
    frame.loc[:2, "skill"] = np.nan
    frame = frame.loc[[*range(200), 10, 10, 11, 0]]
    roles = ROLES.model_copy(update={"missing": "drop"})
    spec = SPEC.model_copy(update={"drop_duplicates": True, "roles": roles})
    rows = plan_study(Folds.of(table_from_frame(frame), spec)).rows
    assert (rows.read, rows.used) == (204, 197)
    assert rows.dropped == {"duplicate": 4, "missing values": 3}


def test_a_group_with_one_training_row_stops_no_fold():
    frame = applicants(300)
    frame.loc[:2, "sex"] = "X"
    spec = SPEC.model_copy(update={"test_share": 0.5})
    folds = Folds.of(table_from_frame(frame.drop(index=2)), spec)
    assert (folds.split.train.groups == "X").sum() == 1
    baseline, held, tested = cross_validate(folds)
    for arm in plan_study(folds).arms[1:]:
        for fold, scores in enumerate(tested):
            assert np.isfinite(
                apply_arm(folds, baseline, arm.steps, fold, held, scores, {}).scores
            ).all()


def test_added_arms_get_their_criterion_and_a_title_of_their_own(folds):
    added = [
        {"steps": [{"method": "reweighing"}]},
        {"steps": [{"method": "threshold_optimizer", "notion": "statistical_parity"}]},
    ]
    spec = StudySpec(roles=ROLES, added_arms=added)
    arms = plan_study(replace(folds, spec=spec)).arms
    assert [(arm.title, arm.criterion) for arm in arms[4:]] == [
        ("Group calibration", "sufficiency"),
        ("Threshold optimizer (2)", "independence"),
    ]


def test_the_file_can_spell_every_setting():
    for estimator in (*LEARNERS.values(), *METHODS.values()):
        for name, field in estimator.parameter_model().model_json_schema()["properties"].items():
            if {"type": "null"} in field.get("anyOf", []):
                assert field["default"] is None, f"TOML cannot unset {estimator.id}.{name}"
    spec = spelled_out(StudySpec(roles=ROLES, scenario='"Quoted"\n[lines] ü', stakeholders=["a"]))
    read = StudyFile.from_toml(StudyFile(study=spec).to_toml().encode())
    assert spelled_out(read.study) == spec


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"folds = ", "not valid TOML"), (b"[study]\nfold = 3\nroles.sensitive = ['a']", "fold:")],
)
def test_a_bad_file_names_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        StudyFile.from_toml(content)
