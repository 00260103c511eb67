"""What a review's steps have found so far."""

from datetime import datetime
from typing import Self

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.pay.result import Pay
from forsetiml.analyses.review.answers import Answer, answers_of, comparisons_of, unequal_errors
from forsetiml.analyses.review.causes import Causes
from forsetiml.analyses.review.spec import ReviewSpec
from forsetiml.analyses.review.words import Words
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.knowledge.advice import Named
from forsetiml.metrics.estimate import Estimate
from forsetiml.schema import Result
from forsetiml.tables.spelling import fold

ALTERNATIVE = "alternative"
"""With the two below, the names of steps."""


def causes_step(column: str) -> str:
    return f"why {column}"


def pay_step(column: str) -> str:
    return f"pay {column}"


class AdvisedMethod(Named):
    description: str


class EarlierReview(Result):
    """As much of it as tells what has changed. It outlives that review."""

    id: str | None
    data_name: str
    created: datetime
    measured: list[str]
    """The column of decisions and its good results, which a later review must share."""
    answers: list[Answer]
    rates: dict[str, dict[str, Estimate]]
    """By column and group."""

    @classmethod
    def of(cls, review: "Found", data_name: str, created: datetime) -> Self:
        return cls(
            id=review.id,
            data_name=data_name,
            created=created,
            measured=measured_by(review.audit),
            answers=answers_of(review.audit),
            rates=rates_of(review.audit),
        )


def measured_by(audit: Audit) -> list[str]:
    words = Words(audit)
    return [
        words.decided,
        *sorted(map(fold, words.favorable)),
        *([f"{audit.cutoff.value:g}"] if audit.cutoff else []),
    ]


def rates_of(audit: Audit) -> dict[str, dict[str, Estimate]]:
    return {
        column: {
            name: rate
            for each in comparisons_of(own)
            for name, rate in ((each.group, each.rate), (each.reference, each.reference_rate))
        }
        for column, own in audit.each().items()
    }


class Found(Result):
    id: str | None = None
    """Of the stored review, if it is stored."""
    spec: ReviewSpec
    audit: Audit
    """The audit that the answers rest on."""
    causes: dict[str, Causes]
    """By protected column, for those with a disparity."""
    pay: dict[str, Pay]
    """By protected column, where the amount is pay."""
    advice: dict[str, list[AdvisedMethod]]
    """For a model, the knowledge graph's first methods, by the notion that they serve."""
    alternative: SearchOutcome | None
    earlier: EarlierReview | None
    unfinished: dict[str, str | None]
    """The steps that have no result, each with the reason if it failed."""


def is_modelled(spec: ReviewSpec) -> bool:
    return bool(spec.roles.decision or spec.roles.score)


def to_mitigate(audit: Audit) -> tuple[Answer, str] | None:
    """The most serious answer that a model could do better on, with its notion."""
    answers, audits = answers_of(audit), audit.each()
    if answers and answers[0].verdict == "disparity":
        return answers[0], "statistical_parity"
    unequal = ((each, notion) for each in answers for notion in unequal_errors(audits[each.column]))
    return next(unequal, None)


def can_search(spec: ReviewSpec, audit: Audit) -> bool:
    """Another model can only be learned from outcomes."""
    return bool(
        is_modelled(spec) and spec.roles.target and not audit.is_regression and to_mitigate(audit)
    )
