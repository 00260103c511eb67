"""People and copies of rows stay on one side of a method's own splits; blank groups set no rule."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from forsetiml.mitigation import GridSearch, GroupThresholds, PrejudiceRemover, PrevalenceSampling
from forsetiml.mitigation.preprocessing import smote
from forsetiml.mitigation.splitting import fold_splits, validation_split
from forsetiml.models.support_vectors import SupportVectorMachine
from tests.mitigation.planted import Sample, applicants, build, fit, score, training_rows

TRAIN = training_rows(applicants(900, seed=0))


def inner_splits(rows):
    return [validation_split(rows, 0), *fold_splits(rows, 0, 3)]


@pytest.mark.parametrize("variant", ["over", "distribution_matching"])
def test_copies_of_a_row_never_validate_each_other(variant):
    rows = PrevalenceSampling(variant=variant).prepare(TRAIN).train
    assert len(np.unique(rows.draws)) < len(rows)
    for kept, held in inner_splits(rows):
        assert not np.isin(rows.draws[held], rows.draws[kept]).any()


@pytest.mark.parametrize("inner", [GridSearch(), SupportVectorMachine()])
def test_a_synthetic_row_stays_with_both_of_its_parents(inner, monkeypatch):
    blended, pairs = smote.blended, []

    def watched(train, first, second, seed):
        pairs.append(np.column_stack([first, second]))
        return blended(train, first, second, seed)

    monkeypatch.setattr(smote, "blended", watched)
    rows = PrevalenceSampling(variant="smote", estimator=inner).prepare(TRAIN).train
    [parents] = pairs
    assert (parents[:, 0] != parents[:, 1]).sum() > 100
    for kept, held in inner_splits(rows):
        assert not np.isin(parents[held], parents[kept]).any()


def test_a_support_vector_machine_does_not_take_remembered_people_for_skill():
    random, people = np.random.default_rng(0), np.repeat(np.arange(100), 5)
    features = pd.DataFrame(random.normal(size=(100, 20)))
    tosses = Sample(features, random.integers(2, size=100), random.integers(2, size=100))
    new = replace(tosses, features=pd.DataFrame(random.normal(size=(100, 20))))
    model = build(estimator=SupportVectorMachine())
    assert score(fit(model, tosses.take(people)), new).std() > 0.2
    assert score(fit(model, tosses.take(people), person=people), new).std() < 0.1


def with_blanks(sample):
    return replace(sample, groups=np.where(sample.groups == "south", None, sample.groups))


def test_a_large_blank_group_gets_no_rule_except_under_the_first_formats_rules():
    sample, model = with_blanks(applicants(900, seed=0)), build(GroupThresholds)
    assert fit(model, sample).chosen_["groups_left_unadjusted"] == ["(blank)"]
    model.fit_rows(model.training_rows(sample.features, sample.outcome, sample.groups, rules=1))
    assert "threshold for (blank)" in model.chosen_


def test_a_penalty_spends_nothing_on_a_blank_group():
    sample = applicants(3000, seed=0, shares=(0.7, 0, 0.3))
    halves = np.where(sample.groups == "south", None, np.resize(["a", "b"], 3000))
    sample = replace(sample, groups=halves)
    strong, plain = (
        score(fit(PrejudiceRemover(strength=each), sample), sample) for each in (30, 0)
    )
    assert np.abs(strong - plain).mean() < 0.02
