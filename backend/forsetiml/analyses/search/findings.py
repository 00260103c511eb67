"""What a search came to, in sentences that the report, the dashboard and the terminal share."""

from collections.abc import Iterator

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.wording import misleading_columns
from forsetiml.analyses.search.alternatives import other_alternatives, trade_findings
from forsetiml.analyses.search.coverage import coverage_finding
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.analyses.search.spec import SearchSpec
from forsetiml.metrics.assessment import Verdict
from forsetiml.metrics.grouping import known_groups
from forsetiml.metrics.wording import count, listed, named, number, with_interval
from forsetiml.present.assessment_tables import title_of
from forsetiml.present.report import Finding


def search_title(spec: SearchSpec) -> str:
    subject = spec.roles.by_groups(spec.roles.target)
    if spec.min_ratio:
        return f"Impact ratio from {spec.min_ratio:g}: {subject}"
    return f"{title_of(spec.notion)} within {spec.max_gap:g}: {subject}"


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
        *other_alternatives(outcome),
        *(_note("candidates", text, "columns") for text in notes),
        *misleading_columns(plan),
        *(_cautions(outcome, outcome.chosen) if outcome.chosen else ()),
    ]


def _cautions(outcome: SearchOutcome, chosen: Run) -> Iterator[Finding]:
    setting = f" That is the method's own setting; the search's limit is {outcome.limit.value:g}."
    for each in chosen.findings:
        if each.code not in chosen.flags:
            text = each.text + setting * (each.code == "missed_limit")
            yield each.model_copy(update={"text": text})


def _note(code: str, text: str, topic: str = "") -> Finding:
    return Finding(code=code, topic=topic or code, text=text)


def _demand(outcome: SearchOutcome) -> str:
    spec = outcome.plan.spec
    return (
        f"keeps the {outcome.limit.demand}"
        + (f" with {spec.confidence * 100:g}% confidence" if spec.confidence else "")
        + (f" at {outcome.rival}'s approval rate" if spec.hold_approval_rate else "")
    )


def _why_none(outcome: SearchOutcome) -> str:
    spec, limit = outcome.plan.spec, outcome.limit
    sentences = [f"None of the {len(outcome.candidates)} candidates {_demand(outcome)}."]
    if outcome.nearest_number is None:
        sentences.append("None has both a gap that can be measured and decisions worth using.")
    else:
        nearest = outcome.candidate(outcome.nearest_number)
        sentences.append(
            f"The nearest, {numbered_title(nearest)}, has {limit.of_size(nearest.disparity)} "
            "on validation rows."
        )
        if spec.confidence and nearest.disparity_bound is not None:
            sentences.append(
                f"With this many rows, the tightest limit that it can promise is "
                f"{number(limit.mirrored(nearest.disparity_bound))}."
            )
    remedies = ["a wider limit", "a larger budget"]
    remedies += ["a lower confidence"] * bool(spec.confidence)
    remedies += ["a free approval rate"] * bool(spec.hold_approval_rate)
    remedies += ["ruling out less"] * bool(spec.avoid)
    return " ".join([*sentences, f"Try {', '.join(remedies[:-1])} or {remedies[-1]}."])


def _of_choice(outcome: SearchOutcome, chosen: Run, baseline: Run) -> Iterator[Finding]:
    spec = outcome.plan.spec
    yield _note("choice", _why_chosen(outcome))
    yield _confirmation(outcome, chosen)
    if outcome.uncovered:
        yield coverage_finding(outcome, chosen)
    judged = chosen.notions.get(spec.notion)
    if judged and judged.pooling_hides:
        text = f"The limit is on the pooled groups only. {judged.pooling_hides}"
        yield Finding(code="pooling_hides", topic="coverage", level="disparity", text=text)
    yield from trade_findings(outcome, chosen)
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
    spec, limit, measure = outcome.plan.spec, outcome.limit, outcome.measure
    meeting = [one for one in outcome.candidates if one.standing == "meets_limit"]
    chosen = outcome.candidate(outcome.chosen_number)
    best = max([chosen, *meeting], key=lambda one: one.merit())
    sentences = [
        f"Of the {len(outcome.candidates)} candidates, {numbered_title(best)} is the "
        f"{measure.best} that {_demand(outcome)} on validation rows."
    ]
    if best is not chosen:
        sentences.append(
            f"{numbered_title(chosen)} was chosen, since it is within one standard error of that "
            f"{measure.noun} and more likely to keep the limit on new rows."
        )
    if (bound := chosen.disparity_bound) and not limit.keeps(bound):
        sentences.append(
            f"For new rows, {spec.bound_confidence * 100:g}% confidence supports no limit "
            f"{'over' if limit.on_ratio else 'under'} {number(limit.mirrored(bound))}."
        )
    return " ".join(sentences)


def _confirmation(outcome: SearchOutcome, chosen: Run) -> Finding:
    limit = outcome.limit
    found, (_, least, most) = limit.estimate(chosen), limit.disparity(chosen)
    broken = f"{'under' if limit.on_ratio else 'over'} the limit"
    level: Verdict = "inconclusive"
    if found.value is None:
        meaning = f"the limit is not confirmed. {found.reason}"
    elif limit.keeps(most):
        meaning = "within the limit."
        level = "inconclusive" if known_groups(outcome.uncovered).any() else "within_tolerance"
    elif outcome.limit_kept:
        meaning = "within the limit, though not beyond doubt."
    elif least is not None and not limit.keeps(least):
        level = "disparity"
        meaning = f"{broken}, by more than chance explains. Do not rely on it."
    else:
        asked = outcome.plan.spec.confidence
        advice = "" if asked else " Ask for a confidence to leave a wider margin."
        meaning = f"{broken}, by no more than chance explains.{advice}"
    if outcome.uncovered:
        meaning += f" The limit does not cover {listed(outcome.uncovered)}."
    text = (
        f"On the {count(outcome.plan.test_rows)} test rows, which took no part in the choice, "
        f"its {limit.noun} is {with_interval(found, number)}: {meaning}"
    )
    return Finding(code="limit", topic="limit", level=level, text=text)
