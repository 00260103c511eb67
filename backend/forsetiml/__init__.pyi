# Written by `python -m tools.stubs`.

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from pandas import DataFrame

from . import mitigation as mitigation
from . import models as models
from .analyses.experiment.pipeline import FittedPipeline as FittedPipeline
from .errors import InputError as InputError
from .errors import UnavailableError as UnavailableError
from .library.advice import Advice as Advice
from .library.advice import recommend as recommend
from .library.audit import Audit as Audit
from .library.causal import CausalAnalysis as CausalAnalysis
from .library.experiment import Experiment as Experiment
from .library.finished_study import Study as Study
from .library.runs import Comparison as Comparison
from .library.runs import Recourse as Recourse
from .library.runs import Run as Run
from .library.runs import compare as compare
from .library.runs import recourse as recourse
from .library.search import Search as Search
from .library.study import rerun_study as rerun_study
from .library.study_steps import study_steps as study_steps
from .mitigation.scoring import scorer as scorer
from .tables.reading.frames import ArrowFrame
from .workbench.public_data import FetchedData as FetchedData
from .workbench.public_data import fetch as fetch

__version__: str

def audit(
    frame: DataFrame | ArrowFrame | str | PathLike[str],
    *,
    problem: Literal["classification", "regression"] = "classification",
    target: str | None = None,
    favorable: str | float | Sequence[str | float] | None = None,
    sensitive: str | Sequence[str],
    cuts: Mapping[str, float | Sequence[float]] | None = None,
    unprivileged: str | float | None = None,
    reference: str | float | Sequence[str | float] | Mapping[str, str | float] | None = None,
    person: str | None = None,
    no_person: bool = False,
    weight: str | None = None,
    count: str | None = None,
    where: Mapping[str, str | float | Sequence[str | float]] | None = None,
    unknown: str | float | Sequence[str | float] | None = None,
    no_answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decision: str | None = None,
    favorable_decision: str | float | Sequence[str | float] | None = None,
    score: str | None = None,
    favorable_score: Literal["high", "low"] | None = None,
    static: str | Sequence[str] | None = None,
    changeable: str | Sequence[str] | None = None,
    legitimate: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    ignore: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    use_sensitive: bool = False,
    missing: Literal["keep", "drop"] = "keep",
    cutoff: float | None = None,
    probabilities: bool = True,
    tolerances: Mapping[str, Any] | None = None,
    adverse_impact: Mapping[str, Any] | None = None,
    scan: bool = True,
    proxies: bool = True,
    drivers: bool = True,
    straight_lines: bool = False,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
) -> Audit:
    """Audit a frame's outcomes, decisions or scores."""

def causal_analysis(
    frame: DataFrame | ArrowFrame | str | PathLike[str],
    *,
    problem: Literal["classification", "regression"] = "classification",
    target: str | None = None,
    favorable: str | float | Sequence[str | float] | None = None,
    sensitive: str | Sequence[str],
    cuts: Mapping[str, float | Sequence[float]] | None = None,
    unprivileged: str | float | None = None,
    reference: str | float | Sequence[str | float] | Mapping[str, str | float] | None = None,
    person: str | None = None,
    no_person: bool = False,
    weight: str | None = None,
    count: str | None = None,
    where: Mapping[str, str | float | Sequence[str | float]] | None = None,
    unknown: str | float | Sequence[str | float] | None = None,
    no_answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decision: str | None = None,
    favorable_decision: str | float | Sequence[str | float] | None = None,
    score: str | None = None,
    favorable_score: Literal["high", "low"] | None = None,
    static: str | Sequence[str] | None = None,
    changeable: str | Sequence[str] | None = None,
    legitimate: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    ignore: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    use_sensitive: bool = False,
    missing: Literal["keep", "drop"] = "keep",
    forbidden: Sequence[tuple[str, str]] | None = None,
    required: Sequence[tuple[str, str]] | None = None,
    tiers: Sequence[str | Sequence[str]] | None = None,
    omitted: str | Sequence[str] | None = None,
    proxies: str | Sequence[str] | None = None,
    resolving: str | Sequence[str] | None = None,
    effort: str | None = None,
    threshold: float | None = None,
    seed: int = 0,
    reading: Mapping[str, Any] | None = None,
) -> CausalAnalysis:
    """The paths from the sensitive columns to the target, and the effects along them."""

def experiment(
    frame: DataFrame | ArrowFrame | str | PathLike[str],
    *,
    problem: Literal["classification", "regression"] = "classification",
    target: str | None = None,
    favorable: str | float | Sequence[str | float] | None = None,
    sensitive: str | Sequence[str],
    cuts: Mapping[str, float | Sequence[float]] | None = None,
    unprivileged: str | float | None = None,
    reference: str | float | Sequence[str | float] | Mapping[str, str | float] | None = None,
    person: str | None = None,
    no_person: bool = False,
    weight: str | None = None,
    count: str | None = None,
    where: Mapping[str, str | float | Sequence[str | float]] | None = None,
    unknown: str | float | Sequence[str | float] | None = None,
    no_answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decision: str | None = None,
    favorable_decision: str | float | Sequence[str | float] | None = None,
    score: str | None = None,
    favorable_score: Literal["high", "low"] | None = None,
    static: str | Sequence[str] | None = None,
    changeable: str | Sequence[str] | None = None,
    legitimate: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    ignore: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    use_sensitive: bool = False,
    missing: Literal["keep", "drop"] = "keep",
    test_share: float = 0.2,
    test: Mapping[str, str | float | Sequence[str | float]] | None = None,
    time: str | None = None,
    test_from: str | None = None,
    score_cutoff: float | None = None,
    seed: int = 0,
    model: str = "xgboost",
    parameters: Mapping[str, Any] | None = None,
    cutoff: float | None = None,
    tolerances: Mapping[str, Any] | None = None,
    goal: str | Sequence[str] | None = None,
    mitigation: str | Sequence[str] | None = None,
    notion: str | None = None,
    method_parameters: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Experiment:
    """Train a baseline and mitigated models, and judge them on the same held-out rows."""

def search(
    frame: DataFrame | ArrowFrame | str | PathLike[str],
    *,
    problem: Literal["classification", "regression"] = "classification",
    target: str | None = None,
    favorable: str | float | Sequence[str | float] | None = None,
    sensitive: str | Sequence[str],
    cuts: Mapping[str, float | Sequence[float]] | None = None,
    unprivileged: str | float | None = None,
    reference: str | float | Sequence[str | float] | Mapping[str, str | float] | None = None,
    person: str | None = None,
    no_person: bool = False,
    weight: str | None = None,
    count: str | None = None,
    where: Mapping[str, str | float | Sequence[str | float]] | None = None,
    unknown: str | float | Sequence[str | float] | None = None,
    no_answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decision: str | None = None,
    favorable_decision: str | float | Sequence[str | float] | None = None,
    score: str | None = None,
    favorable_score: Literal["high", "low"] | None = None,
    static: str | Sequence[str] | None = None,
    changeable: str | Sequence[str] | None = None,
    legitimate: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    ignore: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    use_sensitive: bool = False,
    missing: Literal["keep", "drop"] = "keep",
    test_share: float = 0.2,
    test: Mapping[str, str | float | Sequence[str | float]] | None = None,
    time: str | None = None,
    test_from: str | None = None,
    score_cutoff: float | None = None,
    seed: int = 0,
    notion: str,
    max_gap: float,
    confidence: float | None = None,
    hold_approval_rate: bool = False,
    avoid: str | Sequence[str] | None = None,
    model: str | Sequence[str] | None = None,
    budget: int = 24,
    reading: Mapping[str, Any] | None = None,
) -> Search:
    """Find the most accurate model whose gap in `notion` is at most `max_gap`."""

def study(
    frame: DataFrame | ArrowFrame | str | PathLike[str],
    *,
    problem: Literal["classification", "regression"] = "classification",
    target: str | None = None,
    favorable: str | float | Sequence[str | float] | None = None,
    sensitive: str | Sequence[str],
    cuts: Mapping[str, float | Sequence[float]] | None = None,
    unprivileged: str | float | None = None,
    reference: str | float | Sequence[str | float] | Mapping[str, str | float] | None = None,
    person: str | None = None,
    no_person: bool = False,
    weight: str | None = None,
    count: str | None = None,
    where: Mapping[str, str | float | Sequence[str | float]] | None = None,
    unknown: str | float | Sequence[str | float] | None = None,
    no_answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    answer: Mapping[str, str | float | Sequence[str | float]] | None = None,
    date_order: Literal["dmy", "mdy", "ymd"] | None = None,
    decision: str | None = None,
    favorable_decision: str | float | Sequence[str | float] | None = None,
    score: str | None = None,
    favorable_score: Literal["high", "low"] | None = None,
    static: str | Sequence[str] | None = None,
    changeable: str | Sequence[str] | None = None,
    legitimate: str | Sequence[str] | None = None,
    categorical: str | Sequence[str] | None = None,
    ignore: str | Sequence[str] | None = None,
    keep: str | Sequence[str] | None = None,
    use_sensitive: bool = False,
    missing: Literal["keep", "drop"] = "keep",
    test_share: float = 0.2,
    test: Mapping[str, str | float | Sequence[str | float]] | None = None,
    seed: int = 0,
    scenario: str = "",
    stakeholders: str | Sequence[str] | None = None,
    drop_duplicates: bool = False,
    folds: int = 10,
    model: str | Sequence[str] | None = None,
    parameters: Mapping[str, Mapping[str, Any]] | None = None,
    baseline: str = "best",
    cutoff: float | None = None,
    mitigation: str | Sequence[str] | None = None,
    notion: str | None = None,
    method_parameters: Mapping[str, Any] | None = None,
    reading: Mapping[str, Any] | None = None,
) -> Study:
    """Cross-validate learners, apply an intervention for each criterion, and test what differs."""
