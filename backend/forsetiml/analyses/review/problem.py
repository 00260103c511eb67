"""Is there a problem? The page's first answer, in sentences."""

from collections.abc import Iterator, Sequence

from forsetiml.analyses.audit.parts import classes
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import Behind
from forsetiml.analyses.review.answers import ERRORS, Answer, comparisons_of, unequal_errors
from forsetiml.analyses.review.words import Words, sentence
from forsetiml.metrics.wording import count, joined, listed, named, percent
from forsetiml.present.report import Finding, Paragraph

_OTHERS_TOLD = 3


def evidence_id(audit: Audit, column: str, view: str = "groups") -> str:
    return f"{view}-{audit.spec.roles.sensitive.index(column) + 1}"


def headline(
    audit: Audit, answers: Sequence[Answer], in_places: bool, among_alike: bool
) -> Paragraph:
    """The two say whether a disparity was found in some of the rows, or among like people."""
    if not answers:
        return Paragraph("The groups are too small to be compared.", "No answer can be given.")
    words, first = Words(audit), answers[0]
    if first.verdict == "disparity":
        (behind, ahead), evidence = words.pair(first), evidence_id(audit, first.column)
        if first.shortfall is None:
            return Paragraph(sentence(words.rates(first.column, first)), "Yes.", evidence=evidence)
        text = (
            f"People in {behind} {words.got} less often than those in {ahead}. At equal rates, "
            f"about {count(first.shortfall)} more of them {words.would_have}."
        )
        return Paragraph(text, "Yes.", evidence=evidence)
    if any(map(unequal_errors, audit.each().values())):
        text = (
            "No clear gap was found in the results, but wrong decisions fall on some groups more."
        )
        return Paragraph(text, "Yes, in the mistakes.")
    if among_alike:
        text = (
            "No clear gap was found overall, but there is one between people who are alike in "
            "the reasons that you accept."
        )
        return Paragraph(text, "Yes, among people who are alike.")
    if in_places:
        text = "No clear gap was found over all the rows, but there is one in part of them."
        return Paragraph(text, "Yes, in places.")
    if first.verdict == "inconclusive":
        unsettled = listed([each.column for each in answers if each.verdict == "inconclusive"])
        return Paragraph(
            f"There are too few rows to rule one out for {unsettled}.", "No clear gap was found."
        )
    return Paragraph("The groups' results are close.", "No gap that matters was found.")


def problem_findings(audit: Audit, answers: Sequence[Answer]) -> Iterator[Finding]:
    words, audits = Words(audit), audit.each()
    for answer in answers:
        own, topic = audits[answer.column], evidence_id(audit, answer.column)
        text = f"{sentence(words.rates(answer.column, answer))} {_meaning(words, own, answer)}"
        yield Finding(
            code="answer", level=answer.verdict, topic=topic, title=answer.column, text=text
        )
        for each in (
            classes.PART.findings(own, own.classes)
            if own.classes and answer.verdict != "disparity"
            else ()
        ):
            if (each.code, each.level) == ("uneven_classes", "disparity"):
                yield each.model_copy(
                    update={"title": answer.column, "level": "caution", "topic": topic}
                )
        for notion in unequal_errors(own):
            text = _mistakes(words, own, answer.column, notion)
            yield Finding(
                code=notion, level="disparity", topic=topic, title=answer.column, text=text
            )


def _meaning(words: Words, audit: Audit, answer: Answer) -> str:
    several = len(comparisons_of(audit)) > 1
    if answer.verdict == "within_tolerance":
        return (
            f"{'Every' if several else 'The'} gap is too small to matter, even allowing for chance."
        )
    if answer.verdict == "inconclusive":
        clear = (answer.gap.high or 0) < 0 and not several and _is_small(audit, answer)
        text = (
            "The gap is small, but these rows cannot rule out that it is large enough to matter."
            if clear
            else "That could be chance."
        )
        if answer.rows_needed:
            return (
                f"{text} About {count(answer.rows_needed)} rows with the same rates would "
                "settle it."
            )
        return text
    size = abs(answer.gap.value or 0)
    if answer.shortfall is None:
        share = f", or {percent(size / answer.reference_rate)}" if answer.rate > 0 else ""
        text = f"The gap is {words.size(size)}{share}, which is more than chance explains."
    else:
        text = (
            f"The gap is {words.size(size)}, or {100 * size:.{int(size < 0.01)}f} in every 100, "
            f"which is more than chance explains. Among the group's {words.headcount(answer.n)}, "
            f"that is a shortfall of about {count(answer.shortfall)}."
        )
    return text + _others(words, audit, answer)


def _is_small(audit: Audit, answer: Answer) -> bool:
    limits = audit.spec.tolerances
    close = answer.rate >= limits.ratio * answer.reference_rate
    return close and (audit.is_regression or abs(answer.gap.value or 0) <= limits.gap)


def _others(words: Words, audit: Audit, answer: Answer) -> str:
    behind: dict[str, Behind] = {}
    for each in comparisons_of(audit):
        if each.verdict == "disparity" and (found := Behind.of(each)).group != answer.group:
            behind.setdefault(found.group, found)
    told = [
        words.group(answer.column, each.group)
        + ("" if audit.is_regression else f" (short by {count(each.shortfall.value or 0)})")
        for each in behind.values()
    ]
    more = [f"{len(told) - _OTHERS_TOLD} more"] * (len(told) > _OTHERS_TOLD)
    return f" Also behind: {joined(told[:_OTHERS_TOLD] + more)}." if told else ""


def _mistakes(words: Words, audit: Audit, column: str, notion: str) -> str:
    found, outcome = audit.notions[notion], named(str(audit.spec.roles.target))
    rates = {group.name: group.rates[ERRORS[notion]].value or 0 for group in audit.groups}
    low, high = str(found.lowest), str(found.highest)
    if notion == "equal_opportunity":
        return (
            f"Among people whose {outcome} turned out well, {percent(1 - rates[low])} of "
            f"{words.group(column, low)} were still turned down, against "
            f"{percent(1 - rates[high])} of {words.group(column, high)}."
        )
    return (
        f"Among people whose {outcome} turned out badly, {percent(rates[high])} of "
        f"{words.group(column, high)} still {words.got}, against {percent(rates[low])} of "
        f"{words.group(column, low)}."
    )


def what_counts(audit: Audit) -> str:
    """What the verdicts mean, which stands under them."""
    limits = audit.spec.tolerances
    size = (
        f"over {2 * limits.gap:g} of the usual spread between people"
        if audit.is_regression
        else f"over {100 * limits.gap:g} in every 100"
    )
    return (
        "A gap is called a disparity when it is more than chance explains, allowing for how many "
        f"groups were compared, and large enough to matter: {size}, or with one group's figure "
        f"under {100 * limits.ratio:g}% of the other's. A disparity is a reason to look closer. "
        "It does not show that anyone discriminated, and its absence does not show that the law "
        "is met."
    )
