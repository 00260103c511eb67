"""Weights, counts and people reach the numbers about individuals."""

import numpy as np
import pandas as pd
import pytest

from forsetiml.individual.consistency import consistency
from forsetiml.individual.counterfactuals import CausalKnowledge, Counterfactuals
from forsetiml.individual.filtering import PeopleQuery, find_people
from forsetiml.individual.inspection import inspect_row
from forsetiml.individual.people_map import draw_map
from forsetiml.individual.recourse.groups import compare_groups
from forsetiml.individual.recourse.planner import Planner
from forsetiml.individual.recourse.spec import RecourseSpec
from forsetiml.individual.stability import individual_metrics
from forsetiml.metrics.design import Design

from .cohorts import cohort, workers


def tosses(count, seed=0):
    random = np.random.default_rng(seed)
    return pd.DataFrame(random.random((count, 2))).rename(columns=str), random.integers(
        2, size=count
    )


@pytest.mark.parametrize("distance", ["gower", "euclidean", "mahalanobis"])
@pytest.mark.parametrize("count", [3, 80])
def test_counted_rows_are_as_consistent_as_their_expansion(distance, count):
    features, outputs = tosses(count)
    counts = np.random.default_rng(1).integers(1, 8, count)
    rows = np.repeat(np.arange(count), counts)
    counted = consistency(features, outputs, distance=distance, design=Design(counts=counts * 1.0))
    expanded = consistency(features.iloc[rows], outputs[rows], distance=distance)
    assert counted.model_dump() == pytest.approx(expanded.model_dump())


def test_consistency_against_a_search_of_all_pairs():
    (features, outputs), random = tosses(120), np.random.default_rng(1)
    weights, people = random.uniform(1, 10, 120), random.integers(30, size=120)
    scaled = (features / (features.max() - features.min())).to_numpy()
    scores = []
    for row in range(120):
        others = np.flatnonzero(people != people[row])
        near = others[np.abs(scaled[others] - scaled[row]).sum(axis=1).argsort()[:5]]
        scores.append(1 - abs(outputs[row] - np.average(outputs[near], weights=weights[near])))
    found = consistency(features, outputs, design=Design(weights, people=people))
    assert found.value == pytest.approx(np.average(scores, weights=weights))


def test_a_coin_toss_for_each_person_is_not_consistent():
    people, covered = np.repeat(np.arange(100), 8), 0
    for seed in range(30):
        features, outputs = tosses(100, seed)
        found = consistency(features.iloc[people], outputs[people], design=Design(people=people))
        covered += found.low <= 0.5 <= found.high
    assert covered >= 28
    alone = consistency(features, outputs, design=Design(people=np.zeros(100, np.int64)))
    assert "other people" in alone.reason


def test_own_rows_set_no_slope():
    """Each person has two near rows far apart in score, and the people lie a tenth apart."""
    frame = workers(440).assign(person=np.arange(440) // 2, age=30, hours=40, job="clerk")
    frame["rate"] = frame["person"] + np.tile([0, 0.001], 220)
    run = cohort(lambda rows: (rows["rate"] % 1 > 0) * 1.0, frame=frame, person="person")
    rows, design = run.rows(run.test), run.design.take(run.test)
    found = individual_metrics(
        run.decider, rows, run.decisions, run.scores, sensitive=[], design=design
    )
    assert found["local_lipschitz"].value < np.ptp(rows.features["rate"]) / 0.99

    person = frame["person"].to_numpy()
    row = int(run.test[0])
    assert all(person[each.row] != person[row] for each in inspect_row(run, row).neighbors)
    pairs = draw_map(run, most_points=4).similar.pairs
    listed = [person[side.row] for pair in pairs for side in (pair.higher, pair.lower)]
    assert len(set(listed)) == len(listed) > 0


def test_shares_are_weighted_and_people_widen_them():
    frame = workers(600)
    frame["w"] = np.where(frame["rate"] > 0.5, 9, 1)

    def score(rows):
        return 0.2 + 0.6 * ((rows["rate"] > 0.5) & ((rows["sex"] == "M") | (rows["hours"] >= 55)))

    def flips_and_help(run):
        flips = Counterfactuals(run, CausalKnowledge(static=[])).flip_shares().groups[0].alone
        planner = Planner(run, RecourseSpec(mutable=[{"column": "hours"}]))
        return flips.change, compare_groups(planner).groups[0].share

    run = cohort(score, frame=frame, weight="w", use_sensitive=True)
    women = frame.iloc[run.test].query("sex == 'F'")
    expected = np.average(women["rate"] > 0.5, weights=women["w"])
    assert [share.value for share in flips_and_help(run)] == pytest.approx([expected] * 2)
    drawn = draw_map(run)
    points = pd.DataFrame(map(dict, drawn.points))
    first = points[points["cluster"] == 0]
    weighted = np.average(first["decision"], weights=frame["w"][first["row"]])
    assert drawn.clusters[0].mean_decision == pytest.approx(weighted)

    repeated = frame.iloc[np.repeat(np.arange(200), 6)].drop(columns="w")
    run = cohort(score, frame=repeated.reset_index(), person="index", use_sensitive=True)
    people = (repeated["sex"].iloc[run.test] == "F").sum() / 6
    for share in flips_and_help(run):
        assert share.high - share.low == pytest.approx(2 * 1.96 * (0.25 / people) ** 0.5, rel=0.3)


def test_a_counted_row_is_opened_and_listed_once():
    frame = workers(100).assign(n=12)
    run = cohort(lambda rows: rows["hours"] / 100, frame=frame, count="n")
    row = int(frame["hours"].argmin())
    opened = inspect_row(run, row)
    assert opened.result.score == frame["hours"][row] / 100
    assert len({row, *(each.row for each in opened.neighbors)}) == 6
    listed = [each.row for each in find_people(run, PeopleQuery(limit=100)).people]
    assert listed == sorted(set(run.problem.positions[run.test]))
    planner = Planner(run, RecourseSpec(mutable=[{"column": "hours"}]))
    (helped,) = planner.for_places(run.locate(row)).rows
    assert (helped.row, helped.options[0].changes) == (row, {"hours": 50})


def test_effort_is_in_weighted_deviations():
    frame = workers(400).assign(w=lambda rows: 1 + 9 * (rows["hours"] > 45))
    run = cohort(lambda rows: rows["hours"] / 100, frame=frame, weight="w")
    planner, row = (
        Planner(run, RecourseSpec(mutable=[{"column": "hours"}])),
        frame["hours"].argmin(),
    )
    train = frame.iloc[run.train]
    deviation = train["hours"].repeat(train["w"]).std(ddof=0)
    (helped,) = planner.for_places(run.locate(row)).rows
    assert helped.options[0].effort == pytest.approx((50 - frame["hours"][row]) / deviation)
