"""What a search came to, in sentences that the report, the dashboard and the terminal share."""

from collections.abc import Iterator

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.wording import misleading_columns
from forsetiml.analyses.search.candidates import ValidatedGroup, eligible
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.analyses.search.validation import within
from forsetiml.metrics.assessment import GroupResult, Verdict
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import SMALL_GROUP, known_groups
from forsetiml.metrics.wording import count, listed, named, number, percent, rows, with_interval
from forsetiml.present.assessment_tables import style_of, title_of
from forsetiml.present.report import Finding
from forsetiml.present.uncovered import UNKNOWN, Uncovered, how_they_fared, rate_span


def search_title(spec: SearchSpec) -> str:
    subject = spec.roles.by_groups(spec.roles.target)
    return f"{title_of(spec.notion)} within {spec.max_gap:g}: {subject}"


def approval_rate(run: Run) -> float | None:
    counts = run.confusion
    return (counts.true_positives + counts.false_positives) / run.test_rows if counts else None


def search_findings(outcome: SearchOutcome) -> list[Finding]:
    if outcome.chosen and outcome.baseline:
        found = list(_of_choice(outcome, outcome.chosen, outcome.baseline))
    elif outcome.complete and outcome.chosen_number is None:
        found = [_note("none_meets_limit", _why_none(outcome), "limit")]
    else:
        return []
    plan = outcome.plan
    notes = list(plan.notes)
    if failed := sum(one.standing == "failed" for one in outcome.candidates):
        notes.append(f"{failed} of the candidates could not be fitted.")
    return [
        *found,
        *(_note("candidates", text, "columns") for text in notes),
        *misleading_columns(plan),
        *(_cautions(plan.spec, outcome.chosen) if outcome.chosen else ()),
    ]


def _cautions(spec: SearchSpec, chosen: Run) -> Iterator[Finding]:
    setting = f" That is the method's own setting; the search's limit is {spec.max_gap:g}."
    for each in chosen.findings:
        if each.code not in chosen.flags:
            text = each.text + setting * (each.code == "missed_limit")
            yield each.model_copy(update={"text": text})


def _note(code: str, text: str, topic: str = "") -> Finding:
    return Finding(code=code, topic=topic or code, text=text)


def _demand(spec: SearchSpec) -> str:
    return (
        f"keeps the {title_of(spec.notion).lower()} gap within {spec.max_gap:g}"
        + (f" with {spec.confidence * 100:g}% confidence" if spec.confidence else "")
        + (" at the baseline's approval rate" if spec.hold_approval_rate else "")
    )


def _why_none(outcome: SearchOutcome) -> str:
    spec = outcome.plan.spec
    sentences = [f"None of the {len(outcome.candidates)} candidates {_demand(spec)}."]
    nearest = min(eligible(outcome.candidates), key=lambda one: one.held_gap(spec), default=None)
    if nearest is None:
        sentences.append("None has both a gap that can be measured and decisions worth using.")
    else:
        sentences.append(
            f"The nearest, {numbered_title(nearest)}, has a gap of {number(nearest.gap or 0)} "
            "on validation rows."
        )
    if spec.confidence and nearest and nearest.gap_bound is not None:
        sentences.append(
            f"With this many rows, the tightest limit that it can promise is "
            f"{number(nearest.gap_bound)}."
        )
    remedies = ["a wider limit", "a larger budget"]
    remedies += ["a lower confidence"] * bool(spec.confidence)
    remedies += ["a free approval rate"] * spec.hold_approval_rate
    remedies += ["ruling out less"] * bool(spec.avoid)
    return " ".join([*sentences, f"Try {', '.join(remedies[:-1])} or {remedies[-1]}."])


def _of_choice(outcome: SearchOutcome, chosen: Run, baseline: Run) -> Iterator[Finding]:
    spec = outcome.plan.spec
    yield _note("choice", _why_chosen(outcome))
    yield _confirmation(outcome, chosen.gap(spec.notion))
    if outcome.uncovered:
        yield _coverage(outcome, chosen)
    judged = chosen.notions.get(spec.notion)
    if judged and judged.pooling_hides:
        text = f"The limit is on the pooled groups only. {judged.pooling_hides}"
        yield Finding(code="pooling_hides", topic="coverage", level="disparity", text=text)
    if chosen.id != baseline.id:
        yield _note("cost", _against_baseline(spec, chosen, baseline))
    cautions = list(chosen.flag_reasons.values())
    if chosen.needs_group_at_decision:
        cautions.append("It needs each person's group to decide, which the law may forbid.")
    variants = [step.parameters.get("variant") for step in chosen.steps]
    if chosen.infers_group or "inferred" in variants:
        cautions.append(
            "It decides by a guess at each person's group, which the law may treat as using the "
            "group."
        )
    if chosen.randomizes:
        cautions.append("It decides some people by chance.")
    if chosen.needs_identifier:
        cautions.append(f"New rows need {named(chosen.needs_identifier)}, which sets the draw.")
    if cautions:
        yield _note("deployment", " ".join(cautions))
    others = [
        title_of(notion).lower()
        for notion, judged in chosen.notions.items()
        if judged.verdict == "disparity"
        and notion in baseline.notions
        and (judged.gap.low or 0) > (baseline.notions[notion].gap.high or 1)
    ]
    if others:
        text = f"Other gaps are clearly wider than the baseline's: {', '.join(others)}."
        yield Finding(code="other_gaps", topic="others", level="disparity", text=text)


def _why_chosen(outcome: SearchOutcome) -> str:
    spec = outcome.plan.spec
    meeting = [one for one in outcome.candidates if one.standing == "meets_limit"]
    chosen = outcome.chosen_candidate()
    best = max([chosen, *meeting], key=lambda one: one.worth(0.0))
    sentences = [
        f"Of the {len(outcome.candidates)} candidates, {numbered_title(best)} is the most accurate "
        f"that {_demand(spec)} on validation rows."
    ]
    if best is not chosen:
        sentences.append(
            f"{numbered_title(chosen)} was chosen, since it is within one standard error of that "
            "accuracy and more likely to keep the limit on new rows."
        )
    if chosen.gap_bound and not within(chosen.gap_bound, spec.max_gap):
        sentences.append(
            f"For new rows, {spec.bound_confidence * 100:g}% confidence supports no limit under "
            f"{number(chosen.gap_bound)}."
        )
    return " ".join(sentences)


def _confirmation(outcome: SearchOutcome, gap: Estimate) -> Finding:
    spec = outcome.plan.spec
    level: Verdict = "inconclusive"
    if gap.value is None:
        meaning = f"the limit is not confirmed. {gap.reason}"
    elif gap.high is not None and gap.high <= spec.max_gap:
        meaning = "within the limit."
        level = "inconclusive" if known_groups(outcome.uncovered).any() else "within_tolerance"
    elif outcome.limit_kept:
        meaning = "within the limit, though not beyond doubt."
    elif gap.low is not None and gap.low > spec.max_gap:
        level = "disparity"
        meaning = "over the limit, by more than chance explains. Do not rely on it."
    else:
        advice = "" if spec.confidence else " Ask for a confidence to leave a wider margin."
        meaning = f"over the limit, by no more than chance explains.{advice}"
    if outcome.uncovered:
        meaning += f" The limit does not cover {listed(outcome.uncovered)}."
    text = (
        f"On the {count(outcome.plan.test_rows)} test rows, which took no part in the choice, "
        f"its gap is {with_interval(gap, number)}: {meaning}"
    )
    return Finding(code="limit", topic="limit", level=level, text=text)


def _against_baseline(spec: SearchSpec, chosen: Run, baseline: Run) -> str:
    pairs = [
        ("the gap", [run.gap(spec.notion).value for run in (baseline, chosen)], number),
        (
            "accuracy" if spec.quality == "accuracy" else title_of(spec.quality),
            [run.utility[spec.quality].value for run in (baseline, chosen)],
            style_of(spec.quality),
        ),
        ("the approval rate", [approval_rate(run) for run in (baseline, chosen)], percent),
    ]
    changes = [
        f"{name} goes from {style(before)} to {style(after)}"
        for name, (before, after), style in pairs
        if before is not None and after is not None
    ]
    return f"Against the baseline on the same rows, {'; '.join(changes)}."


def _coverage(outcome: SearchOutcome, chosen: Run) -> Finding:
    """For a search that has uncovered groups."""
    spec = outcome.plan.spec
    tested = {group.name: group for group in chosen.groups}
    validated = {group.name: group for group in outcome.chosen_candidate().groups}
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
