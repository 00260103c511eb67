"""Schemathesis sends every operation valid and invalid requests, about a home that holds data."""

import os
import sqlite3
from contextlib import closing

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from forsetiml.api.app import create_app
from forsetiml.jobs.executors import ThreadExecutor
from forsetiml.settings import Settings
from forsetiml.workbench.bench import Workbench
from tests.storage.stored_homes import ARCHIVES, ROLES, unpack

EXAMPLES = int(os.environ.get("FORSETIML_TEST_EXAMPLES", 8))
DOCUMENT = create_app(None).api_doc
OPERATIONS = sorted(
    (
        (method.upper(), path)
        for path, operations in DOCUMENT["paths"].items()
        for method in operations
        if path != "/api/datasets/public"  # which would start a download
    ),
    # Deletes come last, and the one that takes everything with it at the very end.
    key=lambda each: (each[0] == "DELETE", each == ("DELETE", "/api/datasets/{id}")),
)
IDS = {
    "datasets": "datasets",
    "runs": "runs",
    "jobs": "jobs",
    "tasks": "tasks",
    "analyses": "analyses",
    "pay": "analyses WHERE kind = 'pay'",
    "reviews": "analyses WHERE kind = 'review'",
    "audits": "analyses WHERE kind = 'audit'",
    "experiments": "analyses WHERE kind = 'experiment'",
    "studies": "analyses WHERE kind = 'study'",
    "searches": "analyses WHERE kind = 'search'",
    "predictions": "analyses WHERE kind = 'prediction'",
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The API's description, and the stored ids. Jobs are accepted and never started."""
    unpack(ARCHIVES[-1], home := tmp_path_factory.mktemp("home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ThreadExecutor, "capacity", 0)
        with Workbench(Settings(home=home)) as bench:
            with closing(sqlite3.connect(home / "forsetiml.db")) as database:
                ids = {
                    name: [row[0] for row in database.execute(f"SELECT id FROM {source}")]
                    for name, source in IDS.items()
                }
            yield schemathesis.openapi.from_wsgi("/api/openapi.json", create_app(bench)), ids


def aim_at_stored_data(case, ids, pick):
    """Made-up ids and columns would have nearly every request refused at the door."""
    if "id" in case.path_parameters:
        case.path_parameters["id"] = pick(ids.get(case.path.split("/")[2]) or ids["analyses"])
    if isinstance(body := case.body, dict):
        runs = [pick(ids["runs"]) for _ in range(2)]
        known = {
            "dataset_id": ids["datasets"][0],
            "run_ids": runs,
            "first": runs[0],
            "second": runs[1],
        }
        body.update({key: value for key, value in known.items() if key in body})
        if isinstance(body.get("spec"), dict) and pick([True, True, False]):
            body["spec"]["roles"] = ROLES


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_is_answered_with_a_server_error(served, method, path):
    schema, ids = served
    operation = schema[path][method]
    takes_input = DOCUMENT["paths"][path][method.lower()].keys() & {"parameters", "requestBody"}

    @settings(
        max_examples=EXAMPLES if takes_input else 1,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(
        st.one_of(map(operation.as_strategy, schemathesis.GenerationMode)),
        st.randoms(use_true_random=True),
    )
    def send(case, random):
        if random.random() < 0.9:
            aim_at_stored_data(case, ids, random.choice)
        case.call_and_validate(checks=[not_a_server_error])

    send()
