"""A run's single rows. Rows are counted from 0, as they stand in the table."""

from flask import Response

from forsetiml.api.common import ById, answer, bench, blueprint
from forsetiml.individual.counterfactuals import Counterfactual
from forsetiml.individual.distances import Distance
from forsetiml.individual.filtering import FoundPeople, PeopleQuery
from forsetiml.individual.inspection import EditedRow, Inspection, RowEdit
from forsetiml.individual.recourse.spec import Recourse, RecourseSpec
from forsetiml.schema import Spec
from forsetiml.workbench import individuals
from forsetiml.workbench.individuals import (
    IndividualsSetup,
    RequestedFlips,
    RequestedMap,
    RequestedMetrics,
    RequestedRecourse,
)

api = blueprint("individual", "individual")


class ByRow(ById):
    row: int


class Destination(Spec):
    to: str | None = None
    """By default the privileged group, and for its own members the unprivileged one."""


class DistanceChoice(Spec):
    distance: Distance


@api.get("/runs/<id>/individuals", responses={200: IndividualsSetup})
def get_individuals_setup(path: ById) -> Response:
    """The columns and groups, and what this run can say about one row."""
    return answer(individuals.individuals_setup(bench(), path.id))


@api.post("/runs/<id>/individuals/search", responses={200: FoundPeople})
def find_people(path: ById, body: PeopleQuery) -> Response:
    """A page of the test rows that have the given values."""
    return answer(individuals.find_people(bench(), path.id, body))


@api.post("/runs/<id>/individuals/map", responses={200: RequestedMap})
def request_map(path: ById) -> Response:
    """The map and the similar pairs. The first call starts their job."""
    return answer(individuals.people_map(bench(), path.id))


@api.post("/runs/<id>/individuals/metrics", responses={200: RequestedMetrics})
def request_individual_metrics(path: ById, body: DistanceChoice) -> Response:
    """The individual metrics under a distance. The first call starts their job."""
    return answer(individuals.metrics_by_distance(bench(), path.id, body.distance))


@api.post("/runs/<id>/individuals/counterfactuals", responses={200: RequestedFlips})
def request_flip_shares(path: ById) -> Response:
    """By group, the share whose decision flips in another. The first call starts the job."""
    return answer(individuals.flip_shares(bench(), path.id))


@api.post("/runs/<id>/individuals/recourse", responses={200: RequestedRecourse})
def request_group_recourse(path: ById, body: RecourseSpec) -> Response:
    """By group, the share with recourse and its effort. The first call starts the job."""
    return answer(individuals.group_recourse(bench(), path.id, body))


@api.get("/runs/<id>/rows/<row>", responses={200: Inspection})
def inspect_row(path: ByRow) -> Response:
    """A row's values and result, what drove it, and its nearest neighbors."""
    return answer(individuals.inspect_row(bench(), path.id, path.row))


@api.post("/runs/<id>/rows/<row>/edited", responses={200: EditedRow})
def edit_row(path: ByRow, body: RowEdit) -> Response:
    """The result of a row with some values changed. Nothing is stored."""
    return answer(individuals.edit_row(bench(), path.id, path.row, body))


@api.get("/runs/<id>/rows/<row>/counterfactual", responses={200: Counterfactual})
def get_counterfactual(path: ByRow, query: Destination) -> Response:
    """The row in another group: with that alone changed, and with its effects."""
    return answer(individuals.row_counterfactual(bench(), path.id, path.row, query.to))


@api.post("/runs/<id>/rows/<row>/recourse", responses={200: Recourse})
def find_recourse(path: ByRow, body: RecourseSpec) -> Response:
    """Up to three changes that reach the wanted result; no row if it has that already."""
    return answer(individuals.row_recourse(bench(), path.id, path.row, body))
