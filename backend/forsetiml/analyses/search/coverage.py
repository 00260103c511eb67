"""Whom a search's limit does not cover, and how they fared."""

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.search.candidates import ValidatedGroup
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.metrics.assessment import GroupResult
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.grouping import SMALL_GROUP, known_groups
from forsetiml.metrics.wording import count, rows, with_interval
from forsetiml.present.assessment_tables import style_of, title_of
from forsetiml.present.report import Finding
from forsetiml.present.uncovered import UNKNOWN, Uncovered, how_they_fared, rate_span


def coverage_finding(outcome: SearchOutcome, chosen: Run) -> Finding:
    """For a search that has uncovered groups."""
    spec = outcome.plan.spec
    tested = {group.name: group for group in chosen.groups}
    validated = {group.name: group for group in outcome.candidate(outcome.chosen_number).groups}
    rates = ["mean_prediction"]
    if spec.roles.problem == "classification":
        rates = list(dict.fromkeys(["selection_rate", *NOTION_RATES.get(spec.notion, ())]))
    groups = [
        _uncovered(name, tested.get(name), validated.get(name), rates) for name in outcome.uncovered
    ]
    covered = [group for group in chosen.groups if group.name not in outcome.uncovered]
    spans = ", a ".join(
        rate_span(rate, values)
        for rate in rates
        if (values := [value for one in covered if (value := one.rates[rate].value) is not None])
    )
    text = f"Not covered by the limit: {how_they_fared(groups)}"
    return Finding(
        code="uncovered",
        topic="coverage",
        level="inconclusive" if known_groups(outcome.uncovered).any() else "note",
        text=text + (f" The covered groups have a {spans}." if spans else ""),
    )


def _uncovered(
    name: str, tested: GroupResult | None, validated: ValidatedGroup | None, rates: list[str]
) -> Uncovered:
    """`validated` is None in a search of stored format 1."""
    sizes = {"validation": validated.n} if validated else {}
    sizes["test"] = tested.n if tested else 0
    why = "its value is not defined"
    if not known_groups([name])[0]:
        why = UNKNOWN
    elif few := [f"{count(n)} {part}" for part, n in sizes.items() if n < SMALL_GROUP]:
        why = f"too few rows: {' and '.join(few)}"
    fared, levels = [], []
    if tested:
        values = ", ".join(
            f"{title_of(rate).lower()} {with_interval(tested.rates[rate], style_of(rate))}"
            for rate in rates
        )
        fared.append(f"{values} on its {rows(tested.n, 'test row')}")
        levels.append(tested.rates[rates[0]].value or 0)
    if validated:
        value = f"{title_of(rates[0]).lower()} {style_of(rates[0])(validated.level)}"
        fared.append(f"{value} on its {rows(validated.n, 'validation row')}")
        levels.append(validated.level)
    return Uncovered(name, why, ", and ".join(fared), min(levels))
