"""`forsetiml.compare`, `recourse` and `export`: work on the runs of Python results."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Protocol

from pydantic import Field, PrivateAttr

from forsetiml.analyses.experiment import results
from forsetiml.analyses.experiment.differences import (
    RunDifference,
    compared_notions,
    run_difference,
)
from forsetiml.analyses.experiment.pipeline import FittedPipeline
from forsetiml.analyses.experiment.ranking import (
    RankedRun,
    rank,
    refuse_unlike,
    starting_weights,
    summary_of,
)
from forsetiml.analyses.experiment.restoring import RestoredRun
from forsetiml.analyses.experiment.running import FinishedRun, split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.experiment.stability import Stability
from forsetiml.analyses.experiment.summary import RunSummary
from forsetiml.analyses.export.exporting import onnx_file
from forsetiml.analyses.individuals import cohort_of
from forsetiml.docstrings import documented
from forsetiml.errors import InputError, checking_input
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.recourse import spec as planned
from forsetiml.individual.recourse.planner import Planner
from forsetiml.metrics.wording import number, with_interval
from forsetiml.options import as_list
from forsetiml.schema import Spec, Summarized
from forsetiml.tables.new_rows.given import Caching
from forsetiml.tables.reading.sources import NewData
from forsetiml.tables.spelling import require
from forsetiml.tables.table import Table
from forsetiml.threads import one_thread


@dataclass(frozen=True, eq=False)
class Training(Caching):
    """What a run was trained and tested on, and with which settings."""

    table: Table
    data_hash: str
    spec: ExperimentSpec

    @cached_property
    def split(self) -> Split:
        return split_for(self.table, self.spec)

    @cached_property
    def cohorts(self) -> dict[str, Cohort]:
        """By run, kept since recourse is often asked for one row after another."""
        return {}

    def run(self, finished: FinishedRun) -> "Run":
        run = Run(**dict(finished.run))
        run._training, run._finished = self, finished
        return run


@documented
class Run(results.Run):
    """One trained model, judged on the test rows. `compare`, `recourse` and `export` take it.

    It holds the rows of its experiment, so to share a model, pickle its `pipeline` alone.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> [run] = forsetiml.experiment(loans.frame, **loans.roles).runs
    >>> run.flat_metrics()["utility.accuracy"] == run.utility["accuracy"].value
    True
    """

    _training: Training = PrivateAttr()
    _finished: FinishedRun = PrivateAttr()

    @property
    def pipeline(self) -> FittedPipeline:
        """Its fitted model, which decides new rows."""
        return self._finished.pipeline


@documented
class Comparison(Summarized):
    """Runs in the order of a weighted score, and how two of them differ.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.experiment(loans.frame, **loans.roles, mitigation="reweighing")
    >>> [measure.id for measure in forsetiml.compare(result).difference.measures]
    ['accuracy', 'balanced_accuracy', 'statistical_parity']
    """

    weights: dict[str, float]
    """The weight of each criterion in the score."""
    ranking: list[RankedRun]
    """Best first, each with its `run`, `rank` and `score`. Degenerate runs come last."""
    stability: Stability | None
    """How firmly the first run leads under other weights; None where it has no rival."""
    difference: RunDifference | None
    """Of exactly two runs: second minus first, paired on their test rows."""

    def _summary(self) -> Iterator[str]:
        yield f"Ranked by {', '.join(f'{name} ({w:g})' for name, w in self.weights.items())}"
        yield from (f"{one.rank}. {one.run.title}: {number(one.score)}" for one in self.ranking)
        if self.difference:
            yield "The second run given, minus the first"
            for one in self.difference.measures:
                better = f", the {one.better} is better" if one.better else ""
                gap = " gap" * one.is_gap
                yield f"- {one.id}{gap}: {with_interval(one.difference, number)}{better}"


class HasRuns(Protocol):
    @property
    def runs(self) -> Sequence[Run]: ...


class _Weights(Spec):
    weights: dict[str, Annotated[float, Field(ge=0)]]


@documented
def compare(
    *runs: Run | HasRuns,
    weights: Mapping[str, float] | None = None,
    notions: str | Sequence[str] = (),
) -> Comparison:
    """Rank runs that share their test rows, and test whether two of them differ beyond noise.

    Parameters
    ----------
    *runs : Run | Experiment
        Two or more runs. An experiment stands for all of its runs.
    weights : Mapping[str, float] | None
        By the id of a utility metric, of a notion, `consistency` or, under the causal goal,
        `counterfactual_fairness`. By default balanced accuracy, or R², weighs as much as the
        measure of the first goal, or else the notion that most of the runs aimed at.
    notions : str | Sequence[str]
        The gaps in which to compare two runs; by default those that they aimed at, and
        statistical parity.

    Returns
    -------
    Comparison
        The `ranking`, and for two runs their `difference`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> result = forsetiml.experiment(loans.frame, **loans.roles, mitigation="group_thresholds")
    >>> compared = forsetiml.compare(*result.runs, weights={"accuracy": 1, "statistical_parity": 3})
    >>> [ranked.run.title for ranked in compared.ranking]
    ['Group thresholds', 'Baseline']
    """
    listed = [_checked(run) for given in runs for run in _runs_of(given)]
    distinct = list({run.id: run for run in listed}.values())
    if len(distinct) < 2:
        raise InputError("A comparison needs at least two different runs.", "runs")
    if notions and len(distinct) > 2:
        raise InputError("notions names the gaps in which exactly two runs differ.", "notions")
    summaries = [summary_of(run, run._training.data_hash) for run in distinct]
    specs = [run._training.spec for run in distinct]
    shared = compared_notions(summaries, specs, as_list(notions))
    weighed = (
        starting_weights(specs, summaries) if weights is None else _weights(summaries, weights)
    )
    refuse_unlike(specs, (name for name in weighed if weighed[name]), "weights")
    ranking, difference = rank(summaries, weighed), None
    if len(distinct) == 2:
        test = split_for(distinct[0]._training.table, specs[0]).test
        first, second = (run._finished.predictions for run in distinct)
        difference = run_difference(test, first, second, shared, specs[0].seed, distinct)
    [ranked], [stability] = ranking.groups, ranking.stability
    return Comparison(weights=weighed, ranking=ranked, stability=stability, difference=difference)


def _runs_of(given: object) -> list[Any]:
    return given if isinstance(given, list) else list(getattr(given, "runs", [given]))


def _weights(runs: list[RunSummary], given: Mapping[str, float]) -> dict[str, float]:
    criteria = list(dict.fromkeys(name for run in runs for name in run.criteria))
    with checking_input():
        weights = _Weights(weights=given).weights
    return {require(name, criteria, "criterion", "weights"): w for name, w in weights.items()}


@documented
class Recourse(planned.Recourse):
    """For each row that lacks the wanted result, small changes that would give it.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> [run] = forsetiml.experiment(loans.frame, **loans.roles).runs
    >>> [row] = forsetiml.recourse(run, loans.frame.iloc[1].to_dict(), mutable="credit_score").rows
    >>> list(row.options[0].changes)
    ['credit_score']
    """


@documented
def recourse(
    run: Run,
    rows: NewData,
    *,
    mutable: str | Sequence[str],
    only_up: str | Sequence[str] = (),
    only_down: str | Sequence[str] = (),
    bounds: Mapping[str, tuple[float | None, float | None]] | None = None,
    allow: Mapping[str, str | Sequence[str]] | None = None,
    at_least: float | None = None,
    at_most: float | None = None,
    seconds: float = 10,
    reading: Mapping[str, Any] | None = None,
) -> Recourse:
    """Find small changes that would get the rows that a run rejects the favorable decision.

    Parameters
    ----------
    run : Run
        One of an experiment's `runs`, or a search's `chosen`.
    rows : DataFrame | ArrowFrame | str | PathLike[str] | Mapping[str, Any]
        A pandas, Polars or Arrow frame, the path of a file, or a dict for one row.
    mutable : str | Sequence[str]
        The columns that may change.
    only_up, only_down : str | Sequence[str]
        Those of the mutable numbers that only rise, and those that only fall.
    bounds : Mapping[str, tuple[float | None, float | None]] | None
        By column, the lowest and the highest new number. Either may be None.
    allow : Mapping[str, str | Sequence[str]] | None
        By column, the categories that may be taken up; by default all.
    at_least, at_most : float | None
        For regression, the wanted prediction. One of the two is enough.
    seconds : float, default 10
        The time budget of each row. Over 0 and at most 60.
    reading : Mapping[str, Any] | None
        Corrects how a file is read, as in `forsetiml.audit`.

    Returns
    -------
    Recourse
        Its `rows` count from 0, and each has `options` with their `changes` and `effort`.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> [run] = forsetiml.experiment(loans.frame, **loans.roles).runs
    >>> found = forsetiml.recourse(run, loans.frame.head(3), mutable="income", only_up="income")
    >>> [row.row for row in found.rows]
    [1]
    """
    training, finished = _checked(run)._training, run._finished
    allowed = {name: list(map(str, as_list(some))) for name, some in (allow or {}).items()}
    columns = planned.mutable_columns(
        as_list(mutable), as_list(only_up), as_list(only_down), bounds or {}, allowed
    )
    with checking_input():
        spec = planned.RecourseSpec(
            mutable=columns, at_least=at_least, at_most=at_most, seconds=seconds
        )
    table = finished.pipeline.read(rows, reading)
    if run.id not in training.cohorts:
        training.cohorts[run.id] = cohort_of(training.table, _restored(run), training.spec.seed)
    with one_thread():  # as in a job, so that the numbers are the same
        return Recourse(**dict(Planner(training.cohorts[run.id], spec).for_table(table)))


@documented
def export(run: Run, path: str | PathLike[str]) -> Path:
    """Write a run as one ONNX file, which decides with onnxruntime alone.

    The file is first checked against the run's test decisions. A run that it cannot hold is
    refused with the reason. This needs the extra `onnx`.

    Parameters
    ----------
    run : Run
        One of an experiment's `runs`, or a search's `chosen`.
    path : str | PathLike[str]
        The file to write.

    Returns
    -------
    Path
        The file.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> [run] = forsetiml.experiment(loans.frame, **loans.roles).runs
    >>> forsetiml.export(run, "model.onnx").name
    'model.onnx'
    """
    data = onnx_file(_restored(run), run.id, run.title, run._training.data_hash)
    Path(path).write_bytes(data)
    return Path(path)


def _restored(run: Run) -> RestoredRun:
    training, finished = _checked(run)._training, run._finished
    return RestoredRun(finished.pipeline, training.split, finished.predictions, None)


def _checked(run: object) -> Run:
    if not isinstance(run, Run):
        raise InputError(
            "This takes runs, such as one of an experiment's `runs` or a search's `chosen`, "
            f"not {'None' if run is None else type(run).__name__}.",
            "run",
        )
    return run
