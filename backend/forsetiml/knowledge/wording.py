"""The sentences that say why a method or a metric is in or out."""

from collections.abc import Sequence

from forsetiml.knowledge.advice import Drawback, Named, Support
from forsetiml.knowledge.elements import Strength

_VERBS: dict[Strength, str] = {
    "enforces": "can enforce",
    "targets": "can work on",
    "helps": "may help with",
}


def claim(goal: str, measure: str, strength: Strength) -> str:
    return f"{goal}: {_VERBS[strength]} {measure[:1].lower()}{measure[1:]}"


def why_in(supports: Sequence[Support]) -> str:
    return " ".join(_with_reason(support.claim, support.reason) for support in supports)


def why_ruled_out(drawbacks: Sequence[Drawback]) -> str:
    return " ".join(
        _with_reason(f"You ruled out “{drawback.title}”", drawback.reason) for drawback in drawbacks
    )


def action(allow: Sequence[Named], add_goal: Named | None) -> str:
    steps = [f"add the goal “{add_goal.title}”"] if add_goal else []
    sentence = " and ".join(steps + [f"allow “{drawback.title}”" for drawback in allow])
    return sentence[:1].upper() + sentence[1:]


def _with_reason(statement: str, reason: str | None) -> str:
    return f"{statement}. {reason}" if reason else f"{statement}."
