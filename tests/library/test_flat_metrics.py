"""Flat metrics suit MLflow, whatever the groups are called."""

import math
import re

import numpy as np
import pandas as pd
import pytest

import forsetiml

NAMES = [
    "<=25",
    ">25",
    "25",
    "a/b",
    "a.b",
    "a:b",
    "../x",
    "男",
    "女",
    "x" * 150,
    "x" * 151,
    "Two words",
]
ROLES = {"target": "hired", "favorable": 1, "sensitive": "group"}


def people(names, each=60):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"group": np.repeat(names, each)})
    frame["skill"] = random.normal(size=len(frame))
    return frame.assign(hired=(frame["skill"] + random.normal(size=len(frame)) > 0).astype(int))


def checked(result):
    flat = result.flat_metrics()
    for key, value in flat.items():
        assert re.fullmatch(r"[\w -]+(\.[\w -]+)+", key, re.ASCII)
        assert len(key) <= 250
        assert type(value) is float
        assert math.isfinite(value)
    return flat


def test_every_group_has_a_key_of_its_own_and_keeps_it():
    frame = people(NAMES)
    flat = checked(forsetiml.audit(frame, **ROLES))
    rates = {key: value for key, value in flat.items() if key.endswith(".selection_rate")}
    assert sorted(rates.values()) == pytest.approx(sorted(frame.groupby("group")["hired"].mean()))
    assert flat["groups.Two words.n"] == 60
    fewer = forsetiml.audit(frame[frame["group"].isin([">25", "女"])], **ROLES).flat_metrics()
    assert len({key for key in rates if fewer.get(key) == rates[key]}) == 2


def test_what_is_undefined_is_left_out():
    frame = people(["a", "b"]).assign(offer=lambda rows: (rows["skill"] > 0).astype(int))
    frame.loc[frame["group"] == "b", "hired"] = 0
    result = forsetiml.audit(frame, **ROLES, decision="offer", favorable_decision=1)
    flat, rate = checked(result), result.groups[0].rates["true_positive_rate"]
    key = f"groups.{result.groups[0].name}.true_positive_rate"
    assert [flat[key + end] for end in ("", ".low", ".high")] == [rate.value, rate.low, rate.high]
    assert not [key for key in flat if key.startswith("groups.b.true_positive_rate")]
    assert flat["utility.accuracy"] == pytest.approx((frame["offer"] == frame["hired"]).mean())


def test_every_kind_of_result_has_them():
    frame, model = people(["<=25", ">25"], 200), {"model": "logistic_regression"}
    trained = forsetiml.experiment(frame, **ROLES, **model, mitigation="reweighing+reject_option")
    accuracy = trained.runs[1].utility["accuracy"].value
    assert checked(trained.runs[1])["utility.accuracy"] == accuracy
    assert checked(trained)["reweighing-reject_option.utility.accuracy"] == accuracy
    study = forsetiml.study(frame, **ROLES, **model, folds=2)
    accuracies = [v for key, v in checked(study).items() if key.endswith(".utility.accuracy")]
    assert accuracies == [arm.utility["accuracy"].value for arm in study.arms]
    limit = {"notion": "statistical_parity", "max_gap": 0.3, "budget": 4}
    found = forsetiml.search(frame, **ROLES, **model, **limit)
    assert checked(found)["chosen.utility.accuracy"] == found.chosen.utility["accuracy"].value
    assert forsetiml.recourse(found.chosen, frame.head(5), mutable="skill").rows
    causal = forsetiml.causal_analysis(frame, **ROLES)
    assert checked(causal)["effects.total"] == causal.effects.total.value
