"""What next? The steps that the findings call for, the most useful first."""

import re
from collections.abc import Iterator, Sequence

from forsetiml.analyses.review import places, why
from forsetiml.analyses.review.answers import Answer
from forsetiml.analyses.review.found import (
    ALTERNATIVE,
    Found,
    can_search,
    causes_step,
    is_modelled,
    to_mitigate,
)
from forsetiml.analyses.review.problem import evidence_id
from forsetiml.analyses.review.words import Words
from forsetiml.analyses.search.outcome import SearchOutcome
from forsetiml.metrics.wording import count, joined, listed, named, percent, points
from forsetiml.schema import Result


class Action(Result):
    code: str
    """What kind of step it is, for programs."""
    text: str
    """Its first sentence says what to do."""
    evidence: str = ""
    """The id of the report's section that it rests on."""

    def sentences(self) -> tuple[str, str]:
        """The first, and the others. A full stop inside a quoted name ends none."""
        step, *rest = re.split(r"(?<=\.) (?![^“]*”)", self.text, maxsplit=1)
        return step, "".join(rest)


def actions_of(found: Found, answers: Sequence[Answer]) -> list[Action]:
    gaps = [each for each in answers if each.verdict == "disparity"]
    of_process = (action for each in gaps for action in _for_process(found, each, each is gaps[0]))
    actions = _each_once([*of_process, *_for_places(found, answers)])
    actions = [*_for_model(found), *actions, *_for_pay(found)]
    for answer in answers:
        if (
            answer.verdict != "disparity"
            and not found.pay
            and why.unjustified(found, answer.column)
        ):
            text = (
                "Have a sample of like cases read again. The reasons that you accept leave a gap "
                f"by {named(answer.column)}."
            )
            actions.append(
                Action(
                    code="decisions", text=text, evidence=evidence_id(found.audit, answer.column)
                )
            )
    if any(each.verdict == "inconclusive" for each in answers) and not actions:
        text = (
            "Look again with more rows. Add earlier decisions, or wait for new ones: nothing here "
            "calls for a change, but a small gap could still be hidden."
        )
        actions.append(Action(code="more_rows", text=text))
    if not actions and not found.unfinished:
        text = "Review again when there are new decisions. Nothing here calls for a change."
        actions.append(Action(code="repeat", text=text))
    return actions


def _each_once(actions: Sequence[Action]) -> list[Action]:
    """A step that several gaps call for stands once, with all its reasons."""
    by_step: dict[str, Action] = {}
    for action in actions:
        step, reason = action.sentences()
        if (first := by_step.setdefault(step, action)) is not action:
            by_step[step] = first.model_copy(update={"text": f"{first.text} {reason}"})
    return list(by_step.values())


def _for_process(found: Found, answer: Answer, is_worst: bool) -> Iterator[Action]:
    audit, words = found.audit, Words(found.audit)
    behind, ahead = words.pair(answer)
    if stage := places.worst_stage(audit.each()[answer.column], answer):
        text = f"Review the stage {named(stage)}. That is where {behind} falls furthest behind."
        yield Action(code="stage", text=text, evidence=evidence_id(audit, answer.column, "stages"))
    if causes_step(answer.column) in found.unfinished:
        return
    evidence = evidence_id(audit, answer.column, "why")
    gap = found.causes[answer.column].gap
    parts = why.leading_parts(gap) if gap else []
    accepted = audit.spec.roles.legitimate
    for part in [each for each in parts if each.column not in accepted][: 2 if is_worst else 1]:
        assert gap is not None
        share = min((part.gap.value or 0) / (gap.raw.value or 1), 1)
        people = (
            ""
            if stage or not answer.shortfall
            else f", or about {words.headcount(share * answer.shortfall)}"
        )
        text = (
            f"Review the part that {named(part.column)} plays. It carries "
            f"{why.share_of(part.gap, gap)} of the gap between {behind} and {ahead}{people}."
        )
        if part is parts[0] and is_worst:
            text += (
                " Ask whether the decision needs it, and whether both groups have the same "
                "chance at it."
            )
        yield Action(code="column", text=text, evidence=evidence)
    if is_modelled(found.spec) or found.pay or (parts and gap and not why.remains(gap)):
        return
    reason = (
        f"The table's columns leave {why.share_of(gap.adjusted, gap)} of the gap unexplained."
        if gap and why.remains(gap)
        else "The table does not show where the gap comes from."
    )
    text = (
        f"Have a sample of the decisions about {behind} read again. {reason} A second reader who "
        "cannot see the group, and who works from written criteria, can tell whether like cases "
        "were treated alike."
    )
    yield Action(code="decisions", text=text, evidence=evidence)


def _for_places(found: Found, answers: Sequence[Answer]) -> Iterator[Action]:
    gaps = {each.column for each in answers if each.verdict == "disparity"}
    for column, view, _, name, is_disparity in places.places_of(found.audit, answers):
        if column not in gaps and is_disparity and not name:
            text = f"Look closer at {named(column)}. It has a gap that the overall figures hide."
            yield Action(code=view, text=text, evidence=evidence_id(found.audit, column, view))
        if not name or (view == "stages" and column in gaps):
            continue
        text = {
            "segments": (
                f"Look closer at {named(name)}. It has the clearest gap by {named(column)}."
            ),
            "stages": f"Review the stage {named(name)}. It has a gap by {named(column)}.",
            "periods": (
                f"Find out what changed by {name}. That is when the gap by {named(column)} "
                "became clear."
            ),
        }[view]
        yield Action(code=view, text=text, evidence=evidence_id(found.audit, column, view))


def _for_model(found: Found) -> Iterator[Action]:
    if not is_modelled(found.spec) or not (aim := to_mitigate(found.audit)):
        return
    if methods := found.advice.get(aim[1]):
        text = (
            "Ask whoever keeps the model to try a method that narrows the gap. These need nobody's "
            f"group at the time of a decision: {joined([named(each.title) for each in methods])}."
        )
        yield Action(code="methods", text=text, evidence="methods")
    if found.alternative:
        yield _alternative(found.alternative)
    elif ALTERNATIVE in found.unfinished:
        reason = found.unfinished[ALTERNATIVE]
        text = (
            f"The search for a better model failed. {reason}"
            if reason
            else "The search for a better model has not finished."
        )
        yield Action(code="searching", text=text)
    elif can_search(found.spec, found.audit):
        text = (
            "Search for a better model. The search looks for the most accurate one that approves "
            "as many people, has a small gap and does not use the group, and says what it costs."
        )
        yield Action(code="search", text=text)
    elif not found.spec.roles.target:
        text = (
            "Add a column of what happened afterwards, such as repayment. With it, a review can "
            "count wrong decisions and search for a better model."
        )
        yield Action(code="outcomes", text=text)


def _alternative(search: SearchOutcome) -> Action:
    tried, chosen = count(len(search.candidates)), search.chosen
    if chosen is None or search.chosen_number is None:
        text = (
            f"Record that no better model was found. None of the {tried} that were tried keeps the "
            "gap small while it approves as many people. The evidence shows the nearest."
        )
        return Action(code="no_alternative", text=text, evidence=ALTERNATIVE)
    trade, notion = search.trades[search.chosen_number], search.plan.spec.notion
    rival = search.incumbent or search.runs[0]
    before, after = (points(each.gap(notion).value or 0) for each in (rival, chosen))
    narrower = (trade.gap_change.high or 0) < 0
    loss, unsure = trade.loss.value or 0, (trade.loss.low or 0) <= 0 <= (trade.loss.high or 0)
    column = listed(search.plan.spec.roles.sensitive)
    advice = "Consider the alternative model"
    if not (narrower and search.limit_kept):
        advice = "Test the alternative model on more rows before you rely on it"
    doubts = [" That change could be chance."] * (not narrower)
    doubts += [" It is still wider than was aimed for."] * (not search.limit_kept)
    text = (
        f"{advice}. It is the best of {tried} that do not use the group. On "
        f"{count(search.plan.test_rows)} rows that it had never seen, the gap by {column} "
        f"goes from {before} "
        f"to {after}.{''.join(doubts)} It decides rightly for {percent(trade.after.value or 0)} of "
        f"people, against {percent(trade.before.value or 0)} today. That is {abs(100 * loss):.1f} "
        f"{'more' if loss > 0 else 'fewer'} wrong decisions in every 100"
        f"{', which could be chance' if unsure else ''}."
    )
    return Action(code=ALTERNATIVE, text=text, evidence=ALTERNATIVE)


def _for_pay(found: Found) -> Iterator[Action]:
    words = Words(found.audit)
    for column, pay in found.pay.items():
        evidence = evidence_id(found.audit, column, "pay")
        if (clear := [gap for gap in pay.gaps if gap.clear]) and pay.cost_to_close is not None:
            gap = max(clear, key=lambda each: abs(each.adjusted.value or 0))
            size = gap.adjusted.value or 0
            text = (
                f"Plan raises. Among people alike in {listed(pay.spec.roles.legitimate)}, "
                f"{words.group(column, gap.group)} is paid {percent(abs(size))} "
                f"{'less' if size > 0 else 'more'} than {words.group(column, gap.reference)}. "
                f"Closing the gap by {named(column)} costs {count(pay.cost_to_close)} in each pay "
                f"period, or {percent(pay.cost_share or 0)} of all pay."
            )
            yield Action(code="raises", text=text, evidence=evidence)
        if flagged := [each.name for each in pay.categories if each.flagged]:
            text = (
                f"Have reasons ready for {listed(flagged)}. There, average pay differs by "
                f"{named(column)} by 5% or more."
            )
            yield Action(code="categories", text=text, evidence=evidence)
    if found.pay and not found.spec.roles.legitimate:
        text = (
            "Name the reasons that you accept for a difference in pay, such as grade and years of "
            "service. The pay analysis then gives the gap that remains, and what closing it costs."
        )
        evidence = evidence_id(found.audit, next(iter(found.pay)), "pay")
        yield Action(code="legitimate", text=text, evidence=evidence)
