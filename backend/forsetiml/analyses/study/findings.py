"""What a study found, in sentences. Only a marked change is stated as a fact."""

from collections.abc import Iterable, Iterator, Sequence

from forsetiml.analyses.experiment.cautions import missed_limit
from forsetiml.analyses.experiment.flags import DEGENERATE
from forsetiml.analyses.study.results import StudyArm, StudyResult
from forsetiml.analyses.study.spec import BEST, CRITERIA, Criterion, StudySpec
from forsetiml.metrics.confusion import NOTION_RATES
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.grouping import headline_groups
from forsetiml.metrics.rates import undefined_with
from forsetiml.metrics.wording import (
    interval,
    lacking,
    listed,
    named,
    number,
    percent,
    points,
    rows,
    with_interval,
    written,
)
from forsetiml.present.report import Finding
from forsetiml.present.uncovered import UNKNOWN, Uncovered, how_they_fared, rate_span

# On many rows, a change too small to matter is still significant.
_SLIGHT = 0.01


def study_findings(spec: StudySpec, result: StudyResult) -> list[Finding]:
    if not result.arms:
        return []
    baseline = result.arms[0]
    found = [_about("baseline", baseline.title, _of_baseline(spec, result))]
    for arm in result.arms[1:]:
        found.append(_about("arm", arm.title, _of_arm(arm, baseline)))
        found += [each.about(arm.title) for limit in arm.limits for each in missed_limit(limit)]
    for each in (*result.plan.refused, *result.left_out):
        found.append(_about("left_out", each.title, ["Left out of the study.", each.reason]))
    return found


def _about(code: str, title: str, sentences: Iterable[str]) -> Finding:
    return Finding(code=code, title=title, text=" ".join(sentences))


def _gap(estimate: Estimate) -> str:
    return written(estimate.value, number)


def _of_baseline(spec: StudySpec, result: StudyResult) -> Iterator[str]:
    arm, learner, count = result.arms[0], result.chosen().title, len(result.candidates)
    if count > 1 and spec.baseline == BEST:
        yield f"{learner} did best of {count} learners in cross-validation."
    else:
        yield f"{learner} was chosen as the learner."
    if (accuracy := arm.utility["balanced_accuracy"].value) is not None:
        yield f"Its balanced accuracy on the test rows is {percent(accuracy)}."
    gaps = [f"{name} {_gap(arm.gaps[notion])}" for name, notion in CRITERIA.items()]
    yield f"Its gaps between groups are: {', '.join(gaps)}."
    if noise := [name for name, notion in CRITERIA.items() if arm.gaps[notion].low == 0]:
        yield f"Chance alone could explain the gap in {' and in '.join(noise)}."
    if arm.flags:
        yield DEGENERATE
    yield from _outside_the_gaps(arm)
    if result.plan.untested:
        yield lacking(result.plan.untested, "no test rows, and so no part in any result")


def _uncovered(arm: StudyArm) -> list[Uncovered]:
    compared = headline_groups([each.name for each in arm.groups], [each.n for each in arm.groups])
    found = []
    for group, counts in zip(arm.groups, compared, strict=True):
        undefined = [name for name, rate in group.rates.items() if rate.mean.value is None]
        gaps = [name for name, notion in CRITERIA.items() if {*NOTION_RATES[notion]} & {*undefined}]
        if group.unknown:
            why = f"{UNKNOWN}, so in no gap"
        elif group.small and not counts:
            why = "too few test rows to count in any gap"
        elif undefined:
            lacks = " and ".join(dict.fromkeys(map(undefined_with, undefined)))
            why = f"{lacks}, so not fully in the gap of {' or '.join(gaps)}"
        else:
            continue
        rate, on = group.rates["selection_rate"].mean, rows(group.n, "test row")
        fared = f"selection rate {with_interval(rate, percent)} on its {on}"
        found.append(Uncovered(group.name, why, fared, rate.value or 0))
    return found


def _outside_the_gaps(arm: StudyArm, told: Sequence[Uncovered] = ()) -> Iterator[str]:
    """Briefly, where the same groups are left out as were `told` of, for the same reasons."""
    if not (outside := _uncovered(arm)):
        return
    if [(one.name, one.why) for one in outside] == [(one.name, one.why) for one in told]:
        rates = ", ".join(f"{percent(one.level)} for {named(one.name)}" for one in outside)
        yield f"Outside the gaps, the selection rate is {rates}."
    else:
        yield f"The gaps do not cover every group. {how_they_fared(outside)}"
    names = {one.name for one in outside}
    if inside := [
        group.rates["selection_rate"].mean.value or 0
        for group in arm.groups
        if group.name not in names
    ]:
        yield f"The covered groups have a {rate_span('selection_rate', inside)}."


def _of_arm(arm: StudyArm, baseline: StudyArm) -> Iterator[str]:
    if arm.flags:
        yield DEGENERATE
    if arm.criterion:
        yield _own_criterion(arm, baseline, arm.criterion)
    yield _cost(arm)
    others = [name for name in CRITERIA if name != arm.criterion]
    for name in others:
        move, span = _direction(arm, CRITERIA[name]), _from_to(arm, baseline, name)
        if move:
            verb = "hurts" if move > 0 else "also helps" if arm.criterion else "helps"
            degree = " slightly" if abs(move) < _SLIGHT else ""
            yield f"It {verb} {name}{degree}: that gap goes {span}."
        elif _leaning(arm, CRITERIA[name]) > 0:
            yield f"It may hurt {name}: that gap goes {span}."
    if all(_leaning(arm, CRITERIA[name]) <= 0 for name in others):
        yield "No harm to another criterion stands out from noise."
    yield from _who_is_affected(arm)
    yield from _outside_the_gaps(arm, _uncovered(baseline))
    if arm.needs_group_at_decision and not baseline.needs_group_at_decision:
        yield "It needs each person's group to decide."
    if arm.randomizes:
        yield "It decides some people by chance."


def _direction(arm: StudyArm, measure: str) -> float:
    """The change where it is marked, and otherwise 0."""
    change = arm.changes[measure]
    return (change.difference.value or 0) if change.mark else 0


def _leaning(arm: StudyArm, measure: str) -> float:
    """The change where it is marked or its interval excludes 0, and otherwise 0.

    A likely harm must not be passed over because it misses the corrected level.
    """
    change = arm.changes[measure].difference
    clear = (change.low or 0) > 0 or (change.high or 0) < 0
    return (change.value or 0) if clear else _direction(arm, measure)


def _from_to(arm: StudyArm, baseline: StudyArm, criterion: Criterion) -> str:
    notion = CRITERIA[criterion]
    return f"from {_gap(baseline.gaps[notion])} to {_gap(arm.gaps[notion])}"


def _own_criterion(arm: StudyArm, baseline: StudyArm, criterion: Criterion) -> str:
    notion, span = CRITERIA[criterion], _from_to(arm, baseline, criterion)
    move, before = _direction(arm, notion), baseline.gaps[notion].value
    if arm.changes[notion].difference.value is None:
        return f"Its effect on {criterion} cannot be measured: the gap goes {span}."
    if move < 0 and before:
        return f"It narrows the {criterion} gap {span}, by {-move / before:.0%}."
    if move > 0:
        return f"It aims at {criterion}, yet widens that gap {span}."
    if leaning := _leaning(arm, notion):
        verb = "widen" if leaning > 0 else "narrow"
        return f"It may {verb} the {criterion} gap {span}; more test rows would settle it."
    return f"The {criterion} gap goes {span}, a change that cannot be told from noise."


def _cost(arm: StudyArm) -> str:
    moved = []
    for name in ("balanced_accuracy", "accuracy"):
        if move := _leaning(arm, name):
            verb = "rise" if move > 0 else "fall"
            verb = f"{verb}s" if _direction(arm, name) else f"may {verb}"
            moved.append(f"{name.replace('_', ' ')} {verb} by {points(abs(move))}")
    if moved:
        return f"{', and '.join(moved).capitalize()}."
    span = interval(arm.changes["balanced_accuracy"].difference, points)
    return f"Balanced accuracy shows no clear change{f' ({span})' if span else ''}."


def _who_is_affected(arm: StudyArm) -> Iterator[str]:
    moves = {
        group.name: change.difference.value or 0
        for group in arm.groups
        if (change := group.rates["selection_rate"].against_baseline) and change.mark
    }
    parts = []
    for verb, sign in (("rise", 1), ("fall", -1)):
        names = [name for name, move in moves.items() if move * sign > 0]
        if len(names) == 1:
            parts.append(f"{verb} by {points(abs(moves[names[0]]))} for {named(names[0])}")
        elif names:
            parts.append(f"{verb} for {listed(names)}")
    if parts:
        yield f"Favorable decisions {' and '.join(parts)}."
