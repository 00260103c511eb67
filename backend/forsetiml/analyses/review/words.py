"""How a review speaks of the groups and of the good result."""

import re
from dataclasses import dataclass

from forsetiml.analyses.audit.result import Audit
from forsetiml.analyses.audit.slices import Behind, counted
from forsetiml.analyses.review.answers import Answer
from forsetiml.metrics.wording import Style, count, listed, named, number, percent, points
from forsetiml.tables.spelling import words_of
from forsetiml.tables.suggestions.favorable import ADVANCED, GRANTED, REFUSED, is_yes

RANGES = (
    "Under a figure stands the range in which the true one is likely to lie, allowing for chance."
)

_DONE_TO = re.compile(rf"(?:is |was )?((?=.*ed$)(?:{GRANTED}|{ADVANCED}|{REFUSED}))")
_CODE = re.compile(r"[-\d.]+|[yn]|yes|no|true|false|other", re.IGNORECASE)
_BAND = re.compile(r"<=(?P<most>.+)|>(?P<least>.+)|(?P<low>.+?)-(?P<high>.+)")


@dataclass(frozen=True)
class Words:
    audit: Audit

    @property
    def decided(self) -> str:
        """The column."""
        roles = self.audit.spec.roles
        return str(roles.decision or roles.score or roles.target)

    @property
    def favorable(self) -> list[str]:
        roles = self.audit.spec.roles
        return (
            roles.favorable_decision if roles.decision else [] if roles.score else roles.favorable
        )

    @property
    def _participle(self) -> str | None:
        """Such as "hired" or "not rejected", where the table's own words give one."""
        if len(self.favorable) != 1:
            return None
        (value,) = self.favorable
        if done := _DONE_TO.fullmatch(words_of(value)):
            return done[1]
        if (yes := is_yes(value)) is not None and (
            done := _DONE_TO.fullmatch(words_of(self.decided))
        ):
            return done[1] if yes else f"not {done[1]}"
        return None

    @property
    def got(self) -> str:
        return f"were {self._participle}" if self._participle else "got the good result"

    @property
    def would_have(self) -> str:
        return f"would have {self.got.replace('were', 'been', 1)}"

    @property
    def good_result(self) -> str:
        if self.audit.is_regression:
            return f"A higher {named(self.decided)} is taken to be better."
        if cutoff := self.audit.cutoff:
            side = "more" if self.audit.spec.roles.favorable_score == "high" else "less"
            text = f"The good result is a {named(self.decided)} of {cutoff.value:g} or {side}."
            assumed = (
                " That pass mark is assumed: give the real one, since every figure rests on it."
            )
            return text + assumed * (cutoff.origin != "set")
        return f"The good result is {listed(self.favorable)} in the column {named(self.decided)}."

    @property
    def columns(self) -> int:
        """How many protected ones are compared."""
        return len(self.audit.each())

    @property
    def people(self) -> str:
        return counted(self.audit)

    @property
    def size(self) -> Style:
        """Of a gap."""
        return number if self.audit.is_regression else points

    def group(self, column: str, name: str) -> str:
        """A code or a band says nothing without its column."""
        if column in self.audit.spec.roles.cuts and (band := _BAND.fullmatch(name)):
            over, most = band["least"] or band["low"], band["most"] or band["high"]
            ends = [f"over {over}"] * bool(over) + [f"up to {most}"] * bool(most)
            return f"the group with {named(column)} {' and '.join(ends)}"
        if _CODE.fullmatch(name):
            return f"the group whose {named(column)} is {named(name)}"
        return f"the {named(name)} group"

    def pair(self, answer: Answer) -> tuple[str, str]:
        return self.group(answer.column, answer.group), self.group(answer.column, answer.reference)

    def rates(self, column: str, found: Behind | Answer) -> str:
        """Such as: 14.0% of the “Female” group were hired, against 23.0% of the “Male” group."""
        other, higher = (
            (found.other, found.other_rate)
            if isinstance(found, Behind)
            else (found.reference, found.reference_rate)
        )
        behind, ahead = self.group(column, found.group), self.group(column, other)
        if self.audit.is_regression:
            return (
                f"the average {named(self.decided)} is {number(found.rate)} in {behind}, against "
                f"{number(higher)} in {ahead}"
            )
        return f"{percent(found.rate)} of {behind} {self.got}, against {percent(higher)} of {ahead}"

    def headcount(self, size: float) -> str:
        one = {"people": "person", "rows": "row"}[self.people]
        return f"{count(size)} {one if count(size) == '1' else self.people}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
