"""Reviewing a stored data set, and what the user adds to a review."""

from contextlib import suppress
from datetime import UTC

from sqlalchemy import select
from sqlalchemy.orm import Session

from forsetiml.analyses.review.completion import Completion, complete, for_newer
from forsetiml.analyses.review.found import EarlierReview, can_search
from forsetiml.analyses.review.result import Review
from forsetiml.analyses.review.spec import Memo, ReviewSpec
from forsetiml.analyses.review.workflow import REVIEW
from forsetiml.errors import InputError
from forsetiml.jobs.state import changing, go_on, state_of
from forsetiml.jobs.status import Job
from forsetiml.options import declared
from forsetiml.present.report import Origin, Report
from forsetiml.schema import Result, Spec
from forsetiml.storage.records import AnalysisRecord
from forsetiml.tables.roles.spec import DraftRoles
from forsetiml.workbench.analyses import (
    AnalysisHeader,
    Name,
    find_analysis,
    header_fields,
    start_analysis,
)
from forsetiml.workbench.bench import Workbench
from forsetiml.workbench.datasets import get_dataset, save_roles
from forsetiml.workbench.revisions import merged

KIND = "review"
_RECENT = 50


class ReviewRequest(Spec):
    dataset_id: str
    name: Name | None = None
    spec: ReviewSpec | None = None
    """It is used as it is: nothing is suggested. By default that of the review `after`."""
    after: str | None = None
    """An earlier review, of a table of the same shape, to say what has changed since."""


class ReviewSuggestion(Completion):
    latest: str | None
    """The id of this data set's latest review."""
    earlier: AnalysisHeader | None
    """The latest review of an older data set with the same columns."""


class MemoField(Result):
    name: str
    title: str
    help: str


class MemoRevision(Spec):
    base: Memo
    """The saved memo that the change started from."""
    memo: Memo


class StoredReview(AnalysisHeader):
    spec: ReviewSpec
    jobs: list[Job]
    report: Report | None
    """What it says so far; None until the first answer is there."""
    memo_fields: list[MemoField]
    offers_alternative: bool
    alternative_run_id: str | None
    is_pay: bool


def suggest_review(bench: Workbench, dataset_id: str) -> ReviewSuggestion:
    """The answers to start a review from: saved roles, an earlier review's, or suggested ones."""
    dataset, table = get_dataset(bench, dataset_id), bench.table(dataset_id)
    names = {column.name for column in dataset.columns}
    newest = select(AnalysisRecord).filter_by(kind=KIND).order_by(AnalysisRecord.created_at.desc())
    with bench.store.reading() as session:
        latest = session.scalar(newest.filter_by(dataset_id=dataset_id).limit(1))
        alike = (
            record
            for record in session.scalars(newest.limit(_RECENT))
            if record.dataset.created_at.replace(tzinfo=UTC) < dataset.created_at
            and record.dataset.files["table"] != dataset.data_hash
            and {column["name"] for column in record.dataset.description["columns"]} == names
            and Job.of(record.jobs[0]).tasks[0].state == "done"
        )
        earlier = next(alike, None)
        known = {"latest": latest and latest.id, "earlier": earlier and header_fields(earlier)}
        if latest:
            spec = ReviewSpec.model_validate(latest.spec)
        else:
            spec = for_newer(table, _finished(session, earlier.id)[1]) if earlier else ReviewSpec()
    spec = spec.model_copy(update={"alternative": False, "memo": spec.memo.carried_over()})
    if dataset.roles:
        spec = spec.model_copy(update={"roles": DraftRoles(**dict(dataset.roles))})
    if latest or earlier:
        return ReviewSuggestion(spec=spec, suggested=[], open=[], **known)
    found = complete(table, dataset.columns, spec, with_roles=not dataset.roles)
    return ReviewSuggestion(**dict(found), **known)


def _finished(session: Session, review_id: str) -> tuple[AnalysisHeader, Review]:
    record = find_analysis(session, KIND, review_id)
    if (review := REVIEW.result(state_of(REVIEW, record))) is None:
        raise InputError("That review has no answer yet.")
    return AnalysisHeader(**header_fields(record)), review.model_copy(update={"id": record.id})


def start_review(bench: Workbench, request: ReviewRequest) -> Job:
    """Review a data set, as a job whose parts appear as they finish."""
    spec, earlier = request.spec, None
    if request.after:
        with bench.store.reading() as session:
            header, review = _finished(session, request.after)
        earlier = EarlierReview.of(review, header.dataset_name, header.created_at)
        spec = spec or for_newer(bench.table(request.dataset_id), review)
    if spec is None:
        raise InputError("Give a spec, or an earlier review to repeat.", "spec")
    state = REVIEW.plan(bench.table(request.dataset_id), spec, bench.graph, earlier)
    job = start_analysis(bench, KIND, request.dataset_id, state, request.name)
    if get_dataset(bench, request.dataset_id).roles is None:
        with suppress(
            InputError
        ):  # Crossed, as the other tabs may take them, they can be too many.
            save_roles(bench, request.dataset_id, state.spec.audit_spec().roles)
    return job


def review_result(bench: Workbench, review_id: str) -> Review:
    """A review's answers and actions so far, with the results of its steps."""
    with bench.store.reading() as session:
        return _finished(session, review_id)[1]


def get_review(bench: Workbench, review_id: str) -> StoredReview:
    """A review's settings, its job, and its report as far as it has come."""
    with bench.store.reading() as session:
        record = find_analysis(session, KIND, review_id)
        header, jobs = AnalysisHeader(**header_fields(record)), [Job.of(job) for job in record.jobs]
        state = state_of(REVIEW, record)
        review, spec = REVIEW.result(state), state.spec
    origin = Origin(
        header.name, header.dataset_name, header.data_hash, header.created_at, header.id
    )
    chosen = review and review.alternative and review.alternative.chosen
    return StoredReview(
        **dict(header),
        spec=spec,
        jobs=jobs,
        report=review and REVIEW.report(review, origin),
        memo_fields=[
            MemoField(name=each.name, title=each.title, help=each.help)
            for each in declared(Memo, "settings")
        ],
        offers_alternative=bool(review and not spec.alternative and can_search(spec, review.audit)),
        alternative_run_id=chosen.id if chosen else None,
        is_pay=bool(review and review.pay),
    )


def revise_memo(bench: Workbench, review_id: str, revision: MemoRevision) -> Memo:
    """Save a change to the purpose, owner, reason, decision or sign-off."""
    with bench.store.writing() as session:
        record = find_analysis(session, KIND, review_id)
        memo = merged(revision.base, revision.memo, ReviewSpec.model_validate(record.spec).memo)
        record.spec = record.spec | {"memo": memo.model_dump(mode="json")}
    return memo


def find_alternative(bench: Workbench, review_id: str) -> Job:
    """Add to a review the search for the best model that does not use the group."""
    with bench.store.writing() as session:
        review, record = _finished(session, review_id)[1], find_analysis(session, KIND, review_id)
        if not can_search(review.spec, review.audit):
            raise InputError(
                "A search needs a model's decisions with a disparity, and the outcomes."
            )
        record.spec, job = record.spec | {"alternative": True}, record.jobs[0]
        bench.runner.take_over(job)
        with changing(session, REVIEW, record) as state:
            go_on(REVIEW, state, job)
        session.flush()
        return Job.of(job)
