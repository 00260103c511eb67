"""Asking the model about states, under every draw that matters and within a budget."""

import time
from collections.abc import Callable

import numpy as np

from forsetiml.individual.recourse.states import Space, States, firsts, spread
from forsetiml.individual.variants import ALL_DRAWS
from forsetiml.schema import Bools, Floats, Ints

MOST_EVALUATIONS = 60_000
"""After this many for a row, its search only trims and checks what it has."""
_FIRST_DRAWS = ALL_DRAWS[::-111]
_LEARNED_DRAWS = 6

Answer = Callable[[Ints, Floats, Floats], tuple[Floats, Bools]]
"""From rows, their features and draws: how near each result is to the wanted one, and if it is."""


class Trials:
    def __init__(
        self, space: Space, answer: Answer, own_draws: Floats, randomizes: bool, deadline: float
    ) -> None:
        self.space, self._answer = space, answer
        self._randomizes, self._deadline = randomizes, deadline
        self._first_draws = np.full(len(space), _FIRST_DRAWS[0]) if randomizes else own_draws
        self.further_draws = [np.append(_FIRST_DRAWS[1:], own) for own in own_draws if randomizes]
        self.clearest: dict[int, list[Floats]] = {}
        """By row, each trial's success with the most room to spare."""
        self._evaluations = np.zeros(len(space), np.int64)
        self.cut_short = np.zeros(len(space), bool)

    def out_of_time(self, rows: Ints) -> bool:
        """If so, these rows still had work to do."""
        if late := time.monotonic() > self._deadline:
            self.cut_short[rows] = True
        return late

    def affordable(self, rows: Ints) -> Ints:
        rows = rows[self._evaluations[rows] <= MOST_EVALUATIONS]
        return rows[:0] if self.out_of_time(rows) else rows

    def judge(self, rows: Ints, values: Floats) -> tuple[Floats, Bools]:
        """Each state's worst nearness and its success. Only survivors meet further draws."""
        features = self.space.features(rows, values)
        nearness, success = self._ask(rows, features, self._first_draws[rows])
        if not (self._randomizes and success.any()):
            return nearness, success
        alive = np.flatnonzero(success)
        draws = [self.further_draws[row] for row in rows[alive].tolist()]
        asked = alive[spread(np.array(list(map(len, draws))))[0]]
        nearer, holds = self._ask(rows[asked], features[asked], np.concatenate(draws))
        np.minimum.at(nearness, asked, nearer)
        success[asked[~holds]] = False
        order = alive[success[alive]]
        order = order[np.lexsort((-nearness[order], rows[order]))]
        for at in order[firsts(rows[order])]:
            self.clearest.setdefault(int(rows[at]), []).append(values[at].copy())
        return nearness, success

    def hold_for_every_draw(self, states: States) -> Bools:
        """A draw that defeats a state is met by all later states of its row."""
        if not (self._randomizes and len(states)):
            return np.ones(len(states), bool)
        features = self.space.features(states.rows, states.values)
        asked, draws = spread(np.full(len(states), len(ALL_DRAWS)))
        answers = self._ask(states.rows[asked], features[asked], ALL_DRAWS[draws])
        nearness, success = (each.reshape(len(states), -1) for each in answers)
        holds = np.asarray(success.all(axis=1))
        for at in np.flatnonzero(~holds):
            defeats, row = np.flatnonzero(success[at] == 0), states.rows[at]
            hardest = defeats[np.argsort(nearness[at, defeats], kind="stable")[:_LEARNED_DRAWS]]
            self.further_draws[row] = np.append(self.further_draws[row], ALL_DRAWS[hardest])
        return holds

    def _ask(self, rows: Ints, features: Floats, draws: Floats) -> tuple[Floats, Bools]:
        if not len(rows):
            return np.empty(0), np.empty(0, bool)
        self._evaluations += np.bincount(rows, minlength=len(self.space))
        return self._answer(rows, features, draws)
