"""Weights, counts and people against expanded rows, statsmodels, scikit-learn and R's survey."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.metrics import f1_score, r2_score, roc_auc_score

from forsetiml import InputError, audit

CLASSES = {
    "target": "outcome",
    "favorable": 1,
    "score": "score",
    "favorable_score": "high",
    "cutoff": 0.5,
}
AMOUNTS = {"problem": "regression", "target": "amount", "decision": "score"}


def applicants(rows, seed=0):
    rng = np.random.default_rng(seed)
    group, merit = rng.integers(0, 3, rows), rng.random(rows)
    return pd.DataFrame(
        {
            "group": np.array(["A", "B", "C"])[group],
            "tenure": rng.integers(0, 30, rows) + 2 * group,
            "score": merit.round(2),
            "outcome": 1 * (rng.random(rows) < merit - 0.1 * group),
            "amount": (merit + rng.normal(0, 0.3, rows)).round(2),
            "times": rng.integers(1, 9, rows),
        }
    )


def leaves(value, path=()):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {at: leaf for key, item in items for at, leaf in leaves(item, (*path, key)).items()}
    return {path: value} if isinstance(value, int | float) else {(*path, value): 0}


def numbers(result, *parts):
    return leaves(result.model_dump(include={"groups", "metrics", "notions", "utility", *parts}))


@pytest.mark.parametrize("roles", [CLASSES, AMOUNTS], ids=["classification", "regression"])
@pytest.mark.parametrize("design", [{}, {"weight": "w"}, {"person": "branch"}], ids=str)
def test_a_table_of_counts_gives_what_its_expanded_rows_do(roles, design):
    counted = applicants(400).assign(w=lambda rows: 1 + rows.index % 4, branch=np.arange(400) % 50)
    expanded = counted.loc[counted.index.repeat(counted["times"])].drop(columns="times")
    roles = roles | design | {"sensitive": "group", "legitimate": "tenure"}
    parts = ("curves", "sweep", "scan", "proxies")
    expected = numbers(audit(expanded, **roles), *parts)
    found = numbers(audit(counted, count="times", **roles), *parts)
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-6)


def test_berkeley(shared_data):
    frame = pd.read_csv(shared_data / "berkeley.csv")
    roles = {"target": "decision", "favorable": "admitted", "sensitive": "gender"}
    result = audit(frame, count="count", **roles)
    assert result.metrics["disparate_impact"].value == pytest.approx(0.6818, abs=5e-5)
    assert [group.n for group in result.groups] == [1835, 2691]
    for name in ("count", "Freq", "wie viele"):
        with pytest.raises(InputError, match=f"'{name}' seems to count"):
            audit(frame.rename(columns={"count": name}), **roles)


def test_counts_of_a_warehouse_are_audited_without_being_written_out():
    cells = [("F", 1, 2e7), ("F", 0, 3e7), ("M", 1, 2.5e7), ("M", 0, 2.5e7)]
    frame = pd.DataFrame(cells, columns=["sex", "hired", "n"])
    ratio = audit(frame, target="hired", favorable=1, sensitive="sex", count="n").metrics
    assert dict(ratio["disparate_impact"]) == pytest.approx(
        {"value": 0.8, "low": 0.79965, "high": 0.80035, "reason": None}, abs=1e-5
    )


def test_the_survey_has_the_values_of_r(shared_data):
    survey = pd.read_csv(shared_data / "survey.csv")
    twice = pd.concat([survey.assign(copy=name) for name in "AB"])
    everyone = audit(
        twice, target="resp2", favorable=1, sensitive="copy", weight="samp_wgt"
    ).groups[0]
    share = everyone.rates["selection_rate"]
    assert (share.value, share.low, share.high) == pytest.approx(
        (0.507348, 0.468955, 0.545677), abs=1e-6
    )
    error = np.sqrt(share.value * (1 - share.value) / everyone.effective_n)
    assert error == pytest.approx(0.019231, abs=1e-6)


@pytest.mark.parametrize("roles", [CLASSES, AMOUNTS], ids=["classification", "regression"])
def test_whole_weights_give_the_values_of_copied_rows_on_any_scale_and_in_any_order(roles):
    frame = applicants(1500)
    roles = roles | {"sensitive": "group", "scan": False, "proxies": False}
    weighted = audit(frame, weight="times", **roles)
    copied = audit(frame.loc[frame.index.repeat(frame["times"])].drop(columns="times"), **roles)

    def values(result):
        by_rows = (
            "consistency",
            "true_positives",
            "false_positives",
            "true_negatives",
            "false_negatives",
        )
        return {
            path: value
            for path, value in numbers(result).items()
            if path[-1] == "value" and path[-2] not in by_rows
        }

    assert values(weighted) == pytest.approx(values(copied))
    other = frame.assign(times=frame["times"] * 1e9).sample(frac=1, random_state=0)
    assert numbers(audit(other, weight="times", **roles)) == pytest.approx(numbers(weighted))


def test_weighted_utility_is_that_of_scikit_learn():
    frame = applicants(1000).assign(w=np.random.default_rng(1).lognormal(size=1000))
    found = audit(frame, sensitive="group", weight="w", **CLASSES).utility
    truth, weights = frame["outcome"], {"sample_weight": frame["w"]}
    assert found["auc"].value == pytest.approx(roc_auc_score(truth, frame["score"], **weights))
    assert found["f1"].value == pytest.approx(f1_score(truth, frame["score"] >= 0.5, **weights))
    fit = audit(frame, sensitive="group", weight="w", **AMOUNTS).utility["r2"].value
    assert fit == pytest.approx(r2_score(frame["amount"], frame["score"], **weights))


@pytest.mark.parametrize("leaning", ["to everyone", "to one group"])
def test_a_difference_has_the_cluster_robust_interval_of_statsmodels(leaning):
    """Each manager decides on both groups, and is lenient in a way of their own."""
    rng = np.random.default_rng(0)
    manager, group = np.repeat(np.arange(1500), 12), rng.integers(0, 2, 18_000)
    sign = 1 if leaning == "to everyone" else 2 * group - 1
    hired = 1 * (rng.random(18_000) < 0.5 + sign * rng.uniform(-0.45, 0.45, 1500)[manager])
    frame = pd.DataFrame({"manager": manager, "group": group, "hired": hired})
    frame["w"] = rng.uniform(1, 10, len(frame))
    roles = {"target": "hired", "favorable": 1, "sensitive": "group", "unprivileged": 1}
    result = audit(frame, person="manager", weight="w", **roles)
    found = result.metrics["statistical_parity_difference"]
    model = sm.WLS(hired, sm.add_constant(group), frame["w"])
    low, high = model.fit(cov_type="cluster", cov_kwds={"groups": manager}).conf_int()[1]
    assert found.value == pytest.approx((low + high) / 2)
    assert 1 <= (found.high - found.low) / (high - low) < 1.15
