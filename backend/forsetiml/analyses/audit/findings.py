"""An audit's results in plain words, the most serious first."""

from collections import defaultdict
from collections.abc import Iterator

from forsetiml.analyses.audit.adverse_impact import BREAKDOWNS
from forsetiml.analyses.audit.assumptions import assumptions
from forsetiml.analyses.audit.headline import (
    counted_groups,
    is_regression,
    judged_noun,
    main_rate,
    of_all_decided,
    rate_of,
    rows_behind,
    styles,
)
from forsetiml.analyses.audit.result import Audit, Finding
from forsetiml.analyses.audit.scan.subgroups import Subgroup
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import NotionResult, Verdict
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.glossary import GLOSSARY
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import listed, named, number, percent, points, with_interval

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
_ORDER = ("disparity", "inconclusive", "within_tolerance", "note")


def write_findings(audit: Audit) -> list[Finding]:
    """Statistical parity leads, with what it assumed and left out."""
    parity, *others = _notions(audit)
    leading = _with_dropped_rows(audit, parity)
    others += [*_subgroups(audit), *_proxies(audit), *_adverse_impact(audit), *_caveats(audit)]
    cutoff = [_note("cutoff", audit.cutoff.statement)] if audit.cutoff else []
    assumed = [_note("assumptions", text) for text in assumptions(audit)]
    return [
        *leading,
        *cutoff,
        *assumed,
        *sorted(others, key=lambda finding: _ORDER.index(finding.level)),
    ]


def _with_dropped_rows(audit: Audit, parity: Finding) -> list[Finding]:
    everyone = of_all_decided(audit)
    if everyone is None:
        return [parity]
    of_all, decided = next(_notions(everyone)), sum(group.n for group in everyone.groups)
    scopes = [
        (of_all, f"In all {wording.rows(decided)} with a {judged_noun(audit)}"),
        (parity, f"In the {wording.rows(audit.rows.used)} that the rest of this audit uses"),
    ]
    return [each.model_copy(update={"text": f"{scope}: {each.text}"}) for each, scope in scopes]


def _note(topic: str, text: str) -> Finding:
    return Finding(topic=topic, level="note", text=text)


def _notions(audit: Audit) -> Iterator[Finding]:
    if is_regression(audit):
        told = ["statistical_parity", "conditional_statistical_parity", *_GAP_SENTENCES]
    else:
        told = [*_RATE_SENTENCES, "conditional_statistical_parity", "test_fairness"]
    for notion in told:
        if result := audit.notions.get(notion):
            yield Finding(topic=notion, level=_level(result), text=_tell(audit, notion, result))
    untold = [
        GLOSSARY[notion].title
        for notion, result in audit.notions.items()
        if notion not in told and _level(result) == "disparity"
    ]
    if untold:
        text = f"Other notions with a disparity: {'; '.join(untold)}."
        yield Finding(topic="notions", level="disparity", text=text)


def _level(result: NotionResult) -> Verdict:
    return "disparity" if result.pooling_hides else result.verdict


def _tell(audit: Audit, notion: str, result: NotionResult) -> str:
    if result.gap.value is None:
        return f"{GLOSSARY[notion].title} cannot be judged. {result.explanation}"
    if notion in _GAP_SENTENCES or notion == "conditional_statistical_parity":
        fact = _gap_sentence(audit, notion, result)
    elif is_regression(audit):
        fact = _distribution_sentence(audit, result)
    else:
        fact = _rate_sentence(audit, notion)
    # A plain gap over the tolerance speaks for itself; any other verdict needs its reason.
    evident = result.gap.value / result.scale > audit.spec.tolerances.gap
    if result.verdict == "disparity" and evident and set(result.left_out) <= {*_uncounted(audit)}:
        return fact
    return f"{fact} {result.explanation}"


def _uncounted(audit: Audit) -> list[str]:
    counted = counted_groups(audit)
    return [group.name for group in audit.groups if group not in counted]


def _rate_sentence(audit: Audit, notion: str) -> str:
    noun = judged_noun(audit)
    result, (rate,) = audit.notions[notion], NOTION_RATES[notion]
    if result.lowest is None or result.highest is None:
        values = [
            group.rates[rate].value for group in audit.groups if group.name not in result.left_out
        ]
        sentence = _RATE_SENTENCES[notion].replace("{low} and {high}", "{every}")
        return sentence.format(noun=noun, every=f"{percent(values[0] or 0)} of each group")
    ends = {name: rate_of(audit, name, rate).value or 0 for name in (result.lowest, result.highest)}
    low, high = (f"{percent(value)} of {named(name)}" for name, value in ends.items())
    sentence = _RATE_SENTENCES[notion].format(noun=noun, low=low, high=high)
    sentence += f" The gap is {with_interval(result.gap, points)}."
    if _opposite_decides(audit, result):
        rest = " and ".join(percent(1 - value) for value in ends.values())
        sentence += f" The opposite rates are {rest}."
    for name in ends:
        if (behind := rows_behind(audit, name, rate)) < SMALL_GROUP:
            sentence += f" The rate of {named(name)} rests on only {wording.rows(behind)}."
    return sentence


def _opposite_decides(audit: Audit, result: NotionResult) -> bool:
    """Whether a narrow gap breaks the ratio of, say, the rejections."""
    opposite = result.complement.value if result.complement else None
    tolerances = audit.spec.tolerances
    narrow = (result.gap.value or 0) <= tolerances.gap
    return narrow and opposite is not None and opposite < tolerances.ratio


def _gap_sentence(audit: Audit, notion: str, result: NotionResult) -> str:
    legitimate = audit.spec.roles.legitimate
    if notion == "conditional_statistical_parity":
        return f"Among people alike in {listed(legitimate)}, {_conditional_clause(audit, result)}."
    opening = _GAP_SENTENCES[notion].format(
        score="prediction" if is_regression(audit) else "score",
    )
    style = number if is_regression(audit) else points
    return f"{opening} between groups by {with_interval(result.gap, style)}."


def _conditional_clause(audit: Audit, result: NotionResult) -> str:
    noun, lead, amounts = judged_noun(audit), result.adjusted, is_regression(audit)
    if lead is None:
        return f"{noun}s do not differ between groups"
    subject = f"mean {noun}" if amounts else f"rate of favorable {noun}s"
    _, style = styles(not amounts)
    clause = (
        f"the {subject} of {named(str(result.highest))} is above that of "
        f"{named(str(result.lowest))} by {with_interval(lead, style)}"
    )
    if amounts:
        return f"{clause}. On {_distance(result)}"
    if abs((result.gap.value or 0) - (lead.value or 0)) < _SAME_TO_THE_READER:
        return clause
    gap = with_interval(result.gap, style)
    return f"{clause}. Counting gaps in any direction, groups differ by {gap}"


def _distribution_sentence(audit: Audit, result: NotionResult) -> str:
    low, high = (
        f"{number(rate_of(audit, group, main_rate(audit)).value or 0)} for {named(group)}"
        for group in (audit.pair.unprivileged, audit.pair.privileged)
    )
    return f"The mean {judged_noun(audit)} is {low} and {high}. On {_distance(result)}."


def _distance(result: NotionResult) -> str:
    apart = with_interval(result.gap, number)
    return f"a scale from 0 to 1, the groups' distributions lie up to {apart} apart"


def _subgroups(audit: Audit) -> Iterator[Finding]:
    if audit.scan is None:
        return
    found = audit.scan.subgroups
    if not found:
        yield _note("scan", "The scan confirmed no subgroup that fares worse than everyone else.")
    # One of each kind, since a subgroup that names a sensitive column is what an audit is after.
    for sensitive in (True, False):
        if first := next((each for each in found if each.names_sensitive == sensitive), None):
            yield _note("scan", _subgroup_sentence(first))


def _subgroup_sentence(subgroup: Subgroup) -> str:
    style, _ = styles(subgroup.is_rate)
    return (
        f"Where {subgroup.description}, the {subgroup.measure_title} is "
        f"{style(subgroup.value.value or 0)}, against {style(subgroup.others.value or 0)} for "
        f"everyone else. Confirmed on {wording.rows(subgroup.n)} that the search never saw."
    )


def _proxies(audit: Audit) -> Iterator[Finding]:
    if audit.proxies is None:
        return
    together, notable = audit.proxies.together, [e for e in audit.proxies.columns if e.notable]
    if not (together.notable or notable):
        return
    text = (
        f"The other columns together tell {named(together.group)} from the rest with an AUC of "
        f"{number(together.auc.value or 0)}, where 0.5 is a coin toss and 1 is certainty, so "
        "leaving out the sensitive column does not hide the group."
    )
    if notable:
        text += f" Most revealing: {listed([each.column for each in notable])}."
    yield _note("proxies", text)


def _adverse_impact(audit: Audit) -> Iterator[Finding]:
    lowest: dict[str, list[str]] = defaultdict(list)
    for table in audit.adverse_impact.tables if audit.adverse_impact else []:
        ratios = [
            (category.impact_ratio.value, category.name)
            for category in table.categories
            if category.impact_ratio.value is not None and category.name != table.reference
        ]
        if ratios:
            ratio, name = min(ratios)
            lowest[table.basis].append(f"{number(ratio)} by {BREAKDOWNS[table.by]} ({named(name)})")
    for basis, found in lowest.items():
        yield _note("adverse_impact", f"Lowest impact ratios of {basis} rates: {'; '.join(found)}.")


def _caveats(audit: Audit) -> Iterator[Finding]:
    if sampling := audit.notes.get("consistency"):
        yield _note("scan", sampling)
    areas = audit.utility.get("auc")
    if areas and areas.high is not None and areas.high < 0.5:
        yield _note(
            "utility",
            f"The scores order people backwards (AUC {number(areas.value or 0)}). Check whether "
            "a high or a low score is favorable.",
        )
