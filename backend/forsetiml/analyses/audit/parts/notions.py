"""How far each notion is met, in plain words, with the metrics."""

from collections.abc import Iterator

from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.analyses.audit.slices import SERIOUSNESS
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment, NotionResult, Tolerances, Verdict
from forsetiml.metrics.confusion import CELLS, NOTION_RATES, counted_cells
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import listed, named, number, percent, points, with_interval
from forsetiml.present.assessment_tables import assessment_tables, title_of
from forsetiml.present.report import Axis, Block, Finding, IntervalChart, ResultTable

_RATE_SENTENCES = {
    "statistical_parity": "The favorable {noun} goes to {low} and {high}.",
    "equal_opportunity": (
        "Among people whose outcome was favorable, the decision was favorable for {low} and {high}."
    ),
    "predictive_equality": (
        "Among people whose outcome was unfavorable, the decision was still favorable for {low} "
        "and {high}."
    ),
    "predictive_parity": "A favorable decision turned out right for {low} and {high}.",
}
_GAP_SENTENCES = {
    "equalized_odds": "For the same outcome, mean predictions differ",
    "test_fairness": "At the same {score}, outcomes differ",
    "equal_loss": "Mean squared errors differ",
}
_SAME_TO_THE_READER = 0.0005


def _findings(audit: Compared, _: Assessment) -> Iterator[Finding]:
    if audit.is_regression:
        told = ["statistical_parity", "conditional_statistical_parity", *_GAP_SENTENCES]
    else:
        told = [*_RATE_SENTENCES, "conditional_statistical_parity", "test_fairness"]
    ranked = most_serious_first(audit)
    if audit.spec.roles.rules > 1:  # format 1 keeps the order in which it was stored
        told.sort(key=[*ranked, *told].index)
    for notion in told:
        if notion == "statistical_parity" and audit.all_decided:
            used = wording.rows(audit.rows.used)
            yield notion_finding(audit, notion, f"In the {used} that the rest of this audit uses: ")
        elif notion == "conditional_statistical_parity" and getattr(audit, "adjusted", None):
            continue  # told after the adjusted gap, which answers the same question
        elif notion == "statistical_parity" and audit.spec.slicing_columns():
            yield notion_finding(
                audit,
                notion,
                f"Over {'the rows of all stages' if audit.spec.stage else 'all rows'} together: ",
            )
        elif notion in audit.notions:
            yield notion_finding(audit, notion)
    untold = [
        GLOSSARY[notion].title
        for notion, result in ranked.items()
        if notion not in told and _level(result) == "disparity"
    ]
    if untold:
        text = f"Other notions with a disparity, the widest first: {'; '.join(untold)}."
        yield Finding(code="other_notions", topic="notions", level="disparity", text=text)


def most_serious_first(audit: Compared) -> dict[str, NotionResult]:
    """By verdict, and then by how many times its tolerance the gap surely is."""

    def mildness(name: str) -> tuple[int, float]:
        result = audit.notions[name]
        surely = (result.gap.low or 0) / result.scale / audit.spec.tolerances_of(name).gap
        return SERIOUSNESS.index(_level(result)), -surely

    return {name: audit.notions[name] for name in sorted(audit.notions, key=mildness)}


def notion_finding(audit: Compared, notion: str, scope: str = "", code: str = "notion") -> Finding:
    result = audit.notions[notion]
    text = scope + _tell(audit, notion, result)
    return Finding(code=code, topic=notion, level=_level(result), text=text)


def _level(result: NotionResult) -> Verdict:
    return "disparity" if result.pooling_hides else result.verdict


def _tell(audit: Compared, notion: str, result: NotionResult) -> str:
    if result.gap.value is None:
        return f"{GLOSSARY[notion].title} cannot be judged. {result.explanation}"
    if notion in _GAP_SENTENCES or notion == "conditional_statistical_parity":
        fact = _gap_sentence(audit, notion, result)
    elif audit.is_regression:
        fact = _distribution_sentence(audit, result)
    else:
        fact = _rate_sentence(audit, notion)
    # A plain gap over the tolerance speaks for itself; any other verdict needs its reason.
    evident = result.gap.value / result.scale > audit.spec.tolerances_of(notion).gap
    speaks_for_all = {group.name for group in audit.counted_groups}.isdisjoint(result.left_out)
    if result.verdict == "disparity" and evident and speaks_for_all:
        return fact
    return f"{fact} {result.explanation}"


def _rate_sentence(audit: Compared, notion: str) -> str:
    noun, result, (rate,) = audit.noun, audit.notions[notion], NOTION_RATES[notion]
    if result.lowest is None or result.highest is None:
        values = [
            group.rates[rate].value for group in audit.groups if group.name not in result.left_out
        ]
        sentence = _RATE_SENTENCES[notion].replace("{low} and {high}", "{every}")
        return sentence.format(noun=noun, every=f"{percent(values[0] or 0)} of each group")
    ends = {name: _rate_of(audit, name, rate) for name in (result.lowest, result.highest)}
    low, high = (f"{percent(value)} of {named(name)}" for name, value in ends.items())
    sentence = _RATE_SENTENCES[notion].format(noun=noun, low=low, high=high)
    sentence += f" The gap is {with_interval(result.gap, points)}."
    if _opposite_decides(audit.spec.tolerances_of(notion), result):
        rest = " and ".join(percent(1 - value) for value in ends.values())
        sentence += f" The opposite rates are {rest}."
    for name in ends:
        if (behind := _rows_behind(audit, name, rate)) < SMALL_GROUP:
            sentence += f" The rate of {named(name)} rests on only {wording.rows(behind)}."
    return sentence


def _opposite_decides(tolerances: Tolerances, result: NotionResult) -> bool:
    """Whether a narrow gap breaks the ratio of, say, the rejections."""
    opposite = result.complement.value if result.complement else None
    narrow = (result.gap.value or 0) <= tolerances.gap
    return narrow and opposite is not None and opposite < tolerances.ratio


def _gap_sentence(audit: Compared, notion: str, result: NotionResult) -> str:
    legitimate = audit.spec.roles.legitimate
    if notion == "conditional_statistical_parity":
        return f"Among people alike in {listed(legitimate)}, {_conditional_clause(audit, result)}."
    opening = _GAP_SENTENCES[notion].format(score="prediction" if audit.is_regression else "score")
    return f"{opening} between groups by {with_interval(result.gap, audit.gap_style)}."


def _conditional_clause(audit: Compared, result: NotionResult) -> str:
    noun, lead, amounts, style = audit.noun, result.adjusted, audit.is_regression, audit.gap_style
    if not result.gap.value:
        return f"{noun}s do not differ between groups"
    if lead is None:  # format 1 stored no direction
        differ = f"{noun}s differ between groups by {with_interval(result.gap, style)}"
        return f"and on {_distance(result)}" if amounts else differ
    clause = (
        f"the {audit.main_measure} of {named(str(result.highest))} is above that of "
        f"{named(str(result.lowest))} by {with_interval(lead, style)}"
    )
    if amounts:
        return f"{clause}. On {_distance(result)}"
    if abs((result.gap.value or 0) - (lead.value or 0)) < _SAME_TO_THE_READER:
        return clause
    gap = with_interval(result.gap, style)
    return f"{clause}. Counting gaps in any direction, groups differ by {gap}"


def _distribution_sentence(audit: Compared, result: NotionResult) -> str:
    low, high = (
        f"{number(_rate_of(audit, group, audit.main_rate))} for {named(group)}"
        for group in (audit.pair.unprivileged, audit.pair.privileged)
    )
    return f"The mean {audit.noun} is {low} and {high}. On {_distance(result)}."


def _distance(result: NotionResult) -> str:
    apart = with_interval(result.gap, number)
    return f"a scale from 0 to 1, the groups' distributions lie up to {apart} apart"


def _rate_of(assessment: Assessment, group: str, rate: str) -> float:
    return next(each.rates[rate].value or 0 for each in assessment.groups if each.name == group)


def _rows_behind(assessment: Assessment, group: str, rate: str) -> int:
    """How many of a group's rows its rate is a share of."""
    cells = counted_cells(rate)
    if len(cells) == len(CELLS):  # without outcomes, the cells are not known
        return next(each.n for each in assessment.groups if each.name == group)
    return round(sum(_rate_of(assessment, group, cell) for cell in cells))


def _charts(audit: Compared, _: Assessment) -> Iterator[Block]:
    if len(audit.notions) > 1:
        marks = {"ratio tolerance": audit.spec.tolerances.ratio}
        yield IntervalChart(
            "How far each notion is met",
            Axis("Score, from 0 (not met) to 1 (met)", spans=(0, 1), marks=marks),
            [(title_of(name), notion.score) for name, notion in most_serious_first(audit).items()],
        )


def _tables(audit: Compared, _: Assessment) -> dict[str, ResultTable]:
    tables = assessment_tables(audit.model_copy(update={"notions": most_serious_first(audit)}))
    return {name: tables[name] for name in ("notions", "metrics")}


PART = Part("notions", "Notions and metrics", findings=_findings, charts=_charts, tables=_tables)
