import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import NearestNeighbors

from forsetiml.errors import InputError
from forsetiml.individual.consistency import consistency
from forsetiml.metrics.design import Design
from forsetiml.tables.sampling import sample_rows


def people(size):
    """With ties, blanks, and categories of equal frequency."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": rng.integers(18, 60, size) / 10,
            "debt": np.where(rng.random(size) < 0.1, np.nan, rng.integers(0, 9, size) * 0.7),
            "job": pd.Categorical(np.resize([*"abc", None], size)),
        }
    )
    return frame, (frame["age"].to_numpy() + rng.normal(size=size) > 4).astype(float)


def disguised(frame, order):
    jobs = frame["job"].astype(object).map({"a": "z", "b": "y", "c": "x"}).astype("category")
    return frame.assign(age=frame["age"] * 1000 + 3, job=jobs).iloc[order, ::-1]


def test_by_hand():
    frame = pd.DataFrame({"x": [0.0, 1, 3, 10]})
    # The two nearest others average 0.5, 0.5, 1 and 0.5.
    assert consistency(frame, [1, 1, 0, 0], k=2).value == pytest.approx(1 - 2.5 / 4)
    for high, low in [(900, 400), (0.9, 0.4), (0.009, 0.004)]:
        assert consistency(frame, [high, high, low, low], k=2).value == pytest.approx(1 - 2.5 / 4)


def test_agrees_with_a_tree_search():
    rng = np.random.default_rng(0)
    numbers, outputs = rng.normal(size=(500, 4)) * [1, 10, 100, 1000], rng.random(500)
    near = NearestNeighbors(n_neighbors=5).fit(numbers / numbers.std(axis=0)).kneighbors()[1]
    expected = 1 - np.abs(outputs - outputs[near].mean(axis=1)).mean() / np.ptp(outputs)
    found = consistency(pd.DataFrame(numbers), outputs, distance="euclidean")
    assert found.value == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("people", [None, np.arange(300) // 3], ids=["rows", "people"])
def test_copies_of_a_row_are_each_others_neighbors(people):
    rng = np.random.default_rng(0)
    x, outputs, weights = rng.integers(0, 25, 300), rng.integers(0, 2, 300), rng.integers(1, 3, 300)
    owners = np.arange(300) if people is None else people
    apart = np.where(owners[:, None] == owners, np.inf, np.abs(x[:, None] - x))
    fifth = np.sort(apart)[:, [4]]
    nearer, tied = apart < fifth, apart == fifth
    shares = (nearer + tied * ((5 - nearer.sum(1)) / tied.sum(1))[:, None]) * weights
    differences = np.abs(shares @ outputs / shares.sum(1) - outputs)
    found = consistency(pd.DataFrame({"x": x}), outputs, design=Design(1.0 * weights, None, people))
    assert found.value == pytest.approx(1 - np.average(differences, weights=weights), abs=1e-12)


@pytest.mark.parametrize("distance", ["gower", "euclidean", "manhattan", "mahalanobis"])
def test_units_names_and_order_do_not_matter(distance):
    frame, outputs = people(600)
    order = np.random.default_rng(1).permutation(600)
    before = consistency(frame, outputs, distance=distance)
    after = consistency(disguised(frame, order), outputs[order], distance=distance)
    assert after.model_dump() == pytest.approx(before.model_dump(), abs=1e-12)


def test_nor_do_they_change_the_sampled_rows():
    frame, outputs = people(20_000)
    order = np.random.default_rng(1).permutation(20_000)
    before = sample_rows(frame, outputs, 500, seed=0)
    after = order[sample_rows(disguised(frame, order), outputs[order], 500, seed=0)]
    rows = frame.assign(output=outputs)
    assert rows.iloc[before].reset_index(drop=True).equals(rows.iloc[after].reset_index(drop=True))
    assert len(set(before)) == 500
    assert set(before) != set(sample_rows(frame, outputs, 500, seed=1))


@pytest.mark.parametrize("rate", [0.05, 0.5])
def test_the_interval_covers_the_value_of_random_decisions(rate):
    rng = np.random.default_rng(0)
    truth = 1 - 2 * rate * (1 - rate)
    found = [
        consistency(pd.DataFrame(rng.random((200, 2))), rng.random(200) < rate) for _ in range(100)
    ]
    assert np.mean([each.low <= truth <= each.high for each in found]) >= 0.93


@pytest.mark.parametrize(
    "frame",
    [pd.DataFrame({"x": range(5)}), pd.DataFrame({"x": [1.0] * 9}), pd.DataFrame(index=range(9))],
)
def test_without_neighbors_there_is_a_reason(frame):
    found = consistency(frame, np.arange(len(frame)) % 2)
    assert found.value is None
    assert found.reason


def test_bad_input_is_refused():
    frame, outputs = people(20)
    with pytest.raises(InputError, match="each row"):
        consistency(frame, outputs[1:])
    with pytest.raises(InputError, match="neighbors"):
        consistency(frame, outputs, k=0)
