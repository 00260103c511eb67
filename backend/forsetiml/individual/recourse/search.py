"""The search for one row: widen changes until some succeed, then trim those to what is needed.

A state holds a value for each lever. A question is the owner, a draw and all the features; its
answer is how near the result is to the wanted one, and whether it is that.
"""

import time
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from forsetiml.individual.recourse.levers import Lever
from forsetiml.individual.recourse.probing import Probing, together
from forsetiml.individual.variants import ALL_DRAWS, Variants
from forsetiml.schema import Bools, Floats, Ints

MOST_OPTIONS = 3
MOST_EVALUATIONS = 60_000
"""After this many, a search only trims and checks what it has."""
_COST_OF_A_COLUMN = 0.25
_FINALISTS = 5
_RUNNERS_UP = 60
_USUAL_DEPTH = 3
_BEAM = 4
_EXTENSIONS = 200
_RANDOM_STATES = 1000
_PROBES = 8
_TRIMMING_PASSES = 3
_ATTEMPTS = 5
_FIRST_DRAWS = ALL_DRAWS[::-111]
_LEARNED_DRAWS = 6
_BITS = 64


class RowSearch:
    def __init__(
        self, variants: Variants, owner: int, levers: Sequence[Lever], deadline: float, seed: int
    ) -> None:
        self.owner, self.deadline, self.seed = owner, deadline, seed
        self.row = variants.values[owner]
        moves = [(lever, lever.first_moves(lever.position(self.row))) for lever in levers]
        self.levers = [lever for lever, values in moves if values.size]
        self.moves = [values for _, values in moves if values.size]
        self.origin = np.array([lever.position(self.row) for lever in self.levers])
        self._per_unit = np.array([1 / (lever.deviation or np.inf) for lever in self.levers])
        self._flat = (self._per_unit == 0) * 1.0
        self._columns = np.array([lever.column for lever in self.levers], np.int64)
        kind = np.int64 if len(self.levers) < _BITS else object
        self._bits = np.array([1 << at for at in range(len(self.levers))], kind)
        self._moves_alone = not any(lever.twins for lever in self.levers)
        self.randomizes = variants.decider.randomizes
        own = variants.rows.draws[[owner]]
        self.draws = np.append(_FIRST_DRAWS, own) if self.randomizes else own
        self.clearest: list[Floats] = []
        """Each round's success with the most room to spare."""
        self.evaluations = 0
        self.cut_short = False

    def run(self) -> Probing[Floats]:
        """The best states. One that a draw defeats teaches the next attempt about that draw."""
        sure = np.empty((0, len(self.levers)))
        for _ in range(_ATTEMPTS if self.levers else 0):
            found = yield from self._explore()
            trimmed = yield from together([self._trim(state) for state in found])
            states = self._best(np.reshape(trimmed, found.shape), _FINALISTS)
            holds = yield from self._hold_for_every_draw(states)
            sure = np.vstack([sure, states[holds]])
            if holds[:MOST_OPTIONS].all() or self._spent():
                break
        if self.clearest and not len(sure):
            sure = yield from self._from_clearest()
        return self._best(sure, MOST_OPTIONS)

    def effort(self, states: Floats) -> Floats:
        return self._cost(states, of_a_column=0)

    def features(self, states: Floats) -> Floats:
        values: Floats = self.row[None].repeat(len(states), axis=0)
        if self._moves_alone:
            values[:, self._columns] = states
            return values
        for lever, origin, goals in zip(self.levers, self.origin, states.T, strict=True):
            moved = goals != origin
            lever.move(values, moved, goals[moved])
        return values

    def _cost(self, states: Floats, of_a_column: float = _COST_OF_A_COLUMN) -> Floats:
        steps = np.abs(states - self.origin)
        return np.asarray(steps @ self._per_unit + np.sign(steps) @ (self._flat + of_a_column))

    def _out_of_time(self) -> bool:
        self.cut_short = self.cut_short or time.monotonic() > self.deadline
        return self.cut_short

    def _spent(self) -> bool:
        return self.evaluations > MOST_EVALUATIONS or self._out_of_time()

    def _ask(self, states: Floats, draws: Floats) -> Probing[Floats]:
        """Shaped (states, draws, 2)."""
        questions = np.empty((len(states), len(draws), 2 + len(self.row)))
        questions[..., 0], questions[..., 1] = self.owner, draws
        questions[..., 2:] = self.features(states)[:, None]
        self.evaluations += len(states) * len(draws)
        answers = yield questions.reshape(-1, questions.shape[-1])
        return answers.reshape(len(states), len(draws), 2)

    def _judge(self, states: Floats) -> Probing[tuple[Floats, Bools]]:
        """Each state's worst nearness and its success. Only survivors meet further draws."""
        worst = (yield from self._ask(states, self.draws[:1]))[:, 0].copy()
        if len(self.draws) > 1 and (alive := worst[:, 1] == 1).any():
            others = yield from self._ask(states[alive], self.draws[1:])
            worst[alive] = np.minimum(worst[alive], others.min(axis=1))
        nearness, success = worst[:, 0], worst[:, 1] == 1
        if self.randomizes and success.any():
            self.clearest.append(states[success][nearness[success].argmax()])
        return nearness, success

    def _from_clearest(self) -> Probing[Floats]:
        """Where every trimmed state met a draw that defeats it, trim against all draws at once."""
        # The beam passed over costly states, and those have the most room.
        states = np.vstack([*self.clearest, self._random_states()])
        for _ in range(_ATTEMPTS):
            if not len(states) or self._out_of_time():
                break
            nearness, success = yield from self._judge(states)
            ranked = states[success][np.argsort(-nearness[success], kind="stable")]
            finalists, states = ranked[:_FINALISTS], ranked[_FINALISTS:_RUNNERS_UP]
            if (holds := (yield from self._hold_for_every_draw(finalists))).any():
                self.draws = np.append(self.draws, ALL_DRAWS)
                trimmed = yield from self._trim(self._best(finalists[holds], 1)[0])
                return trimmed[None]
        return states[:0]

    def _hold_for_every_draw(self, states: Floats) -> Probing[Bools]:
        if not (self.randomizes and len(states)):
            return np.ones(len(states), bool)
        answers = yield from self._ask(states, ALL_DRAWS)
        for nearness, success in answers.transpose(0, 2, 1):
            defeats = np.flatnonzero(success == 0)
            hardest = defeats[np.argsort(nearness[defeats], kind="stable")[:_LEARNED_DRAWS]]
            self.draws = np.append(self.draws, ALL_DRAWS[hardest])
        return np.asarray(answers[..., 1].all(axis=1))

    def _explore(self) -> Probing[Floats]:
        """A beam search that changes one more column each round, and random states if it fails."""
        levers = np.repeat(np.arange(len(self.levers)), [len(values) for values in self.moves])
        values = np.concatenate(self.moves)
        states = np.vstack([self._extended(self.origin[None], levers, values), self.origin])
        nearness, success = yield from self._judge(states)
        start, states, nearness, success = nearness[-1], states[:-1], nearness[:-1], success[:-1]
        promising = np.argsort(-nearness, kind="stable")[:_EXTENSIONS]
        found = self._best(states[success], _FINALISTS)
        for depth in range(2, len(self.levers) + 1):
            if (len(found) and depth > _USUAL_DEPTH) or self._spent():
                break
            beam = self._beam(states[~success], nearness[~success] - start, found)
            states = self._extended(beam, levers[promising], values[promising])
            states = states[self._could_join(states, found)]
            if not len(states):
                break
            nearness, success = yield from self._judge(states)
            found = self._best(np.vstack([found, states[success]]), _FINALISTS)
        if not len(found) and not self._spent():
            states = self._random_states()
            _, success = yield from self._judge(states)
            found = self._best(states[success], _FINALISTS)
        return found

    def _extended(self, states: Floats, levers: Ints, values: Floats) -> Floats:
        """Each state with each move of a lever that it has not moved yet."""
        parent, move = np.nonzero((states == self.origin)[:, levers])
        children = states[parent]
        children[np.arange(len(move)), levers[move]] = values[move]
        return children

    def _beam(self, states: Floats, gains: Floats, found: Floats) -> Floats:
        """Those that come nearest and those that gain most for their cost, in varied columns."""
        open_ = self._could_join(states, found)
        states, gains = states[open_], gains[open_]
        costs = self._cost(states)
        picked: set[int] = set()
        for merit in (gains, gains / costs):
            order = np.lexsort((costs, -merit))
            picked.update(order[at] for at, _ in islice(self._kinds(states[order]), _BEAM))
        return states[sorted(picked)]

    def _could_join(self, states: Floats, found: Floats) -> Bools:
        if not len(found):
            return np.ones(len(states), bool)
        costs, bars = self._cost(states), self._cost(found)
        covers = ~((states == self.origin) @ (found != self.origin).T)
        outdone = (covers & (costs[:, None] >= bars)).any(axis=1)
        limit = bars[MOST_OPTIONS - 1] if len(found) >= MOST_OPTIONS else np.inf
        return np.asarray(~outdone & (costs < limit))

    def _best(self, states: Floats, count: int) -> Floats:
        """The cheapest, without any that changes all the columns of a cheaper one."""
        if not len(states):
            return states
        states = states[self._cost(states).argsort(kind="stable")]
        picked: dict[int, int] = {}
        for at, changed in self._kinds(states):
            if changed and all(changed & other != other for other in picked):
                picked[changed] = at
                if len(picked) == count:
                    break
        return states[list(picked.values())]

    def _kinds(self, states: Floats) -> Iterator[tuple[int, int]]:
        """The first state that changes each set of columns, and that set as a number's bits."""
        changed = ((states != self.origin) @ self._bits).tolist()
        return ((changed.index(bits), bits) for bits in dict.fromkeys(changed))

    def _random_states(self) -> Floats:
        """For a model that is flat until several columns change at once, as a tree can be."""
        random = np.random.default_rng(self.seed)
        columns = [
            np.append(
                random.choice(moves, _RANDOM_STATES // 2),
                random.choice(lever.reachable(value), _RANDOM_STATES // 2),
            )
            for lever, moves, value in zip(self.levers, self.moves, self.origin, strict=True)
        ]
        shares = random.uniform(0.3, 1.3, (_RANDOM_STATES, 1))
        moved = random.random((_RANDOM_STATES, len(columns))) < shares
        states = np.where(moved, np.column_stack(columns), self.origin)
        states = states[np.lexsort(states.T[::-1])]  # as `unique` would, in a tenth of its time
        return np.asarray(states[np.append(True, (states[1:] != states[:-1]).any(axis=1))])

    def _trim(self, state: Floats) -> Probing[Floats]:
        for _ in range(_TRIMMING_PASSES):
            before = state
            state = yield from self._without_needless(state)
            sizes = np.abs(state - self.origin) * self._per_unit
            for index in np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]:
                state = yield from self._shortened(state, index)
            if np.array_equal(state, before) or (state != self.origin).sum() == 1:
                break
        return state

    def _without_needless(self, state: Floats) -> Probing[Floats]:
        while len(changed := np.flatnonzero(state != self.origin)) > 1 and not self._out_of_time():
            fewer = np.where(np.arange(len(state)) == changed[:, None], self.origin, state)
            _, success = yield from self._judge(fewer)
            if not success.any():
                break
            state = fewer[success][self._cost(fewer[success]).argmin()]
        return state

    def _shortened(self, state: Floats, index: int) -> Probing[Floats]:
        """One number moved back toward the row's own, as far as success allows."""
        steps = self.levers[index].between(self.origin[index], state[index])
        while len(steps) and not self._out_of_time():
            count = min(len(steps), _PROBES)
            probes = np.arange(count) * (len(steps) - 1) // max(count - 1, 1)
            shorter = state[None].repeat(count, axis=0)
            shorter[:, index] = steps[probes]
            _, success = yield from self._judge(shorter)
            if not success.any():
                break
            first = success.argmax()
            state = shorter[first]
            steps = steps[probes[first - 1] + 1 : probes[first]] if first else steps[:0]
        return state
