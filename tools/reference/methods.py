"""The learners and the mitigation methods, from their docstrings, traits and parameters."""

from collections.abc import Iterable
from typing import Literal, get_args, get_origin

from forsetiml import mitigation, models
from forsetiml.knowledge.shipped import shipped_graph
from forsetiml.mitigation import inprocessing, postprocessing, preprocessing
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.registry import METHODS
from forsetiml.models.configurable import Configurable
from forsetiml.models.learner import Learner
from forsetiml.models.registry import LEARNERS
from forsetiml.options import Declared, field_of
from tools.reference.markdown import codes, headed, joined, labelled, link, prose, sections, table
from tools.reference.python import USAGE

_STAGES = {
    "Pre-processing": preprocessing,
    "In-processing": inprocessing,
    "Post-processing": postprocessing,
}
_DRAWBACKS = ("Limitation", "Conflict")


def parts() -> dict[str, str]:
    rules = {title: text for title, text in sections(mitigation).items() if title not in USAGE}
    stages = (
        joined(f"## {title}", prose(sections(stage)[""]), *map(_method, stage.METHODS))
        for title, stage in _STAGES.items()
    )
    return {
        "method_index": table(
            ["Method", "Stage", "Regression", "Needs the group", "Random", "Exports", "Monotone"],
            map(_method_row, METHODS.values()),
        ),
        "learner_index": table(
            ["Learner", "Classification", "Regression", "Exports", "Monotone"],
            map(_learner_row, LEARNERS.values()),
        ),
        "rules": headed(rules, 3),
        "stages": joined(*stages),
        "learner_rules": headed({k: text for k, text in sections(models).items() if k}, 3),
        "learners": joined(*(_entry(learner, {}) for learner in LEARNERS.values())),
        "drawbacks": table(
            ["Id", "Meaning"],
            [
                [f"`{node.id}`", node.description or ""]
                for label in _DRAWBACKS
                for node in shipped_graph().nodes
                if node.label == label
            ],
        ),
    }


def _marks(*facts: bool) -> Iterable[str]:
    return ("yes" * fact for fact in facts)


def _method_row(method: type[Method]) -> list[str]:
    traits = method.traits
    alone = "classification" not in traits.aims
    return [
        link(f"`{method.id}`", method.title),
        traits.stage,
        "only" if alone else "yes" * ("regression" in traits.aims),
        "guesses it" if traits.infers_group else "yes" * traits.needs_group_at_decision,
        *_marks(traits.randomizes, traits.exports, traits.keeps_monotone),
    ]


def _learner_row(learner: type[Learner]) -> list[str]:
    serves = (problem in learner.problems for problem in ("classification", "regression"))
    marks = _marks(*serves, learner.exports, learner.keeps_monotone)
    return [link(f"`{learner.id}`", learner.title), *marks]


def _method(method: type[Method]) -> str:
    facts = {f"Aims in {problem}": codes(aims) for problem, aims in method.traits.aims.items()}
    if not method.traits.uses_learner:
        facts["Model"] = "Its own, whichever learner you choose"
    if strength := getattr(method, "strength_name", None):
        facts["Strength"] = f"`{strength}`, chosen on validation rows unless you set it"
    facts["Drawbacks"] = codes(
        edge.target.id
        for edge in shipped_graph().edges
        if (edge.source.label, edge.source.id) == ("Method", method.id)
        and edge.target.label in _DRAWBACKS
    )
    return _entry(method, facts)


def _entry(estimator: type[Configurable], facts: dict[str, str]) -> str:
    package = "mitigation" if issubclass(estimator, Method) else "models"
    names = {
        "Id": f"`{estimator.id}`, in Python `forsetiml.{package}.{estimator.__name__}`",
        "Needs the extra": estimator.extra and f"`{estimator.extra}`",
    }
    parameters = estimator.parameter_model()
    rows = (_parameter(field_of(parameters, name)) for name in parameters.model_fields)
    what, _, how = sections(estimator)[""].partition("\n\n")
    return joined(
        f"### {estimator.title}",
        what,
        labelled(names | facts),
        prose(how),
        table(["Parameter", "Default", "Meaning"], rows),
    )


def _parameter(field: Declared) -> list[str]:
    choices = map(str, get_args(field.kind) if get_origin(field.kind) is Literal else ())
    among = codes(choices)
    default = "empty" if field.default is None else f"`{field.default}`"
    return [f"`{field.name}`", default, field.help + (among and f" The values are {among}.")]
