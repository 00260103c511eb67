"""One method weighed against an intent."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from forsetiml.extras import missing_extra
from forsetiml.knowledge.advice import (
    NO_GOAL,
    WRONG_PROBLEM,
    Drawback,
    ExcludedMethod,
    MethodAdvice,
    Named,
    Support,
)
from forsetiml.knowledge.elements import STRENGTHS, Node
from forsetiml.knowledge.intent import Intent
from forsetiml.knowledge.shipped import shipped_aims, shipped_extras
from forsetiml.knowledge.store import Link, Match
from forsetiml.knowledge.wording import claim, why_in, why_ruled_out


def named(node: Node) -> Named:
    return Named(id=node.id, title=node.title)


def drawbacks_of(match: Match, concerns: list[Node]) -> list[Drawback]:
    # Sorted, so that two parallel edges give the same reason in whatever order they came.
    reasons = dict(sorted(match.drawbacks, key=lambda drawback: drawback[1] or ""))
    return [
        Drawback(
            id=concern.id,
            title=concern.title,
            kind="conflict" if concern.label == "Conflict" else "limitation",
            reason=reasons[concern.id],
        )
        for concern in concerns
        if concern.id in reasons
    ]


@dataclass(frozen=True)
class Candidate:
    match: Match
    intent: Intent
    goals: list[Node]
    """The goals that the finding was asked for, the most important first."""
    drawbacks: list[Drawback]

    @property
    def node(self) -> Node:
        return self.match.node

    @property
    def runnable(self) -> bool:
        """A test holds the shipped graph to the code, so its methods are those that run."""
        return self.node.id in shipped_aims()

    @property
    def serves_problem(self) -> bool:
        if self.runnable and self.intent.problem not in shipped_aims()[self.node.id]:
            return False
        return self.intent.problem in self.node.ml_problem

    @property
    def ruled_out(self) -> list[Drawback]:
        return [drawback for drawback in self.drawbacks if drawback.id in self.intent.ruled_out]

    @cached_property
    def supports(self) -> list[Support]:
        best = [(goal, self._ranked_links(goal)) for goal in self.goals if self.serves_problem]
        return [_support(goal, links[0]) for goal, links in best if links]

    @property
    def fits(self) -> bool:
        return bool(self.supports) and not self.ruled_out

    @cached_property
    def aim(self) -> str | None:
        """The user's own notion if the code can aim at it, else the first goal's best."""
        possible = shipped_aims().get(self.node.id, {}).get(self.intent.problem, ())
        if self.intent.notion in possible:
            return self.intent.notion
        wanted = (link.node.id for goal in self.goals for link in self._ranked_links(goal))
        return next((notion for notion in wanted if notion in possible), None)

    @property
    def rank(self) -> tuple[int, bool, list[int], int, str]:
        points = {support.goal.id: _points(support.strength) for support in self.supports}
        return (
            -sum(points.values()),
            self.aim != self.intent.notion and self.intent.notion is not None,
            [-points.get(goal.id, 0) for goal in self.goals],
            len(self.drawbacks),
            self.node.id,
        )

    def advised(self) -> MethodAdvice:
        return MethodAdvice(why=why_in(self.supports), **self._described())

    def excluded(self) -> ExcludedMethod:
        because = [drawback.id for drawback in self.ruled_out]
        why = why_ruled_out(self.ruled_out)
        if not self.serves_problem:
            because.insert(0, WRONG_PROBLEM)
            why = f"It does not serve {self.intent.problem}. {why}"
        elif not self.supports:
            because.insert(0, NO_GOAL)
            why = f"It serves none of your goals in {self.intent.problem}. {why}"
        return ExcludedMethod(because=because, why=why.strip(), **self._described())

    def _ranked_links(self, goal: Node) -> list[Link]:
        return sorted(
            (link for served, link in self.match.serves if served == goal.id),
            key=lambda link: (
                link.node.id != self.intent.notion,
                -_points(link.edge.strength),
                link.edge.position,
                link.node.id,
                link.edge.reason or "",
            ),
        )

    def _described(self) -> dict[str, Any]:
        return {
            "id": self.node.id,
            "title": self.node.title,
            "stage": self.node.type,
            "description": self.node.description,
            "paper": self.node.paper,
            "notion": self.aim,
            "supports": self.supports,
            "limitations": _ids(self.drawbacks, "limitation"),
            "conflicts": _ids(self.drawbacks, "conflict"),
            "drawbacks": self.drawbacks,
            "runnable": self.runnable,
            "unavailable": missing_extra(shipped_extras().get(self.node.id), self.node.title),
        }


def _support(goal: Node, link: Link) -> Support:
    strength = link.edge.strength or "helps"
    return Support(
        goal=named(goal),
        through=named(link.node),
        strength=strength,
        claim=claim(goal.title, link.node.title, strength),
        reason=link.edge.reason,
    )


def _points(strength: str | None) -> int:
    return STRENGTHS.index(strength or "helps") + 1


def _ids(drawbacks: Iterable[Drawback], kind: str) -> list[str]:
    return [drawback.id for drawback in drawbacks if drawback.kind == kind]
