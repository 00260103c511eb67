"""Widen changes until some succeed, then trim those to what is needed.

All rows advance in step, so that one call of the model serves them all. No step lets one row's
states bear on another's.
"""

import numpy as np

from forsetiml.individual.recourse.states import States, covers, spread
from forsetiml.individual.recourse.trials import Trials
from forsetiml.individual.recourse.trimming import trim
from forsetiml.individual.variants import ALL_DRAWS
from forsetiml.schema import Bools, Floats, Ints

_MOST_OPTIONS = 3
_FINALISTS = 5
_RUNNERS_UP = 60
_USUAL_DEPTH = 3
_BEAM = 4
_EXTENSIONS = 200
_RANDOM_STATES = 1000
_ATTEMPTS = 5


class Search:
    def __init__(self, trials: Trials, seed: int) -> None:
        self.trials, self.space, self.seed = trials, trials.space, seed
        self.moves = self.space.single_moves()

    def run(self) -> States:
        """The best states. One that a draw defeats teaches the next attempt about that draw."""
        sure, rows = self.moves[:0], np.unique(self.moves.rows)
        for _ in range(_ATTEMPTS):
            if not len(rows):
                break
            states = trim(self.trials, self._explore(rows)).cheapest(_FINALISTS)
            holds = self.trials.hold_for_every_draw(states)
            sure += states[holds]
            defeated = states.rows[~holds & (states.ranks() < _MOST_OPTIONS)]
            rows = self.trials.affordable(np.unique(defeated))
        for row in sorted({*self.trials.clearest} - {*sure.rows.tolist()}):
            sure += self._from_clearest(row)
        return sure.cheapest(_MOST_OPTIONS)

    def _explore(self, rows: Ints) -> States:
        """A beam search that changes one more column each round, and random states if it fails."""
        trials, states = self.trials, self.moves[self._among(self.moves.rows, rows)]
        nearness, success = trials.judge(
            np.append(rows, states.rows), np.vstack([self.space.origins[rows], states.values])
        )
        start = np.zeros(len(self.space))
        start[rows], nearness = np.split(nearness, [len(rows)])
        success = success[len(rows) :]
        promising = states.by(-nearness)
        promising = promising[promising.ranks() < _EXTENSIONS]
        found, going = states[success].cheapest(_FINALISTS), rows
        for depth in range(2, len(self.space.levers) + 1):
            if depth > _USUAL_DEPTH:
                going = going[~self._among(going, found.rows)]
            going, rivals = trials.affordable(going), _Rivals(found, len(self.space))
            open_ = ~success & self._among(states.rows, going)
            open_ &= rivals.leave_room(states.rows, states.kinds, states.costs)
            beam = _beam(states[open_], (nearness - start[states.rows])[open_])
            states = self._extended(beam, promising, rivals)
            if not len(states):
                break
            going = np.unique(states.rows)
            nearness, success = trials.judge(states.rows, states.values)
            found = (found + states[success]).cheapest(_FINALISTS)
        if len(unhelped := trials.affordable(rows[~self._among(rows, found.rows)])):
            values = [self._random_states(row) for row in unhelped]
            rows, tried = np.repeat(unhelped, list(map(len, values))), np.vstack(values)
            _, success = trials.judge(rows, tried)
            found += self.space.states(rows[success], tried[success]).cheapest(_FINALISTS)
        return found

    def _among(self, rows: Ints, others: Ints) -> Bools:
        return np.asarray(np.bincount(others, minlength=len(self.space))[rows] > 0)

    def _extended(self, states: States, moves: States, rivals: "_Rivals") -> States:
        """Each state with each of its row's moves of a lever that it has not moved yet."""
        starts, ends = (moves.rows.searchsorted(states.rows + step) for step in (0, 1))
        parent, move = spread(ends - starts)
        move += starts[parent]
        new = np.flatnonzero(states.kinds[parent] & moves.kinds[move] == 0)
        parent, move = parent[new], move[new]
        rows, kinds = states.rows[parent], states.kinds[parent] | moves.kinds[move]
        costs = states.costs[parent] + moves.costs[move]
        kept = np.flatnonzero(rivals.leave_room(rows, kinds, costs))
        rows, added = rows[kept], moves.values[move[kept]]
        values = np.where(added != self.space.origins[rows], added, states.values[parent[kept]])
        return States(rows, values, kinds[kept], costs[kept])

    def _random_states(self, row: int) -> Floats:
        """For a model that is flat until several columns change at once, as a tree can be."""
        random, half = np.random.default_rng(self.seed), _RANDOM_STATES // 2
        columns = {}
        for at, value in enumerate(self.space.positions[row]):
            lever = self.space.levers[at]
            if len(moves := lever.first_moves(value)):
                drawn = [random.choice(each, half) for each in (moves, lever.reachable(value))]
                columns[at] = np.concatenate(drawn)
        shares = random.uniform(0.3, 1.3, (_RANDOM_STATES, 1))
        moved = random.random((_RANDOM_STATES, len(columns))) < shares
        states = np.tile(self.space.origins[row], (_RANDOM_STATES, 1))
        movable = list(columns)
        states[:, movable] = np.where(moved, np.array([*columns.values()]).T, states[:, movable])
        states = states[np.lexsort(states.T[::-1])]  # as `unique` would, in a tenth of its time
        return np.asarray(states[np.append(True, (states[1:] != states[:-1]).any(axis=1))])

    def _from_clearest(self, row: int) -> States:
        """Where every trimmed state met a draw that defeats it, trim against all draws at once."""
        trials = self.trials
        # The beam passed over costly states, and those have the most room.
        values = np.vstack([*trials.clearest[row], self._random_states(row)])
        states = self.space.states(np.full(len(values), row), values)
        for _ in range(_ATTEMPTS):
            if not len(states) or trials.out_of_time(states.rows):
                break
            nearness, success = trials.judge(states.rows, states.values)
            ranked = states[success].by(-nearness[success])
            finalists, states = ranked[:_FINALISTS], ranked[_FINALISTS:_RUNNERS_UP]
            if (holds := trials.hold_for_every_draw(finalists)).any():
                trials.further_draws[row] = np.append(trials.further_draws[row], ALL_DRAWS)
                return trim(trials, finalists[holds].cheapest(1))
        return states[:0]


class _Rivals:
    """What each row has found, which a new state has to beat."""

    def __init__(self, found: States, rows: int) -> None:
        self._kinds = np.zeros((_FINALISTS, rows), found.kinds.dtype)
        self._costs = np.full((_FINALISTS, rows), np.inf)
        ranks = found.ranks()
        self._kinds[ranks, found.rows], self._costs[ranks, found.rows] = found.kinds, found.costs
        self._most = ranks.max(initial=-1) + 1

    def leave_room(self, rows: Ints, kinds: Ints, costs: Floats) -> Bools:
        room: Bools = costs < self._costs[_MOST_OPTIONS - 1][rows]
        # Whatever costs as much as a later one has no room already.
        for rank in range(min(self._most, _MOST_OPTIONS - 1)):
            room &= (costs < self._costs[rank][rows]) | ~covers(kinds, self._kinds[rank][rows])
        return room


def _beam(states: States, gains: Floats) -> States:
    """Those that come nearest and those that gain most for their cost, in varied columns."""
    picked = np.zeros(len(states), bool)
    for merit in (gains, gains / states.costs):
        order = np.lexsort((states.costs, -merit, states.rows))
        picked[states.leading(order, _BEAM, np.equal)] = True
    return states[picked]
