"""Chooses the store. Each is imported only when it is used."""

from typing import TYPE_CHECKING

from forsetiml.errors import InputError
from forsetiml.extras import require_extra
from forsetiml.knowledge.store import GraphStore
from forsetiml.settings import Settings

if TYPE_CHECKING:
    from forsetiml.knowledge.neo4j_store import Neo4jStore


def open_graph(settings: Settings) -> GraphStore:
    if settings.neo4j_uri:
        return open_neo4j(settings)
    from forsetiml.knowledge.embedded_store import EmbeddedStore
    from forsetiml.knowledge.shipped import shipped_graph

    return EmbeddedStore(shipped_graph())


def open_neo4j(settings: Settings) -> "Neo4jStore":
    if not settings.neo4j_uri:
        raise InputError(
            "Set FORSETIML_NEO4J_URI to say which Neo4j. The built-in graph needs no loading."
        )
    require_extra("neo4j", "FORSETIML_NEO4J_URI")
    from forsetiml.knowledge.neo4j_store import Neo4jStore

    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else None
    return Neo4jStore(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database)
