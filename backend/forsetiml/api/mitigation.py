"""The methods, and applying them to an experiment."""

from flask import Response

from forsetiml.api.catalog import Catalog, catalog
from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.workbench import experiments
from forsetiml.workbench.experiments import MitigationRequest, StartedExperiment

api = blueprint("mitigation", "mitigation")


@api.get("/catalog", responses={200: Catalog})
def get_catalog() -> Response:
    """The learners and mitigation methods, with their parameters' schemas."""
    return answer(catalog())


@api.post("/experiments/<id>/mitigations", responses={202: StartedExperiment})
def apply_mitigations(path: ById, body: MitigationRequest) -> Response:
    """Add mitigated runs to an experiment, as one job."""
    return answer(experiments.apply_mitigations(bench(), path.id, body), 202)
