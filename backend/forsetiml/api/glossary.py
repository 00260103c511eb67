"""The glossary, from which the dashboard takes its labels."""

from flask import Response

from forsetiml.api.common import answer, blueprint
from forsetiml.metrics.glossary import GLOSSARY, NOTATION, Glossary

api = blueprint("glossary", "graph")


@api.get("/glossary", responses={200: Glossary})
def read_glossary() -> Response:
    """Every goal, notion, metric and rate: its formula, range, meaning and when it misleads."""
    return answer(Glossary(notation=NOTATION, terms=list(GLOSSARY.values())))
