import threading

import pytest

import forsetiml
from forsetiml.errors import InputError
from forsetiml.mitigation.preprocessing.reweighing import Reweighing
from forsetiml.models.trees import DecisionTree
from forsetiml.settings import Settings
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import add_dataset
from forsetiml.workbench.jobs import wait_for
from forsetiml.workbench.studies import StudyRequest, get_study, start_study
from tests.analyses.study.applicants import KEYWORDS, applicants

FRAME = applicants(2500)
MODELS = ["decision_tree", "logistic_regression"]
OPTIONS = ["--target", "repaid", "--favorable", "yes", "--sensitive", "sex", "--folds", 2]
OPTIONS += ["--model", MODELS[0], "--model", MODELS[1]]


@pytest.fixture(scope="module")
def undisturbed():
    return forsetiml.study(FRAME, **KEYWORDS, model=MODELS, folds=2, scenario="<i>Loans</i>")


@pytest.fixture(scope="module")
def arms(undisturbed):
    return [arm.model_dump(mode="json") for arm in undisturbed.arms]


@pytest.fixture
def table_file(tmp_path):
    FRAME.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv"


@pytest.fixture
def api(bench, client):
    class Api:
        def start(self, **spec):
            self.begin(**spec)
            return self.settled()

        def begin(self, **spec):
            data = FRAME.to_csv(index=False).encode()
            self.study = self.post(
                "/studies",
                dataset_id=add_dataset(bench, "loans.csv", data, ReadOptions()).id,
                spec={"roles": KEYWORDS, "models": MODELS, "folds": 2, **spec},
            )

        def post(self, path, status=202, **body):
            response = client.post(f"/api{path}", json=body)
            assert response.status_code == status, response.text
            return response.json

        def steer(self, action, status=202, **body):
            self.post(f"/studies/{self.study['id']}/{action}", status, **body)
            return self.settled()

        def settled(self):
            wait_for(bench, self.study["job"]["id"])
            return client.get(f"/api/studies/{self.study['id']}").json

    return Api()


def break_method(monkeypatch, owner, name, times):
    real, calls = getattr(owner, name), []

    def failing(*arguments):
        calls.append(1)
        if len(calls) <= times:
            raise InputError("Out of luck.")
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)
    return calls


def states(study):
    return {step["id"]: step["state"] for step in study["steps"]}


def test_a_study_finds_the_planted_trade_off(undisturbed):
    assert undisturbed.baseline == "logistic_regression"
    assert [arm.mitigation for arm in undisturbed.arms] == [
        None,
        "reweighing",
        "threshold_optimizer",
        "calibrated_equalized_odds",
        "group_calibration",
    ]
    reweighed, thresholded = str(undisturbed).splitlines()[2:4]
    assert "narrows the independence gap" in reweighed
    assert "hurts sufficiency" in thresholded
    # A harm whose interval excludes 0 is named even where it gets no mark.
    harm = undisturbed.arms[1].changes["conditional_use_accuracy_equality"]
    assert (harm.difference.low > 0, harm.mark) == (True, "")
    assert "may hurt sufficiency" in reweighed
    assert undisturbed.arms[0].groups[0].scores.mark == "***"
    assert list(undisturbed.table("criteria")["Arm"])[:2] == ["Baseline", "Reweighing"]
    assert "&lt;i&gt;Loans" in undisturbed.to_html()


def test_the_command_and_its_saved_file_give_the_same_numbers(cli, table_file, tmp_path, arms):
    saved = tmp_path / "study.toml"
    first = cli("study", table_file, *OPTIONS, "--save", saved, "--json")
    assert (first.status, first.json["baseline"]) == (0, "logistic_regression")
    assert first.json["arms"] == arms
    again = cli("rerun-study", saved, table_file, "--json")
    assert (again.json["arms"], again.err) == (arms, "")
    assert cli("report", first.json["id"], "--output", tmp_path / "report.html").status == 0


def test_steps_that_share_only_a_folder_give_the_same_numbers(undisturbed, table_file, tmp_path):
    undisturbed.save(saved := tmp_path / "study.toml")

    def steps():
        return forsetiml.study_steps(saved, table_file, tmp_path / "steps")

    steps().fit(MODELS[1])
    with pytest.raises(InputError, match="'decision_tree' has not run"):
        steps().select()
    steps().fit(MODELS[0])
    assert steps().select() == undisturbed.baseline
    for arm in reversed(steps().arms):
        steps().apply(arm)
    assert steps().summarize().arms == undisturbed.arms
    FRAME[1:].to_csv(table_file, index=False)
    with pytest.raises(InputError, match="has not run with these rows"):
        steps().summarize()


def test_a_failed_fold_is_retried_alone_and_changes_nothing(api, monkeypatch, arms):
    fits = break_method(monkeypatch, DecisionTree, "_fit", times=1)
    study = api.start()
    assert states(study)["decision_tree"] == "failed"
    assert states(study)["selection"] == "waiting"
    [failed] = [task for task in study["job"]["tasks"] if task["failure"]]
    assert failed["failure"]["message"] == "Out of luck."
    api.post(f"/tasks/{failed['id']}/retry", 200)
    assert api.settled()["arms"] == arms
    assert len(fits) == 3


def test_a_cancelled_study_resumes(api, monkeypatch, arms):
    cancelled, fit = threading.Event(), DecisionTree._fit
    monkeypatch.setattr(DecisionTree, "_fit", lambda *given: cancelled.wait() and fit(*given))
    api.begin()
    api.post(f"/jobs/{api.study['job']['id']}/cancel", 200)
    assert states(api.settled())["logistic_regression"] == "cancelled"
    cancelled.set()
    assert api.steer("resume")["arms"] == arms


def test_a_study_goes_on_without_what_keeps_failing(api, client, monkeypatch, arms):
    break_method(monkeypatch, DecisionTree, "_fit", times=99)
    break_method(monkeypatch, Reweighing, "prepare", times=99)
    api.start(baseline="decision_tree")
    api.steer("leave-out", 400, step="logistic_regression")
    assert states(api.steer("resume"))["decision_tree"] == "failed"
    study = api.steer("leave-out", step="decision_tree")
    assert states(study)["decision_tree"] == "left_out"
    assert (study["baseline"], len(study["candidates"])) == (None, 1)
    api.steer("baseline", 400, model="decision_tree")
    assert states(api.steer("baseline", model="logistic_regression"))["arm-1"] == "failed"
    study = api.steer("leave-out", step="arm-1")
    assert study["job"]["state"] == "done"
    assert [arm["id"] for arm in study["arms"]] == ["arm-0", "arm-2", "arm-3", "arm-4"]
    assert study["findings"][-1] == {
        "code": "left_out",
        "level": "note",
        "topic": "",
        "title": "Reweighing",
        "text": "Left out of the study. Out of luck.",
    }
    text = client.get(f"/api/studies/{study['id']}/file").text
    assert api.post("/studies/read", 200, toml=text)["study"]["baseline"] == "logistic_regression"


def test_the_command_and_the_function_leave_out_a_failing_learner(cli, table_file, monkeypatch):
    break_method(monkeypatch, DecisionTree, "_fit", times=99)
    finished = cli("study", table_file, *OPTIONS)
    assert finished.status == 1
    assert "Decision tree was left out: Out of luck." in finished.err
    assert "narrows the independence gap" in finished.out
    frame = FRAME[:500].assign(sex=["X"] * 20 + list(FRAME["sex"][20:500]))
    study = forsetiml.study(frame, **KEYWORDS, model=MODELS, folds=2)
    assert [each.step for each in study.result.left_out] == ["decision_tree"]
    assert "“X” (too few test rows to count in any gap): selection rate" in study.to_html()
    with pytest.raises(InputError, match="Out of luck"):
        forsetiml.study(FRAME, **KEYWORDS, model="decision_tree")


def test_another_process_resumes_an_interrupted_study(home, arms):
    with Workbench(Settings()) as first:
        dataset = add_dataset(first, "loans.csv", FRAME.to_csv(index=False).encode(), ReadOptions())
        spec = {"roles": KEYWORDS, "models": MODELS, "folds": 2}
        started = start_study(first, StudyRequest(dataset_id=dataset.id, spec=spec))
    with Workbench(Settings(workers=1), serves=True) as second:
        assert wait_for(second, started.job.id).state == "done"
        assert get_study(second, started.id).model_dump(mode="json")["arms"] == arms


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--baseline", "svm"], "'svm' is not among the candidates"),
        (["--baseline", "ask"], "Only the dashboard"),
        (["--model", "oracle"], "no classification model 'oracle'"),
        (["--param", "max_depth=3"], "xgboost.max_depth=3"),
        (["--folds", 1], "folds"),
        (["--mitigation", "quantile_matching"], "does not serve classification"),
    ],
)
def test_bad_settings_are_refused_before_any_training(cli, table_file, options, cause):
    refused = cli("study", table_file, *OPTIONS, *options)
    assert refused.status == 2
    assert cause in refused.err


def test_regression_is_refused():
    with pytest.raises(InputError, match="needs a classification"):
        forsetiml.study(FRAME, problem="regression", target="skill", sensitive="sex")
