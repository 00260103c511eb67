"""The recommendation in words, and what the law may have to say about the runs."""

from collections.abc import Iterable, Iterator, Mapping

from forsetiml.analyses.experiment.cautions import caution
from forsetiml.analyses.experiment.recommendation import Contender, Obstacle, Recommendation
from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import Style, interval, joined, listed, number, points, written
from forsetiml.present.assessment_tables import title_of
from forsetiml.present.report import Block, Finding, Paragraph

_UNLAWFUL = "That is unlawful in some settings, such as US employment tests and US lending."
_WHY_NOT: dict[Obstacle, tuple[str, str]] = {
    "ruled_out": ("has a drawback that you ruled out", "have drawbacks that you ruled out"),
    "degenerate": ("is degenerate", "are degenerate"),
    "leveling_down": ("only makes a group worse off", "only make a group worse off"),
    "not_narrower": ("does not narrow it beyond noise", "do not narrow it beyond noise"),
}


def recommendation_lead(
    found: Recommendation, spec: ExperimentSpec, runs: Mapping[str, Run]
) -> list[Block]:
    """One sentence, and under it what qualifies it. `runs` are by title, the baseline first."""
    if not found.contenders:
        return []
    titles = {run.id: title for title, run in runs.items()}
    gap = f"the {title_of(found.measure).lower()} gap"
    if not (chosen := found.chosen):
        before = next(iter(runs.values())).leading.notions.get(found.measure)
        if before and before.verdict == "within_tolerance":
            text = f"Without any, {gap} is within tolerance already."
            return [Paragraph(text, lead="No mitigation is needed.")]
        text = f"For {gap}, {joined(list(_reasons(found, titles, _WHY_NOT)))}."
        return [Paragraph(text, lead="No run is recommended.")]
    text = (
        f"It narrows {gap} beyond noise, from {written(chosen.was.value, number)} to "
        f"{_reached(chosen.gap)}, {_cost(found, chosen)}"
    )
    if len(found.eligible) > 1 and not _cheaper(found):
        text += ", and no other run that qualifies costs less"
    notes = " ".join(_qualifications(found, chosen, spec, titles))
    return [
        Paragraph(f"{text}.", lead=f"Use {titles[chosen.run.id]}."),
        *([Paragraph(notes, aside=True)] if notes else []),
    ]


def treated_by_group(runs: Mapping[str, Run]) -> Iterator[Finding]:
    """`runs` are by title."""
    knowing = [title for title, run in runs.items() if run.needs_group_at_decision]
    guessing = [t for t, run in runs.items() if run.infers_group and t not in knowing]
    said = [
        f"{listed(titles)} {'treats' if len(titles) == 1 else 'treat'} people by {what}."
        for titles, what in ((knowing, "their group"), (guessing, "a guess of their group"))
        if titles
    ]
    if said:
        yield caution("treats_by_group", " ".join([*said, _UNLAWFUL]), "law")


def _by_group(run: Run) -> bool:
    return run.needs_group_at_decision or run.infers_group


def _cheaper(found: Recommendation) -> list[Contender]:
    """The eligible runs that cost less than the chosen one, and were passed over."""
    chosen, *others = found.eligible
    return sorted(
        (each for each in others if each.rank[-1] < chosen.rank[-1]), key=lambda c: c.rank
    )


def _reached(gap: Estimate) -> str:
    """Without the value itself, which flatters a run that was tuned or picked for it."""
    if gap.low is None or gap.high is None:
        return written(gap.value, number)
    most = number(gap.high)
    return f"between {number(gap.low)} and {most}" if gap.low > 0 else f"at most {most}"


def _ranged(estimate: Estimate, style: Style) -> str:
    span = interval(estimate, style)
    return written(estimate.value, style) + (f" ({span})" if span else "")


def _cost(found: Recommendation, one: Contender) -> str:
    style = points if found.quality == "accuracy" else number
    quality = "accuracy" if found.quality == "accuracy" else title_of(found.quality)
    return f"with a change in {quality} of {_ranged(one.quality_change, style)}"


def _qualifications(
    found: Recommendation, chosen: Contender, spec: ExperimentSpec, titles: Mapping[str, str]
) -> Iterator[str]:
    def offer(one: Contender) -> str:
        return f"{titles[one.run.id]} narrows it to {_reached(one.gap)}, {_cost(found, one)}."

    if chosen.verdict == "disparity":
        yield "A disparity remains."
    elif notion := chosen.run.leading.notions.get(found.measure):
        most = spec.tolerances.gap * notion.scale
        if notion.verdict != "within_tolerance":
            yield "The rows are too few to show that what remains is within tolerance."
        elif (chosen.gap.high or 0) <= most:
            yield "What remains is within tolerance."
        else:
            yield "On its own it is within tolerance; as the pick of several it may be just over."
    if chosen.decides_batch:
        yield "It decides only whole files, and no person alone."
    if _by_group(chosen.run):
        guess = "" if chosen.run.needs_group_at_decision else "a guess of "
        yield f"It treats people by {guess}their group. {_UNLAWFUL}"
        if blind := next((each for each in found.eligible if not _by_group(each.run)), None):
            yield f"Without the group, {offer(blind)}"
    for cheaper in _cheaper(found)[:1]:
        why = (
            "decides only whole files"
            if cheaper.decides_batch
            else "is not shown to be within tolerance"
        )
        why = "leaves a disparity" if cheaper.verdict == "disparity" else why
        yield f"{titles[cheaper.run.id]} costs less, but {why}."
    if barred := [each for each in found.contenders if each.broken]:
        drawbacks = dict.fromkeys(title.lower() for each in barred for title in each.broken)
        names = listed([titles[each.run.id] for each in barred])
        yield f"Your limitations ({', '.join(drawbacks)}) rule out {names}."
    yield from (f"{each}." for each in _reasons(found, titles, ("degenerate", "leveling_down")))
    if found.compared > 1:
        yield (
            f"These ranges are wider than the table's: they hold for the {found.compared} compared "
            "runs at once, so that picking one does not flatter it."
        )


def _reasons(
    found: Recommendation, titles: Mapping[str, str], obstacles: Iterable[Obstacle]
) -> Iterator[str]:
    for obstacle in obstacles:
        one, several = _WHY_NOT[obstacle]
        if names := [titles[c.run.id] for c in found.contenders if c.obstacle == obstacle]:
            yield f"{listed(names)} {one if len(names) == 1 else several}"
