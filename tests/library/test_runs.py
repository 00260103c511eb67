"""`compare` and `recourse` give the numbers of the dashboard and of the command."""

import pytest

import forsetiml

ROLES = {"target": "loan_status", "favorable": "approved", "sensitive": "gender"}
IGNORED = ["model_score", "model_decision"]
METHODS = ["reweighing", "group_thresholds"]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("rows") / "loans.csv"
    forsetiml.fetch("lending").frame.head(1200).to_csv(path, index=False)
    return path


def experiment(file, **settings):
    return forsetiml.experiment(
        file, **ROLES, ignore=IGNORED, parameters={"n_estimators": 10}, **settings
    )


@pytest.fixture(scope="module")
def trained(file):
    return experiment(file, mitigation=METHODS, seed=3)


@pytest.fixture
def stored(cli, file):
    options = [*ROLES.items(), ("param", "n_estimators=10"), ("seed", 3)]
    options += [("ignore", name) for name in IGNORED] + [("mitigation", name) for name in METHODS]
    done = cli("experiment", file, *(f"--{name}={value}" for name, value in options), "--json")
    return [run["id"] for run in done.json["runs"]]


def test_compare_gives_the_dashboards_numbers(trained, stored, client):
    pair = {"first": stored[0], "second": stored[2], "notions": ["equal_opportunity"]}
    compared = forsetiml.compare(*trained.runs[::2], notions="equal_opportunity")
    served = client.post("/api/run-differences", json=pair).json
    assert compared.difference.model_dump(mode="json") == served
    assert compared.weights == {"balanced_accuracy": 1, "statistical_parity": 1}
    assert "equal_opportunity gap" in repr(compared)

    weights = {"accuracy": 2, "equalized_odds": 1}
    compared = forsetiml.compare(trained, weights=weights)
    [served] = client.post("/api/ranking", json={"run_ids": stored, "weights": weights}).json[
        "groups"
    ]
    assert [(one.run.title, one.rank, one.score) for one in compared.ranking] == [
        (one["run"]["title"], one["rank"], one["score"]) for one in served
    ]
    assert compared.difference is None


def test_recourse_gives_the_commands_options(trained, stored, cli, tmp_path):
    new, path = forsetiml.fetch("lending").frame.tail(10), tmp_path / "new.csv"
    new.to_csv(path, index=False)
    printed = cli(
        *("recourse", stored[2], path, "--mutable", "income", "--mutable", "credit_score"),
        *("--only-up", "income", "--bounds", "credit_score=,720", "--json"),
    ).json["rows"]
    assert any(row["options"] for row in printed)
    limits = {"only_up": "income", "bounds": {"credit_score": (None, 720)}}
    for rows in (new, path):
        found = forsetiml.recourse(
            trained.runs[2], rows, mutable=["income", "credit_score"], **limits
        )
        assert found.model_dump(mode="json")["rows"] == printed


def test_what_cannot_be_compared_or_changed_is_refused(trained, file):
    first, second, _ = trained.runs
    for call, cause in [
        (lambda: forsetiml.compare(first, first), "two different runs"),
        (lambda: forsetiml.compare(first, None), "not None"),
        (lambda: forsetiml.compare(trained, experiment(file)), "different data, test rows"),
        (lambda: forsetiml.compare(trained, weights={"acuracy": 1}), "mean 'accuracy'"),
        (lambda: forsetiml.compare(trained, weights={"accuracy": -1}), "greater than or equal"),
        (lambda: forsetiml.compare(trained, notions="equalized_odds"), "exactly two"),
        (lambda: forsetiml.compare(first, second, notions="parity"), "no gap in 'parity'"),
        (lambda: forsetiml.recourse(trained, file, mutable="income"), "not Experiment"),
        (lambda: forsetiml.recourse(first, file, mutable="gender"), "it is sensitive"),
        (lambda: forsetiml.recourse(first, file, mutable="age", bounds={"age": 3}), "two ends"),
    ]:
        with pytest.raises(forsetiml.InputError, match=cause):
            call()
