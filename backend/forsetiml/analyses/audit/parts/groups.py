"""Each group's rates, and what the audit assumed and left out in comparing them."""

from collections.abc import Iterator
from itertools import compress

from forsetiml.analyses.audit.part import Compared, Part
from forsetiml.metrics import wording
from forsetiml.metrics.assessment import Assessment, GroupResult
from forsetiml.metrics.grouping import SMALL_GROUP, known_groups
from forsetiml.metrics.wording import lacking, listed, named, number, percent
from forsetiml.present.assessment_tables import assessment_tables, meaning_of, title_of, unit_of
from forsetiml.present.report import Axis, Block, Finding, IntervalChart, ResultTable
from forsetiml.tables.roles.assumptions import about_rows

_GROUPS_TOLD = 3
_MOST_CHARTED = 30
_ERROR_RATES = ("false_negative_rate", "false_positive_rate", "mae")
_TABLES = ("groups", "error_rates", "predictive_values", "accuracy", "confusion")


def _findings(audit: Compared, _: Assessment) -> Iterator[Finding]:
    if cutoff := audit.cutoff:
        code = "set_cutoff" if cutoff.origin == "set" else "assumed_cutoff"
        yield Finding(code=code, topic="cutoff", text=cutoff.statement)
    for text in about_rows(audit.spec.roles, audit.rows, audit.notices):
        yield Finding(code="assumption", topic="assumptions", text=text)
    for kind, groups in _uncounted(audit).items():
        if kind == "unknown":
            rows = wording.rows(sum(group.n for group in groups))
            text = f"The group is not known in {rows}, which set no gap."
        else:
            text = lacking([group.name for group in groups], f"under {SMALL_GROUP} rows")
            text += " Such groups are in every table, but set no gap."
        text += f" {_fared(audit, groups)}"
        yield Finding(code=f"{kind}_groups", topic="assumptions", text=text)


def _uncounted(audit: Compared) -> dict[str, list[GroupResult]]:
    """The groups that set no gap, as `unknown` and `small` where there are such."""
    counted = {group.name for group in audit.counted_groups}
    others = [group for group in audit.groups if group.name not in counted]
    known = known_groups([group.name for group in others])
    kinds = {"unknown": ~known, "small": known}
    return {kind: list(compress(others, flags)) for kind, flags in kinds.items() if flags.any()}


def _fared(audit: Compared, groups: list[GroupResult]) -> str:
    """The lowest first, since those are what a gap without them could hide."""
    rates = sorted((group.rates[audit.main_rate].value or 0, group.name) for group in groups)
    told = [f"{audit.write(rate)} for {named(name)}" for rate, name in rates[:_GROUPS_TOLD]]
    rest = ", and no lower for the others" if len(rates) > _GROUPS_TOLD else ""
    return f"The {audit.main_measure} is {', '.join(told)}{rest}."


def _captions(audit: Compared, _: Assessment) -> dict[str, str]:
    captions = {
        "share": _shares(audit),
        audit.main_rate: _spread(audit, audit.main_rate),
    }
    recorded = "mean_outcome" if audit.is_regression else "base_rate"
    if audit.audited != "outcomes" and audit.spec.roles.target:
        captions[recorded] = _spread(audit, recorded)
    for metric, write in (PAIR_CAPTIONS | {"coefficient_of_variation": _variation}).items():
        if estimate := audit.metrics.get(metric):
            value = estimate.value
            captions[metric] = str(estimate.reason) if value is None else write(audit, value)
    return captions


def subject_of(audit: Compared) -> str:
    roles = audit.spec.roles

    def column(name: str | None, favorable: list[str]) -> str:
        return named(str(name)) + (f" (favorable: {', '.join(favorable)})" if favorable else "")

    outcomes = f"recorded outcomes in {column(roles.target, roles.favorable)}"
    if roles.decision:
        judged = column(roles.decision, roles.favorable_decision)
    else:
        judged = column(roles.score, [roles.favorable_score] if roles.favorable_score else [])
    if audit.audited == "outcomes":
        subject = outcomes
    else:
        subject = f"{audit.audited} in {judged}"
        subject += f", checked against the {outcomes}" if roles.target else ""
    apart = ", each on its own" * (audit.spec.separately and len(roles.sensitive) > 1)
    through = "the group probabilities in " * bool(audit.spec.group_probability)
    return f"The {subject}, compared by {through}{listed(roles.sensitive)}{apart}."


def _shares(audit: Compared) -> str:
    by_size = sorted(audit.groups, key=lambda group: group.share.value or 0)
    largest, smallest = (
        f"{named(group.name)}, with {percent(group.share.value or 0)}"
        for group in (by_size[-1], by_size[0])
    )
    weighted = "weight" if audit.spec.roles.weight else "rows"
    if len({(group.n, group.share.value) for group in by_size}) == 1:
        sentence = f"Each group has {wording.rows(by_size[0].n)}."
    else:
        sentence = (
            f"The largest group is {largest} of the {weighted}, and the smallest is {smallest}."
        )
    if small := [group.name for group in by_size if group.small]:
        sentence += " " + lacking(small, f"under {SMALL_GROUP} rows")
    return sentence


def _spread(audit: Compared, rate: str) -> str:
    values = sorted(
        (value, group.name)
        for group in audit.counted_groups
        if (value := group.rates[rate].value) is not None
    )
    noun = "outcome" if rate in ("base_rate", "mean_outcome") else audit.noun
    subject = f"The mean {noun}" if audit.is_regression else f"The share with a favorable {noun}"
    (low, lowest), (high, highest) = values[0], values[-1]
    aside = sorted(_uncounted(audit))
    apart = f", {' and '.join(aside)} groups aside" if aside else ""
    if low == high:
        return f"{subject} is {audit.write(low)} in every group{apart}."
    return (
        f"{subject} runs from {audit.write(low)} for {named(lowest)} to {audit.write(high)} for "
        f"{named(highest)}{apart}."
    )


def _disparate_impact(audit: Compared, value: float) -> str:
    return (
        f"{named(audit.pair.unprivileged)} gets the favorable {audit.noun} {number(value)} "
        f"times as often as {named(audit.pair.privileged)}; 1 would be equally often."
    )


def _mean_difference(audit: Compared, value: float) -> str:
    relation = f"{audit.gap_style(abs(value))} {'below' if value < 0 else 'above'}"
    return (
        f"The {audit.main_measure} of {named(audit.pair.unprivileged)} is "
        f"{relation if value else 'the same as'} that of {named(audit.pair.privileged)}."
    )


def _variation(audit: Compared, value: float) -> str:
    if "coefficient_of_variation" in audit.notes:
        return (
            f"The groups' rates of favorable {audit.noun}s spread by {percent(value)} of "
            "their mean; 0 would be equal rates."
        )
    return (
        f"What people get, compared with what their outcome calls for, spreads by {percent(value)} "
        "of its mean; 0 would be the same treatment for each person."
    )


def _charts(audit: Compared, assessment: Assessment) -> Iterator[Block]:
    captions = _captions(audit, assessment)
    largest = sorted(audit.groups, key=lambda group: -group.n)[:_MOST_CHARTED]
    groups = [group for group in audit.groups if group in largest]
    by = "by group" if len(groups) == len(audit.groups) else f"in the {len(groups)} largest groups"
    names = [group.name + " (small)" * group.small for group in groups]
    for rate in dict.fromkeys((audit.main_rate, *captions, *_ERROR_RATES)):
        if rate in groups[0].rates:
            of_outcomes = (rate, audit.noun) == ("selection_rate", "outcome")
            title = "Favorable outcome rate" if of_outcomes else title_of(rate)
            yield IntervalChart(
                f"{title} {by}",
                Axis(title, unit_of(rate), spans=(0,)),
                [(name, group.rates[rate]) for name, group in zip(names, groups, strict=True)],
                captions.get(rate, meaning_of(rate)),
            )
    yield IntervalChart(
        "Group shares",
        Axis("Weighted share" if audit.spec.roles.weight else "Share of rows", "percent", (0,)),
        [(name, group.share) for name, group in zip(names, groups, strict=True)],
        captions["share"],
    )


def _tables(audit: Compared, _: Assessment) -> dict[str, ResultTable]:
    tables = assessment_tables(audit)
    return {name: tables[name] for name in _TABLES if name in tables}


PAIR_CAPTIONS = {
    "disparate_impact": _disparate_impact,
    "statistical_parity_difference": _mean_difference,
}
PART = Part(
    "groups", "Groups", findings=_findings, captions=_captions, charts=_charts, tables=_tables
)
