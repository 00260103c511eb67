"""A run's single rows. Rows are counted from 0, as they stand in the table."""

from forsetiml.api.common import blueprint, serve
from forsetiml.individual.distances import Distance
from forsetiml.schema import Spec
from forsetiml.workbench import individuals

api = blueprint("individual", "individual")


class Destination(Spec):
    to: str | None = None
    """By default the privileged group, and for its own members the unprivileged one."""


class DistanceChoice(Spec):
    distance: Distance


serve(api.get, "/runs/<id>/individuals", individuals.individuals_setup)
serve(api.post, "/runs/<id>/individuals/search", individuals.find_people)
serve(api.post, "/runs/<id>/individuals/map", individuals.people_map)
serve(api.post, "/runs/<id>/individuals/counterfactuals", individuals.flip_shares)
serve(api.post, "/runs/<id>/individuals/recourse", individuals.group_recourse)
serve(api.get, "/runs/<id>/rows/<row>", individuals.inspect_row)
serve(api.post, "/runs/<id>/rows/<row>/edited", individuals.edit_row)
serve(api.post, "/runs/<id>/rows/<row>/recourse", individuals.row_recourse)
serve(
    api.post,
    "/runs/<id>/individuals/metrics",
    individuals.metrics_by_distance,
    fields=DistanceChoice,
)
serve(
    api.get,
    "/runs/<id>/rows/<row>/counterfactual",
    individuals.row_counterfactual,
    fields=Destination,
)
