"""Against a real Neo4j. They share one database, so they stay in one file and one process."""

import os
import random

import neo4j
import pytest

from forsetiml.errors import InputError, UnavailableError
from forsetiml.knowledge.elements import Edge, Graph, Node, Ref
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.neo4j_store import Neo4jStore
from forsetiml.knowledge.recommender import advise
from forsetiml.knowledge.shipped import shipped_graph
from forsetiml.knowledge.vocabulary import Vocabulary

PARITY = Intent(goals=["independence"])
EVERYTHING = """
    MATCH (node) OPTIONAL MATCH (node)-[edge]->()
    RETURN elementId(node) AS a, properties(node), elementId(edge) AS b, properties(edge)
    ORDER BY a, b
"""


@pytest.fixture
def neo4j_login():
    """The address and password of a Neo4j that tests may wipe."""
    uri = os.environ.get("FORSETIML_TEST_NEO4J_URI")
    if not uri:
        pytest.skip("no Neo4j for tests: run them under tools/neo4j/with-test-server")
    return uri, os.environ["FORSETIML_TEST_NEO4J_PASSWORD"]


@pytest.fixture
def cypher(neo4j_login):
    """Runs a statement as a team would, on a database that starts empty."""
    uri, password = neo4j_login
    with neo4j.GraphDatabase.driver(
        uri, auth=("neo4j", password), notifications_min_severity="OFF"
    ) as driver:

        def run(statement):
            return [record.values() for record in driver.execute_query(statement).records]

        run("MATCH (node) DETACH DELETE node")
        yield run


@pytest.fixture
def empty_neo4j(neo4j_login, cypher):
    uri, password = neo4j_login
    store = Neo4jStore(uri, "neo4j", password, "neo4j")
    yield store
    store.close()


@pytest.fixture
def loaded_neo4j(empty_neo4j):
    empty_neo4j.load(shipped_graph())
    return empty_neo4j


def find(items, name):
    return next((item for item in items if item.id == name), None)


def changed(graph, name, **update):
    nodes = [node.model_copy(update=update) if node.id == name else node for node in graph.nodes]
    return Graph(nodes=nodes, edges=graph.edges)


def test_both_stores_give_the_same_advice_for_300_intents(embedded, loaded_neo4j):
    words, draw = Vocabulary.of(embedded), random.Random(0)
    rankings, empty = set(), 0
    for _ in range(300):
        problem = draw.choice(["classification", "classification", "regression"])
        goals = [goal.id for goal in draw.sample(words.goals, draw.randint(1, 3))]
        notions = sorted(notion.id for _, notion in embedded.notions(goals, problem))
        intent = Intent(
            problem=problem,
            goals=goals,
            avoid=[concern.id for concern in draw.sample(words.concerns, draw.randint(0, 6))],
            notion=draw.choice([None, None, None, *notions]),
        )
        expected = advise(embedded, intent)
        assert advise(loaded_neo4j, intent) == expected.model_copy(update={"store": "neo4j"})
        rankings.add(tuple(method.id for method in expected.methods))
        empty += not expected.methods
    assert len(rankings) > 100
    assert 10 < empty < 150


def test_the_whole_graph_comes_back_as_it_went_in(loaded_neo4j):
    stored, shipped = loaded_neo4j.graph(), shipped_graph()
    assert stored.nodes == shipped.nodes
    assert sorted(map(repr, stored.edges)) == sorted(map(repr, shipped.edges))


def test_loading_again_changes_nothing_that_a_team_added_or_edited(loaded_neo4j, cypher):
    cypher("""
        MATCH (method:Method {id: 'reweighing'})-[edge]->(:Limitation {id: 'proxy_variables'})
        SET method.owner = 'risk', method.title = 'Weights', edge.reason = 'Seen in our audit.'
        CREATE (method)-[:HAS_LIMITATION]->(:Limitation {id: 'unapproved'})
        CREATE (method)<-[:REVIEWED]-(:Committee {name: 'Model risk'})
    """)
    before = cypher(EVERYTHING)
    report = loaded_neo4j.load(shipped_graph())
    assert cypher(EVERYTHING) == before
    assert (report.created, report.removed, report.team_nodes, report.team_edges) == (0, 0, 1, 1)


def test_a_release_updates_and_retires_only_what_it_shipped(empty_neo4j, cypher):
    graph = shipped_graph()
    retired = [Node(label="Limitation", id=name, title=name) for name in ("unused", "adopted")]
    method = Ref(label="Method", id="reweighing")
    edges = [Edge(type="HAS_LIMITATION", source=method, target=node.ref) for node in retired]
    older = changed(graph, "reweighing", title="Old title")
    empty_neo4j.load(Graph(nodes=older.nodes + retired, edges=graph.edges + edges))
    cypher("""
        MATCH (method:Method {id: 'fairvic'}), (limitation:Limitation {id: 'adopted'})
        CREATE (method)-[:HAS_LIMITATION]->(limitation)
    """)

    assert empty_neo4j.load(graph).removed == 3
    methods = advise(empty_neo4j, PARITY).methods
    assert find(methods, "reweighing").title == "Reweighing"
    assert not {"unused", "adopted"} & set(find(methods, "reweighing").limitations)
    assert "adopted" in find(methods, "fairvic").limitations


def test_a_teams_own_node_and_edge_are_not_taken_over_by_a_release(empty_neo4j, cypher):
    cypher("""
        CREATE (:Method {id: 'fairvic', title: 'Ours'})
            -[:CAUSES {reason: 'Ours too.'}]->(:Conflict {id: 'interpretability'})
    """)
    empty_neo4j.load(shipped_graph())
    method = find(advise(empty_neo4j, PARITY).methods, "fairvic")
    assert (method.title, find(method.drawbacks, "interpretability").reason) == (
        "Ours",
        "Ours too.",
    )


def test_an_added_limitation_rules_a_method_out(loaded_neo4j, cypher):
    intent = Intent(goals=["independence"], avoid=["complexity"])
    assert find(advise(loaded_neo4j, intent).methods, "reweighing")
    cypher("""
        MATCH (method:Method {id: 'reweighing'}), (limitation:Limitation {id: 'complexity'})
        CREATE (method)-[:HAS_LIMITATION {reason: 'Our pipeline has no weights.'}]->(limitation)
    """)
    excluded = find(advise(loaded_neo4j, intent).excluded, "reweighing")
    assert excluded.because == ["complexity"]
    assert "Our pipeline has no weights." in excluded.why


def test_an_added_edge_brings_a_method_in_but_cannot_give_its_code_new_powers(loaded_neo4j, cypher):
    cypher("""
        MATCH (method:Method {id: 'relabeling'}), (notion:FairnessNotion {id: 'equalized_odds'})
        CREATE (method)-[:ADDRESSES {strength: 'enforces'}]->(notion)
        SET method.ml_problem = ['classification', 'regression']
    """)
    advice = advise(loaded_neo4j, Intent(goals=["separation"]))
    assert find(advice.methods, "relabeling").notion is None
    advice = advise(loaded_neo4j, Intent(problem="regression", goals=["separation"]))
    assert find(advice.excluded, "relabeling").because == ["problem_type"]


def test_a_teams_method_is_shown_apart_from_those_that_can_run(embedded, loaded_neo4j, cypher):
    cypher("""
        MATCH (notion:FairnessNotion {id: 'statistical_parity'})
        CREATE (:Method {id: 'manual_review', ml_problem: 'classification'})-[:ADDRESSES]->(notion)
        CREATE (:Method {id: 'odd', title: 7, position: 'x'})-[:ADDRESSES {strength: 9}]->(notion)
        CREATE (:Method {name: 'no id'})-[:ADDRESSES]->(notion)
    """)
    advice = advise(loaded_neo4j, PARITY)
    assert advice.methods == advise(embedded, PARITY).methods
    assert [(method.id, method.runnable) for method in advice.external] == [
        ("manual_review", False),
        ("odd", False),
    ]
    assert not find(loaded_neo4j.graph().nodes, "odd").shipped


def test_a_teams_limitation_can_be_ruled_out_and_its_text_stays_text(loaded_neo4j, cypher):
    name = "x'}) DETACH DELETE node //"
    intent = Intent(goals=["independence"], avoid=[name])
    with pytest.raises(InputError):
        advise(loaded_neo4j, intent)
    cypher(f"""
        MATCH (method:Method {{id: 'fairvic'}})
        CREATE (method)-[:HAS_LIMITATION]->(:Limitation {{id: "{name}"}})
    """)
    assert find(advise(loaded_neo4j, intent).excluded, "fairvic").because == [name]


def test_an_empty_database_says_how_to_fill_it(empty_neo4j):
    with pytest.raises(UnavailableError, match="forsetiml graph load"):
        advise(empty_neo4j, PARITY)


def test_a_wrong_password_names_its_setting(neo4j_login):
    store = Neo4jStore(neo4j_login[0], "neo4j", "not-the-password", "neo4j")
    with pytest.raises(UnavailableError, match="FORSETIML_NEO4J_PASSWORD"):
        advise(store, PARITY)
    store.close()


def test_the_commands_load_and_ask_neo4j(neo4j_login, cypher, cli, monkeypatch):
    built_in = cli("recommend", "--goal", "separation", "--json").json
    monkeypatch.setenv("FORSETIML_NEO4J_URI", neo4j_login[0])
    monkeypatch.setenv("FORSETIML_NEO4J_PASSWORD", neo4j_login[1])
    first, second = (cli("graph", "load", "--json").json for _ in range(2))
    assert (first["created"], second["created"]) == (first["nodes"] + first["edges"], 0)
    assert cli("recommend", "--goal", "separation", "--json").json == built_in | {"store": "neo4j"}
