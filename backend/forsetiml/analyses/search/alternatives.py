"""What the choice costs, and the candidates that a summary must not pass over."""

from collections.abc import Iterator

from forsetiml.analyses.experiment.results import Run
from forsetiml.analyses.search.candidates import BASELINE, Candidate, Figures, eligible
from forsetiml.analyses.search.outcome import SearchOutcome, numbered_title
from forsetiml.analyses.search.trade import Trade
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.wording import STYLES, interval, number, percent, written
from forsetiml.present.report import Finding, Level


def trade_findings(outcome: SearchOutcome, chosen: Run) -> Iterator[Finding]:
    """Nothing where the choice is what it would replace."""
    rival = outcome.incumbent or outcome.baseline
    assert rival is not None
    if outcome.chosen_number == BASELINE and not outcome.incumbent:
        return
    assert outcome.chosen_number is not None
    limit, measure = outcome.limit, outcome.measure
    before, after = outcome.against_rival(outcome.chosen_number)
    moves = [
        (f"the {limit.noun}", limit.estimate(rival).value, limit.estimate(chosen).value, number),
        (measure.noun, before.value, after.value, STYLES[measure.unit]),
        ("the approval rate", outcome.approval_rate(), outcome.approval_rate(chosen), percent),
    ]
    changes = "; ".join(
        f"{name} goes from {style(old)} to {style(new)}"
        for name, old, new, style in moves
        if old is not None and new is not None
    )
    text = f"Against {outcome.rival} on the same rows, {changes}."
    yield Finding(code="cost", topic="cost", text=text)
    if trade := outcome.trades.get(outcome.chosen_number):
        level, verdict = _against_tolerance(outcome, trade.loss)
        text = f"{_narrowing(trade)} It {_loses(outcome, trade.loss)}{verdict}"
        yield Finding(code="loss", topic="cost", level=level, text=text)


def _narrowing(trade: Trade) -> str:
    low, high = trade.gap_change.low, trade.gap_change.high
    if high is not None and high < 0:
        return "Its gap is narrower by more than chance explains."
    if low is not None and low > 0:
        return "Its gap is wider by more than chance explains."
    return "Chance could explain the change in the gap."


def _loses(outcome: SearchOutcome, loss: Estimate) -> str:
    measure, style = outcome.measure, STYLES[outcome.measure.loss_unit]
    if loss.value is None:
        return f"cannot be compared in {measure.noun}"
    gains = loss.value < 0
    size = loss.negated() if gains else loss
    verb = ("saves" if gains else "adds") if measure.costs else ("gains" if gains else "loses")
    span = f" (95% interval {span})" if (span := interval(size, style)) else ""
    return f"{verb} {written(size.value, style)} of {measure.noun}{span}"


def _against_tolerance(outcome: SearchOutcome, loss: Estimate) -> tuple[Level, str]:
    tolerated = outcome.plan.spec.max_loss
    if loss.low is None or loss.high is None:
        return "note", "."
    if tolerated is None:
        return "note", ", which chance could explain." if loss.low <= 0 <= loss.high else "."
    most = f"the loss of {STYLES[outcome.measure.loss_unit](tolerated)} that you tolerate"
    if loss.high <= tolerated:
        return "within_tolerance", f". The whole interval is within {most}."
    if loss.low > tolerated:
        return "caution", f". That is over {most}, by more than chance explains."
    return "inconclusive", f". The test rows are too few to tell whether that is within {most}."


def other_alternatives(outcome: SearchOutcome) -> Iterator[Finding]:
    """All of these go by validation rows."""
    existing, limit = outcome.plan.existing, outcome.limit
    if existing and limit.keeps(existing.disparity):
        text = f"The existing process keeps the limit already, with {_figures(outcome, existing)}."
        yield Finding(code="existing_within_limit", topic="alternatives", text=text)
    if one := _passed_over(outcome):
        held = (existing or outcome.candidate(BASELINE)).approval_rate
        text = (
            f"{numbered_title(one)} does better, with {_figures(outcome, one)}. It does not count "
            f"only because it approves {written(one.approval_rate, percent)}, where "
            f"{outcome.rival} approves {written(held, percent)}."
        )
        yield Finding(code="other_rate", topic="alternatives", level="caution", text=text)
    if one := _least_disparity(outcome):
        rival = existing or outcome.candidate(BASELINE)
        condition = "no more than you tolerate" if outcome.plan.spec.max_loss else "nothing"
        text = (
            f"Of the candidates that lose {condition} against {outcome.rival}, "
            f"{numbered_title(one)} treats the groups most evenly, with {_figures(outcome, one)}. "
            f"There, {outcome.rival} has {_figures(outcome, rival, where='')}."
        )
        yield Finding(code="least_disparity", topic="alternatives", text=text)


def _passed_over(outcome: SearchOutcome) -> Candidate | None:
    """The best that would have been the answer, or nearer to one, but for its approval rate."""
    spec = outcome.plan.spec
    others = [one for one in outcome.candidates if one.standing == "other_rate"]
    meeting = [one for one in others if outcome.limit.keeps(one.held_disparity(spec))]
    if outcome.chosen_number:
        least = outcome.candidate(outcome.chosen_number).merit()
        meeting = [one for one in meeting if one.merit() > least]
    if meeting or outcome.chosen_number:
        return max(meeting, key=Candidate.merit, default=None)
    rivals = [*eligible(outcome.candidates), *others]
    nearest = min(rivals, key=lambda one: one.held_disparity(spec), default=None)
    return nearest if nearest in others else None


def _least_disparity(outcome: SearchOutcome) -> Candidate | None:
    """The one with the smallest gap at a tolerated loss, where it adds to what the choice says."""
    measure, rival = outcome.measure, outcome.plan.existing or outcome.candidate(BASELINE)
    tolerated = outcome.plan.spec.max_loss or 0.0

    def affordable(one: Figures) -> bool:
        change = (measure.shown(one) or 0) - (measure.shown(rival) or 0)
        return (change if measure.costs else -change) <= tolerated

    if outcome.chosen_number:
        chosen = outcome.candidate(outcome.chosen_number)
        if affordable(chosen) and not (tolerated or outcome.plan.existing):
            return None
    best = min(
        filter(affordable, eligible(outcome.candidates)),
        key=lambda one: one.disparity or 0.0,
        default=None,
    )
    if best and best.number != outcome.chosen_number:
        return best if (best.disparity or 0) < (rival.disparity or 0) else None
    return None


def _figures(outcome: SearchOutcome, one: Figures, where: str = " on validation rows") -> str:
    measure = outcome.measure
    value = written(measure.shown(one), STYLES[measure.unit])
    article = "an" if measure.noun[0] in "aAR" else "a"
    return f"{outcome.limit.of_size(one.disparity)} and {article} {measure.noun} of {value}{where}"
