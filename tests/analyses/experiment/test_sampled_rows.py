"""People, weights, counts and unknown groups in studies and searches, through the public calls."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

import forsetiml
from forsetiml.analyses.study.arms import baseline_predictions
from forsetiml.analyses.study.candidates import fit_candidate
from forsetiml.analyses.study.folds import Folds
from forsetiml.tables.reading.frames import table_from_frame
from tests.analyses.study.applicants import KEYWORDS, applicants

LEARNER = "logistic_regression"
LIMIT = {"notion": "statistical_parity", "max_gap": 0.1, "avoid": "needs_retraining", "budget": 4}


def study(frame, **more):
    return forsetiml.study(frame, **KEYWORDS | {"model": LEARNER, "folds": 2} | more)


def search(frame, **more):
    return forsetiml.search(frame, **KEYWORDS | LIMIT | {"model": LEARNER} | more)


def said(result):
    return repr(result).splitlines()[1:]


def width(estimate):
    return estimate.high - estimate.low


def coin_tosses(people, rows=8):
    """A person's features give them away, and their outcome is a coin toss."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(people, 3)).round(3), columns=["a", "b", "c"])
    frame["sex"] = np.tile(["F", "M"], people // 2)
    frame["repaid"] = np.repeat(["yes", "no"], people // 2)
    frame["client_id"] = [f"c{number}" for number in range(people)]
    return frame.loc[frame.index.repeat(rows)].reset_index(drop=True)


def test_a_persons_rows_stay_in_one_fold_and_count_once():
    frame, tree = coin_tosses(200), {"model": "random_forest"}
    found = study(frame, **tree)
    assert found.candidates[0].utility["accuracy"].value < 0.62
    for group in found.arms[0].groups:
        widest_of_independent_rows = 1.96 / np.sqrt(group.n)
        assert width(group.rates["selection_rate"].mean) > 1.5 * widest_of_independent_rows
    assert "client_id" in said(found)[1]
    leaking = study(frame, **tree, no_person=True).candidates[0].utility["accuracy"]
    assert leaking.low > found.candidates[0].utility["accuracy"].high
    assert search(frame, **tree).candidates[0].quality < 0.62


def test_more_folds_than_people_are_refused():
    with pytest.raises(forsetiml.InputError, match=r"20 folds need at least 20 people.*client_id"):
        study(coin_tosses(20), folds=20, person="client_id")


@pytest.fixture(scope="module")
def weighted():
    frame = applicants(1500)
    return frame.assign(w=np.where(frame["repaid"] == "yes", 1, 4))


def test_a_study_is_weighted(weighted):
    found = study(weighted, weight="w")
    folds = Folds.of(table_from_frame(weighted), found.spec)
    test = weighted.iloc[folds.split.test.positions]
    decided = [
        baseline_predictions(folds, found.candidates[0], fit_candidate(folds, LEARNER, fold)[1])
        for fold in range(2)
    ]
    arm, women = found.arms[0], (test["sex"] == "F").to_numpy()
    for name, score in (
        ("accuracy", accuracy_score),
        ("balanced_accuracy", balanced_accuracy_score),
    ):
        scores = [
            score(test["repaid"] == "yes", one.decisions, sample_weight=test["w"])
            for one in decided
        ]
        assert arm.utility[name].value == pytest.approx(np.mean(scores))
    rates = [np.average(one.decisions[women], weights=test["w"][women]) for one in decided]
    assert arm.groups[0].rates["selection_rate"].folds == pytest.approx(rates)
    assert arm.groups[0].rates["selection_rate"].mean.value == pytest.approx(np.mean(rates))
    assert "weighted by" in found.to_html().split("The three criteria")[0]


def test_a_search_holds_the_weighted_approval_rate_and_gap(weighted):
    found = search(
        weighted,
        weight="w",
        hold_approval_rate=True,
        avoid=[LIMIT["avoid"], "randomized_decisions"],
    )
    approved = found.pipeline.predict(weighted)["decision"] == "yes"
    chosen = found.outcome.candidate(found.outcome.chosen_number)
    assert chosen.approval_rate == pytest.approx(
        np.average(approved, weights=weighted["w"]), abs=0.03
    )
    assert chosen.approval_rate < approved.mean() - 0.08
    assert chosen.approval_rate == pytest.approx(found.candidates[0].approval_rate, abs=0.015)
    assert "weighted by" in said(found)[1]


def test_a_table_of_counts_gives_what_its_rows_do():
    coarse = applicants(1500).drop(columns="noise").round()
    counted = coarse.value_counts().reset_index(name="people")
    rows = counted.loc[counted.index.repeat(counted["people"])].drop(columns="people")
    assert study(counted, count="people").arms == study(rows).arms
    first, second = search(counted, count="people"), search(rows)
    assert first.candidates == second.candidates
    assert first.baseline.notions == second.baseline.notions


def with_group(name, size):
    """The added people have so little skill that no model approves them."""
    frame = applicants(2000).drop(columns="trade")
    added = frame.head(size).assign(sex=name, skill=-4, repaid="no")
    return pd.concat([frame, added], ignore_index=True)


@pytest.mark.parametrize(
    ("name", "size", "why"),
    [
        ("X", 36, "“X” (too few rows: 29 validation and 7 test): selection rate 0.0%"),
        ("X", 100, "“X” (too few rows: 20 test): selection rate"),
        ("X", 1, "“X” (too few rows: 1 validation and 0 test): selection rate 0.0%"),
        ("Prefer not to say", 200, "“(blank)” (group not known): selection rate"),
    ],
)
def test_a_search_names_the_groups_outside_its_limit(name, size, why):
    found = search(with_group(name, size), max_gap=0.9)
    assert len(found.outcome.uncovered) == 1
    assert why in repr(found)
    assert why in found.to_html()
    assert ("[within_tolerance]" in repr(found)) == (name != "X")


def test_a_search_names_a_group_whose_rate_is_undefined():
    found = search(with_group("X", 200), notion="equal_opportunity", max_gap=0.9)
    assert "“X” (its value is not defined): selection rate 0.0%" in repr(found)


def test_a_search_that_covers_everyone_says_no_more():
    found = search(applicants(2000), max_gap=0.9)
    assert found.outcome.uncovered == []
    assert "cover" not in repr(found)


@pytest.mark.parametrize(
    ("name", "size", "why"),
    [
        ("X", 36, "“X” (too few test rows to count in any gap): selection rate 0.0%"),
        ("X", 1, "“X” has no test rows"),
        ("X", 200, "“X” (no favorable outcomes and no favorable decisions, so not fully in"),
        (
            "Prefer not to say",
            200,
            "“(blank)” (group not known, so in no gap): selection rate 0",
        ),
    ],
)
def test_a_study_names_the_groups_outside_its_gaps(name, size, why):
    found = study(with_group(name, size))
    assert why in said(found)[0]
    rates = {one.name: one.rates["selection_rate"].mean.value for one in found.arms[0].groups}
    lowest = 0 if (name, size) == ("X", 200) else rates["F"]
    assert found.arms[0].gaps["statistical_parity"].value == pytest.approx(rates["M"] - lowest)


def test_a_study_allows_for_a_chosen_pair_and_takes_the_named_reference():
    frame = applicants(3000).assign(sex=np.tile(list("ABCDEF"), 500))
    chosen = study(frame)
    pair = chosen.result.plan.pair
    named = study(frame, reference=pair.privileged)
    assert (pair.choices, named.result.plan.pair.choices) == (15, 5)
    wide, narrow = (one.arms[0].metrics["statistical_parity_difference"] for one in (chosen, named))
    assert wide.value == narrow.value
    assert width(wide) > width(narrow)
    other = study(frame, reference=pair.unprivileged)
    assert [one.name for one in other.arms[0].groups if not one.scores] == [pair.unprivileged]


def test_dropped_rows_stand_beside_the_first_finding():
    frame = applicants()
    frame.loc[:49, "repaid"] = "withdrawn"
    for result in (study(frame), search(frame)):
        assert any("50 for no decision yet" in line for line in said(result)[1:4])
        assert "50 for no decision yet" in result.to_html().split("Ranges are 95%")[0]


def test_the_commands_and_a_schedulers_steps_agree_with_python(cli, tmp_path):
    frame = with_group("X", 36)
    frame = frame.assign(home=frame.index // 2, w=np.where(frame["repaid"] == "yes", 1, 3))
    frame.to_csv(data := tmp_path / "loans.csv", index=False)
    roles = {"person": "home", "weight": "w", "reference": "F"}
    given = {"target": "repaid", "favorable": "yes", "sensitive": "sex", "model": LEARNER} | roles
    options = [f"--{name}={value}" for name, value in given.items()]

    arms = study(frame, **roles).arms
    stored = cli("study", data, *options, "--folds=2", "--save", tmp_path / "s.toml", "--json").json
    assert stored["arms"] == [arm.model_dump(mode="json") for arm in arms]
    assert any("'home'" in sentence for sentence in stored["assumptions"])
    assert forsetiml.study_steps(tmp_path / "s.toml", data, tmp_path / "steps").run().arms == arms

    options += [f"--{name.replace('_', '-')}={value}" for name, value in LIMIT.items()]
    printed = cli("search", data, *options).out
    for finding in said(search(frame, **roles)):
        assert finding.split("] ", 1)[1] in printed
    assert "The limit does not cover “X”" in printed
