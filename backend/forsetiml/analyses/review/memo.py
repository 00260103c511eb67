"""The sections that make a review's report a memo for a risk review or a bias examination."""

from collections.abc import Iterator

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.review.found import Found
from forsetiml.analyses.review.spec import Memo
from forsetiml.analyses.review.words import Words
from forsetiml.metrics.grouping import SMALL_GROUP, known_groups
from forsetiml.metrics.wording import count, listed, named
from forsetiml.options import declared
from forsetiml.present.report import (
    Block,
    Cell,
    Column,
    Fact,
    Facts,
    Paragraph,
    ResultTable,
    Section,
)
from forsetiml.tables.roles.assumptions import about_rows

_USE = (
    "This memo can be part of a model risk review, or of the examination for possible biases in "
    "Article 10 of the EU AI Act. It records the data and their gaps, the assumptions, the biases "
    "found and the measures proposed. It does not state that any law or standard is met."
)


def memo_section(memo: Memo) -> Section:
    facts = [
        Fact(each.title, getattr(memo, each.name) or "Not filled in.")
        for each in declared(Memo, "settings")
    ]
    return Section(
        "Purpose, decision and sign-off", [Facts(facts), Paragraph(_USE, aside=True)], "memo"
    )


def assumptions(audit: Audit) -> list[str]:
    said = (
        text
        for own in audit.each().values()
        for text in about_rows(own.spec.roles, own.rows, own.notices)
        if not (own.decided_comparisons and "are left out" in text)
    )
    kept = ["Rows without an outcome count in the shares, but not in the wrong decisions."]
    return [*dict.fromkeys(said), *kept * bool(audit.decided_comparisons)]


def data_section(audit: Audit) -> Section:
    rows: list[list[Cell]] = [
        [column, group.name, group.n, group.share.value]
        for column, own in audit.each().items()
        for group in own.groups
    ]
    people = Column(Words(audit).people.capitalize(), "count")
    columns = [Column("Column"), Column("Group"), people, Column("Share", "percent")]
    blocks: list[Block] = [
        Paragraph(" ".join(_shortcomings(audit))),
        ResultTable("Who is in the table", columns, rows),
    ]
    return Section("The data and their gaps", blocks, "data")


def _shortcomings(audit: Audit) -> Iterator[str]:
    yield f"The review used {count(audit.rows.used)} of the table's {count(audit.rows.read)} rows."
    for column, own in audit.each().items():
        known = known_groups([group.name for group in own.groups])
        groups = list(zip(own.groups, known, strict=True))
        if unknown := sum(group.n for group, is_known in groups if not is_known):
            who = Words(audit).headcount(unknown)
            yield f"{named(column)} is not known for {who}, who are not compared."
        if small := [group.name for group, is_known in groups if is_known and group.small]:
            yield (
                f"In {named(column)}, fewer than {SMALL_GROUP} are {listed(small)}, so little can "
                "be said of them."
            )
    yield "The table cannot show who is missing from it, such as people who never applied."


def method_section(found: Found) -> Section:
    audit = found.audit
    goal = (
        "The review asks whether the groups' averages are equal."
        if audit.is_regression
        else (
            "The review asks whether the groups get the good result equally often, which is "
            "known as statistical parity."
        )
    )
    if "equal_opportunity" in audit.notions:
        goal += (
            " It also asks whether wrong decisions fall on them equally, which is known as "
            "equalized odds. Where the groups' outcomes differ, no useful model can meet both."
        )
    limits = (
        "Each protected column was compared on its own, so a gap that only people in two groups at "
        "once meet, such as older women, can be missed. The audit can cross the columns. The "
        "verdicts allow for the number of comparisons, by Bonferroni's rule, and each range is a "
        "95% confidence interval."
    )
    return Section(
        "The method and its limits",
        [Paragraph(goal, "Fairness goal."), Paragraph(limits, "Limits.")],
        "method",
    )
