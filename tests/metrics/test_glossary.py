import pytest

from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.utility import utility


@pytest.mark.parametrize("kind", ["classification", "regression"])
def test_the_glossary_holds_exactly_what_is_computed(random_rows, assessed, kind):
    given = random_rows(kind)
    result = assessed(given)
    terms = [t for t in GLOSSARY.values() if kind in t.problems and t.paradigm in ("group", None)]

    def ids(*kinds):
        return {term.id for term in terms if term.kind in kinds}

    assert result.notions.keys() == ids("notion")
    assert result.metrics.keys() == ids("metric")
    assert utility(given).keys() == ids("utility")
    assert ids("rate") <= result.groups[0].rates.keys() <= ids("rate", "utility")
    assert {GLOSSARY[notion].goal for notion in result.notions} == ids("goal")


def test_the_route_serves_every_term(client):
    served = client.get("/api/glossary").json["terms"]
    assert served == [term.model_dump() for term in GLOSSARY.values()]
