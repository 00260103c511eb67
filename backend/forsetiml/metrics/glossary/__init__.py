"""What every goal, rate, notion and metric means. The YAML files beside this one are the source."""

from importlib.resources import files
from typing import Literal

from pydantic import Field

from forsetiml.metrics.wording import Unit
from forsetiml.schema import ProblemKind, Result
from forsetiml.yaml_text import parse_yaml

TermKind = Literal["goal", "notion", "metric", "rate", "utility"]


class Term(Result):
    id: str
    kind: TermKind
    title: str
    goal: str | None = None
    """For a notion, the id of its goal."""
    paradigm: Literal["group", "individual", "causal"] | None = None
    """None for a utility metric, which says nothing about fairness."""
    problems: list[ProblemKind] = Field(default=["classification", "regression"])
    formula: str
    range: str
    unit: Unit
    """How its value is written. For a notion, its gap and its score."""
    ideal: float | Literal["higher", "lower"] | None = None
    """The best value or the better direction, if there is one. For a notion, that of its score."""
    meaning: str
    misleads: str
    """When the number gives a wrong impression."""
    peers: str | None = None
    """Where Fairlearn or AIF360 gives another number under a like name."""
    related: str | None = None
    """Its other names, and the field's words that belong to it."""


class Glossary(Result):
    notation: str
    terms: list[Term]


NOTATION = (
    "Y is the outcome, D the decision (for regression, the prediction), S the score and A the "
    "group. 1 and “positive” mean favorable. u is the unprivileged group and p the privileged one. "
    "TP, FP, TN and FN count the true and false positives and negatives. A notion's formula is "
    "what it wants equal across the groups, and its gap is the largest difference between two."
)


def _read(name: str) -> list[Term]:
    source = parse_yaml((files(__name__) / f"{name}.yaml").read_text(encoding="utf-8"))
    return [Term(id=key, **source["each"] | term) for key, term in source["terms"].items()]


GLOSSARY: dict[str, Term] = {
    term.id: term
    for name in ("goals", "notions", "metrics", "rates", "utility")
    for term in _read(name)
}
