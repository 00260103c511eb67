"""The methods, and applying them to an experiment."""

from flask import Response

from forsetiml.api.catalog import Catalog, catalog
from forsetiml.api.common import answer, blueprint, serve
from forsetiml.workbench import experiments

api = blueprint("mitigation", "mitigation")

serve(api.post, "/experiments/<id>/mitigations", experiments.apply_mitigations, 202)


@api.get("/catalog", responses={200: Catalog})
def get_catalog() -> Response:
    """The learners and mitigation methods, with their parameters' schemas."""
    return answer(catalog())
