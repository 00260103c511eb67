import pytest

from forsetiml.knowledge.embedded_store import EmbeddedStore
from forsetiml.knowledge.shipped import shipped_graph


@pytest.fixture(scope="session")
def embedded():
    return EmbeddedStore(shipped_graph())
