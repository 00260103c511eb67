import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.models.encoding import MAX_ONE_HOT_CATEGORIES, DenseEncoder, FeatureSchema
from forsetiml.tables.new_rows.given import Texts


def test_categories_follow_their_names_not_their_codes():
    schema = FeatureSchema.learn(pd.DataFrame({"job": ["cook", "nurse", None]}))
    new = pd.DataFrame({"job": pd.Categorical(["nurse", "pilot", None], ["pilot", "nurse"])})
    assert list(schema.conform(new)["job"].cat.codes) == [1, -1, -1]
    coded, unseen = schema.code_new({"job": Texts(["nurse", "pilot", None])})
    assert (coded.values.tolist(), unseen) == ([[1], [-1], [-1]], {"job": 1})
    wider = FeatureSchema({"age": None, "job": ["clerk", "cook", "nurse"]})
    coded, _ = wider.code_new({"age": np.arange(3.0), "job": Texts(["nurse", "clerk", None])})
    assert schema.code(coded).values.tolist() == [[1], [-1], [-1]]


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match="'job'"):
        FeatureSchema({"job": None}).conform(pd.DataFrame({"age": [1]}))


def test_the_matrix_holds_standard_scores_blank_marks_and_one_hot_categories():
    frame = pd.DataFrame({"age": [10, 30, np.nan], "job": ["b", "a", None]})
    encoder = DenseEncoder().fit(frame)
    assert encoder.transform(frame).tolist() == [[-1, 0, 0, 1], [1, 0, 1, 0], [0, 1, 0, 0]]


def test_rounding_in_a_constant_column_is_not_taken_for_its_spread():
    encoder = DenseEncoder().fit(pd.DataFrame({"rate": [0.1] * 7}))
    assert encoder.transform(pd.DataFrame({"rate": [0.2]})) == pytest.approx(0.1)


def test_only_the_most_frequent_categories_get_a_column():
    frame = pd.DataFrame({"city": [f"city {number}" for number in range(500)] + ["Zurich"] * 3})
    matrix = DenseEncoder().fit(frame).transform(frame)
    assert matrix.shape[1] == MAX_ONE_HOT_CATEGORIES
    assert matrix[-1].sum() == 1
