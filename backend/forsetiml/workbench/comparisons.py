"""Ranking and comparing stored runs."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field
from sqlalchemy import select
from sqlalchemy.orm import selectinload, undefer

from forsetiml.analyses.experiment.differences import (
    RunDifference,
    compared_notions,
    run_difference,
)
from forsetiml.analyses.experiment.predictions import Predictions
from forsetiml.analyses.experiment.ranking import (
    Ranking,
    rank,
    refuse_unlike,
    starting_weights,
    unlike_criteria,
)
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec, RunSpec
from forsetiml.analyses.experiment.summary import RunSummary
from forsetiml.errors import InputError
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import RunRecord
from forsetiml.storage.store import find
from forsetiml.workbench.analyses import AnalysisHeader, header_fields
from forsetiml.workbench.bench import Workbench


class RunSelection(Spec):
    run_ids: list[str] = Field(min_length=1, max_length=500)


class RankingRequest(RunSelection):
    weights: dict[str, Annotated[float, Field(ge=0, le=1000)]]
    """By criterion id."""


class RunPair(Spec):
    first: str
    second: str
    notions: list[str] = Field(default_factory=list, max_length=20)
    """The gaps to compare; by default those that the runs aimed at, and statistical parity."""


class SelectedRun(Result):
    experiment: AnalysisHeader
    run: RunSummary


class ComparableRuns(Result):
    weights: dict[str, float]
    """To start from: one utility metric, and the measure that the user chose."""
    unlike: dict[str, str]
    """The criteria by which these runs cannot be ranked, with the reasons."""


class SelectedRuns(Result):
    runs: list[SelectedRun]
    sets: dict[str, ComparableRuns]
    """By the runs' `comparable_key`."""


def selected_runs(bench: Workbench, selection: RunSelection) -> SelectedRuns:
    """The point values of the given runs, in their order; deleted ones are left out."""
    query = (
        select(RunRecord)
        .where(RunRecord.id.in_(selection.run_ids))
        .options(selectinload(RunRecord.analysis), undefer(RunRecord.spec))
    )
    with bench.store.reading() as session:
        records = sorted(session.scalars(query), key=lambda run: selection.run_ids.index(run.id))
        return SelectedRuns(
            runs=[
                SelectedRun(
                    experiment=AnalysisHeader(**header_fields(run.analysis)), run=run.summary
                )
                for run in records
            ],
            sets={
                key: ComparableRuns(
                    weights=starting_weights(specs, runs), unlike=unlike_criteria(specs)
                )
                for key, (runs, specs) in _comparable(records).items()
            },
        )


def _comparable(
    records: Iterable[RunRecord],
) -> dict[str, tuple[list[RunSummary], list[ExperimentSpec]]]:
    sets: dict[str, tuple[list[RunSummary], list[ExperimentSpec]]] = {}
    for record in records:
        summary = RunSummary.model_validate(record.summary)
        runs, specs = sets.setdefault(summary.comparable_key, ([], []))
        runs.append(summary)
        specs.append(RunSpec.model_validate(record.spec).experiment)
    return sets


def rank_runs(bench: Workbench, request: RankingRequest) -> Ranking:
    """Rank runs by weighted criteria, apart for each data set and split."""
    query = select(RunRecord).where(RunRecord.id.in_(request.run_ids))
    with bench.store.reading() as session:
        found = {run.id: run for run in session.scalars(query.options(undefer(RunRecord.spec)))}
        sets = _comparable(
            found.get(run_id) or find(session, RunRecord, run_id)
            for run_id in dict.fromkeys(request.run_ids)
        ).values()
    for _, specs in sets:
        refuse_unlike(
            specs, (name for name, weight in request.weights.items() if weight), "weights"
        )
    return rank([run for runs, _ in sets for run in runs], request.weights)


def compare_runs(bench: Workbench, pair: RunPair) -> RunDifference:
    """Whether two runs differ beyond noise, paired on their shared test rows."""
    # From the stored test predictions, so no model is loaded.
    with bench.store.reading() as session:
        records = [find(session, RunRecord, run_id) for run_id in (pair.first, pair.second)]
        runs = [RunSummary.model_validate(record.summary) for record in records]
        specs = [RunSpec.model_validate(record.spec).experiment for record in records]
        files = [record.files["predictions"] for record in records]
        results = [Run.model_validate(record.result) for record in records]
        dataset_id = records[0].analysis.dataset_id
    notions = compared_notions(runs, specs, pair.notions)
    split = split_for(bench.table(dataset_id), specs[0])
    if split.fingerprint != results[0].split:
        raise InputError("This version reads the runs' test rows differently. Rerun both.")
    first, second = (Predictions.from_parquet(bench.store.files.read(name)) for name in files)
    return run_difference(split.test, first, second, notions, specs[0].seed, results)
