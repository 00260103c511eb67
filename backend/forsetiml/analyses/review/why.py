"""Why? The columns that account for each disparity, and what remains."""

from collections.abc import Iterator, Sequence

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import gap_unit
from forsetiml.analyses.pay.findings import by_seriousness
from forsetiml.analyses.review.answers import Answer
from forsetiml.analyses.review.found import Found, causes_step, pay_step
from forsetiml.analyses.review.places import worst_stage
from forsetiml.analyses.review.problem import evidence_id
from forsetiml.analyses.review.words import RANGES, Words
from forsetiml.metrics.adjusted.gaps import AdjustedGap, GapPart
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import Style, listed, named, number, percent
from forsetiml.present.gap_parts import excludes_zero
from forsetiml.present.report import (
    Axis,
    Block,
    Cell,
    Column,
    Paragraph,
    ResultTable,
    Section,
    Step,
    WaterfallChart,
)

_NOTABLE_SHARE = 0.1
_OVER_THE_WHOLE = 1.05
_REMAINDER = "Remains among people alike"
_MOST_TOLD = 3
_CAUTION = (
    "A column that explains a gap does not justify it. It may be unfair itself, or stand in for "
    "the group. These are patterns in the table, and not proof of a cause."
)


def leading_parts(gap: AdjustedGap) -> list[GapPart]:
    """Those that clearly make a notable share of the gap, the largest first."""
    raw = gap.raw.value or 0
    return [
        part
        for part in gap.parts
        if raw and excludes_zero(part.gap) and (part.gap.value or 0) / raw >= _NOTABLE_SHARE
    ][:_MOST_TOLD]


def share_of(part: Estimate, gap: AdjustedGap) -> str:
    """No more exactly than it is known."""
    share = (part.value or 0) / (gap.raw.value or 1)
    return "all" if share >= 0.975 else f"about {5 * round(20 * share)}%"


def remains(gap: AdjustedGap) -> bool:
    return (gap.adjusted.high or 0) < 0


def why_blocks(found: Found, answers: Sequence[Answer]) -> Iterator[Block]:
    audit, words = found.audit, Words(found.audit)
    for answer in answers:
        own, evidence = audit.each()[answer.column], evidence_id(audit, answer.column, "why")
        lead, step = f"{answer.column}:", causes_step(answer.column)
        if causes := found.causes.get(answer.column):
            gap, stage = causes.gap, worst_stage(own, answer)
            if gap is None or not gap.parts:
                reason = gap.adjusted.reason if gap else "The table has no other column that could."
                yield Paragraph(f"Nothing can be said about what explains the gap. {reason}", lead)
            else:
                opening = f"At the stage {named(stage)}, where the gap is widest: " if stage else ""
                yield Paragraph(opening + _parts(words, answer, gap), lead, evidence=evidence)
                yield Paragraph(_remainder(words, answer, gap), evidence=evidence)
                if answer is answers[0]:
                    yield _waterfall(words, answer, gap)
        elif step in found.unfinished:
            reason = found.unfinished[step]
            yield Paragraph(
                f"This could not be worked out. {reason}"
                if reason
                else "This is not worked out yet.",
                lead,
            )
        yield from _accepted(found, answer)
    if any(each.gap and each.gap.parts for each in found.causes.values()):
        yield Paragraph(_CAUTION, "Take care.")


def _parts(words: Words, answer: Answer, gap: AdjustedGap) -> str:
    behind, ahead = words.pair(answer)
    told = []
    for part in leading_parts(gap):
        text = f"{named(part.column)} accounts for {share_of(part.gap, gap)} of the gap"
        if part.of_group is None or part.of_reference is None:
            told.append(f"{text}.")
        elif part.value is None:
            told.append(
                f"{text}: its average is {number(part.of_group)} in {behind}, against "
                f"{number(part.of_reference)} in {ahead}."
            )
        else:
            told.append(
                f"{text}: it is {named(part.value)} for {percent(part.of_group)} of {behind}, "
                f"against {percent(part.of_reference)} of {ahead}."
            )
    if sum(part.gap.value or 0 for part in leading_parts(gap)) < _OVER_THE_WHOLE * (
        gap.raw.value or 0
    ):
        told.append("That is more than the whole gap, since the rest works the other way.")
    against = [
        part.column
        for part in gap.parts
        if excludes_zero(part.gap)
        and (part.gap.value or 0) >= _NOTABLE_SHARE * abs(gap.raw.value or 0)
    ]
    told = told or ["No single column clearly accounts for much of the gap."]
    return " ".join(
        told + [f"The gap would be wider but for {listed(against)}." for _ in against[:1]]
    )


def _remainder(words: Words, answer: Answer, gap: AdjustedGap) -> str:
    alike = "Among people who are alike in the table's other columns"
    return f"{alike}, {_left(words.pair(answer)[0], gap.adjusted, words.size)}"


def _left(group: str, gap: Estimate, style: Style) -> str:
    size = style(abs(gap.value or 0))
    if (gap.high or 0) < 0:
        return f"{group} is {size} behind."
    if (gap.low or 0) > 0:
        return f"{group} is {size} ahead."
    most = style(max(abs(gap.low or 0), abs(gap.high or 0)))
    return f"no clear gap remains, though one of up to {most} cannot be ruled out."


def unjustified(found: Found, column: str) -> bool:
    """Whether a gap remains among people alike in the legitimate columns."""
    if pay := found.pay.get(column):
        return any(gap.clear for gap in pay.gaps)
    return any(gap.verdict == "disparity" for gap in found.audit.each()[column].adjusted)


def _accepted(found: Found, answer: Answer) -> Iterator[Paragraph]:
    words, column = Words(found.audit), answer.column
    if not (accepted := found.spec.roles.legitimate) or pay_step(column) in found.unfinished:
        return
    opening = f"Among people alike in the reasons that you accept ({listed(accepted)}), "
    if pay := found.pay.get(column):
        first = by_seriousness(pay)[0]
        if first.adjusted.value is not None:
            left = _left(words.group(column, first.group), first.adjusted.negated(), percent)
            yield Paragraph(
                opening + left, f"{column}:", evidence=evidence_id(found.audit, column, "pay")
            )
        return
    # The adjusted gaps are to the audit's reference, which may be either side of the answer.
    for gap in found.audit.each()[column].adjusted:
        is_own = {gap.group, gap.reference} == {answer.group, answer.reference}
        if gap.parts and (gap.verdict == "disparity" or (is_own and answer.verdict == "disparity")):
            turned = is_own and gap.group != answer.group
            group = words.group(column, gap.reference if turned else gap.group)
            left = _left(group, gap.adjusted.negated() if turned else gap.adjusted, words.size)
            yield Paragraph(opening + left, f"{column}:", evidence=evidence_id(found.audit, column))


def _waterfall(words: Words, answer: Answer, gap: AdjustedGap) -> WaterfallChart:
    """Of the distance behind, so that the bars grow to the right, and without the small parts."""
    leading, (behind, ahead) = leading_parts(gap), words.pair(answer)
    steps = [Step(part.column, part.gap.negated()) for part in leading]
    if others := [part.gap.value or 0 for part in gap.parts if part not in leading]:
        name = "The other columns" if leading else "All the columns"
        steps.append(Step(name, Estimate(value=-sum(others))))
    steps.append(Step(_REMAINDER, gap.adjusted.negated(), "remainder"))
    return WaterfallChart(
        "What makes up the gap",
        Axis("How far behind", gap_unit(words.audit)),
        [*steps, Step("Whole gap", gap.raw.negated(), "total")],
        f"How far {behind} is behind {ahead}. The upper bars add up to the lowest one.",
    )


def why_evidence(found: Found) -> Iterator[Section]:
    audit = found.audit
    for column, causes in found.causes.items():
        if not (causes.gap and causes.gap.parts):
            continue
        notes = [
            "People of the two groups were compared who are alike in these columns, by a "
            "statistical model called a regression. A column's part is how far the groups differ "
            "in it, times how much it goes with the result. Other protected columns are not used."
        ]
        if causes.restating:
            notes.append(f"Left out, as they only repeat the decision: {listed(causes.restating)}.")
        if causes.left_out:
            notes.append(f"Left out, as they go least with the result: {listed(causes.left_out)}.")
        table = _parts_table(audit, causes.gap)
        yield Section(
            f"What makes up the gap by {column}",
            [Paragraph(" ".join(notes)), table],
            evidence_id(audit, column, "why"),
        )


def _parts_table(audit: Audit, gap: AdjustedGap) -> ResultTable:
    unit = gap_unit(audit)

    def side(part: GapPart, size: float | None) -> str:
        if size is None:
            return ""
        return (
            f"{number(size)} on average"
            if part.value is None
            else f"{percent(size)} {named(part.value)}"
        )

    rows: list[list[Cell]] = [
        [part.column, part.gap.negated(), side(part, part.of_group), side(part, part.of_reference)]
        for part in gap.parts
    ]
    rows += [[_REMAINDER, gap.adjusted.negated(), "", ""], ["Whole gap", gap.raw.negated(), "", ""]]
    columns = [
        Column("Column"),
        Column("Part of the gap", unit),
        Column(gap.group),
        Column(gap.reference),
    ]
    title = f"How far {named(gap.group)} is behind {named(gap.reference)}"
    return ResultTable(title, columns, rows, [RANGES])
