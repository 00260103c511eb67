"""Listing and ranking what has been done."""

from typing import Annotated

from pydantic import Field, JsonValue
from sqlalchemy import func, or_, select
from sqlalchemy.orm import contains_eager, selectinload

from forsetiml.experiments.ranking import Ranking, RunSummary, rank
from forsetiml.jobs.status import Job, State
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, DatasetRecord, JobRecord, RunRecord
from forsetiml.storage.store import find
from forsetiml.workbench.analyses import AnalysisHeader, header_fields
from forsetiml.workbench.bench import Workbench

LISTED_KINDS = {"audit": "audits", "experiment": "experiments"}
LARGEST_PAGE = 1_000_000_000


class HistoryQuery(Spec):
    search: str = ""
    """Part of the entry's or its data set's name."""
    kind: str | None = None
    dataset_id: str | None = None
    offset: int = Field(default=0, ge=0, le=LARGEST_PAGE)
    limit: int = Field(default=20, ge=1, le=LARGEST_PAGE)


class HistoryEntry(AnalysisHeader):
    state: State
    """The state of the latest job."""
    spec: dict[str, JsonValue]
    runs: list[RunSummary]


class History(Result):
    total: int
    entries: list[HistoryEntry]
    """Newest first."""


class RunSelection(Spec):
    run_ids: list[str] = Field(min_length=1, max_length=500)


class RankingRequest(RunSelection):
    weights: dict[str, Annotated[float, Field(ge=0, le=1000)]]
    """By criterion id."""


class SelectedRun(Result):
    experiment: AnalysisHeader
    run: RunSummary


class SelectedRuns(Result):
    runs: list[SelectedRun]


def list_history(bench: Workbench, query: HistoryQuery) -> History:
    matching = (
        select(AnalysisRecord)
        .join(DatasetRecord)
        .where(
            AnalysisRecord.kind.in_(LISTED_KINDS),
            or_(
                AnalysisRecord.name.icontains(query.search, autoescape=True),
                DatasetRecord.name.icontains(query.search, autoescape=True),
            ),
        )
    )
    if query.kind:
        matching = matching.where(AnalysisRecord.kind == query.kind)
    if query.dataset_id:
        matching = matching.where(AnalysisRecord.dataset_id == query.dataset_id)
    page = (
        matching.order_by(AnalysisRecord.created_at.desc())
        .offset(query.offset)
        .limit(query.limit)
        .options(
            contains_eager(AnalysisRecord.dataset).defer(DatasetRecord.description),
            selectinload(AnalysisRecord.runs),
            selectinload(AnalysisRecord.jobs).selectinload(JobRecord.tasks),
        )
    )
    with bench.store.reading() as session:
        return History(
            total=session.scalar(select(func.count()).select_from(matching.subquery())),
            entries=[
                HistoryEntry(
                    **header_fields(record),
                    state=Job.of(record.jobs[-1]).state,
                    spec=record.spec,
                    runs=[run.summary for run in record.runs],
                )
                for record in session.scalars(page)
            ],
        )


def selected_runs(bench: Workbench, selection: RunSelection) -> SelectedRuns:
    """Those of the runs that still exist, in the order asked for."""
    query = select(RunRecord).where(RunRecord.id.in_(selection.run_ids))
    with bench.store.reading() as session:
        records = sorted(session.scalars(query), key=lambda run: selection.run_ids.index(run.id))
        return SelectedRuns(
            runs=[
                SelectedRun(
                    experiment=AnalysisHeader(**header_fields(run.analysis)), run=run.summary
                )
                for run in records
            ]
        )


def rank_runs(bench: Workbench, request: RankingRequest) -> Ranking:
    with bench.store.reading() as session:
        summaries = [
            RunSummary.model_validate(find(session, RunRecord, run_id).summary)
            for run_id in dict.fromkeys(request.run_ids)
        ]
    return rank(summaries, request.weights)
