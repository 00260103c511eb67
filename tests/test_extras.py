"""ForsetiML without its extras. `make check-install` tries a real such installation."""

import os
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

import pytest

import forsetiml
from forsetiml import extras
from forsetiml.mitigation import FairVic, Reweighing
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.registry import LEARNERS

ROLES = {
    "target": "loan_status",
    "favorable": "approved",
    "sensitive": "gender",
    "ignore": ["model_score", "model_decision"],
}
OPTIONS = (
    *("--target", "loan_status", "--favorable", "approved", "--sensitive", "gender"),
    *("--ignore", "model_score", "--ignore", "model_decision"),
)
TORCH = 'pip install ".[torch]"'
NETWORKS = {
    "adversarial_debiasing",
    "adversarially_robust_training",
    "fairvic",
    "representation_neutralization",
}


@pytest.fixture
def light(monkeypatch):
    for module in chain(*extras.LIBRARIES.values()):
        monkeypatch.setitem(sys.modules, module, None)


@pytest.fixture
def loans(home):
    return forsetiml.fetch("lending").frame.head(600)


@pytest.fixture
def file(loans, tmp_path):
    loans.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


def test_the_extras_are_those_of_the_package_and_all_holds_each():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    declared = project["optional-dependencies"]
    assert set(declared) - {"all", "dev", "bench"} == set(extras.LIBRARIES)
    assert declared["all"] == [f"forsetiml[{','.join(extras.LIBRARIES)}]"]
    assert not any(extras.missing_extra(name, "It") for name in extras.LIBRARIES)


def test_a_folder_of_the_same_name_is_no_library(tmp_path, monkeypatch):
    (tmp_path / "only_a_folder").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(extras.LIBRARIES, "neo4j", {"only_a_folder": "Neo4j's driver"})
    assert ".[neo4j]" in extras.missing_extra("neo4j", "It")


@pytest.mark.parametrize(
    "arguments",
    [
        ("experiment", "--model", "mlp"),
        ("experiment", "--mitigation", "reweighing+fairvic"),
        ("study", "--model", "mlp"),
        ("study", "--baseline", "mlp"),
        ("search", "--model", "mlp", "--notion", "statistical_parity", "--max-gap", 0.05),
    ],
)
def test_what_cannot_do_without_torch_is_refused_before_it_starts(light, cli, file, arguments):
    refused = cli(arguments[0], file, *OPTIONS, *arguments[1:])
    assert (refused.status, TORCH in refused.err) == (2, True)
    assert not any(cli("history", "--json").json.values())


def test_an_estimator_names_the_extra(light, loans):
    network = LEARNERS["mlp"]()
    features, outcome = loans[["age"]], loans["loan_status"] == "approved"
    with pytest.raises(forsetiml.InputError, match=r"\.\[torch\]"):
        network.fit(features, outcome)
    for method in (FairVic(), Reweighing(estimator=network)):
        with pytest.raises(forsetiml.InputError, match=r"\.\[torch\]"):
            method.fit(features, outcome, sensitive_features=loans["gender"])


def test_all_skips_the_networks_and_runs_the_rest(light, loans, monkeypatch):
    no_aim = {"aims": {}}
    for slow in set(METHODS) - {"reweighing", *NETWORKS}:
        monkeypatch.setattr(METHODS[slow], "traits", METHODS[slow].traits.model_copy(update=no_aim))
    done = forsetiml.experiment(loans, **ROLES, model="logistic_regression", mitigation="all")
    assert sum(TORCH in each.reason for each in done.refused) == len(NETWORKS)
    assert [run.mitigation for run in done.runs] == [None, "reweighing"]


def test_a_study_goes_on_without_them_in_python_and_in_the_store(light, cli, loans, file):
    models = ["mlp", "decision_tree"]
    study = forsetiml.study(loans, **ROLES, model=models, folds=2, mitigation="fairvic")
    chosen = ("--model", "mlp", "--model", "decision_tree", "--mitigation", "fairvic")
    stored = cli("study", file, *OPTIONS, *chosen, "--folds", 2, "--json")
    assert (stored.status, stored.json["baseline"]) == (0, "decision_tree")
    refused = stored.json["plan"]["refused"]
    assert [each["title"] for each in refused if TORCH in each["reason"]] == [
        "Neural network",
        "FairVIC",
    ]
    assert [each.model_dump() for each in study.result.plan.refused] == refused


def test_a_search_leaves_them_out(light, client):
    dataset = client.post("/api/datasets/sample").json
    spec = {"roles": dataset["roles"], "notion": "statistical_parity", "max_gap": 0.05}
    plan = client.post("/api/searches/plan", json={"dataset_id": dataset["id"], "spec": spec}).json
    lacking = {each["title"] for each in plan["left_out"] if TORCH in each["reason"]}
    assert {"Neural network", "FairVIC"} <= lacking
    assert "mlp" not in plan["spec"]["models"]
    assert not {each["step"]["method"] for each in plan["methods"]} & NETWORKS


def test_the_catalog_and_the_advice_mark_them(light, cli, client):
    catalog = client.get("/api/catalog").json
    marked = [each for each in catalog["learners"] + catalog["methods"] if each["unavailable"]]
    assert {each["id"] for each in marked} == {"mlp", *NETWORKS}
    advice = cli("recommend", "--goal", "independence", "--json").json
    advised = advice["methods"] + advice["excluded"]
    assert {each["id"] for each in advised if TORCH in (each["unavailable"] or "")} == NETWORKS
    assert TORCH in repr(forsetiml.recommend("independence"))


def test_a_stored_network_still_decides(cli, file, tmp_path, request):
    [run] = cli("experiment", file, *OPTIONS, "--model", "mlp", "--json").json["runs"]
    assert cli("predict", run["id"], file, "--output", tmp_path / "with.csv").status == 0
    request.getfixturevalue("light")
    assert cli("predict", run["id"], file, "--output", tmp_path / "without.csv").status == 0
    assert (tmp_path / "without.csv").read_text() == (tmp_path / "with.csv").read_text()


def test_without_a_second_opinion_effects_stay_and_no_criterion_passes(
    cli, tmp_path, monkeypatch, request
):
    # The group decides the job and nothing else, and the job alone decides the outcome.
    rows = [
        f"{group},{job},{outcome}\n" * (count * (4 if job == outcome else 1))
        for group, job, count in [("a", 0, 70), ("a", 1, 30), ("b", 0, 30), ("b", 1, 70)]
        for outcome in (0, 1)
    ]
    (tmp_path / "jobs.csv").write_text("group,job,hired\n" + "".join(rows))
    roles = ("--target", "hired", "--favorable", 1, "--sensitive", "group", "--resolving", "job")
    whole = cli("causal", tmp_path / "jobs.csv", *roles, "--json").json
    assert whole["no_second_opinion"] is None
    assert whole["no_unresolved_discrimination"]["failing"]["value"] == 0

    request.getfixturevalue("light")
    monkeypatch.setenv("FORSETIML_HOME", str(tmp_path / "other"))
    alone = cli("causal", tmp_path / "jobs.csv", *roles, "--json").json
    assert alone["effects"] == whole["effects"]
    assert alone["edges"] == [edge | {"pc_agrees": None} for edge in whole["edges"]]
    assert alone["no_unresolved_discrimination"]["failing"]["value"] is None
    assert 'pip install ".[causal]"' in cli("causal", tmp_path / "jobs.csv", *roles).out


@pytest.mark.parametrize(
    ("variable", "value", "command", "extra"),
    [
        ("DATABASE_URL", "postgresql://nobody@/none", "history", "postgresql"),
        ("DASK_SCHEDULER", "inproc://none", "history", "dask"),
        ("DASK_SCHEDULER", "inproc://none", "serve --no-browser", "dask"),
        ("NEO4J_URI", "none", "recommend --goal independence", "neo4j"),
    ],
)
def test_a_service_names_its_extra(light, cli, monkeypatch, variable, value, command, extra):
    monkeypatch.setenv(f"FORSETIML_{variable}", value)
    refused = cli(*command.split())
    assert refused.status == 2
    assert f"FORSETIML_{variable} needs" in refused.err
    assert f'pip install ".[{extra}]"' in refused.err


@pytest.mark.parametrize(
    ("platform", "given", "threads"),
    [("darwin", {}, "1"), ("darwin", {"OMP_NUM_THREADS": "4"}, "4"), ("linux", {}, "None")],
)
def test_on_macos_openmp_gets_one_thread(platform, given, threads):
    script = (
        f"import lazy_loader, os, sys; sys.platform = {platform!r}; import forsetiml; "
        "print(os.environ.get('OMP_NUM_THREADS'))"
    )
    settings = {name: each for name, each in os.environ.items() if name != "OMP_NUM_THREADS"}
    said = subprocess.check_output([sys.executable, "-c", script], env=settings | given, text=True)
    assert said.strip() == threads


def test_an_export_names_its_extra(light, loans, tmp_path):
    [run] = forsetiml.experiment(loans, **ROLES, model="decision_tree").runs
    with pytest.raises(forsetiml.InputError, match=r'pip install ".\[onnx\]"'):
        forsetiml.export(run, tmp_path / "model.onnx")
