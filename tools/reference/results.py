"""What the commands print and the calls return, from the result models."""

import inspect
import re
from typing import Any

from pydantic import BaseModel

from forsetiml.analyses.audit.parts.adjusted import JudgedGap
from forsetiml.analyses.audit.parts.gate import Gate
from forsetiml.analyses.audit.parts.periods import Period, Periods
from forsetiml.analyses.audit.parts.segments import PooledComparison, Segments
from forsetiml.analyses.audit.parts.stages import Stages
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import Slice
from forsetiml.analyses.causal.workflow import CausalResult
from forsetiml.analyses.experiment.differences import RunDifference
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.pay.result import Pay, PayCategory, PayGap
from forsetiml.analyses.prediction import DecidedRows
from forsetiml.analyses.review.actions import Action
from forsetiml.analyses.review.answers import Answer
from forsetiml.analyses.review.result import Review
from forsetiml.analyses.search.candidates import Candidate
from forsetiml.analyses.study.results import StudyArm
from forsetiml.causal.effects import Effects
from forsetiml.causal.graph import CausalEdge
from forsetiml.docstrings import type_name
from forsetiml.individual.recourse.spec import Recourse, RecourseOption, RowRecourse
from forsetiml.knowledge.advice import Advice, ExcludedMethod, MethodAdvice
from forsetiml.metrics.assessment import Assessment, GroupResult, NotionResult
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.reference import GroupComparison
from forsetiml.present.report import Finding
from forsetiml.tables.roles.problem import RowAccount
from forsetiml.workbench.experiments import Experiment
from forsetiml.workbench.searches import Search
from forsetiml.workbench.studies import Study
from tools.reference.markdown import codes, joined, link, table

_CHAPTERS: dict[str, list[type[BaseModel]]] = {
    "Shapes that many results share": [
        *(Estimate, Assessment, GroupResult, NotionResult, RowAccount, Finding)
    ],
    "Audits": [
        *(Audit, GroupComparison, Slice, Segments, PooledComparison, Stages, Periods, Period),
        *(JudgedGap, Gate),
    ],
    "Reviews": [Review, Answer, Action],
    "Pay analyses": [Pay, PayGap, PayCategory],
    "Causal analyses": [CausalResult, CausalEdge, Effects],
    "Recommendations": [Advice, MethodAdvice, ExcludedMethod],
    "Training": [Experiment, Run, RunDifference, Search, Candidate, Study, StudyArm],
    "New rows": [DecidedRows, Recourse, RowRecourse, RecourseOption],
}
SHAPES = [shape for shapes in _CHAPTERS.values() for shape in shapes]
"""Those that scripts rely on. The OpenAPI document has all the others."""


def parts() -> dict[str, str]:
    chapters = (joined(f"## {title}", *map(_shape, some)) for title, some in _CHAPTERS.items())
    index = (f"- **{title}:** {', '.join(map(named, some))}" for title, some in _CHAPTERS.items())
    return {"index": "\n".join(index), "shapes": joined(*chapters)}


def named(shape: type, page: str = "") -> str:
    return link(shape.__name__, shape.__name__, page)


def shape_of(cls: type) -> type[BaseModel] | None:
    """The nearest of a class's bases that the page describes."""
    return next((base for base in cls.__mro__[1:] if base in SHAPES), None)


def _keys(shape: type[BaseModel]) -> dict[str, tuple[Any, str | None]]:
    """Each key's type and description."""
    stored = {name: (f.annotation, f.description) for name, f in shape.model_fields.items()}
    return stored | {
        name: (inspect.signature(getattr(shape, name).fget).return_annotation, field.description)
        for name, field in shape.model_computed_fields.items()
    }


def _shape(shape: type[BaseModel]) -> str:
    base = shape_of(shape)
    keys = {k: key for k, key in _keys(shape).items() if not base or k not in _keys(base)}
    rows = [[f"`{name}`", _kind(kind), text] for name, (kind, text) in keys.items() if text]
    further = [name for name, (_, text) in keys.items() if not text]
    return joined(
        f"### {shape.__name__}",
        inspect.cleandoc(shape.__doc__ or ""),
        f"It has the keys of {named(base)}, and these:" if base else "",
        table(["Key", "Type", "Meaning"], rows),
        f"It also has {codes(further)}." * bool(further),
    )


def _kind(kind: Any) -> str:
    links = {each.__name__: named(shape) for shape in SHAPES for each in shape.__subclasses__()}
    links |= {shape.__name__: named(shape) for shape in SHAPES}
    text = re.sub(r"Literal\[(.*?)\]", lambda found: found[1].replace("'", "`"), type_name(kind))
    text = re.sub(r"dict\[\w+, ", "map to ", text.replace("list[", "list of "))
    text = text.replace("]", "").replace(" | ", " or ").replace("None", "null")
    return re.sub(r"\b[A-Z]\w+", lambda name: links.get(name[0], "object"), text)
