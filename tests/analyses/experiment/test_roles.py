"""People, weights and columns that are left out, through `forsetiml.experiment`."""

import numpy as np
import pandas as pd
import pytest

import forsetiml
from forsetiml.analyses.experiment.running import split_for
from forsetiml.errors import InputError
from forsetiml.tables.reading.frames import table_from_frame

ROLES = {"target": "ok", "favorable": 1, "sensitive": "group"}


def survey(count=1500):
    random = np.random.default_rng(0)
    group, skill = random.choice(["A", "B"], count), random.normal(size=count)
    skill += group == "A"
    frame = pd.DataFrame({"group": group, "skill": skill.round(2), "w": 1 + 9 * (skill > 1)})
    return frame.assign(ok=(skill + random.normal(0, 0.5, count) > 0.5).astype(int))


def test_a_coin_toss_for_each_patient_cannot_be_predicted(cases):
    frame = pd.read_csv(cases / "repeated-people-training.csv")
    done = [forsetiml.experiment(frame, **ROLES, seed=seed) for seed in range(5)]
    accuracies = [each.runs[0].utility["accuracy"] for each in done]
    assert np.mean([each.value for each in accuracies]) == pytest.approx(0.5, abs=0.1)
    assert all("degenerate" in each.runs[0].flags for each in done)
    plan, split = done[0].plan, split_for(table_from_frame(frame), done[0].spec)
    trained, tested = (set(frame["patient_id"][p.positions]) for p in (split.train, split.test))
    assert trained.isdisjoint(tested)
    assert (plan.train_people, plan.test_people) == (len(trained), len(tested))
    assert "patient_id" not in plan.features
    assert "'patient_id' are taken for one person" in repr(done[0]).splitlines()[2]


def test_too_few_people_are_refused():
    frame = survey().assign(school=np.arange(1500) % 6)
    with pytest.raises(InputError, match="'school' are one person or cluster"):
        forsetiml.experiment(frame, **ROLES, person="school")


def test_a_copy_of_the_group_is_left_out_or_owned_up_to(cases):
    frame = pd.read_csv(cases / "copy-of-group.csv")
    roles = {"target": "hired", "favorable": 1, "sensitive": "sex"}
    done = forsetiml.experiment(frame, **roles)
    assert done.plan.features == ["skill"]
    assert "'sex_code' says what 'sex' does" in repr(done)
    assert "sensitive columns</dt><dd>no<" in done.to_html()
    twins = pd.DataFrame({"sex": ["F", "M"], "sex_code": [0, 1], "skill": 5})
    assert done.pipelines[0].predict(twins)["score"].nunique() == 1

    kept = forsetiml.experiment(frame, **roles, keep="sex_code")
    assert "sensitive columns</dt><dd>yes: the copy sex_code<" in kept.to_html()
    assert kept.runs[0].needs_group_at_decision
    ignored = forsetiml.experiment(frame, **roles, use_sensitive=True, ignore="sex")
    assert "sensitive columns</dt><dd>no<" in ignored.to_html()
    assert not ignored.runs[0].needs_group_at_decision


def test_what_is_known_afterwards_is_left_out():
    loans = forsetiml.fetch("lending")
    frame, random = loans.frame.head(2500), np.random.default_rng(0)
    filled = (frame["loan_status"] == "approved") & (random.random(len(frame)) < 0.85)
    rates = np.where(filled, random.uniform(3, 9, len(frame)).round(2), np.nan)
    plain, done = (
        forsetiml.experiment(f, **loans.roles) for f in (frame, frame.assign(rate=rates))
    )
    assert done.runs[0].utility == plain.runs[0].utility
    assert "'rate' is filled in only where the result is favorable" in repr(done)


def test_the_report_says_what_it_assumed_beside_its_first_finding():
    frame = survey().astype({"ok": str})
    frame.loc[:49, "ok"], frame.loc[50:99, "group"] = "withdrawn", "Prefer not to say"
    done = forsetiml.experiment(frame, **ROLES, weight="w", mitigation="reweighing")
    _, first, *assumed, last = repr(done).splitlines()
    assert "Without mitigation" in first
    assert "Reweighing" in last
    for words in ("'withdrawn' (50 rows)", "weighted by 'w'", "left out: 50", "No gap covers"):
        assert any(words in line for line in assumed)


def test_weights_reach_cost_and_importance():
    frame = survey()
    done = forsetiml.experiment(frame, **ROLES, weight="w", mitigation="group_thresholds")
    test = frame.iloc[split_for(table_from_frame(frame), done.spec).test.positions]
    before, after = (each.predict(test)["decision"] == "1" for each in done.pipelines)
    changed = np.average(before != after, weights=test["w"])
    assert done.runs[1].cost.decisions_changed == pytest.approx(changed)
    assert changed != pytest.approx((before != after).mean(), abs=0.02)
    # With one feature, shuffling it gives each row the decision of someone drawn at random.
    approved = np.average(before, weights=test["w"])
    shuffled = 2 * approved * (1 - approved)
    assert done.runs[0].importance[0].importance == pytest.approx(shuffled, abs=0.05)


def test_the_sample_of_residuals_follows_the_weights():
    frame = survey().rename(columns={"skill": "pay"})
    roles = {"problem": "regression", "target": "pay", "sensitive": "group", "weight": "w"}
    done = forsetiml.experiment(frame, **roles, model="linear_regression")
    test = frame.iloc[split_for(table_from_frame(frame), done.spec).test.positions]
    shown = np.mean([each.outcome for each in done.runs[0].residuals])
    assert shown == pytest.approx(np.average(test["pay"], weights=test["w"]), abs=0.1)


def test_runs_with_other_weights_are_not_comparable():
    frame = survey().assign(other=lambda rows: rows["w"] + 1, scaled=lambda rows: rows["w"] * 7)
    settings = ROLES | {"model": "logistic_regression", "across_folds": False}
    plain, weighted, other, scaled = (
        forsetiml.experiment(frame, **settings, weight=name).runs[0].split
        for name in (None, "w", "other", "scaled")
    )
    assert weighted == scaled
    assert len({plain, weighted, other}) == 3
