"""One plain sentence for each of the headline charts."""

from forsetiml.analyses.audit.headline import (
    counted_groups,
    is_regression,
    judged_noun,
    main_rate,
    of_all_decided,
    styles,
    uncounted_groups,
)
from forsetiml.analyses.audit.result import Audit
from forsetiml.metrics import wording
from forsetiml.metrics.grouping import SMALL_GROUP
from forsetiml.metrics.wording import lacking, listed, named, number, percent


def write_captions(audit: Audit) -> dict[str, str]:
    captions = {
        "subject": _subject(audit),
        "share": _shares(audit),
        main_rate(audit): _spread(audit, main_rate(audit)),
    }
    recorded = "mean_outcome" if is_regression(audit) else "base_rate"
    if audit.audited != "outcomes" and audit.spec.roles.target:
        captions[recorded] = _spread(audit, recorded)
    writers = {
        "disparate_impact": _disparate_impact,
        "statistical_parity_difference": _mean_difference,
        "consistency": _consistency,
        "coefficient_of_variation": _variation,
    }
    for metric, write in writers.items():
        if estimate := audit.metrics.get(metric):
            value = estimate.value
            captions[metric] = str(estimate.reason) if value is None else write(audit, value)
    if everyone := of_all_decided(audit):
        for metric in ("disparate_impact", "statistical_parity_difference"):
            if metric in captions and (value := everyone.metrics[metric].value) is not None:
                captions[metric] += (
                    f" Counting the dropped rows too: {writers[metric](everyone, value)}"
                )
    return captions


def _subject(audit: Audit) -> str:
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
    return f"The {subject}, compared by {listed(roles.sensitive)}."


def _shares(audit: Audit) -> str:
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


def _spread(audit: Audit, rate: str) -> str:
    counted = counted_groups(audit)
    values = sorted(
        (value, group.name) for group in counted if (value := group.rates[rate].value) is not None
    )
    noun = "outcome" if rate in ("base_rate", "mean_outcome") else judged_noun(audit)
    style, _ = styles(not is_regression(audit))
    subject = f"The mean {noun}" if is_regression(audit) else f"The share with a favorable {noun}"
    (low, lowest), (high, highest) = values[0], values[-1]
    aside = [kind for kind, groups in uncounted_groups(audit).items() if groups]
    apart = f", {' and '.join(aside)} groups aside" if aside else ""
    if low == high:
        return f"{subject} is {style(low)} in every group{apart}."
    return (
        f"{subject} runs from {style(low)} for {named(lowest)} to {style(high)} for "
        f"{named(highest)}{apart}."
    )


def _disparate_impact(audit: Audit, value: float) -> str:
    return (
        f"{named(audit.pair.unprivileged)} gets the favorable {judged_noun(audit)} {number(value)} "
        f"times as often as {named(audit.pair.privileged)}; 1 would be equally often."
    )


def _mean_difference(audit: Audit, value: float) -> str:
    _, style = styles(not is_regression(audit))
    subject = "mean {}" if is_regression(audit) else "rate of favorable {}s"
    relation = (
        f"{style(abs(value))} {'below' if value < 0 else 'above'}" if value else "the same as"
    )
    return (
        f"The {subject.format(judged_noun(audit))} of {named(audit.pair.unprivileged)} is "
        f"{relation} that of {named(audit.pair.privileged)}."
    )


def _consistency(audit: Audit, value: float) -> str:
    noun = judged_noun(audit)
    if is_regression(audit):
        return (
            f"Similar people get similar {noun}s to a degree of {number(value)}; 1 would mean that "
            "each equals the mean of the five nearest."
        )
    return f"On average, {percent(value)} of the five people most like a person share their {noun}."


def _variation(audit: Audit, value: float) -> str:
    if "coefficient_of_variation" in audit.notes:
        return (
            f"The groups' rates of favorable {judged_noun(audit)}s spread by {percent(value)} of "
            "their mean; 0 would be equal rates."
        )
    return (
        f"What people get, compared with what their outcome calls for, spreads by {percent(value)} "
        "of its mean; 0 would be the same treatment for each person."
    )
