import socket

import pytest

from forsetiml.knowledge import neo4j_store

PARITY = {"intent": {"goals": ["independence"]}}


def test_the_wizards_calls_lead_from_plain_answers_to_advice(client):
    chosen = {"trust": "facts", "error": "refused", "group": "forbidden"}
    interview = client.post("/api/graph/interview", json={"chosen": chosen}).json
    intent = {key: interview[key] for key in ("goals", "avoid", "notion")}
    best = client.post("/api/graph/advice", json={"intent": intent}).json["methods"][0]
    assert best["notion"] == "equal_opportunity"
    assert "needs_group_at_decision" not in best["limitations"]


def test_the_vocabulary_is_a_part_of_the_graph(client):
    words, graph = client.get("/api/graph/vocabulary").json, client.get("/api/graph").json
    assert (len(words["goals"]), len(words["concerns"])) == (6, 24)
    assert all(node in graph["nodes"] for node in words["goals"] + words["concerns"])


def test_bad_requests_name_their_cause(client):
    refused = client.post("/api/graph/advice", json={"intent": {"goals": ["fair"]}})
    assert (refused.status_code, refused.json["error"]["field"]) == (400, "goals")
    assert client.post("/api/graph/advice", json=PARITY | {"dataset_id": "x"}).status_code == 404


@pytest.fixture(params=["refusing", "silent"])
def neo4j_down(request, monkeypatch):
    """A port of our own that refuses connections, or that takes them and never answers."""
    monkeypatch.setattr(neo4j_store, "CONNECT_SECONDS", 0.3)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if request.param == "silent":
            port.listen()
        uri = f"bolt://127.0.0.1:{port.getsockname()[1]}"
        monkeypatch.setenv("FORSETIML_NEO4J_URI", uri)
        yield uri


def test_with_neo4j_down_only_the_graph_fails(neo4j_down, client):
    for response in (client.post("/api/graph/advice", json=PARITY), client.get("/api/graph")):
        assert response.status_code == 503
        assert f"Neo4j at {neo4j_down} cannot be reached" in response.json["error"]["message"]
    assert client.post("/api/datasets/sample").json["rows"] > 0
    assert client.get("/api/history").status_code == 200
