"""A second column of decisions or scores, through `forsetiml.audit`."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import forsetiml
from forsetiml.errors import InputError
from tests.analyses.audit.people import QUICK

DECIDED = {"decision": "old", "favorable_decision": "yes", "sensitive": "group", **QUICK}
SCORED = {"score": "old_score", "favorable_score": "high", "sensitive": "group", **QUICK}
REPAID = {"target": "repaid", "favorable": "yes"}


def models(rows=3000, seed=0):
    """The old model takes 0.1 off the scores of B, and the new one does not."""
    rng = np.random.default_rng(seed)
    group, merit = rng.choice(["A", "B"], rows, p=[0.6, 0.4]), rng.uniform(0.15, 0.85, rows)
    scores = {"old_score": merit - 0.1 * (group == "B"), "new_score": merit}
    flags = {
        "old": scores["old_score"] >= 0.5,
        "new": merit >= 0.5,
        "repaid": rng.random(rows) < merit,
    }
    words = {name: np.where(each, "yes", "no") for name, each in flags.items()}
    return pd.DataFrame({"group": group, **scores, **words})


FRAME = models()


def test_it_is_the_audit_of_that_column_with_the_differences():
    both = forsetiml.audit(FRAME, challenger="new", **DECIDED, **REPAID)
    alone = forsetiml.audit(FRAME, **DECIDED | {"decision": "new", "unprivileged": "B"}, **REPAID)
    found = both.challenger
    assert found.groups == sorted(alone.groups, key=lambda group: group.name)
    for name in ("disparate_impact", "equal_opportunity_difference"):
        change = alone.metrics[name].value - both.metrics[name].value
        assert found.differences[name].value == pytest.approx(change)
    accuracy = alone.utility["accuracy"].value - both.utility["accuracy"].value
    assert found.differences["accuracy"].value == pytest.approx(accuracy)
    turned = ((FRAME.old == "no") & (FRAME.new == "yes")).sum()
    assert [(each.gained, each.lost) for each in found.changes] == [(0, 0), (turned, 0)]
    assert "The challenger “new” narrows the gap" in repr(both)


def test_the_paired_interval_holds_the_truth_and_is_narrower_than_either_sides():
    results = [
        forsetiml.audit(models(1000, seed), challenger="new", unprivileged="B", **DECIDED)
        for seed in range(20)
    ]
    name = "statistical_parity_difference"
    changes, own = [each.challenger.differences[name] for each in results], results[0].metrics[name]
    assert sum(each.low < 0.1 / 0.7 < each.high for each in changes) >= 17
    assert changes[0].high - changes[0].low < 0.7 * (own.high - own.low)


def test_a_score_takes_the_current_cutoff_and_is_no_feature():
    result = forsetiml.audit(
        FRAME.drop(columns=["old", "new"]), challenger="new_score", cutoff=0.6, **SCORED, **REPAID
    )
    areas = [
        roc_auc_score(FRAME.repaid == "yes", FRAME[name]) for name in ("old_score", "new_score")
    ]
    assert result.challenger.cutoff.value == 0.6
    assert result.challenger.differences["auc"].value == pytest.approx(areas[1] - areas[0])
    assert result.drivers is None


def test_a_score_on_another_scale_favors_as_many_as_now():
    frame = FRAME.assign(risk=1000 - 800 * FRAME.new_score)
    with pytest.raises(InputError, match="high or a low 'risk'"):
        forsetiml.audit(frame, challenger="risk", **DECIDED)
    found = forsetiml.audit(
        frame, challenger="risk", challenger_favorable="low", **DECIDED
    ).challenger
    assert found.differences["selection_rate"].value == pytest.approx(0, abs=0.001)
    assert [each.gained > each.lost for each in found.changes] == [False, True]


def test_rows_that_it_has_not_decided_count_on_neither_side():
    frame = FRAME.assign(new=FRAME.old.where(FRAME.old_score > 0.3))
    result = forsetiml.audit(frame, challenger="new", **DECIDED)
    assert {each.value for each in result.challenger.differences.values()} == {0}
    assert "is not shown to change" in repr(result)
    assert f"{frame.new.count():,} of 3,000 rows" in repr(result)


def test_predictions_of_an_amount():
    roles = {"problem": "regression", "decision": "old_score", "sensitive": "group", **QUICK}
    result = forsetiml.audit(FRAME, challenger="new_score", **roles)
    assert result.challenger.differences["statistical_parity_difference"].value == pytest.approx(
        0.1
    )
    assert "narrows" in result.to_html()
