"""The smallest changes to an intent that bring methods back."""

from collections.abc import Sequence

from forsetiml.knowledge.advice import Change, Named
from forsetiml.knowledge.candidates import Candidate, named
from forsetiml.knowledge.elements import Node
from forsetiml.knowledge.intent import with_implied
from forsetiml.knowledge.wording import action


def smallest_changes(
    candidates: Sequence[Candidate],
    goals: Sequence[Named],
    concerns: Sequence[Node],
    adding: bool = False,
) -> list[Change]:
    """The fewest drawbacks to allow for a method that serves one of `goals`, best yield first.

    A method returns only once all of its ruled-out drawbacks are allowed, so every smallest
    change is some method's own list of them.
    """
    returning: dict[tuple[Named | None, tuple[Named, ...]], list[Named]] = {}
    for candidate in sorted(candidates, key=lambda candidate: candidate.rank):
        served = [support.goal for support in candidate.supports if support.goal in goals]
        if not (served and candidate.runnable):
            continue
        has = {drawback.id for drawback in candidate.ruled_out}
        blocking = [name for name in candidate.intent.avoid if has.intersection(with_implied(name))]
        allow = tuple(named(concern) for concern in concerns if concern.id in blocking)
        for goal in served if adding else [None]:
            returning.setdefault((goal, allow), []).append(named(candidate.node))
    fewest = min((len(allow) for _, allow in returning), default=0)
    changes = [
        Change(action=action(allow, goal), allow=list(allow), add_goal=goal, methods=methods)
        for (goal, allow), methods in returning.items()
        if len(allow) == fewest
    ]
    return sorted(changes, key=lambda change: -len(change.methods))
