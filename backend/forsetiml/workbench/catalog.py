"""The learners and methods that can be run, with the schemas of their parameter forms."""

from typing import Any

from pydantic import JsonValue

from forsetiml.experiments.spec import ExperimentSpec
from forsetiml.metrics.assessment import Tolerances
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.configurable import Configurable
from forsetiml.models.registry import LEARNERS
from forsetiml.schema import ProblemKind, Result


class CatalogEntry(Result):
    id: str
    title: str
    parameters: dict[str, JsonValue]
    """A JSON Schema."""


class LearnerEntry(CatalogEntry):
    problems: list[ProblemKind]


class MethodEntry(CatalogEntry):
    summary: str
    traits: Traits
    randomizes_in: list[ProblemKind]
    """The problem types in which it randomizes decisions under its default parameters."""


class ExperimentDefaults(Result):
    test_share: float
    seed: int
    tolerances: Tolerances


class Catalog(Result):
    defaults: ExperimentDefaults
    learners: list[LearnerEntry]
    methods: list[MethodEntry]


def _described(estimator: type[Configurable]) -> dict[str, Any]:
    return {
        "id": estimator.id,
        "title": estimator.title,
        "parameters": estimator.parameter_model().model_json_schema(),
    }


def catalog() -> Catalog:
    return Catalog(
        defaults={
            name: ExperimentSpec.model_fields[name].get_default(call_default_factory=True)
            for name in ExperimentDefaults.model_fields
        },
        learners=[
            LearnerEntry(**_described(learner), problems=list(learner.problems))
            for learner in LEARNERS.values()
        ],
        methods=[
            MethodEntry(
                **_described(method),
                summary=method.summary(),
                traits=method.traits,
                randomizes_in=[
                    problem for problem in method.traits.aims if method(problem=problem).randomizes
                ],
            )
            for method in METHODS.values()
        ],
    )
