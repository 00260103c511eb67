"""The score at which a file of scores without decisions is taken to decide."""

from typing import Literal

import numpy as np

from forsetiml.errors import InputError
from forsetiml.metrics.design import Design
from forsetiml.metrics.wording import named, percent
from forsetiml.mitigation.cutoff import DEFAULT_CUTOFF
from forsetiml.schema import Bools, Floats, Result
from forsetiml.tables.numerals import format_number
from forsetiml.tables.roles.spec import Roles

CutoffOrigin = Literal["set", "even_odds", "base_rate", "median"]

_WHY: dict[CutoffOrigin, str] = {
    "even_odds": "the point of even odds",
    "base_rate": "chosen so that favorable decisions are about as common as favorable outcomes",
    "median": "chosen so that about half of the people get a favorable decision",
}


class Cutoff(Result):
    value: float
    """In the file's units. A score equal to it is favorable."""
    origin: CutoffOrigin
    """Anything but `set` is an assumption of the audit."""
    statement: str

    def assumed(self, origin: CutoffOrigin, by_period: bool) -> "Cutoff":
        """This one, which was stated as set, as an assumption."""
        when = " in the first period" * (by_period and origin != "even_odds")
        statement = (
            f"{self.statement} This cutoff is an assumption: {_WHY[origin]}{when}. Set the one "
            "that is really used, since the results about decisions depend on it."
        )
        return Cutoff(value=self.value, origin=origin, statement=statement)


def direction(roles: Roles) -> int:
    """Times this, a higher score is more favorable."""
    return -1 if roles.favorable_score == "low" else 1


def passes(scores: Floats, cutoff: float, roles: Roles) -> Bools:
    return direction(roles) * scores >= direction(roles) * cutoff


def settle_cutoff(
    roles: Roles,
    scores: Floats,
    outcome: Floats | None,
    design: Design,
    wanted: float | None,
    probabilities: bool,
    first_period: Bools | None = None,
) -> Cutoff:
    """An assumed one rests on `first_period` alone, so that later rows cannot move it."""
    if wanted is not None and not scores.min() <= wanted <= scores.max():
        # Everyone would get one decision, and a cutoff in the wrong unit would pass every gate.
        raise InputError(
            f"The cutoff {format_number(wanted)} is outside the scores, which run from "
            f"{format_number(scores.min())} to {format_number(scores.max())}.",
            "cutoff",
        )
    basis = scores, outcome, design
    if (rows := first_period) is not None:
        basis = scores[rows], None if outcome is None else outcome[rows], design.take(rows)
    value, origin = _assume(roles, *basis, probabilities) if wanted is None else (wanted, "set")
    statement = (
        f"A {named(str(roles.score))} of {format_number(value)} or "
        f"{'more' if direction(roles) > 0 else 'less'} counts as a favorable decision, which "
        f"{percent(design.mean(passes(scores, value, roles)))} of the people get."
    )
    found = Cutoff(value=value, origin="set", statement=statement)
    return found if origin == "set" else found.assumed(origin, rows is not None)


def _assume(
    roles: Roles, scores: Floats, outcome: Floats | None, design: Design, probabilities: bool
) -> tuple[float, CutoffOrigin]:
    sign = direction(roles)
    if outcome is None and not probabilities:
        return selecting(scores, 0.5, sign, design), "median"
    # Without outcomes, probabilities still say how common the favorable one is.
    chances = scores if sign > 0 else 1 - scores
    share = design.mean(chances if outcome is None else outcome)
    selected = design.mean(passes(scores, DEFAULT_CUTOFF, roles))
    # A cutoff that gives nearly everyone one decision would make any scores look even.
    if probabilities and selected >= share / 2 and 1 - selected >= (1 - share) / 2:
        return DEFAULT_CUTOFF, "even_odds"
    return selecting(scores, share, sign, design), "base_rate"


def selecting(scores: Floats, share: float, sign: int, design: Design) -> float:
    """The score of the file that comes nearest to selecting this share, without selecting all."""
    values, codes = np.unique(sign * scores, return_inverse=True)
    mass = design.by(codes, len(values)).mass
    misses = np.abs(np.cumsum(mass[::-1])[::-1] / mass.sum() - share)
    misses[0] = np.inf
    return float(sign * values[misses.argmin()]) + 0.0
