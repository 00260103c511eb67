"""Where and since when? The segments, stages and periods that stand out."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from forsetiml.analyses.audit import slices
from forsetiml.analyses.audit.parts.segments import PooledComparison
from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import Behind, Placed
from forsetiml.analyses.review.answers import Answer, is_rare, shown
from forsetiml.analyses.review.evidence import comparison_table, measure_of
from forsetiml.analyses.review.problem import evidence_id
from forsetiml.analyses.review.words import Words, sentence
from forsetiml.metrics.intervals import FALSE_ALARM
from forsetiml.metrics.reference import GroupComparison
from forsetiml.metrics.wording import listed, named
from forsetiml.present.report import Axis, Block, Line, LineChart, Paragraph, Section

_NO_VIEWS = (
    "No column of jobs, branches, stages or dates was named, so the review cannot say where or "
    "since when."
)
_MOST_LISTED = 120
_MOST_LINES = 7


class Place(NamedTuple):
    """What one view says of one protected column."""

    column: str
    view: str
    text: str
    standing_out: str = ""
    """The segment, stage or period to look at first, if one is worse than the others."""
    is_disparity: bool = False


def places_of(audit: Audit, answers: Sequence[Answer]) -> list[Place]:
    audits, words = audit.each(), Words(audit)
    return [
        place
        for answer in answers
        for look in (_segments, _stages, _periods, _unasked)
        for place in look(words, audits[answer.column], answer)
    ]


def _disparities(
    words: Words, audit: Audit, rows: Sequence[Placed], answer: Answer
) -> list[Placed]:
    """Where all the rows show none, one place must stand out among all that the page looks at."""
    found = [row for row in slices.disparities(rows) if shown(audit, row[1])]
    if answer.verdict == "disparity":
        return found
    return [row for row in found if is_rare(row[1].p_value, len(rows) * words.columns)]


def _is_about(answer: Answer, *groups: str) -> bool:
    return set(groups) == {answer.group, answer.reference}


def _segments(words: Words, audit: Audit, answer: Answer) -> Iterator[Place]:
    if not audit.segments:
        return
    column, within = answer.column, listed(audit.spec.within)
    pooled: list[PooledComparison] = audit.segments.pooled
    single = _disparities(words, audit, slices.placed(audit.segments.rows), answer)
    own = next((each for each in pooled if _is_about(answer, each.group, each.reference)), None)
    if answer.verdict != "disparity":
        hidden = (
            e
            for e in pooled
            if e.verdict == "disparity" and is_rare(e.p_value, len(pooled) * words.columns)
        )
        if found := next(hidden, None):
            text = f"Taking all rows together hides a gap. {_within(words, found, within)}"
            yield Place(column, "segments", text, is_disparity=True)
    elif own and own.pattern in ("reverses", "explains"):
        text = (
            f"The gap comes from how the groups are spread over {within}. "
            f"{_within(words, own, within)} Who ends up where can itself be unequal."
        )
        yield Place(column, "segments", text)
    elif not own or own.homogeneity_p is None or own.homogeneity_p >= FALSE_ALARM or not single:
        yield Place(column, "segments", f"No single {within} stands out from the others.")
        return
    if single:
        name, worst = single[0]
        behind = Behind.of(worst)
        turned = answer.verdict == "disparity" and behind.other == answer.group
        text = f"In {named(name)}{' it is the other way round:' if turned else ','} "
        text += f"{words.rates(column, behind)}."
        if others := [each for each in dict.fromkeys(n for n, _ in single) if each != name]:
            text += f" There is also a disparity in {listed(others)}."
        yield Place(column, "segments", text, name, True)


def _within(words: Words, found: PooledComparison, within: str) -> str:
    gap, opening = found.difference, f"Compared within each {within},"
    if (gap.low or 0) <= 0 <= (gap.high or 0):
        return f"{opening} there is no clear gap."
    behind, ahead = (found.group, found.reference)[:: 1 if (gap.value or 0) < 0 else -1]
    return (
        f"{opening} {words.group(found.column, behind)} is {words.size(abs(gap.value or 0))} "
        f"behind {words.group(found.column, ahead)}."
    )


def _unasked(words: Words, audit: Audit, answer: Answer) -> Iterator[Place]:
    """The audit also looks within the columns that nobody named."""
    hiding = (
        each for each in audit.suggested if each.misleads and is_rare(each.p_value, words.columns)
    )
    if answer.verdict == "disparity" or not (view := next(hiding, None)):
        return
    text = (
        f"Taking all rows together hides a gap. {_within(words, view.pooled, named(view.column))}"
    )
    if view.worst and view.pooled.verdict != "disparity" and shown(audit, view.worst):
        rates = words.rates(answer.column, Behind.of(view.worst))
        text = f"Where {named(view.column)} is {named(str(view.name))}, {rates}."
    text += f" To see more, review again within {named(view.column)}."
    yield Place(answer.column, "groups", text, is_disparity=True)


def worst_stage(audit: Audit, answer: Answer) -> str | None:
    """Where the answer's group loses most of its chances against the other."""
    rows = slices.worst_first(slices.placed(audit.stages.rows)) if audit.stages else []
    sides = [(name, Behind.of(found)) for name, found in rows]
    ratios = {
        name: each.rate / each.other_rate
        for name, each in sides
        if (each.group, each.other) == (answer.group, answer.reference) and each.other_rate
    }
    return min(ratios, key=ratios.__getitem__, default=None)


def _stages(words: Words, audit: Audit, answer: Answer) -> Iterator[Place]:
    if not audit.stages:
        return
    worst: dict[str, Behind] = {}
    for name, found in _disparities(words, audit, slices.placed(audit.stages.rows), answer):
        worst.setdefault(name, Behind.of(found))
    told = [
        sentence(f"at the stage {named(name)}, {words.rates(answer.column, found)}")
        for name, found in worst.items()
    ]
    if told:
        yield Place(answer.column, "stages", " ".join(told), next(iter(worst)), True)
    elif answer.verdict == "disparity":
        yield Place(answer.column, "stages", "No single stage has a clear gap: small ones add up.")


def _periods(words: Words, audit: Audit, answer: Answer) -> Iterator[Place]:
    if not audit.periods:
        return
    rows, every = audit.periods.rows, audit.spec.every
    alerted = [(each.name, found) for each in rows if each.alert and (found := each.alerted())]
    if answer.verdict != "disparity":
        tests = len(slices.placed(rows)) * words.columns
        alerted = [row for row in alerted if is_rare(row[1].p_value, tests)]
    if not alerted:
        if answer.verdict == "disparity":
            yield Place(answer.column, "periods", f"No single {every} stands out from the others.")
        return
    name, found = alerted[0]
    if _was_there_before(audit, name, found):
        text = f"The gap is not new. It goes back to the first {every}s, from {rows[0].name} on."
        yield Place(answer.column, "periods", text, is_disparity=True)
        return
    text = (
        f"The gap opened by {name}. In that {every}, "
        f"{words.rates(answer.column, Behind.of(found))}."
    )
    if (last := alerted[-1][0]) != name:
        text += f" It was last clear in {last}."
    yield Place(answer.column, "periods", text, name, True)


def _was_there_before(audit: Audit, period: str, found: GroupComparison) -> bool:
    """An alert gathers evidence, so a steady gap raises its first one late."""
    earlier = takewhile(lambda each: each.name != period, audit.periods.rows)
    gaps = [
        (each.difference.value, each.n * each.reference_n / (each.n + each.reference_n))
        for _, each in slices.placed(earlier)
        if each.group == found.group and each.difference.value is not None
    ]
    if not gaps:
        return True
    before = sum(gap * weight for gap, weight in gaps) / sum(weight for _, weight in gaps)
    # The period that raises the alert is chosen for its gap, so its least likely size is taken.
    least = min(abs(found.difference.low or 0), abs(found.difference.high or 0))
    return before * (found.difference.value or 0) > 0 and abs(before) >= least / 2


def where_blocks(audit: Audit, places: Sequence[Place]) -> Iterator[Block]:
    spec = audit.spec
    for column, own in groupby(places, lambda each: each.column):
        for at, each in enumerate(own):
            evidence = evidence_id(audit, column, each.view)
            yield Paragraph(each.text, "" if at else f"{column}:", evidence=evidence)
    looked = [
        *map(named, spec.within),
        *["stage"] * bool(spec.stage),
        *[spec.every] * bool(spec.time),
    ]
    if not looked:
        yield Paragraph(_NO_VIEWS)
    elif not places:
        yield Paragraph(f"No single {' or '.join(looked)} stands out.", evidence=_first_view(audit))


def _first_view(audit: Audit) -> str:
    view = "segments" if audit.spec.within else "stages" if audit.spec.stage else "periods"
    return evidence_id(audit, next(iter(audit.each())), view)


def place_evidence(audit: Audit, places: Sequence[Place]) -> Iterator[Section]:
    """Of the views that the page speaks of. The audit has them all."""
    wanted = {evidence_id(audit, each.column, each.view) for each in places} or {_first_view(audit)}
    for column, own in audit.each().items():
        labels = {
            "segments": " and ".join(own.spec.within),
            "stages": "Stage",
            "periods": own.spec.every.capitalize(),
        }
        for view, label in labels.items():
            if (found := getattr(own, view)) and (
                id_ := evidence_id(audit, column, view)
            ) in wanted:
                rows = slices.placed(found.rows)
                title = f"Each {label if view == 'segments' else label.lower()}"
                if len(rows) > _MOST_LISTED:
                    title = f"The {_MOST_LISTED} most serious of {len(rows):,} comparisons"
                    rows = slices.worst_first(rows)[:_MOST_LISTED]
                blocks: list[Block] = [_trend(own)] if view == "periods" else []
                blocks.append(comparison_table(own, title, rows, label))
                yield Section(
                    f"The gap by {column}, for each "
                    f"{label if view == 'segments' else label.lower()}",
                    blocks,
                    id_,
                )


def _trend(audit: Audit) -> LineChart:
    rows, (measure, unit) = audit.periods.rows, measure_of(audit)
    lines: dict[str, dict[int, float]] = {}
    for at, period in enumerate(rows):
        for each in (each for each in period.comparisons if shown(audit, each)):
            for group, rate in ((each.reference, each.reference_rate), (each.group, each.rate)):
                lines.setdefault(group, {})[at] = rate.value or 0
    across = Axis(audit.spec.every.capitalize(), "exact", labels=[each.name for each in rows])
    drawn = [Line(group, list(points.items())) for group, points in lines.items()]
    return LineChart(
        f"{measure}, by {audit.spec.every}", across, Axis(measure, unit, [0]), drawn[:_MOST_LINES]
    )
