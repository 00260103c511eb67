"""A run's single rows. Rows are counted from 0, as they stand in the table."""

from flask import Response

from forsetiml.api.common import ById, ByRow, answer, bench, blueprint, serve
from forsetiml.individual.counterfactuals import Counterfactual
from forsetiml.individual.distances import Distance
from forsetiml.schema import Spec
from forsetiml.workbench import individuals
from forsetiml.workbench.individuals import (
    RequestedMetrics,
)

api = blueprint("individual", "individual")

serve(api.get, "/runs/<id>/individuals", individuals.individuals_setup)
serve(api.post, "/runs/<id>/individuals/search", individuals.find_people)
serve(api.post, "/runs/<id>/individuals/map", individuals.people_map)
serve(api.post, "/runs/<id>/individuals/counterfactuals", individuals.flip_shares)
serve(api.post, "/runs/<id>/individuals/recourse", individuals.group_recourse)
serve(api.get, "/runs/<id>/rows/<row>", individuals.inspect_row)
serve(api.post, "/runs/<id>/rows/<row>/edited", individuals.edit_row)
serve(api.post, "/runs/<id>/rows/<row>/recourse", individuals.row_recourse)


class Destination(Spec):
    to: str | None = None
    """By default the privileged group, and for its own members the unprivileged one."""


class DistanceChoice(Spec):
    distance: Distance


@api.post("/runs/<id>/individuals/metrics", responses={200: RequestedMetrics})
def request_individual_metrics(path: ById, body: DistanceChoice) -> Response:
    """The individual metrics under a distance. The first call starts their job."""
    return answer(individuals.metrics_by_distance(bench(), path.id, body.distance))


@api.get("/runs/<id>/rows/<row>/counterfactual", responses={200: Counterfactual})
def get_counterfactual(path: ByRow, query: Destination) -> Response:
    """The row in another group: with that alone changed, and with its effects."""
    return answer(individuals.row_counterfactual(bench(), path.id, path.row, query.to))
