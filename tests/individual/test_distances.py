import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from forsetiml.errors import InputError
from forsetiml.individual.distances import Space

PEOPLE = pd.DataFrame(
    {"age": [20.0, 30, 60, np.nan, np.nan], "job": pd.Categorical(["a", "a", "b", None, None])}
)


def all_distances(frame, distance):
    space = Space.fit(frame, distance)
    return space.between(space.points(frame), space.points(frame))


def test_gower_by_hand():
    distances = all_distances(PEOPLE.assign(constant=7.0), "gower")
    assert distances[0] == pytest.approx([0, 0.25 / 2, 1, 1, 1])
    assert distances[3] == pytest.approx([1, (0.25 + 0.5 + 1) / 2, 1, 0, 0])


@pytest.mark.parametrize(
    ("distance", "metric"),
    [("euclidean", "euclidean"), ("manhattan", "cityblock"), ("mahalanobis", "mahalanobis")],
)
def test_numeric_distances_agree_with_scipy(distance, metric):
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(50, 3)) @ rng.normal(size=(3, 3))
    scaled = numbers / numbers.std(axis=0)
    options = {"VI": np.linalg.inv(np.cov(scaled.T, ddof=0))} if distance == "mahalanobis" else {}
    expected = cdist(scaled, scaled, metric, **options)
    assert all_distances(pd.DataFrame(numbers), distance) == pytest.approx(expected)


def test_a_wide_table_keeps_queries_and_rows_apart():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 150)))
    space, shares = Space.fit(frame), (frame / np.ptp(frame, axis=0)).to_numpy()
    expected = np.abs(shares[:4, None] - shares).mean(axis=2)
    assert space.between(space.points(frame[:4]), space.points(frame)) == pytest.approx(expected)


def test_mahalanobis_counts_a_repeated_column_once():
    frame = pd.DataFrame({"years": [1.0, 2, 7]})
    repeated = all_distances(frame.assign(months=12 * frame["years"]), "mahalanobis")
    assert repeated == pytest.approx(all_distances(frame, "mahalanobis"))


def test_new_rows_keep_the_fitted_scales_and_categories():
    space = Space.fit(PEOPLE)
    new = space.points(pd.DataFrame({"job": pd.Categorical(["b", "new"]), "age": [100.0, np.nan]}))
    distances = space.between(new, space.points(PEOPLE))
    assert (distances[0, 2], distances[1, 3]) == pytest.approx((0.5, 0))


def test_many_categories_stay_apart():
    frame = pd.DataFrame({"code": pd.Categorical(np.arange(300).astype(str))})
    assert (all_distances(frame, "gower") == 1 - np.eye(300)).all()


def test_tied_neighbors_share_the_last_places():
    frame = pd.DataFrame({"x": [0.3, 0.3, 0.1, 0.5, 0.5, 0.9]})
    space = Space.fit(frame)
    points, first = space.points(frame), np.array([0])
    (near,) = space.nearest(points.take(first), points, 2, own=first)
    assert near.row.tolist() == [1, 2, 3, 4]
    assert near.weight == pytest.approx([1 / 2, 1 / 6, 1 / 6, 1 / 6])


def test_the_chunked_search_finds_the_true_neighbors():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9000, 2)))
    space = Space.fit(frame, "euclidean")
    points, queries = space.points(frame), np.arange(0, 9000, 60)
    chunks = list(space.nearest(points.take(queries), points, 4, own=queries))
    assert len(chunks) > 1
    expected = np.argsort(space.between(points.take(queries), points))[:, 1:5]
    assert (
        np.concatenate([near.row for near in chunks]).tolist() == np.sort(expected).ravel().tolist()
    )
    assert (
        np.concatenate([near.query for near in chunks]).tolist()
        == np.repeat(range(150), 4).tolist()
    )


def test_an_unknown_distance_is_refused():
    with pytest.raises(InputError, match="cosine"):
        Space.fit(PEOPLE, "cosine")
