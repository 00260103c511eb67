import io
import json
import sqlite3
from contextlib import closing

import pytest

from forsetiml.analyses.experiment import restoring
from forsetiml.analyses.individuals import FILE_RECOURSE
from forsetiml.analyses.registry import KINDS, workflow_of
from forsetiml.analyses.study.file import StudyFile
from forsetiml.api.app import create_app
from forsetiml.jobs.executors import ThreadExecutor
from forsetiml.jobs.runner import Runner
from forsetiml.jobs.state import state_of
from forsetiml.settings import Settings
from forsetiml.storage.database import FORMAT
from forsetiml.storage.records import AnalysisRecord
from forsetiml.storage.store import Store
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.jobs import unfinished_jobs, wait_for
from forsetiml.workbench.runs import get_run, restored_run
from forsetiml.workbench.studies import study_file
from tests.storage.stored_homes import ARCHIVES, FOLDER, unpack, untidy_rows

each_format = pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.stem)


def query(home, sql):
    with closing(sqlite3.connect(home / "forsetiml.db")) as database:
        return {row[0] for row in database.execute(sql)}


def facts(answer, path=()):
    """Every value but the sentences, which a later version may word otherwise."""
    if isinstance(answer, dict | list):
        items = answer.items() if isinstance(answer, dict) else enumerate(answer)
        return {fact for key, item in items for fact in facts(item, (*path, key))}
    is_sentence = isinstance(answer, str) and " " in answer and path[-1] != "name"
    return set() if is_sentence else {(path, answer)}


def test_this_format_has_a_home_with_every_kind_of_task(home, tmp_path):
    Store(Settings()).close()
    [current] = query(home, "SELECT version_num FROM alembic_version")
    assert current == FORMAT
    unpack(FOLDER / f"format_{current}.zip", tmp_path / "stored")
    kinds = query(tmp_path / "stored", "SELECT kind FROM tasks")
    transient = {FILE_RECOURSE.kind.name}  # the command deletes it once it has printed the result
    assert (
        kinds == {each.name for kind in KINDS for each in workflow_of(kind).task_kinds} - transient
    )


@each_format
def test_all_of_a_stored_home_opens(archive, home):
    answers = unpack(archive, home)
    with Workbench(Settings()) as bench:
        client = create_app(bench).test_client()
        for method, path, body, then in answers:
            now = client.open(f"/api{path}", method=method, json=body)
            assert now.status_code == 200, path
            assert facts(then) - facts(now.json) == set(), path

        with bench.store.reading() as session:  # History tells this from the tasks alone
            for entry in client.get("/api/history").json["entries"]:
                workflow = workflow_of(entry["kind"])
                state = state_of(workflow, session.get(AnalysisRecord, entry["id"]))
                assert entry["reportable"] == (workflow.result(state) is not None)

        [interrupted] = unfinished_jobs(bench).jobs
        with closing(Runner(bench.store, ThreadExecutor(), adopts=True)):
            assert wait_for(bench, interrupted.id).state == "done"

        entries = client.get("/api/history").json["entries"]
        kinds = {"audit", "experiment", "search", "study"}
        kinds |= set() if archive.stem.startswith("format_1") else {"review", "pay"}
        assert {each["kind"] for each in entries} == kinds
        for entry in entries:
            assert entry["reportable"]
            with client.get(f"/api/analyses/{entry['id']}/report") as report:
                assert report.status_code == 200
            for run in entry["runs"]:
                refit = restored_run(bench, run["id"]).refit
                assert refit is None or refit.matches


@each_format
def test_without_their_models_all_runs_refit_to_the_same_predictions(archive, home):
    unpack(archive, home)
    for files in query(home, "SELECT files FROM runs"):
        [model] = home.glob(f"files-*/{json.loads(files)['model']}")
        model.write_bytes(b"no pickle")
    with Workbench(Settings()) as bench:
        runs = query(home, "SELECT id FROM runs")
        differing = [run for run in runs if not restored_run(bench, run).refit.matches]
        assert [get_run(bench, run).run.title for run in differing] == []
    assert len(runs) >= 7


class TestFormatOneWhereTheRulesDiffer:
    """Of its 500 rows, 46 were withdrawn, which format 1 took for rejections."""

    @pytest.fixture
    def answers(self, home):
        return unpack(FOLDER / "format_1_untidy.zip", home)

    @pytest.fixture
    def api(self, answers, bench, client):
        def send(method, path, body=None, **options):
            response = client.open(f"/api{path}", method=method, json=body, **options)
            assert response.status_code < 300, response.text
            answer = response.json
            job = answer and (answer if "analysis_id" in answer else answer.get("job"))
            if job and method != "GET":
                assert wait_for(bench, job["id"]).state == "done"
            return answer

        return send

    @staticmethod
    def first(answers, kind):
        return next(then for _, path, _, then in answers if path.startswith(f"/{kind}/"))

    def test_an_added_mitigation_shares_the_old_split(self, answers, api):
        at = f"/experiments/{self.first(answers, 'experiments')['id']}"
        api("POST", f"{at}/mitigations", {"mitigations": [{"steps": [{"method": "relabeling"}]}]})
        baseline, *_, added = api("GET", at)["runs"]
        assert (added["mitigation"], added["split"]) == ("relabeling", baseline["split"])
        assert sum(group["n"] for group in added["groups"]) == 100
        api("POST", "/run-differences", {"first": baseline["id"], "second": added["id"]})

    def test_a_stored_model_decides_new_rows(self, answers, api):
        run = self.first(answers, "runs")["run"]["id"]
        rows = {"file": (io.BytesIO(untidy_rows()), "new.csv")}
        job = api("POST", f"/runs/{run}/predictions", data=rows)
        now, then = (
            api("GET", f"/predictions/{job['analysis_id']}"),
            self.first(answers, "predictions"),
        )
        for key in ("rows", "decisions"):
            assert now[key] == then[key]

    def test_a_model_whose_pickle_is_broken_is_refitted_once(self, answers, api, monkeypatch):
        fits, fit = [], restoring.fit_pipeline
        monkeypatch.setattr(restoring, "fit_pipeline", lambda *given: fits.append(1) or fit(*given))
        first, second = (run["id"] for run in self.first(answers, "experiments")["runs"][:2])

        def refit_in_a_job(run):
            rows = {"file": (io.BytesIO(untidy_rows()), "new.csv")}
            job = api("POST", f"/runs/{run}/predictions", data=rows)
            return api("GET", f"/predictions/{job['analysis_id']}")["refit"]["matches"]

        def refit_after_a_restart(run):
            with Workbench(Settings()) as restarted:
                return restored_run(restarted, run).refit.matches

        assert all([refit_in_a_job(first), refit_in_a_job(first), refit_after_a_restart(first)])
        assert len(fits) == 1
        assert all([refit_after_a_restart(second), refit_in_a_job(second)])
        assert len(fits) == 2

    def test_a_rerun_has_todays_rules(self, answers, api):
        rerun = api("POST", f"/experiments/{self.first(answers, 'experiments')['id']}/rerun")
        plan = api("GET", f"/experiments/{rerun['id']}")["plan"]
        assert plan["rows"]["used"] == 454
        assert "title" not in plan["features"]

    @pytest.mark.parametrize("kind", ["experiments", "searches", "studies"])
    def test_an_old_spec_sent_anew_has_todays_rules(self, answers, api, kind):
        old = api("GET", f"/{kind}/{self.first(answers, kind)['id']}")
        spec = old.get("spec") or old["plan"]["spec"]
        assert (spec["roles"]["rules"], old["plan"]["rows"]["used"]) == (1, 500)
        plan = api("POST", f"/{kind}/plan", {"dataset_id": old["dataset_id"], "spec": spec})
        assert plan["rows"]["used"] == 454

    def test_an_audit_made_again_and_the_data_set_have_todays_rules(self, answers, api):
        old = api("GET", f"/audits/{self.first(answers, 'audits')['id']}")
        assert old["spec"]["adverse_impact"]["exclude_small"] is True
        job = api("POST", "/audits", {"dataset_id": old["dataset_id"], "spec": old["spec"]})
        assert api("GET", f"/audits/{job['analysis_id']}")["result"]["rows"]["used"] == 454
        at = f"/datasets/{old['dataset_id']}"
        assert api("GET", at)["roles"]["rules"] == 2
        assert api("PUT", f"{at}/roles", old["spec"]["roles"])["roles"]["rules"] == 2

    def test_a_study_file_names_no_rules(self, answers, bench):
        text = study_file(bench, self.first(answers, "studies")["id"]).to_toml()
        assert "rules" not in text
        assert StudyFile.from_toml(text.encode()).study.roles.rules == 2

    def test_the_causal_analysis_stays_until_it_is_saved_again(self, answers, api):
        at = f"/datasets/{self.first(answers, 'datasets')['id']}/causal"
        kept = api("POST", f"{at}/advance")
        assert kept["analysis"]["rows"] == self.rows_then(answers)
        api("PUT", at, kept["spec"])
        api("POST", f"{at}/advance")
        assert api("GET", at)["analysis"]["rows"] < kept["analysis"]["rows"]

    @staticmethod
    def rows_then(answers):
        [view] = (then for _, path, _, then in answers if path.endswith("/causal"))
        return view["analysis"]["rows"]
