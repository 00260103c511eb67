"""A data set's causal graph and effects."""

from flask import Response

from forsetiml.api.common import ById, answer, bench, blueprint, serve
from forsetiml.causal.spec import CausalSpec
from forsetiml.schema import Spec
from forsetiml.workbench import causal
from forsetiml.workbench.causal import CausalRevision, CausalView

api = blueprint("causal", "data")

serve(api.post, "/datasets/<id>/causal/edits", causal.edit_causal_graph)


class CausalSubject(Spec):
    run_id: str | None = None
    """Explain this run's decisions instead of the recorded outcome."""


@api.get("/datasets/<id>/causal", responses={200: CausalView})
def get_causal(path: ById, query: CausalSubject) -> Response:
    """The graph and its effects, as far as they are computed."""
    return answer(causal.causal_view(bench(), path.id, query.run_id))


@api.put("/datasets/<id>/causal", responses={200: CausalView})
def save_causal(path: ById, query: CausalSubject, body: CausalSpec) -> Response:
    """Store constraints, edits and marks, and start the job that they call for, if any."""
    return answer(causal.save_causal_spec(bench(), path.id, body, query.run_id))


@api.patch("/datasets/<id>/causal", responses={200: CausalView})
def revise_causal(path: ById, query: CausalSubject, body: CausalRevision) -> Response:
    """As PUT, but merged with what others saved since the base. A clash answers 409."""
    return answer(causal.revise_causal_spec(bench(), path.id, body, query.run_id))


@api.post("/datasets/<id>/causal/advance", responses={200: CausalView})
def advance_causal(path: ById, query: CausalSubject) -> Response:
    """Start the next step that has no result: first the graph, then the effects."""
    return answer(causal.causal_view(bench(), path.id, query.run_id, start=True))
