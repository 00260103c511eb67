import re
from collections import Counter

import pytest

from forsetiml.schema import Result, Spec


def descendants(base):
    return {found for child in base.__subclasses__() for found in {child, *descendants(child)}}


def test_every_route_is_documented_and_every_reference_resolves(client):
    answer = client.get("/api/openapi.json")
    routes = {
        re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", rule.rule)
        for rule in client.application.url_map.iter_rules()
        if not rule.endpoint.startswith(("pages.", "openapi"))
    }
    assert routes == set(answer.json["paths"])
    referenced = set(re.findall(r'"#/components/schemas/([^"]+)"', answer.text))
    assert referenced <= set(answer.json["components"]["schemas"])


def test_no_two_models_share_a_schema_name(client):
    """The second would silently replace the first in the document and in the dashboard's types."""
    documented = client.get("/api/openapi.json").json["components"]["schemas"]
    models = descendants(Spec) | descendants(Result)
    # The API cannot import the Python calls' classes, which share the names of those they extend.
    ours = (model for model in models if re.match(r"forsetiml\.(?!library\.)", model.__module__))
    names = Counter(model.__name__ for model in ours)
    assert [name for name, count in names.items() if count > 1 and name in documented] == []


def test_the_docs_page_loads_only_from_this_server(client):
    with client.get("/api/docs", follow_redirects=True) as page:
        addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(addresses) == 4
    for address in addresses:
        with client.get(f"/api/docs/{address}") as part:
            assert part.status_code == 200


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "field"),
    [
        ("get", "/api/nothing", None, 404, None),
        ("get", "/api/experiments/unknown", None, 404, None),
        ("put", "/api/history", None, 405, None),
        ("get", "/api/history?limit=0", None, 400, "limit"),
        ("post", "/api/experiments", None, 400, None),
        ("post", "/api/ranking", {"run_ids": ["a"], "weights": {}, "typo": 1}, 400, "typo"),
    ],
)
def test_every_failure_has_one_shape(client, method, path, body, status, field):
    answer = getattr(client, method)(path, json=body)
    assert answer.status_code == status
    assert answer.json["error"]["message"]
    assert answer.json["error"]["field"] == field


@pytest.mark.parametrize(
    "body", ['{"toml": "\\ud800"}', "[" * 100_000, '{"toml": NaN}', b"\xff"], ids=range(4)
)
def test_what_is_not_json_is_bad_input(client, body):
    answer = client.post("/api/studies/read", data=body, content_type="application/json")
    assert answer.status_code == 400
