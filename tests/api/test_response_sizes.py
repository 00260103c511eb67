"""The browser never receives a whole table."""

import io
import re
from functools import partial

import pytest

from forsetiml.analyses import individuals
from forsetiml.individual.people_map import draw_map
from forsetiml.workbench.jobs import wait_for
from tests.individual.cohorts import workers

ROLES = {"target": "hired", "favorable": ["yes"], "sensitive": ["sex"], "ignore": ["pay"]}
HOURS = {"mutable": [{"column": "hours"}]}
ROWS = 2_000
LARGEST_PAGE = 200


def longest_list(value):
    parts = list(value.values()) if isinstance(value, dict) else value
    return max([len(parts), *map(longest_list, parts)]) if isinstance(parts, list) else 0


def test_no_answer_holds_more_than_a_page_of_rows(bench, client, monkeypatch):
    # The map's own bound is above the size of this table.
    monkeypatch.setattr(individuals, "draw_map", partial(draw_map, most_points=100))
    answers = {}

    def ask(method, path, body=None, **request):
        response = client.open(f"/api{path}", method=method, json=body, **request)
        assert response.status_code < 300, response.text
        answers[path] = response
        return response.json

    def finish(job):
        wait_for(bench, job["id"]).raise_on_failure()
        return job["analysis_id"]

    def upload(path):
        answers[path] = client.post(f"/api{path}", data={"file": (io.BytesIO(file), "people.csv")})
        return answers[path].json

    names = [f"person-{row}" for row in range(ROWS)]
    file = workers(ROWS).assign(name=names).to_csv(index=False).encode()
    dataset_id = upload("/datasets")["id"]
    dataset = f"/datasets/{dataset_id}"
    ask("POST", f"{dataset}/roles/check", ROLES)
    ask("PUT", f"{dataset}/roles", ROLES)
    ask("GET", f"{dataset}/rows?limit={LARGEST_PAGE}")
    assert client.get(f"/api{dataset}/rows?limit={LARGEST_PAGE + 1}").status_code == 400

    scored = ROLES | {"score": "pay", "favorable_score": "high", "ignore": []}
    audit = finish(ask("POST", "/audits", {"dataset_id": dataset_id, "spec": {"roles": scored}}))
    ask("GET", f"/audits/{audit}")
    view = ask("PUT", f"{dataset}/causal", {})
    while not view["analysis"]:
        finish(view["job"])
        view = ask("POST", f"{dataset}/causal/advance")

    request = {"dataset_id": dataset_id, "spec": {"roles": ROLES, "model": "logistic_regression"}}
    ask("POST", "/experiments/plan", request)
    experiment = finish(ask("POST", "/experiments", request)["job"])
    run = f"/runs/{ask('GET', f'/experiments/{experiment}')['runs'][0]['id']}"
    for path in (
        "/history",
        run,
        f"{run}/individuals",
        f"{run}/rows/0",
        f"{run}/rows/0/counterfactual",
    ):
        ask("GET", path)
    ask("POST", f"{run}/individuals/search", {"limit": 100})
    assert client.post(f"/api{run}/individuals/search", json={"limit": 101}).status_code == 400
    ask("GET", f"/predictions/{finish(upload(f'{run}/predictions'))}")
    for name, body in {"counterfactuals": None, "recourse": HOURS, "map": None}.items():
        finish(ask("POST", f"{run}/individuals/{name}", body)["job"])
        ask("POST", f"{run}/individuals/{name}", body)

    for path, response in answers.items():
        assert len(set(re.findall(r"person-\d+", response.text))) <= LARGEST_PAGE, path
        assert longest_list(response.json) <= LARGEST_PAGE, path


def test_no_list_grows_with_the_columns_of_a_table(bench, client):
    people, sizes = workers(60), []
    for width in (1, 40):
        table = people.assign(**{f"answer {at}": people["hours"] + at for at in range(width)})
        file = io.BytesIO(table.to_csv(index=False).encode())
        dataset = client.post("/api/datasets", data={"file": (file, "people.csv")}).json
        client.put(f"/api/datasets/{dataset['id']}/roles", json=ROLES)
        request = {"dataset_id": dataset["id"], "spec": {"roles": ROLES}}
        job = client.post("/api/audits", json=request).json
        wait_for(bench, job["id"]).raise_on_failure()
        listed = client.get("/api/datasets").json["datasets"][0]
        assert (listed["rows"], listed["column_count"]) == table.shape
        lists = [listed, client.get("/api/history?limit=1").json["entries"], job]
        sizes.append(len(str(lists)))
    assert sizes[1] == pytest.approx(sizes[0], abs=30)
