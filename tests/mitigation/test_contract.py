"""What every registered method must do. Its traits and variants select the checks."""

import pickle
import subprocess
import sys
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from forsetiml.errors import InputError
from forsetiml.mitigation.registry import METHODS
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.tuning import is_degenerate
from tests.mitigation.planted import applicants, build, decide, fit, gap, score, surveyed

SMALL_NETWORK = {"hidden_units": 16, "epochs": 5}


@dataclass(frozen=True)
class Case:
    method: str
    problem: str = "classification"
    variant: str | None = None
    notion: str | None = None

    def __str__(self):
        return "-".join(filter(None, (self.method, self.problem, self.variant, self.notion)))

    @property
    def traits(self):
        return METHODS[self.method].traits

    def build(self, **settings):
        if self.variant:
            settings["variant"] = self.variant
        method = METHODS[self.method]
        settings |= {name: value for name, value in SMALL_NETWORK.items() if hasattr(method, name)}
        return build(method, problem=self.problem, notion=self.notion, **settings)


DEFAULTS = [Case(name, problem) for name in METHODS for problem in METHODS[name].traits.aims]
VARIANTS = DEFAULTS + [
    replace(case, variant=variant)
    for case in DEFAULTS
    for variant in METHODS[case.method].variants()
    if variant != METHODS[case.method].variant
]
AIMS = VARIANTS + [
    replace(case, notion=notion)
    for case in DEFAULTS
    for notion in case.traits.aims[case.problem][1:]
]


def each(cases, where=lambda case: True):
    return pytest.mark.parametrize("case", list(filter(where, cases)), ids=str)


def row_by_row(case):
    return not case.traits.decides_batch


@cache
def training(problem):
    return applicants(4200, seed=1, problem=problem)


@cache
def held_out(problem, count=500):
    return applicants(count, seed=2, problem=problem)


@cache
def baseline(problem):
    return fit(build(problem=problem), training(problem))


@cache
def fitted(case):
    return fit(case.build(), training(case.problem))


@cache
def population_gap(model, notion):
    return gap(model, held_out(model.problem, 12_000), notion)


def assert_same(actual, expected):
    """Decisions must be equal; a network's float32 sums may differ with the batch's size."""
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-5)


def assert_useful(model, sample):
    if model.problem == "regression":
        assert np.mean((decide(model, sample) - sample.outcome) ** 2) < 0.7 * sample.outcome.var()
    else:
        assert not is_degenerate(sample.outcome, decide(model, sample))


@each(AIMS)
def test_lowers_its_gap_on_held_out_rows_of_three_groups(case):
    model, sample = fitted(case), held_out(case.problem, 12_000)
    before, after = (population_gap(each, model.aim) for each in (baseline(case.problem), model))
    if model.aim == "treatment_equality":
        # The planted bias opens no gap in this notion, so it must only stay shut.
        assert after < 0.05
    elif (case.problem, case.traits.stage, model.aim) == ("classification", "in", "equal_loss"):
        # Most of this gap is one group's irreducible loss, and these methods add no loss.
        assert after < before
    else:
        assert after < 0.9 * before
    assert_useful(model, sample)


@each(VARIANTS)
def test_outputs_are_decisions_and_probabilities(case):
    model, sample = fitted(case), held_out(case.problem)
    scores, decisions = score(model, sample), decide(model, sample)
    assert scores.shape == decisions.shape == sample.outcome.shape
    assert np.isfinite(scores).all()
    if case.problem == "regression":
        assert_same(decisions, scores)
        assert model.cutoff_ is None
        return
    assert set(decisions) == {0, 1}
    assert 0 <= scores.min() < scores.max() <= 1
    if model.cutoff_ is not None:
        assert_same(decisions, scores >= model.cutoff_)


@each(VARIANTS)
def test_decides_the_same_twice_reordered_and_after_a_reload(case):
    model, sample = fitted(case), held_out(case.problem)
    first = decide(model, sample)
    order = np.random.default_rng(0).permutation(len(first))
    assert_same(decide(model, sample), first)
    assert_same(decide(model, sample.take(order)), first[order])
    assert_same(decide(model, replace(sample, features=sample.features.iloc[:, ::-1])), first)
    assert_same(decide(pickle.loads(pickle.dumps(model)), sample), first)


@each(VARIANTS, row_by_row)
def test_decides_a_row_alone_as_in_a_batch(case):
    model, sample = fitted(case), held_out(case.problem)
    decisions, scores = decide(model, sample), score(model, sample)
    blanks = [sample.features[name].isna().argmax() for name in ("job", "savings")]
    for row in (0, 1, 2, *blanks):
        assert_same(decide(model, sample.take([row])), decisions[[row]])
        assert_same(score(model, sample.take([row])), scores[[row]])


@each(VARIANTS)
def test_an_unseen_category_is_missing_and_a_blank_row_is_decided(case):
    model, sample = fitted(case), held_out(case.problem)
    unseen = sample.with_columns(job="astronaut")
    assert_same(decide(model, unseen), decide(model, sample.with_columns(job=None)))
    blank = sample.with_columns(**dict.fromkeys(sample.features.columns, np.nan))
    assert np.isfinite(score(model, blank)).all()


@each(VARIANTS)
def test_needs_the_group_exactly_where_it_says_so(case):
    model, sample = fitted(case), held_out(case.problem)
    strangers = replace(sample, groups=np.where(sample.groups == "east", "west", sample.groups))
    if not model.needs_group_at_decision:
        assert_same(model.predict(sample.features), decide(model, sample))
        assert_same(decide(model, strangers), decide(model, sample))
        return
    with pytest.raises(InputError, match="sensitive_features"):
        model.predict(sample.features)
    with pytest.raises(InputError, match="'west'"):
        decide(model, strangers)
    swapped = replace(sample, groups=np.roll(sample.groups, 1))
    assert (decide(model, swapped) != decide(model, sample)).any()


@each(VARIANTS)
def test_randomizes_exactly_where_it_says_so(case):
    model, sample = fitted(case), held_out(case.problem, 12_000)
    steps = np.diff([decide(model, sample, draws=draw) for draw in np.linspace(0, 1, 6)], axis=0)
    assert steps.any() == model.randomizes
    if case.traits.stage != "pre":
        assert (steps <= 0).all(), "a lower draw must never be the less favorable one"


@each(DEFAULTS, lambda case: case.problem == next(iter(case.traits.aims)))
def test_traits_describe_the_defaults(case):
    model = fitted(case)
    assert model.needs_group_at_decision == case.traits.needs_group_at_decision
    assert model.randomizes == case.traits.randomizes
    assert f".{case.traits.stage}processing." in type(model).__module__


@each(VARIANTS)
def test_reports_its_cost_and_choices_as_plain_values(case):
    model = fitted(case)
    if case.traits.stage == "pre":
        assert 0 < model.distortion_ <= 1
    for value in model.chosen_.values():
        assert isinstance(value, str | list) or np.isfinite(value)


@each(DEFAULTS)
def test_a_clone_refits_alike_whatever_the_index_and_leaves_its_input_alone(case):
    sample = training(case.problem)
    index = np.random.default_rng(0).permutation(len(sample.outcome))
    features = sample.features.set_axis(index)
    outcome, groups = pd.Series(sample.outcome, index[::-1]), pd.Series(sample.groups)
    copies = features.copy(), outcome.copy(), groups.copy()
    twin = clone(fitted(case))
    assert not hasattr(twin, "schema_")
    settings = repr(twin)
    twin.fit(features, outcome, sensitive_features=groups)
    twin.predict(features, sensitive_features=groups)
    assert repr(twin) == settings
    assert all(a.equals(b) for a, b in zip((features, outcome, groups), copies, strict=True))
    assert twin.chosen_ == fitted(case).chosen_
    assert_same(decide(twin, held_out(case.problem)), decide(fitted(case), held_out(case.problem)))


@each(VARIANTS)
def test_fits_tiny_and_one_outcome_groups_with_weights_and_useless_columns(case):
    sample = applicants(900, seed=3, problem=case.problem)
    groups = sample.groups.astype(object)
    groups[np.argsort(sample.outcome, kind="stable")[:40]] = "never favored"
    groups[-1], groups[-4:-1], groups[-10:-4] = "alone", "three", None
    sample = replace(sample, groups=groups).with_columns(constant=1.0, empty=np.nan, same="x")
    weights = np.random.default_rng(0).uniform(0.5, 2, len(groups)) if row_by_row(case) else None
    model = fit(case.build(), sample, sample_weight=weights)
    assert np.isfinite(score(model, sample)).all()
    assert_useful(model, sample)


@each(DEFAULTS, row_by_row)
def test_closes_the_weighted_gap_where_the_sample_itself_hides_it(case):
    sample, weights = surveyed(applicants(12_000, seed=6, problem=case.problem))
    model, population = (
        fit(case.build(), sample, sample_weight=weights),
        held_out(case.problem, 12_000),
    )
    before, unbiased, after = (
        population_gap(each, model.aim) for each in (baseline(case.problem), fitted(case), model)
    )
    # A group's loss is held no closer than its standard error, which the weights raise.
    left = 0.6 if model.aim == "equal_loss" else 0.25
    assert after < unbiased + max(left * (before - unbiased), 0.05)
    assert_useful(model, population)


@each(DEFAULTS, lambda case: not row_by_row(case))
def test_a_shortlist_refuses_weights_by_name(case):
    sample, weights = surveyed(training(case.problem))
    with pytest.raises(InputError, match=f"{METHODS[case.method].title} cannot honor weights"):
        fit(case.build(), sample, sample_weight=weights)


@each(VARIANTS, lambda case: case.method != "prevalence_sampling")  # which drops single rows
def test_no_split_parts_a_persons_rows(case, monkeypatch):
    people = np.repeat(np.arange(150), 3)
    sample, take, parts = applicants(150, seed=7, problem=case.problem), TrainingRows.take, []

    def watched(rows, positions):
        # A person's rows share their draw, whatever a method has done to their features.
        parts.append(np.isin(np.delete(rows.draws, positions), rows.draws[positions]).sum())
        return take(rows, positions)

    monkeypatch.setattr(TrainingRows, "take", watched)
    fit(case.build(), sample.take(people), person=people, identifiers=people)
    assert not any(parts)
    assert parts or case.problem == "regression"


@each(VARIANTS, row_by_row)
def test_a_blank_group_that_training_lacked_is_decided_about_as_well(case):
    model, sample = fitted(case), held_out(case.problem, 12_000)
    blank = replace(sample, groups=np.full(len(sample.groups), None))
    decisions, plain = decide(model, blank), decide(baseline(case.problem), sample)
    assert_useful(model, blank)
    if model.needs_group_at_decision:
        # It gets no other group's rule, which would move its rate by much more.
        assert decisions.mean() == pytest.approx(plain.mean(), abs=0.1 * sample.outcome.std())


@each(VARIANTS, lambda case: case.build().randomizes)
def test_equal_rows_need_identifiers_where_it_randomizes(case):
    sample = training(case.problem)
    coarse = replace(sample, features=sample.features[["skill", "district"]].gt(0).astype(float))
    with pytest.raises(InputError, match=f"{METHODS[case.method].title} decides by chance"):
        fit(case.build(), coarse)
    model = fit(case.build(), coarse, identifiers=np.arange(len(sample.outcome)))
    with pytest.raises(InputError, match="Pass identifiers"):
        decide(model, coarse)


@each(DEFAULTS)
def test_a_method_with_a_limit_measures_it_on_validation_rows(case):
    model = fitted(case)
    assert (model.limit_ is not None) == (hasattr(model, "max_gap") or hasattr(model, "min_ratio"))
    if model.limit_ and model.limit_.measure == "gap":
        on_new_rows = population_gap(model, model.aim)
        assert model.limit_.validated == pytest.approx(on_new_rows, abs=0.1)


@each(DEFAULTS, lambda case: case.problem == "classification")
def test_a_rare_outcome_still_gets_decisions(case):
    # Alternating, so that the suite covers a rare approval and a rare rejection at half the cost.
    shift = 6 if DEFAULTS.index(case) % 2 else -6
    model = fit(case.build(), applicants(4200, seed=4, shift=shift))
    assert_useful(model, applicants(8000, seed=5, shift=shift))


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_refuses_what_it_cannot_do_before_fitting(method):
    with pytest.raises(InputError, match="cannot aim at 'luck'"):
        method(problem=next(iter(method.traits.aims)), notion="luck").check_parameters()
    for problem in {"classification", "regression"} - method.traits.aims.keys():
        with pytest.raises(InputError, match=f"does not serve {problem}"):
            method(problem=problem).check_parameters()


@pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
def test_describes_itself_for_a_form(method):
    assert method.summary().endswith(".")
    assert len(method.summary()) < 200
    for name, field in method.parameter_model().model_fields.items():
        assert field.title, name
        assert field.description, name
    for name, schema in method.parameter_model().model_json_schema()["properties"].items():
        for option in schema.get("anyOf", [schema]):
            if option.get("type") in ("number", "integer"):
                assert option.keys() & {"minimum", "exclusiveMinimum"}, name
                assert option.keys() & {"maximum", "exclusiveMaximum"}, name


def test_the_registry_loads_no_slow_library():
    code = "import sys, forsetiml.mitigation.registry; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"torch", "fairlearn"} & set(loaded.stdout.split())
