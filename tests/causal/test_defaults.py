"""`causal_analysis` with its defaults, on tables that are no plain samples of two groups."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import forsetiml
from forsetiml.analyses.causal import workflow
from forsetiml.causal import discovery
from forsetiml.errors import InputError
from tests.causal.worlds import WORLDS, surveyed, visits

NO_EFFECT, CONFOUNDED = WORLDS["no effect"], WORLDS["confounder"]
FEW_COLUMNS = ["job", "hours", "noise"]


def analyzed(frame, **roles):
    frame = frame.drop(columns=FEW_COLUMNS, errors="ignore")
    given = {"target": "y", "favorable": "1", "sensitive": "group"} | roles
    return forsetiml.causal_analysis(frame, **given)


@pytest.fixture
def one_refit(monkeypatch):
    """Refits only give the edges' stability."""
    monkeypatch.setattr(workflow, "discover", partial(discovery.discover, refits=1))


def covers(estimate, value=0):
    return estimate.low <= value <= estimate.high


def false_findings(results):
    effects = sum(not covers(result.effects.direct) for result in results)
    paths = sum(result.no_unresolved_discrimination.holds is False for result in results)
    return max(effects, paths)


def test_repeating_each_person_adds_no_evidence():
    frame = CONFOUNDED.draw(300, 0).assign(patient_id=range(300))
    once, tenfold = analyzed(frame), analyzed(pd.concat([frame] * 10))
    assert tenfold.account.people == 300
    assert tenfold.threshold == pytest.approx(once.threshold, abs=0.011)
    for name in ("observed", "total", "direct"):
        plain, repeated = getattr(once.effects, name), getattr(tenfold.effects, name)
        assert repeated.high - repeated.low == pytest.approx(plain.high - plain.low, rel=0.25)


@pytest.mark.usefixtures("one_refit")
def test_repeated_people_show_no_effect_where_there_is_none():
    tables = [visits(NO_EFFECT, 90, 10, seed) for seed in range(20)]
    assert false_findings([analyzed(table, unprivileged="u") for table in tables]) <= 3


def test_too_few_people_give_no_effects():
    total = analyzed(visits(NO_EFFECT, 16, 20, 0)).effects.total
    assert total.value is None
    assert "10 people in each group" in total.reason


def test_weights_undo_a_sampling_that_depends_on_the_outcome():
    frame = surveyed(NO_EFFECT, 12_000, 0)
    weighted = analyzed(frame, unprivileged="u", weight="w")
    plain = analyzed(frame.drop(columns="w"), unprivileged="u")
    assert plain.effects.direct.low > 0.2
    assert plain.counterfactual_fairness.low > 0.2
    assert plain.no_unresolved_discrimination.holds is False
    assert all(covers(getattr(weighted.effects, name)) for name in ("total", "direct", "indirect"))
    assert weighted.counterfactual_fairness.value < 0.05
    assert not [edge for edge in weighted.edges if edge.source == "group"]


def test_weighted_effort_is_that_of_the_population():
    world = WORLDS["continuous"]
    amounts = {"problem": "regression", "favorable": [], "unprivileged": "u"}
    found = analyzed(surveyed(world, 6_000, 0), weight="w", **amounts).effort.difference
    population = analyzed(world.draw(6_000, 0), **amounts).effort.difference
    assert covers(found, population.value)
    assert found.high - found.low < 0.6


def test_counted_rows_give_what_their_expansion_does():
    frame = CONFOUNDED.draw(900, 0)[["age", "group", "skill", "y"]].round({"age": -1, "skill": 0})
    counted, expanded = analyzed(frame.value_counts().reset_index(), count="count"), analyzed(frame)
    assert (counted.effects, counted.edges) == (expanded.effects, expanded.edges)


def equal_groups(seed, groups=7):
    random, rows = np.random.default_rng(seed), groups * 200
    names = np.repeat([f"g{number}" for number in range(groups)], 200)
    outcome = (random.random(rows) < 0.3) * 1
    return pd.DataFrame({"group": names, "merit": random.normal(size=rows), "y": outcome})


@pytest.mark.usefixtures("one_refit")
def test_a_pair_that_the_data_picked_shows_no_effect_by_chance():
    results = [analyzed(equal_groups(seed)) for seed in range(40)]
    assert false_findings(results) <= 2
    assert "picked these two groups from 21 pairs" in str(results[0])


def test_a_named_pair_keeps_its_narrow_interval():
    frame = equal_groups(0)
    picked = analyzed(frame)
    ends = [picked.pair.unprivileged, picked.pair.privileged]
    named = analyzed(frame, where={"group": ends}, unprivileged=ends[0])
    wide, narrow = picked.effects.observed, named.effects.observed
    assert (wide.high - wide.value) / (narrow.high - narrow.value) == pytest.approx(1.56, abs=0.02)
    assert analyzed(frame, reference="g3").pair.privileged == "g3"


def test_people_of_unknown_group_are_on_neither_side_and_draw_no_edge():
    known = equal_groups(0, groups=2)
    unknown = known.head(150).assign(group="prefer not to say", y=1)
    for roles in ({}, {"unprivileged": "g0"}):
        without, found = analyzed(known, **roles), analyzed(pd.concat([known, unknown]), **roles)
        assert (found.rows, found.effects, found.edges) == (400, without.effects, without.edges)
        assert "rows of unknown group: 150" in str(found)
    with pytest.raises(InputError):
        analyzed(pd.concat([known.head(200), unknown]))


def sexes_that_differ_in_age():
    random = np.random.default_rng(0)
    women = random.random(4_000) < 0.5
    age = (45 - 10 * women + random.normal(0, 10, 4_000)).round()
    outcome = (random.random(4_000) < expit((age - 40) / 8)) * 1
    return pd.DataFrame({"sex": np.where(women, "F", "M"), "age": age, "y": outcome})


def test_sex_does_not_cause_age_unless_the_user_allows_it():
    frame = sexes_that_differ_in_age()
    found = analyzed(frame, sensitive="sex")
    assert abs(found.effects.total.value) < 0.05  # three standard errors
    assert (found.confounders, found.mediators) == (["age"], [])
    assert "'age' is taken to be static" in str(found)
    allowed = analyzed(frame, sensitive="sex", changeable="age")
    assert (allowed.mediators, allowed.notices) == (["age"], [])
    assert allowed.effects.total.high < -0.15


def test_the_age_behind_the_compared_bands_is_no_confounder():
    frame = sexes_that_differ_in_age()
    found = analyzed(
        frame.assign(age_group=np.where(frame.age > 40, "old", "young")), sensitive="age_group"
    )
    assert found.adjustment.covariates == ["sex"]
    assert found.effects.total.high < -0.3
