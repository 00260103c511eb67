"""The store and the Python calls drive the same workflows, so they must agree."""

import itertools
import json
import re
import time

import pytest

import forsetiml
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.analyses.audit.workflow import AUDIT
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.workflow import EXPERIMENT
from forsetiml.analyses.in_process import InProcess
from forsetiml.analyses.registry import KINDS, Kind
from forsetiml.analyses.steps import Sequential, Steps, Wanted
from forsetiml.analyses.workflow import State
from forsetiml.errors import InputError
from forsetiml.jobs.state import state_of
from forsetiml.mitigation.preprocessing.reweighing import Reweighing
from forsetiml.storage.records import AnalysisRecord
from forsetiml.tables.table import ReadOptions
from forsetiml.workbench.datasets import add_dataset
from forsetiml.workbench.jobs import wait_for
from tests.analyses.study.applicants import KEYWORDS, applicants
from tests.docs.pages import PAGES, blocks

FRAME = applicants(500)
LEARNER = "logistic_regression"
METHODS = ["reweighing", "group_thresholds"]
each_fate = pytest.mark.parametrize("fails", [False, True], ids=["sound", "a method fails"])


@pytest.fixture(autouse=True)
def steady_clock(monkeypatch):
    """Every fit takes one second, so that times can be compared too."""
    monkeypatch.setattr(time, "thread_time", itertools.count().__next__)


@pytest.fixture
def fails():
    return False


def out_of_luck(*_):
    raise InputError("Out of luck.")


@pytest.fixture(autouse=True)
def failing_method(fails, monkeypatch):
    if fails:
        monkeypatch.setattr(Reweighing, "prepare", out_of_luck)


def without_ids(value):
    """As JSON, less what differs between any two analyses: ids, dates, and the data's name."""
    text = json.dumps(value, default=lambda model: model.model_dump(mode="json"))
    text = re.sub(r"\b[0-9a-f]{12}\b|\b[0-9a-f]{64}\b", "ID", text)
    text = re.sub(r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?", "DATE", text)
    return json.loads(text.replace("A data frame", "loans.csv"))


@pytest.fixture
def both(cli, client, tmp_path):
    """Runs a command and its Python call, compares their reports, and gives both results."""

    def run(command, call, **settings):
        FRAME.to_csv(file := tmp_path / "loans.csv", index=False)
        given = KEYWORDS | settings
        options = [
            f"--{name.replace('_', '-')}={value}"
            for name, values in given.items()
            for value in (values if isinstance(values, list) else [values])
        ]
        stored, called = cli(command, file, *options, "--json").json, call(FRAME, **given)
        page = client.get(f"/api/analyses/{stored['id']}/report").text
        assert page_text(called.to_html()) == page_text(page)
        return without_ids(stored), called

    return run


def page_text(page):
    """Only a stored analysis has a record to name."""
    return re.sub("<dt>Record</dt><dd>.*?</dd>", "", without_ids(page)).split("><")


def test_an_audit(both):
    stored, called = both("audit", forsetiml.audit)
    assert without_ids(called) | {"id": "ID"} == stored


@each_fate
def test_an_experiment(both, fails):
    stored, called = both("experiment", forsetiml.experiment, model=LEARNER, mitigation=METHODS)
    for part in ("spec", "plan", "runs", "refused", "failed"):
        assert without_ids(getattr(called, part)) == stored[part]
    assert [run.mitigation for run in called.runs] == [None, *METHODS[fails:]]
    assert len(called.pipelines[-1].predict(FRAME.head())) == 5
    assert stored["failed"] == [{"title": "Reweighing", "reason": "Out of luck."}] * fails
    assert ("Reweighing: Failed. Out of luck." in str(called)) == fails


@each_fate
def test_a_study(both, fails):
    stored, called = both("study", forsetiml.study, model=LEARNER, folds=2)
    assert without_ids(called.result).items() <= stored.items()
    assert [each.title for each in called.result.left_out] == ["Reweighing"] * fails


@each_fate
def test_a_search(both, fails):
    limit = {"notion": "statistical_parity", "max_gap": 0.1, "avoid": ["computational_cost"]}
    stored, called = both("search", forsetiml.search, model=LEARNER, budget=12, **limit)
    assert without_ids(called.outcome).items() <= stored.items()
    assert any(each.failure == "Out of luck." for each in called.candidates) == fails


def test_a_causal_analysis(both):
    stored, called = both("causal", forsetiml.causal_analysis)
    assert without_ids(called) | {"id": "ID"} == stored


def test_a_causal_analysis_that_fails_gives_one_reason(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("forsetiml.analyses.causal.workflow.measure", out_of_luck)
    FRAME.to_csv(file := tmp_path / "loans.csv", index=False)
    stored = cli("causal", file, "--target=repaid", "--favorable=yes", "--sensitive=sex")
    assert (stored.status, "Out of luck." in stored.err) == (2, True)
    with pytest.raises(InputError, match="Out of luck"):
        forsetiml.causal_analysis(FRAME, **KEYWORDS)


@pytest.fixture
def start(bench, client):
    """Starts an analysis by its kind, and waits for it."""

    def run(kind, spec, frame=FRAME):
        dataset = add_dataset(bench, "loans", frame.to_csv(index=False).encode(), ReadOptions())
        body = {"kind": kind, "dataset_id": dataset.id, "spec": spec}
        return wait_for(bench, client.post("/api/analyses", json=body).json["id"])

    return run


class CheckupWorkflow(Sequential):
    """An audit, and a baseline model only where it finds a disparity."""

    spec_type, known_type = ExperimentSpec, Steps

    def plan(self, table, spec):
        return State("Checkup", spec, Steps())

    def steps(self, state, results):
        yield Wanted("audit", "audit", "Audit", AuditSpec(roles=state.spec.roles))
        if results and results["audit"].notions["statistical_parity"].verdict == "disparity":
            yield Wanted("model", "experiment", "Model", state.spec)

    def result(self, state):
        return self.results(state)


CHECKUP = CheckupWorkflow(audit=AUDIT, experiment=EXPERIMENT)


class TestWorkflowsAsSteps:
    SPEC = ExperimentSpec(roles=KEYWORDS, model=LEARNER)

    @pytest.fixture
    def both(self, bench, start, monkeypatch):
        monkeypatch.setitem(KINDS, "checkup", Kind(f"{__name__}:CHECKUP", "checkups"))

        def run(frame):
            job = start("checkup", self.SPEC.model_dump(mode="json"), frame)
            table = bench.table(job.dataset_id)
            called = InProcess(CHECKUP, table, CHECKUP.plan(table, self.SPEC)).finish()
            with bench.store.reading() as session:
                record = session.get(AnalysisRecord, job.analysis_id)
                return CHECKUP.result(state_of(CHECKUP, record)), called

        return run

    def test_each_step_gives_what_it_gives_alone(self, both):
        stored, called = both(FRAME)
        alone = forsetiml.experiment(FRAME, **KEYWORDS, model=LEARNER)
        assert without_ids(stored) == without_ids(called)
        assert without_ids(called["model"].runs) == without_ids(alone.runs)

    def test_a_step_is_skipped_on_the_result_of_another(self, both):
        stored, called = both(
            FRAME.assign(sex=["F", "M"] * 250, repaid=["yes", "yes", "no", "no"] * 125)
        )
        assert list(stored) == list(called) == ["audit"]


def test_the_manuals_new_kind_is_one_module_and_one_line(start, cli, tmp_path, monkeypatch):
    [module] = (code for code in blocks("docs/contributing.md", "python") if "BLANKS = " in code)
    (tmp_path / "blanks.py").write_text(module, encoding="utf-8")
    monkeypatch.setattr(
        forsetiml.analyses, "__path__", [*forsetiml.analyses.__path__, str(tmp_path)]
    )
    [line] = re.findall(r'^"blanks": (Kind.*),$', PAGES["docs/contributing.md"], re.MULTILINE)
    monkeypatch.setitem(KINDS, "blanks", eval(line))

    frame = FRAME.assign(noise=FRAME["noise"].mask((FRAME["sex"] == "F") & (FRAME.index < 40)))
    job = start("blanks", {"roles": KEYWORDS}, frame)
    [entry] = cli("history", "--json").json["blanks"]
    assert (entry["id"], entry["state"]) == (job.analysis_id, "done")
    cli("report", entry["id"], "--table=blanks", "--output", tmp_path / "blanks.csv")
    rows = (tmp_path / "blanks.csv").read_text(encoding="utf-8-sig").splitlines()
    assert rows[1:] == [f'"F",{frame["noise"].isna().sum()}', '"M",0']


@pytest.mark.parametrize(("kind", "field"), [("prediction", "kind"), ("audit", "roles")])
def test_a_bad_kind_or_spec_starts_nothing(client, kind, field):
    answer = client.post("/api/analyses", json={"kind": kind, "dataset_id": "any", "spec": {}})
    assert (answer.status_code, answer.json["error"]["field"]) == (400, field)
