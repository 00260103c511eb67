"""What a payroll's figures say, the answer first."""

from collections.abc import Iterator

from forsetiml.analyses.pay.result import Pay, PayGap
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import count, listed, named, number, percent, rows, with_interval
from forsetiml.present.gap_parts import LITTLE_OVERLAP, GapWords, excludes_zero, unsigned
from forsetiml.present.report import Finding, Level
from forsetiml.present.sections import with_assumptions
from forsetiml.tables.roles.assumptions import about_rows

WORDS = GapWords("points", reversed=True)
_NARROW = 0.05


def by_seriousness(pay: Pay) -> list[PayGap]:
    """First a clear adjusted gap, then the widest mean gap of a group that is not small."""
    return sorted(
        pay.gaps,
        key=lambda gap: (
            gap.mean.value is None,
            not gap.clear,
            gap.n < SMALL_GROUP,
            -abs((gap.adjusted if gap.clear else gap.mean).value or 0),
        ),
    )


def pay_findings(pay: Pay) -> list[Finding]:
    first, *others = by_seriousness(pay)
    told = [*_adjusted(pay, first, others), _reported(pay, first), *_categories(pay), *_remedy(pay)]
    if first.adjusted.value is None:
        told[:2] = told[1::-1]
    return with_assumptions(told, [" ".join(_assumptions(pay))])


def _less(gap: float) -> str:
    return f"{percent(abs(gap))} {'more' if gap < 0 else 'less'}"


def _adjusted(pay: Pay, gap: PayGap, others: list[PayGap]) -> Iterator[Finding]:
    group, reference, value = named(gap.group), named(gap.reference), gap.adjusted.value
    level: Level = "note"
    if value is None or gap.split is None:
        text = f"There is no adjusted gap. {gap.adjusted.reason}"
        yield Finding(code="no_adjusted_gap", topic="adjusted", text=text)
        return
    alike = f"among people alike in {listed(pay.spec.roles.legitimate)}"
    hourly = " by the hour" if pay.spec.hours else ""
    if gap.clear:
        level, size = "disparity", with_interval(unsigned(gap.adjusted), percent)
        text = (
            f"A gap remains {alike}: {group} is paid {'more' if value < 0 else 'less'}{hourly} "
            f"than {reference}, by {size}."
        )
        if also := [each.group for each in others if each.clear]:
            text += f" One also remains for {listed(also)}."
    else:
        text = (
            f"No adjusted gap was found{' for any group' * bool(others)}: {alike}, that between "
            f"{group} and {reference} is {with_interval(gap.adjusted, percent)}, which chance can "
            f"explain{' with so many groups' * excludes_zero(gap.adjusted)}."
        )
        if wide := [each.group for each in (gap, *others) if _reach(each.adjusted) >= _NARROW]:
            level = "inconclusive"
            text += f" For {listed(wide)}, these rows cannot rule out one of 5%."
    if (gap.split.overlap or 1) < LITTLE_OVERLAP:
        text += " Few people of the two groups are alike, so this rests on those few."
    yield Finding(code="adjusted", topic="adjusted", level=level, text=text)


def _reach(estimate: Estimate) -> float:
    return max(abs(estimate.low or 0), abs(estimate.high or 0))


def _reported(pay: Pay, gap: PayGap) -> Finding:
    mean, median = gap.mean.value, gap.median.value
    if mean is None or median is None:
        return Finding(code="pay_gap", topic="figures", text=f"No gap is given. {gap.mean.reason}")
    text = (
        f"Over everyone, {named(gap.group)} gets {_less(mean)} basic pay than "
        f"{named(gap.reference)} on average, and {_less(median)} at the median."
    )
    for words, other in (("With variable pay", gap.total_mean), ("By the hour", gap.hourly_mean)):
        if other.value is not None:
            text += f" {words} the average is {_less(other.value)}."
    if gap.split and gap.split.parts:
        hourly = " by the hour" if pay.spec.hours else ""
        text += f" Of the gap between geometric means{hourly}: {WORDS.sentences(gap.split)}"
    return Finding(code="pay_gap", topic="figures", text=text)


def _categories(pay: Pay) -> Iterator[Finding]:
    if not pay.categories:
        return
    flagged = [each.name for each in pay.categories if each.flagged]
    text = f"The mean gap in basic pay is 5% or more in {len(flagged)} of {len(pay.categories)} "
    text += f"categories: {listed(flagged)}." if flagged else "categories."
    wide = [each.name for each in pay.categories if any(gap.flagged_in for gap in each.gaps)]
    if otherwise := [name for name in wide if name not in flagged]:
        text += f" It is that wide only with variable pay or by the hour in {listed(otherwise)}."
    if wide:
        text += (
            " Article 10 of Directive (EU) 2023/970 asks for objective reasons from that size on, "
            "with no test of chance."
        )
    level: Level = "caution" if wide else "note"
    yield Finding(code="categories", topic="categories", level=level, text=text)


def _remedy(pay: Pay) -> Iterator[Finding]:
    if pay.raised_to is None:
        return
    sentences = []
    if any(gap.clear for gap in pay.gaps) and pay.cost_to_close is not None:
        sentences.append(
            f"Closing the adjusted gap by raises alone costs {amount(pay.cost_to_close)} in each "
            f"pay period, {percent(pay.cost_share or 0)} of all basic pay."
        )
    if under := {name: people for name, people in pay.well_under.items() if people}:
        most = max(under, key=under.__getitem__)
        sentences.append(
            f"Pay is well under what the model expects in {rows(sum(under.values()))}, "
            f"{count(under[most])} of them in {named(most)}."
        )
    if sentences:
        sentences.append("The list of people is an export of its own, and is not in this report.")
        yield Finding(code="raises", topic="raises", text=" ".join(sentences))


def amount(value: float) -> str:
    return count(value) if value >= 100 else number(value)


def _assumptions(pay: Pay) -> Iterator[str]:
    spec = pay.spec
    yield f"Each gap is a share of the pay of {named(pay.reference)}."
    if any(gap.split for gap in pay.gaps):
        yield (
            "The adjusted gap takes the legitimate columns as justified and as free of bias "
            "themselves; a justified factor that they lack stays in it."
        )
    if not spec.hours:
        yield "No hours were named, so pay for part-time work counts as lower pay."
    if spec.variable_pay:
        counts = "count as getting 0 in" if spec.count_non_recipients else "are left out of"
        yield f"People without variable pay {counts} its gaps."
    if spec.withhold_under > 1:
        yield f"Figures of fewer than {spec.withhold_under} people of a group are withheld."
    yield from about_rows(spec.roles, pay.rows, pay.notices)
