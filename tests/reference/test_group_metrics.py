"""Group values against Fairlearn, AIF360, scikit-learn, statsmodels and published figures."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from fairlearn import metrics as fairlearn
from sklearn import metrics as sklearn
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from forsetiml.metrics.assess import assess
from forsetiml.metrics.intervals import difference, ratio, wilson
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import observe
from forsetiml.metrics.utility import utility
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions

pytestmark = pytest.mark.filterwarnings("ignore:::aif360")


def same(value):
    return pytest.approx(value, abs=1e-9, rel=0)


def random_case(seed):
    """Two to six groups, each with its own size, base rate and quality of scores."""
    rng = np.random.default_rng(seed)
    groups = 2 + seed % 5
    codes = rng.permutation(np.repeat(np.arange(groups), rng.integers(80, 400, groups)))
    outcome = (rng.random(len(codes)) < rng.uniform(0.2, 0.8, groups)[codes]).astype(float)
    signal = rng.uniform(0, 0.3, groups)[codes] * outcome
    scores = (signal + rng.uniform(0.02, 0.68, len(codes))).round(2)
    decisions = (scores > rng.uniform(0.35, 0.55, groups)[codes]).astype(float)
    return Observations("classification", pd.Categorical(codes), outcome, decisions, scores, True)


def assessed(given, unprivileged=None):
    return assess(given, choose_pair(given, unprivileged))


def by_group(metric, given, output):
    return fairlearn.MetricFrame(
        metrics=metric, y_true=given.outcome, y_pred=output, sensitive_features=given.groups.codes
    )


@pytest.mark.parametrize("seed", range(10))
def test_fairlearn_classification(seed):
    given = random_case(seed)
    result = assessed(given)
    of_decisions = {
        "selection_rate": fairlearn.selection_rate,
        "true_positive_rate": fairlearn.true_positive_rate,
        "false_positive_rate": fairlearn.false_positive_rate,
        "true_negative_rate": fairlearn.true_negative_rate,
        "false_negative_rate": fairlearn.false_negative_rate,
        "positive_predictive_value": sklearn.precision_score,
        "accuracy": sklearn.accuracy_score,
        "balanced_accuracy": sklearn.balanced_accuracy_score,
    }
    decided = by_group(of_decisions, given, given.decisions)
    scored = by_group({"auc": sklearn.roc_auc_score, "loss": sklearn.log_loss}, given, given.scores)
    for name, values in decided.by_group.assign(auc=scored.by_group["auc"]).items():
        assert [group.rates[name].value for group in result.groups] == same(values.tolist())

    for notion, frame, name in [
        ("predictive_equality", decided, "false_positive_rate"),
        ("predictive_parity", decided, "positive_predictive_value"),
        ("overall_accuracy_equality", decided, "accuracy"),
        ("equal_loss", scored, "loss"),
    ]:
        assert result.notions[notion].gap.value == same(frame.difference()[name])
        assert result.notions[notion].score.value == same(frame.ratio()[name])
    for notion, name in [
        ("statistical_parity", "demographic_parity"),
        ("equal_opportunity", "equal_opportunity"),
        ("equalized_odds", "equalized_odds"),
    ]:
        gap, score = (
            getattr(fairlearn, f"{name}_{form}")(
                given.outcome, given.decisions, sensitive_features=given.groups.codes
            )
            for form in ("difference", "ratio")
        )
        assert (result.notions[notion].gap.value, result.notions[notion].score.value) == same(
            (gap, score)
        )

    values = {name: metric.value for name, metric in result.metrics.items()}
    assert values["equalized_odds_difference"] == result.notions["equalized_odds"].gap.value
    assert values["max_mean_difference"] == same(decided.difference("to_overall")["selection_rate"])
    areas = scored.by_group["auc"].rename(str)
    assert values["auc_parity"] == same(
        areas[result.pair.unprivileged] - areas[result.pair.privileged]
    )
    information = sklearn.mutual_info_score(given.groups.codes, given.decisions)
    assert values["mutual_information"] == same(information)


@pytest.mark.parametrize("seed", range(5))
def test_fairlearn_regression(seed):
    rows = random_case(seed)
    given = Observations(
        "regression", rows.groups, 50 * rows.outcome + rows.scores, 70 * rows.scores
    )
    result = assessed(given)
    metrics = {
        "mean_prediction": fairlearn.mean_prediction,
        "mae": sklearn.mean_absolute_error,
        "rmse": sklearn.root_mean_squared_error,
    }
    frame = by_group(metrics | {"loss": sklearn.mean_squared_error}, given, given.decisions)
    for name in metrics:
        assert [g.rates[name].value for g in result.groups] == same(frame.by_group[name].tolist())
    assert result.notions["equal_loss"].gap.value == same(frame.difference()["loss"])
    assert result.notions["equal_loss"].score.value == same(frame.ratio()["loss"])
    farthest = frame.difference("to_overall")["mean_prediction"]
    assert result.metrics["max_mean_difference"].value == same(farthest)
    r2 = sklearn.r2_score(given.outcome, given.decisions)
    expected = {"mae": frame.overall["mae"], "rmse": frame.overall["rmse"], "r2": r2}
    assert {name: found.value for name, found in utility(given).items()} == same(expected)


@pytest.mark.parametrize("seed", range(5))
def test_utility(seed):
    given = random_case(seed)
    labels = (given.outcome, given.decisions)
    assert {name: found.value for name, found in utility(given).items()} == same(
        {
            "accuracy": sklearn.accuracy_score(*labels),
            "balanced_accuracy": sklearn.balanced_accuracy_score(*labels),
            "precision": sklearn.precision_score(*labels),
            "recall": sklearn.recall_score(*labels),
            "f1": sklearn.f1_score(*labels),
            "f1_macro": sklearn.f1_score(*labels, average="macro"),
            "auc": sklearn.roc_auc_score(given.outcome, given.scores),
            "brier": sklearn.brier_score_loss(given.outcome, given.scores),
        }
    )


def aif360_metric(given, pair):
    from aif360.datasets import BinaryLabelDataset
    from aif360.metrics import ClassificationMetric

    truth, decided = (
        BinaryLabelDataset(
            df=pd.DataFrame({"group": given.groups.codes, "label": labels}),
            label_names=["label"],
            protected_attribute_names=["group"],
        )
        for labels in (given.outcome, given.decisions)
    )
    decided.scores = given.scores[:, None]
    sides = ([{"group": int(name)}] for name in (pair.unprivileged, pair.privileged))
    return ClassificationMetric(truth, decided, *sides)


@pytest.mark.parametrize("seed", range(20))
def test_aif360(seed):
    given = random_case(seed)
    result = assessed(given)
    peer = aif360_metric(given, result.pair)
    shared = {name for name in result.metrics if hasattr(peer, name)}
    assert len(shared) == 10
    for name in shared if len(result.groups) == 2 else shared - {"equalized_odds_difference"}:
        assert result.metrics[name].value == same(getattr(peer, name)()), name

    for privileged, name in enumerate((result.pair.unprivileged, result.pair.privileged)):
        rates = result.groups[int(name)].rates
        for rate in rates.keys() - {"auc", "balanced_accuracy"}:
            method = getattr(peer, rate, None) or getattr(peer, f"num_{rate}")
            assert rates[rate].value == same(method(privileged=bool(privileged))), rate
    if len(result.groups) == 2:
        for notion, method in [
            ("balance_positive_class", peer.generalized_true_positive_rate),
            ("balance_negative_class", peer.generalized_false_positive_rate),
        ]:
            assert result.notions[notion].gap.value == same(abs(peer.difference(method)))


@pytest.mark.parametrize("seed", range(5))
def test_aif360_between_group_indices(seed):
    given = random_case(seed)
    result = assessed(replace(given, decisions=None, scores=None))
    # Against outcomes that are all 1, the benefit D - Y + 1 is the decision itself.
    as_benefits = replace(given, outcome=np.ones(len(given.groups)), decisions=given.outcome)
    peer = aif360_metric(as_benefits, result.pair)
    for name in ("coefficient_of_variation", "generalized_entropy_index", "theil_index"):
        assert result.metrics[name].value == same(getattr(peer, f"between_all_groups_{name}")())


@pytest.mark.parametrize(
    "counts", [(56, 70, 48, 80), (0, 10, 0, 20), (10, 10, 5, 56), (667, 1390, 555, 1181)]
)
def test_wilson_and_newcombe_intervals(counts):
    first, second = wilson(*counts[:2]), wilson(*counts[2:])
    assert first[1:] == same(proportion_confint(*counts[:2], method="wilson"))
    assert difference(first, second)[1:] == same(
        confint_proportions_2indep(*counts, method="newcomb")
    )


def test_the_interval_of_a_ratio_approaches_the_log_interval():
    expected = confint_proportions_2indep(5550, 11810, 6670, 13900, method="log", compare="ratio")
    assert ratio(wilson(5550, 11810), wilson(6670, 13900))[1:] == pytest.approx(expected, abs=1e-4)


def audited(path, **roles):
    problem = prepare(read_table(path.read_bytes(), ReadOptions())[0], Roles(**roles))
    return assessed(observe(problem), problem.unprivileged)


ADULT = {"target": "income", "favorable": [">50K"], "sensitive": ["sex"]}
GERMAN = {
    "target": "credit_risk",
    "favorable": ["good"],
    "sensitive": ["age"],
    "cuts": {"age": [25]},
}


@pytest.mark.parametrize(
    ("file", "roles", "impact", "parity"),
    [
        ("adult.csv", ADULT, 0.3597, -0.1945),
        ("adult.csv", ADULT | {"missing": "drop"}, 0.3635, -0.1989),
        ("german.csv", GERMAN, 0.7948, -0.1494),
    ],
)
def test_published_impact(shared_data, file, roles, impact, parity):
    result = audited(shared_data / file, **roles)
    assert round(result.metrics["disparate_impact"].value, 4) == impact
    assert round(result.metrics["statistical_parity_difference"].value, 4) == parity
    assert result.notions["statistical_parity"].verdict == "disparity"


def test_propublica_error_rates(shared_data):
    result = audited(
        shared_data / "compas.csv",
        target="two_year_recid",
        favorable=["0"],
        decision="score_text",
        favorable_decision=["Low"],
        sensitive=["race"],
    )
    rates = {group.name: group.rates for group in result.groups}
    for name, published in {
        "African-American": [0.4485, 0.2799],
        "Caucasian": [0.2345, 0.4772],
    }.items():
        errors = [
            rates[name][rate].value for rate in ("false_negative_rate", "false_positive_rate")
        ]
        assert np.round(errors, 4).tolist() == published
    assert result.notions["equalized_odds"].verdict == "disparity"
    assert result.notions["equalized_odds"].left_out == ["Native American"]


def test_ricci_promotions(shared_data):
    roles = {"decision": "Promoted", "favorable_decision": ["1"], "sensitive": ["Race"]}
    result = audited(shared_data / "ricci.csv", **roles)
    assert result.metrics["disparate_impact"].value == same((15 / 50) / (41 / 68))
    assert result.notions["statistical_parity"].verdict == "disparity"
