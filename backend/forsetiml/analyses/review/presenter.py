"""The report of a review: four answers, the memo, and then the evidence."""

from collections.abc import Iterator, Sequence

from forsetiml.analyses.pay.presenter import pay_report
from forsetiml.analyses.pay.result import PayRecord
from forsetiml.analyses.review import evidence, memo, places, why
from forsetiml.analyses.review.actions import Action
from forsetiml.analyses.review.answers import Answer
from forsetiml.analyses.review.changes import changes
from forsetiml.analyses.review.found import ALTERNATIVE, to_mitigate
from forsetiml.analyses.review.problem import evidence_id, headline, problem_findings, what_counts
from forsetiml.analyses.review.result import Review
from forsetiml.analyses.review.words import Words
from forsetiml.analyses.search.presenter import search_report
from forsetiml.metrics.wording import listed
from forsetiml.present.report import (
    LEVELS,
    Block,
    Cell,
    Column,
    Finding,
    Origin,
    Paragraph,
    Report,
    ResultTable,
    Section,
)
from forsetiml.present.sections import facts, provenance_section
from forsetiml.present.settings import list_settings

_SUMMARIZING = {"figures", "categories", "raises", "On the test rows"}
QUESTIONS = ("changed", "where", "why", "next")
"""The ids of the sections that the page consists of, after its findings."""


def review_report(review: Review, origin: Origin) -> Report:
    audit, answers = review.audit, review.answers
    subject = (
        f"{Words(audit).good_result} People were compared by {listed(audit.spec.roles.sensitive)}."
    )
    assumed = [
        Finding(code="assumption", topic="assumptions", text=text)
        for text in memo.assumptions(audit)
    ]
    where = places.places_of(audit, answers)
    in_places = any(each.is_disparity for each in where)
    among_alike = any(why.unjustified(review, each.column) for each in answers)
    since = changes(review, review.earlier, answers) if review.earlier else ()
    sections = [
        Section("What has changed?", list(since), "changed"),
        Section("Where and since when?", list(places.where_blocks(audit, where)), "where"),
        Section("Why?", list(why.why_blocks(review, answers)), "why"),
        Section("What next?", [_told(action) for action in review.actions], "next"),
        memo.memo_section(review.spec.memo),
        *evidence.group_evidence(audit),
        *places.place_evidence(audit, where),
        *why.why_evidence(review),
        *_remedies(review, origin),
        memo.data_section(audit),
        memo.method_section(review),
        provenance_section(
            origin, audit.rows, audit.notices, list_settings(review.spec, {}), audit.versions
        ),
    ]
    return Report(
        kind="review",
        origin=origin,
        rows=audit.rows.used,
        heading="Is there a problem?",
        lead=[headline(audit, answers, in_places, among_alike), Paragraph(subject, aside=True)],
        findings=[*problem_findings(audit, answers), *assumed],
        about_ranges="",
        caveat=what_counts(audit),
        sections=sections,
        tables={"answers": _answers_table(review, answers), **_tables_in(sections)},
    )


def _told(action: Action) -> Paragraph:
    step, reason = action.sentences()
    return Paragraph(reason, step, evidence=action.evidence)


def _remedies(review: Review, origin: Origin) -> Iterator[Section]:
    if (aim := to_mitigate(review.audit)) and (methods := review.advice.get(aim[1])):
        opening = Paragraph(
            "These are for whoever keeps the model. They come first, in this order, among the "
            "methods that aim at this gap, never use or guess the group when they decide, and "
            "leave nothing to chance."
        )
        described = facts({each.title: each.description for each in methods})
        yield Section("Methods to try", [opening, described], "methods")
    for column, pay in review.pay.items():
        section_id = evidence_id(review.audit, column, "pay")
        yield _summary(
            f"The pay analysis by {column}", pay_report(PayRecord(**dict(pay)), origin), section_id
        )
    if review.alternative:
        yield _summary(
            "The search for an alternative", search_report(review.alternative, origin), ALTERNATIVE
        )


def _summary(title: str, report: Report, section_id: str) -> Section:
    """Another analysis's findings, with the sections that hold its figures."""

    said: list[Block] = [Paragraph(str(finding)) for finding in report.findings]
    shown = (
        block
        for section in report.sections
        if {section.id, section.title} & _SUMMARIZING
        for block in section.blocks
    )
    return Section(title, [*said, *shown], section_id)


def _answers_table(review: Review, answers: Sequence[Answer]) -> ResultTable:
    _, unit = evidence.measure_of(review.audit)
    columns = [
        *(
            Column("Column"),
            Column("Verdict", is_verdict=True),
            Column("Group"),
            Column("Compared with"),
        ),
        *(Column("In the group", unit), Column("In the other", unit), Column("Shortfall", "count")),
    ]
    rows: list[list[Cell]] = [
        [a.column, LEVELS[a.verdict], a.group, a.reference, a.rate, a.reference_rate, a.shortfall]
        for a in answers
    ]
    return ResultTable("The answer for each column", columns, rows)


def _tables_in(sections: Sequence[Section]) -> dict[str, ResultTable]:
    """Each section's first, by the section's id."""
    return {
        section.id: tables[0]
        for section in sections
        if (tables := [block for block in section.blocks if isinstance(block, ResultTable)])
    }
