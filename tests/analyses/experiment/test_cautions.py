"""A run says when it missed its limit, and a method that shared draws would defeat is refused."""

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.analyses.experiment.cautions import MethodLimit, missed_limit
from forsetiml.analyses.experiment.planning import feasible_mitigations
from forsetiml.analyses.experiment.requests import requested_mitigations
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.search.findings import search_findings
from forsetiml.errors import InputError
from forsetiml.mitigation.limits import Limit
from forsetiml.mitigation.registry import METHODS
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.spec import Roles
from tests.analyses.study.applicants import KEYWORDS, applicants

ROLES = {"target": "ok", "favorable": "1", "sensitive": "group"}


@pytest.fixture(scope="module")
def coarse():
    random, count = np.random.default_rng(0), 20_000
    favored = random.random(count) < 0.5
    grade, owner = random.binomial(3, 0.35 + 0.3 * favored), random.integers(2, size=count)
    # No cell lies on the cutoff, where the folds and the final model would decide it differently.
    ok = random.random(count) < 0.15 + 0.2 * grade + 0.2 * owner
    return pd.DataFrame(
        {"group": np.where(favored, "a", "b"), "grade": grade, "owner": owner, "ok": ok * 1}
    )


@pytest.mark.parametrize("mitigation", ["equalized_odds", "disparate_impact_remover+reject_option"])
def test_shared_draws_are_refused_with_the_reason(coarse, mitigation):
    with pytest.raises(InputError, match="would share 8 draws"):
        forsetiml.experiment(coarse, **ROLES, mitigation=mitigation)


def test_with_an_identifier_the_gap_closes(coarse):
    named = coarse.assign(applicant_id=[f"A{row}" for row in range(len(coarse))])
    result = forsetiml.experiment(named, **ROLES, mitigation="equalized_odds")

    def gap(pipeline):
        """On all rows, since the test rows alone give it a standard error of 0.02."""
        approved = pipeline.predict(named)["decision"] == "1"
        rates = approved.groupby([named["ok"], named["group"]]).mean().unstack()
        return (rates["a"] - rates["b"]).abs().max()

    before, after = map(gap, result.pipelines)
    assert after < 0.03 < 0.2 < before


def test_all_methods_skips_those_that_shared_draws_would_defeat(coarse):
    roles = Roles(target="ok", favorable=["1"], sensitive=["group"])
    spec, everything = ExperimentSpec(roles=roles), requested_mitigations(["all"], "classification")
    _, refused = feasible_mitigations(
        split_for(table_from_frame(coarse), spec), spec, everything, True
    )
    randomizing = {method.title for method in METHODS.values() if method.traits.randomizes}
    assert {each.title for each in refused if "draws" in each.reason} == randomizing


def test_a_missed_limit_is_stated_with_the_gap(shared_data):
    _, run = forsetiml.experiment(
        pd.read_csv(shared_data / "compas.csv"),
        target="two_year_recid",
        favorable="0",
        sensitive="race",
        ignore=["decile_score", "score_text"],
        mitigation="prejudice_remover",
        method_parameters={"max_gap": 0.01},
    ).runs
    [caution] = [text for text in run.cautions if "missed its limit of 0.01" in text]
    assert f"{run.leading.gap('statistical_parity').value:.3f} on all rows across folds" in caution


@pytest.mark.parametrize(
    ("limit", "said"),
    [
        (Limit(0.5, 0.1), None),
        (Limit(0.5, 0.6), "gap is 0.400 on the test rows and 0.600 on validation rows."),
        (Limit(0.1, None), "gap is 0.400 on the test rows."),
        (Limit(0.39, 0.39), "Sampling noise could explain that."),
        (Limit(0.4, 0.5, "ratio"), None),
        (
            Limit(0.9, 0.95, "ratio"),
            "ratio is 0.429 on the test rows and 0.950 on validation rows.",
        ),
        (Limit(0.02, 0.3, "excess_loss"), "overall loss is 0.300 on validation rows."),
    ],
)
def test_a_limit_is_judged_on_validation_rows_and_on_the_test_rows(limit, said):
    decided = pd.DataFrame(
        {"group": ["a"] * 100 + ["b"] * 100, "ok": [1] * 70 + [0] * 100 + [1] * 30}
    )
    kept = MethodLimit(title="Grid search", notion="statistical_parity", limit=limit)
    found = missed_limit(kept.on(forsetiml.audit(decided, **ROLES)))
    assert [each.text.endswith(said) for each in found] == ([True] if said else [])


@pytest.fixture(scope="module")
def too_strict():
    """No model of these rows has a gap of exactly 0."""
    given = {"mitigation": "prejudice_remover", "method_parameters": {"max_gap": 1e-6}}
    return {"frame": applicants(), **KEYWORDS, **given}


def test_a_record_holds_numbers_and_cautions_are_written_on_read(too_strict):
    run = forsetiml.experiment(**too_strict, model="logistic_regression").runs[1]
    record = run.model_dump(mode="json", round_trip=True)
    assert "missed its limit" not in str(record)
    read = Run.model_validate(record)
    assert [(each.code, each.level) for each in read.findings] == [("missed_limit", "caution")]
    assert read.cautions == run.cautions == Run.model_validate(run.model_dump()).cautions

    newer = ("limits", "baseline_gaps", "stored_cautions")
    first = {key: record[key] for key in record if key not in newer} | {"cautions": ["As it was."]}
    served = Run.model_validate(first).model_dump()
    assert (served["cautions"], served["findings"][0]["code"]) == (["As it was."], "stored")


def test_a_study_states_a_missed_limit_with_the_gap_of_its_tables(too_strict):
    study = forsetiml.study(**too_strict, model="logistic_regression", folds=2)
    [arm] = (each for each in study.arms if each.mitigation == "prejudice_remover")
    gap = arm.gaps["statistical_parity"].value
    said = f"missed its limit of 1e-06: the statistical parity gap is {gap:.3f} on the test rows"
    assert said in study.to_html()


def test_a_search_tells_its_methods_missed_limit_from_its_own():
    asked = {"notion": "statistical_parity", "max_gap": 0.05, "budget": 6}
    outcome = forsetiml.search(
        applicants(), **KEYWORDS, **asked, model="logistic_regression"
    ).outcome
    kept = MethodLimit(title="Reject option", notion="statistical_parity", limit=Limit(0.01, 0.02))
    chosen = outcome.chosen.model_copy(update={"limits": [kept]})
    found = search_findings(outcome.model_copy(update={"chosen": chosen}))
    assert [each.text for each in found if each.code == "missed_limit"] == [
        "Reject option missed its limit of 0.01: the statistical parity gap is 0.020 on validation "
        "rows. That is the method's own setting; the search's limit is 0.05."
    ]
