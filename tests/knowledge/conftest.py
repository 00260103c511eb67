import fcntl
import os
import tempfile
from pathlib import Path

import neo4j
import pytest

from forsetiml.knowledge.embedded_store import EmbeddedStore
from forsetiml.knowledge.neo4j_store import Neo4jStore
from forsetiml.knowledge.shipped import shipped_graph


@pytest.fixture(scope="session")
def embedded():
    return EmbeddedStore(shipped_graph())
