"""The knowledge graph, its advice, and the glossary."""

from flask import Response

from forsetiml.api.common import answer, bench, blueprint
from forsetiml.knowledge import questions
from forsetiml.knowledge.advice import Advice
from forsetiml.knowledge.elements import Graph
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.questions import Answers, Interview
from forsetiml.knowledge.vocabulary import Vocabulary
from forsetiml.metrics.glossary import GLOSSARY, NOTATION, Glossary
from forsetiml.schema import Spec
from forsetiml.workbench import advice

api = blueprint("graph", "graph")


class AdviceRequest(Spec):
    intent: Intent
    dataset_id: str | None = None
    """Adds this data set's base rates and the results of the runs made on it."""


@api.get("/graph", responses={200: Graph})
def whole_graph() -> Response:
    """Every node and edge."""
    return answer(bench().graph.graph())


@api.get("/graph/vocabulary", responses={200: Vocabulary})
def vocabulary() -> Response:
    """The goals, limitations and conflicts that an intent may name."""
    return answer(Vocabulary.of(bench().graph))


@api.post("/graph/interview", responses={200: Interview})
def interview(body: Answers) -> Response:
    """Plain questions, and the goals that the answers so far point to."""
    return answer(questions.interview(body))


@api.post("/graph/advice", responses={200: Advice})
def recommend(body: AdviceRequest) -> Response:
    """The methods and metrics that fit an intent, and why each of the others does not."""
    return answer(advice.recommend(bench(), body.intent, body.dataset_id))


@api.get("/glossary", responses={200: Glossary})
def read_glossary() -> Response:
    """Every goal, notion, metric and rate: its formula, range, meaning and when it misleads."""
    return answer(Glossary(notation=NOTATION, terms=list(GLOSSARY.values())))
