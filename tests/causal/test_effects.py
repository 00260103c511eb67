import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from forsetiml.causal.effort import equality_of_effort
from forsetiml.errors import InputError
from tests.causal.worlds import WORLDS, World, decomposed, problem_of, sample_of


@pytest.mark.parametrize("name", WORLDS)
def test_effects_match_the_truth(name):
    world = WORLDS[name]
    frame = world.draw(20_000, seed=1)
    found = decomposed(frame)
    tolerance = 0.02 if world.binary else 0.05 * frame.y.std()
    for effect, truth in world.truth().items():
        assert getattr(found.effects, effect).value == pytest.approx(truth, abs=tolerance), effect
    means = frame.groupby("group").y.mean()
    assert sum(step.effect.value for step in found.waterfall) == pytest.approx(means.u - means.p)


def test_intervals_cover_the_truth_without_being_wide():
    world = WORLDS["categorical mediator"]
    truth = world.truth()
    fits = [decomposed(world.draw(600, seed)).effects for seed in range(100)]
    for name, value in truth.items():
        found = [getattr(effects, name) for effects in fits]
        assert sum(e.low <= value <= e.high for e in found) >= 90, name
        width = np.mean([e.high - e.low for e in found])
        assert width < 1.3 * 2 * 1.96 * np.std([e.value for e in found]), name


def test_ordered_mediators_each_get_their_own_part():
    world = World(binary=False, to_job=1.2, job_to_y=0.9)
    frame = world.draw(12_000, seed=2)
    found = decomposed(frame, [["job"], ["skill"], ["hours", "noise"]], resolving_stages=1)
    full, without_job, direct_only = world.mean(1, 1, 1), world.mean(1, 0, 1), world.mean(0, 0, 1)
    parts = [step.effect.value for step in found.waterfall if step.kind == "indirect"]
    tolerance = 0.05 * frame.y.std()
    assert parts == pytest.approx([full - without_job, without_job - direct_only, 0], abs=tolerance)
    unresolved = without_job - world.mean(0, 0, 0)
    assert found.effects.path_specific.value == pytest.approx(unresolved, abs=tolerance)


def test_resolving_columns_among_unordered_ones_leave_their_effect_undefined():
    effects = decomposed(WORLDS["binary"].draw(400, 0), resolving_stages=None).effects
    assert effects.path_specific.value is None
    assert "first tier" in effects.path_specific.reason
    assert effects.direct.value is not None


def test_without_other_columns_the_whole_gap_is_direct():
    frame = WORLDS["binary"].draw(400, 0)[["group", "y"]]
    effects = decomposed(frame, stages=[]).effects
    assert effects.direct.value == pytest.approx(effects.observed.value)
    assert effects.indirect.value == effects.confounded.value == 0


@pytest.mark.parametrize("kind", ["category", "copy", "number"])
def test_a_revealing_mediator_is_named_and_the_total_stays(kind):
    frame = WORLDS["binary"].draw(1_000, 0)
    member = frame.group == "u"
    before = decomposed(frame).effects
    frame["title"] = {
        "category": np.where(frame.noise > 0.5, np.where(member, "Mrs", "Mr"), "none"),
        "copy": member * 1,
        "number": member * 9 + np.random.default_rng(5).normal(size=len(frame)),
    }[kind]
    found = decomposed(frame)
    assert found.revealing.column == "title"
    for effect in (found.effects.direct, found.effects.indirect):
        assert effect.value is None
        assert "'title'" in effect.reason
    assert found.effects.total.value == pytest.approx(before.total.value, abs=0.005)
    assert [step.kind for step in found.waterfall] == ["total", "confounded"]


def test_a_revealing_static_column_leaves_only_the_observed_gap():
    frame = WORLDS["binary"].draw(500, 0)
    frame["age"] += 200 * (frame.group == "u")
    effects = decomposed(frame).effects
    assert effects.total.value is None
    assert "'age'" in effects.total.reason
    assert effects.observed.value < 0


def test_a_tiny_group_gets_reasons_instead_of_numbers():
    frame = WORLDS["binary"].draw(300, 0)
    frame = pd.concat([frame[frame.group == "p"], frame[frame.group == "u"].head(9)])
    assert "one has 9" in decomposed(frame).effects.total.reason


def effort_frame(seed, slope=0.5):
    rng = np.random.default_rng(seed)
    member = rng.random(800) < 0.5
    years = rng.normal(12 - member, 3)
    hired = rng.random(800) < expit(slope * (years - 12) - member)
    return pd.DataFrame({"group": np.where(member, "u", "p"), "years": years, "y": hired * 1})


def effort_of(frame, column=None):
    return equality_of_effort(sample_of(problem_of(frame)), [], ["years"], column)


def test_the_extra_effort_is_the_penalty_over_the_slope():
    found = [effort_of(effort_frame(seed)).difference for seed in range(60)]
    assert np.mean([effort.value for effort in found]) == pytest.approx(2, abs=0.15)
    assert sum(effort.low <= 2 <= effort.high for effort in found) >= 53


def test_the_extra_effort_keeps_its_sign_where_less_is_better():
    frame = effort_frame(0)
    mirrored = effort_of(frame.assign(years=-frame.years)).difference
    assert mirrored.value == pytest.approx(effort_of(frame).difference.value)


def test_effort_needs_a_numeric_column_that_helps():
    assert effort_of(effort_frame(0, slope=0)).difference.value is None
    with pytest.raises(InputError, match="'group' is not a numeric mediator"):
        effort_of(effort_frame(0), "group")
