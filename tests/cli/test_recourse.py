import pytest

from tests.individual.cohorts import workers


@pytest.fixture
def recourse(cli, tmp_path):
    frame, file = workers(300), tmp_path / "workers.csv"
    frame.to_csv(file, index=False)
    roles = (
        "--problem",
        "regression",
        "--target",
        "pay",
        "--sensitive",
        "sex",
        "--ignore",
        "hired",
    )
    [run] = cli("experiment", file, *roles, "--model", "linear_regression", "--json").json["runs"]
    frame.head(12).drop(columns=["sex", "pay"]).to_csv(file, index=False)
    return lambda *options: cli("recourse", run["id"], file, "--mutable", "hours", *options)


def test_limits_and_a_wanted_value_reach_the_search(recourse):
    limits = ("--at-least", 55, "--only-up", "hours", "--bounds", "hours=,45")
    rows = recourse(*limits, "--json").json["rows"]
    assert {bool(row["options"]) for row in rows} == {True, False}
    for option in (option for row in rows for option in row["options"]):
        assert option["changes"]["hours"] <= 45
        assert 55 <= option["score"] < 56.2
    printed = recourse(*limits).out
    assert "None found" in printed
    assert f"{len(rows)} of 12 rows" in printed
    assert "time budget cut" in recourse(*limits, "--seconds", 1e-9).err

    for options, cause in [
        ((), "wanted prediction"),
        ((*limits, "--mutable", "sex"), "it is sensitive"),
        ((*limits, "--only-down", "rate"), "not named as mutable"),
        ((*limits, "--bounds", "hours=3"), "two ends"),
        ((*limits, "--mutable", "job", "--allow", "job=pilot"), "'pilot'"),
    ]:
        refused = recourse(*options)
        assert refused.status == 2
        assert cause in refused.err
