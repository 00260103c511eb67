import pytest

import forsetiml
from forsetiml.errors import InputError
from forsetiml.tables.folders import drivers
from tests.analyses.audit.folders import (
    DECIDED,
    QUICK,
    assert_same,
    cut,
    loans,
    small_sample,  # noqa: F401
    write,
)

pytestmark = pytest.mark.usefixtures("small_sample")


@pytest.fixture
def on_cluster(cluster, monkeypatch):
    """Once it is called, this process can no longer read a part through."""

    def switch():
        monkeypatch.setenv("FORSETIML_DASK_SCHEDULER", cluster.address)
        monkeypatch.delattr(drivers.Driver, "run")
        cluster.pids()

    return switch


def test_the_cluster_gives_the_counts_of_pandas_and_the_local_sample(on_cluster, tmp_path):
    frame = loans()
    frame.loc[::20, "branch"] = None
    write(tmp_path / "a", cut(frame[:3000], 5))
    write(tmp_path / "b", cut(frame[3000:], 2), "csv.gz")
    scores = {"score": "score", "favorable_score": "high", "target": "repaid", "favorable": 1}
    keywords = DECIDED | QUICK | scores | {"within": "branch", "time": "applied", "weight": "age"}
    local = forsetiml.audit(tmp_path, **keywords)
    on_cluster()
    there = forsetiml.audit(tmp_path, **keywords)

    women = frame[frame.sex == "Female"].fillna({"branch": "(blank)"}).groupby("branch")
    found = {each.name: each.comparisons[0] for each in there.segments.rows}
    assert {name: each.n for name, each in found.items()} == dict(women.size())
    for name, rows in women:
        rate = rows.age[rows.approved == "yes"].sum() / rows.age.sum()
        assert found[name].rate.value == pytest.approx(rate)
    assert_same(there, local, type(local).model_fields)

    (tmp_path / "a" / "part-3.parquet").write_bytes(b"PAR1\x15")
    with pytest.raises(InputError, match=r"'a/part-3\.parquet' is damaged"):
        forsetiml.audit(tmp_path, **keywords)


def test_a_folder_that_the_workers_cannot_see_is_refused(on_cluster, cluster):
    folder = write(cluster.hidden / "loans", [loans(100)])
    on_cluster()
    with pytest.raises(InputError, match="Every worker needs the folder under the same path"):
        forsetiml.audit(folder, **DECIDED)
