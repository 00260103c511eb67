"""Listing what has been done. It reads records only, and loads no kind of analysis."""

import unicodedata

from pydantic import Field, JsonValue
from sqlalchemy import select
from sqlalchemy.orm import joinedload, selectinload

from forsetiml.analyses.experiment.summary import RunSummary, TradeOff, trade_off
from forsetiml.analyses.registry import listed_kinds
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord, DatasetRecord, JobRecord
from forsetiml.workbench.analyses import AnalysisHeader, header_fields, require_listed
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.standing import Standing, standing_of

LARGEST_PAGE = 1_000_000_000
_IDS_AT_ONCE = 500


class HistoryQuery(Spec):
    search: str = ""
    """Words from the entry's or its data set's name, in any case and with or without accents."""
    kind: str | None = None
    dataset_id: str | None = None
    offset: int = Field(default=0, ge=0, le=LARGEST_PAGE)
    limit: int = Field(default=20, ge=1, le=LARGEST_PAGE)


class HistoryEntry(Standing, AnalysisHeader):
    spec: dict[str, JsonValue]
    runs: list[RunSummary]
    trade_off: TradeOff | None


class History(Result):
    total: int
    entries: list[HistoryEntry]
    """Newest first."""


class _Aims(Result):
    """What a spec of any kind says about its goals."""

    goals: list[str] = Field(default_factory=list)
    notion: str | None = None


def list_history(bench: Workbench, query: HistoryQuery) -> History:
    """A page of stored analyses, newest first."""
    matching = (
        select(AnalysisRecord.id, AnalysisRecord.name, DatasetRecord.name)
        .join(DatasetRecord)
        .where(AnalysisRecord.kind.in_(listed_kinds()))
        .order_by(AnalysisRecord.created_at.desc())
    )
    if query.kind:
        matching = matching.where(AnalysisRecord.kind == require_listed(query.kind))
    if query.dataset_id:
        matching = matching.where(AnalysisRecord.dataset_id == query.dataset_id)
    whole = select(AnalysisRecord).options(
        joinedload(AnalysisRecord.dataset),
        selectinload(AnalysisRecord.runs),
        selectinload(AnalysisRecord.jobs).selectinload(JobRecord.tasks),
    )
    # Not in SQL, since SQLite knows the cases of ASCII letters only.
    words = _searchable(query.search).split()
    with bench.store.reading() as session:
        found = [
            entry_id
            for entry_id, *names in session.execute(matching)
            if all(word in _searchable(" ".join(names)) for word in words)
        ]
        page = found[query.offset : query.offset + query.limit]
        records = {
            record.id: record
            for start in range(0, len(page), _IDS_AT_ONCE)
            for record in session.scalars(
                whole.where(AnalysisRecord.id.in_(page[start : start + _IDS_AT_ONCE]))
            )
        }
        return History(total=len(found), entries=[_entry(records[each]) for each in page])


def _entry(record: AnalysisRecord) -> HistoryEntry:
    runs = [RunSummary.model_validate(run.summary) for run in record.runs]
    return HistoryEntry(
        **header_fields(record),
        **dict(standing_of(record)),
        spec=record.spec,
        runs=runs,
        trade_off=trade_off(runs, _Aims.model_validate(record.spec)),
    )


def _searchable(text: str) -> str:
    """Without case or accents: `École` is found as `ecole`."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold()
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
