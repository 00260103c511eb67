"""Why a row got the unfavorable decision: what counted most against it.

A column counts against a row by how far its contribution to the score falls short of the mean
among people who just pass, which is one of the methods in the commentary to Regulation B.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.individual.drivers import shapley_values
from forsetiml.individual.variants import ALL_DRAWS, Variants
from forsetiml.metrics.grouping import known_groups
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.postprocessing.base import PostProcessor
from forsetiml.mitigation.rows import UNKNOWN_GROUP, Rows
from forsetiml.models.encoding import Coded
from forsetiml.progress import report_progress
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.one_hot import OneHot, sources_of
from forsetiml.tables.roles.problem import CROSSING

SAMPLED_ROWS = 10_000
BY_CHANCE = "(random draw)"
_FEWEST_PASSERS, _MOST_PASSERS = 20, 200
_STAND_INS = 16
_ROUNDING = 1e-9
_CELLS_AT_ONCE = 4_000_000


def why_no_reasons(links: Iterable[type[Decider]], classifies: bool) -> str | None:
    if not classifies:
        return "Reasons explain an unfavorable decision, and this model predicts an amount."
    for link in links:
        if issubclass(link, Method) and link.traits.decides_batch:
            return f"{link.title} decides a whole batch, so a row has no reasons of its own."
    return None


@dataclass(frozen=True)
class Membership:
    """What the model reads of belonging to one group."""

    group: int
    values: dict[int, float]
    """By the place of each sensitive column that is a feature, the group's commonest value."""


@dataclass(frozen=True)
class Yardstick:
    """The people who just pass. It travels with the model, so it holds none of their rows."""

    sources: list[list[int]]
    """The places of each column, or of each set of one-hot columns."""
    means: Floats | None
    """Their mean contributions, where the learner splits its own score."""
    stand_ins: Floats | None
    """Otherwise, rows that have their spread in each column and are nobody's."""
    switched_on: dict[int, float]
    """For each one-hot column, the value that says that a row has it."""
    sensitive: list[str]
    memberships: list[Membership]

    @classmethod
    def learn(
        cls,
        decider: Decider,
        rows: Rows,
        groups: pd.Categorical,
        sensitive: list[str],
        one_hot: list[OneHot],
    ) -> Self:
        """From a representative sample of the training rows."""
        variants = Variants(decider, rows)
        place = {name: at for at, name in enumerate(variants.names)}
        sources = [[place[name] for name in names] for names in sources_of([*place], one_hot)]
        passers = variants.values[_just_passing(decider, rows)]
        parts = _contributions(decider, passers)
        kinds = decider.schema_.categories
        switched_on = {
            place[name]: (kinds[name] or []).index(str(on)) if kinds[name] else 1.0
            for each in one_hot
            for name, (_, on) in each.spellings.items()
            if name in place and (not kinds[name] or on in (kinds[name] or ()))
        }
        read = [place[name] for name in sensitive if name in place]
        memberships = []
        if (needed := decider.needs_group_at_decision) or read:
            for name in np.array(groups.categories)[known_groups(list(groups.categories))]:
                own = pd.DataFrame(variants.values[groups == name][:, read], columns=read)
                code = decider.groups_.index(name) if needed else UNKNOWN_GROUP
                memberships.append(Membership(code, {at: own[at].mode().min() for at in read}))
        return cls(
            sources,
            None if parts is None else parts.mean(axis=0),
            _stand_ins(passers, sources, decider.random_state) if parts is None else None,
            switched_on,
            sensitive,
            memberships,
        )

    def reasons(self, decider: Decider, rows: Rows, refused: Ints, count: int) -> np.ndarray:
        """[refused, count] of names, the weightiest first, and None where there are no more."""
        variants = Variants(decider, rows)
        width = len(variants.names)
        walked = 1 if self.stand_ins is None else 2 * _STAND_INS * (len(self.sources) + 1)
        step = int(np.clip(_CELLS_AT_ONCE // (width * walked), 1, 2000))
        found = np.full((len(refused), count), None, dtype=object)
        for start in range(0, len(refused), step):
            report_progress(0.5 + start / len(refused) / 2, "Finding the reasons")
            weights, names = self._weighed(variants, refused[start : start + step])
            order = np.argsort(-weights, axis=1, kind="stable")[:, :count]
            counts = np.take_along_axis(weights, order, axis=1) > _ROUNDING
            ranked = np.where(counts, np.take_along_axis(names, order, axis=1), np.array(None))
            found[start : start + step, : order.shape[1]] = ranked
        return found

    def _weighed(self, variants: Variants, owners: Ints) -> tuple[Floats, np.ndarray]:
        """How much the group, the draw and each source count against each row, and their names."""
        values, names = variants.values[owners], np.array(variants.names, dtype=object)
        if self.stand_ins is None:
            parts = _contributions(variants.decider, values)
            assert parts is not None
            assert self.means is not None
            short = self.means - parts
            shortfalls = np.column_stack([short[:, each].sum(axis=1) for each in self.sources])
        else:
            random = np.random.default_rng(variants.decider.random_state)
            shortfalls = -shapley_values(variants, owners, self.stand_ins, self.sources, random)[0]
        titles = [CROSSING.join(self.sensitive), BY_CHANCE]
        titles += [", ".join(names[each]) for each in self.sources]
        named = np.tile(np.array(titles, dtype=object), (len(owners), 1))
        by_group = self._group_decided(variants, owners)
        for at, each in enumerate(self.sources):
            if titles[at + 2] == titles[0]:
                shortfalls[by_group, at] = 0  # named once
            for column in self.switched_on.keys() & each:
                named[values[:, column] == self.switched_on[column], at + 2] = names[column]
        decisive = np.column_stack([by_group, _draw_decided(variants, owners)])
        return np.column_stack([np.where(decisive, np.inf, 0), shortfalls]), named

    def _group_decided(self, variants: Variants, owners: Ints) -> Bools:
        """The rows that would pass in another group, with all else and their draw the same."""
        passes = np.zeros(len(owners), bool)
        for membership in self.memberships:
            if (left := owners[~passes]).size:
                values = variants.values[left]
                values[:, list(membership.values)] = list(membership.values.values())
                moved = variants.of(left, values, groups=np.full(len(left), membership.group))
                passes[~passes] = variants.decider.decide_rows(moved) == 1
        return passes


def _draw_decided(variants: Variants, owners: Ints) -> Bools:
    passes = np.zeros(len(owners), bool)
    for draw in ALL_DRAWS[[0, -1]] if variants.decider.randomizes else ():
        redrawn = variants.of(owners, variants.values[owners], np.full(len(owners), draw))
        passes |= variants.decider.decide_rows(redrawn) == 1
    return passes


def _just_passing(decider: Decider, rows: Rows) -> Ints:
    """The lowest-scoring tenth of those who pass the model, before any rule for their group."""
    model = decider.inner_ if isinstance(decider, PostProcessor) else decider
    scores, decisions = model.scores_and_decisions(rows)
    if not decisions.any():
        return np.argsort(-scores, kind="stable")[:_FEWEST_PASSERS]
    passers = np.flatnonzero(decisions)
    count = np.clip(len(passers) // 10, _FEWEST_PASSERS, _MOST_PASSERS)
    return passers[np.argsort(scores[passers], kind="stable")[:count]]


def _contributions(decider: Decider, values: Floats) -> Floats | None:
    """By the decider's columns. One that was suppressed contributes nothing."""
    learner, schema = decider.plain_learner(), decider.schema_
    if not learner or learner.constant_ is not None:
        return None
    if (own := learner.contributions(learner.schema_.code(Coded(schema, values)))) is None:
        return None
    place = {name: at for at, name in enumerate(schema.categories)}
    parts = np.zeros(values.shape)
    parts[:, [place[name] for name in learner.schema_.categories]] = own
    return parts


def _stand_ins(passers: Floats, sources: list[list[int]], seed: int) -> Floats:
    """Each source's evenly spaced quantiles, rounded and in an order of its own."""
    random, rows = np.random.default_rng(seed), np.empty((_STAND_INS, passers.shape[1]))
    ranks = ((np.arange(_STAND_INS) + 0.5) / _STAND_INS * len(passers)).astype(np.int64)
    for columns in sources:
        own = passers[:, columns]
        rows[:, columns] = own[np.lexsort(own.T)[random.permutation(ranks)]]
    return np.array([[float(f"{value:.4g}") for value in row] for row in rows])
