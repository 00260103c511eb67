"""Every kind of analysis. A kind's code loads on first use."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from forsetiml.analyses.workflow import Workflow


class Kind(NamedTuple):
    workflow: str
    """As `module:NAME`."""
    plural: str | None = None
    """Given for the kinds that History lists. The others belong to a data set or a run."""
    answered_by: str | None = None
    """The kind of task with which it first has a result, where one kind tells that. History then
    knows where it stands without loading its code."""
    asks: str | None = None
    """What the user must do where all tasks are done and there is no result yet."""


_HERE = "forsetiml.analyses"

KINDS = {
    "review": Kind(f"{_HERE}.review.workflow:REVIEW", "reviews", "audit"),
    "audit": Kind(f"{_HERE}.audit.workflow:AUDIT", "audits", "audit"),
    "experiment": Kind(f"{_HERE}.experiment.workflow:EXPERIMENT", "experiments", "train"),
    "study": Kind(
        f"{_HERE}.study.workflow:STUDY", "studies", "study_summary", "Choose the baseline"
    ),
    "search": Kind(f"{_HERE}.search.workflow:SEARCH", "searches"),
    "pay": Kind(f"{_HERE}.pay.workflow:PAY", "pay_analyses", "pay"),
    "causal": Kind(f"{_HERE}.causal.workflow:CAUSAL"),
    "causal answer": Kind(f"{_HERE}.causal.workflow:CAUSAL"),
    "causal graph": Kind(f"{_HERE}.causal.workflow:DISCOVERY"),
    "causal effects": Kind(f"{_HERE}.causal.workflow:EFFECTS"),
    "prediction": Kind(f"{_HERE}.prediction:PREDICTION"),
    "map of people": Kind(f"{_HERE}.individuals:MAP"),
    "individual metrics": Kind(f"{_HERE}.individuals:METRICS"),
    "counterfactuals by group": Kind(f"{_HERE}.individuals:FLIPS"),
    "recourse by group": Kind(f"{_HERE}.individuals:GROUP_RECOURSE"),
    "recourse for a file": Kind(f"{_HERE}.individuals:FILE_RECOURSE"),
}


def listed_kinds() -> dict[str, str]:
    """The plurals of the kinds that History lists."""
    return {name: kind.plural for name, kind in KINDS.items() if kind.plural}


def workflow_of(kind: str) -> "Workflow[Any, Any, Any]":
    workflow: Workflow[Any, Any, Any] = resolve_name(KINDS[kind].workflow)
    return workflow
