"""The store for teams that keep, and extend, the graph in Neo4j."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError

from forsetiml.errors import UnavailableError
from forsetiml.knowledge.elements import EDGE_TYPES, Edge, Graph, Node, node_order
from forsetiml.knowledge.files import read_cypher
from forsetiml.knowledge.neo4j_records import REVISION, to_edge, to_node, to_row
from forsetiml.knowledge.store import Link, Match
from forsetiml.schema import ProblemKind, Result

CONNECT_SECONDS = 3
QUERY_SECONDS = 30


class LoadReport(Result):
    nodes: int
    edges: int
    """With `nodes`, the size of the graph that ForsetiML ships."""
    created: int
    removed: int
    """Nodes and edges that an earlier release shipped and this one does not."""
    team_nodes: int
    team_edges: int
    """With `team_nodes`, what a team added, which was left alone."""


class Neo4jStore:
    name = "neo4j"

    def __init__(self, uri: str, user: str, password: str | None, database: str) -> None:
        self._database = database
        try:
            self._driver = neo4j.GraphDatabase.driver(
                uri,
                auth=None if password is None else (user, password),
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS,
                # Probe a pooled connection before each use, or a frozen server would hang us.
                liveness_check_timeout=0,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError):
            # The URI is not repeated, as someone may have put a password in it.
            raise UnavailableError(
                "FORSETIML_NEO4J_URI is not a Neo4j address such as bolt://127.0.0.1:7687. "
                "The user and the password have their own settings."
            ) from None
        self._uri = uri

    def vocabulary(self) -> list[Node]:
        nodes = [to_node(row["node"]) for row in self._ask("vocabulary")]
        return self._loaded(nodes)

    def notions(self, goals: Sequence[str], problem: ProblemKind) -> list[tuple[str, Node]]:
        rows = self._ask("notions", goals=list(goals), problem=problem)
        return [(row["goal"], to_node(row["notion"])) for row in rows]

    def methods(self, goals: Sequence[str], problem: ProblemKind) -> list[Match]:
        return [_match(row) for row in self._ask("methods", goals=list(goals), problem=problem)]

    def metrics(self, goals: Sequence[str], problem: ProblemKind) -> list[Match]:
        return [_match(row) for row in self._ask("metrics", goals=list(goals), problem=problem)]

    def incompatibilities(self, goals: Sequence[str]) -> list[Edge]:
        return [to_edge(row["edge"]) for row in self._ask("incompatibilities", goals=list(goals))]

    def graph(self) -> Graph:
        rows = self._ask("graph", types=list(EDGE_TYPES))
        return Graph(
            nodes=self._loaded(sorted((to_node(row["node"]) for row in rows), key=node_order)),
            edges=[to_edge(edge) for row in rows for edge, _ in row["links"]],
        )

    def load(self, graph: Graph) -> LoadReport:
        """Bring the shipped part of the database up to `graph`, in one transaction."""
        nodes = [to_row(node) for node in graph.nodes]
        edges = [to_row(edge) for edge in graph.edges]
        revisions = [row["properties"][REVISION] for row in nodes + edges]
        with self._session(neo4j.WRITE_ACCESS) as session:
            for statement in read_cypher("constraints"):
                session.run(statement).consume()
            with session.begin_transaction() as transaction:
                counters = [
                    transaction.run(statement, nodes=nodes, edges=edges, revisions=revisions)
                    .consume()
                    .counters
                    for statement in read_cypher("load")
                ]
        stored = self.graph()
        return LoadReport(
            nodes=len(nodes),
            edges=len(edges),
            created=sum(c.nodes_created + c.relationships_created for c in counters),
            removed=sum(c.nodes_deleted + c.relationships_deleted for c in counters),
            team_nodes=sum(not node.shipped for node in stored.nodes),
            team_edges=sum(not edge.shipped for edge in stored.edges),
        )

    def close(self) -> None:
        self._driver.close()

    def _ask(self, question: str, **parameters: Any) -> list[neo4j.Record]:
        (statement,) = read_cypher(question)
        # A plain run, since the driver's managed transactions retry for half a minute.
        with self._session(neo4j.READ_ACCESS) as session:
            return list(session.run(neo4j.Query(statement, timeout=QUERY_SECONDS), parameters))

    def _loaded(self, nodes: list[Node]) -> list[Node]:
        if not any(node.type == "goal" for node in nodes):
            raise UnavailableError(
                f"Neo4j at {self._uri} holds no knowledge graph yet. Run `forsetiml graph load`."
            )
        return nodes

    @contextmanager
    def _session(self, access: str) -> Iterator[neo4j.Session]:
        try:
            with self._driver.session(
                database=self._database, default_access_mode=access
            ) as session:
                yield session
        except AuthError as error:
            raise UnavailableError(
                f"Neo4j at {self._uri} refused the login. "
                "Check FORSETIML_NEO4J_USER and FORSETIML_NEO4J_PASSWORD."
            ) from error
        except Neo4jError as error:
            raise UnavailableError(f"Neo4j at {self._uri} answered: {error.message}") from error
        except (DriverError, OSError) as error:
            raise UnavailableError(
                f"Neo4j at {self._uri} cannot be reached. Start it, or unset "
                "FORSETIML_NEO4J_URI to use the built-in knowledge graph."
            ) from error


def _match(row: neo4j.Record) -> Match:
    return Match(
        node=to_node(row["node"]),
        serves=[(goal, Link(to_edge(edge), to_node(far))) for goal, edge, far in row["serves"]],
        drawbacks=[(concern, reason) for concern, reason in row["drawbacks"]],
    )
