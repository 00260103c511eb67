"""What has changed since an earlier review of a table of the same shape."""

import math
from collections.abc import Iterator, Sequence

from forsetiml.analyses.review.answers import Answer, standard_error
from forsetiml.analyses.review.found import EarlierReview, Found, measured_by, rates_of
from forsetiml.analyses.review.problem import evidence_id
from forsetiml.analyses.review.words import Words
from forsetiml.metrics.intervals import FALSE_ALARM, critical_z
from forsetiml.present.report import Paragraph

_FOUND = {
    "disparity": "a disparity",
    "inconclusive": "no clear gap",
    "within_tolerance": "no gap that matters",
}


def changes(found: Found, earlier: EarlierReview, answers: Sequence[Answer]) -> Iterator[Paragraph]:
    words, rates = Words(found.audit), rates_of(found.audit)
    then = {each.column: each for each in earlier.answers}
    yield Paragraph(
        f"The earlier review was of {earlier.data_name}, on {earlier.created:%Y-%m-%d}.", aside=True
    )
    if earlier.measured != measured_by(found.audit):
        yield Paragraph(
            "It had another decision or another good result, so the two cannot be compared."
        )
        return
    for now in answers:
        if (old := then.get(now.column)) is None:
            continue
        text = (
            f"Both reviews found {_FOUND[now.verdict]}."
            if old.verdict == now.verdict
            else (
                f"The earlier review found {_FOUND[old.verdict]}, and this one finds "
                f"{_FOUND[now.verdict]}."
            )
        )
        # The pair that was the problem is followed up, and so is one that is now.
        worst = [each for each in (old, now) if each.verdict == "disparity"] or [now]
        for pair in dict.fromkeys((each.group, each.reference) for each in worst):
            both = earlier.rates[now.column], rates[now.column]
            sides = [each[name] for each in both for name in pair if name in each]
            if len(sides) == 4:
                before, after = (
                    (sides[at + 1].value or 0) - (sides[at].value or 0) for at in (0, 2)
                )
                noise = critical_z(FALSE_ALARM / 2 / len(answers)) * math.hypot(
                    *map(standard_error, sides)
                )
                is_real = abs(after - before) > noise
                behind, ahead = (words.group(now.column, name) for name in pair)
                text += (
                    f" Against {ahead}, {behind} was {_place(words, before)} and is now "
                    f"{_place(words, after)}. That change "
                    f"{'is more than chance explains' if is_real else 'could be chance'}."
                )
        yield Paragraph(text, f"{now.column}:", evidence=evidence_id(found.audit, now.column))


def _place(words: Words, behind_by: float) -> str:
    return f"{words.size(abs(behind_by))} {'ahead' if behind_by < 0 else 'behind'}"
