"""Recourse for any rows, each option confirmed by the stored pipeline as it is displayed."""

import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.individual.cohort import Cohort, Value, plain
from forsetiml.individual.recourse.levers import Lever, build_levers
from forsetiml.individual.recourse.search import Search
from forsetiml.individual.recourse.spec import Recourse, RecourseOption, RecourseSpec, RowRecourse
from forsetiml.individual.recourse.states import Space, States
from forsetiml.individual.recourse.trials import Trials
from forsetiml.individual.variants import ALL_DRAWS, Variants
from forsetiml.mitigation.rows import CodedRows, Rows
from forsetiml.progress import report_progress
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.new_rows.given import Given
from forsetiml.tables.spelling import n_rows, quote
from forsetiml.tables.table import Table

_MOST_ROWS_AT_ONCE = 100
_FEATURES_AT_ONCE = 1500
_MANY_CATEGORIES = 100
_SHORTLIST = 30
_JUDGES = 32
_RANDOMIZED = (
    f"This method decides partly at random. An option counts only if it succeeds under each of "
    f"{len(ALL_DRAWS):,} draws from the lowest to the highest, so there may be none for a group "
    "that is never approved with certainty."
)
_LAST_LEVERS: WeakKeyDictionary[Cohort, tuple[object, tuple[list[Lever], list[str]]]] = (
    WeakKeyDictionary()
)


class Planner:
    """Refuses a spec that cannot work. A row gets the same options alone and in any batch."""

    def __init__(self, cohort: Cohort, spec: RecourseSpec, static: Collection[str] = ()) -> None:
        if cohort.batch_note:
            raise InputError(f"{cohort.batch_note} So no change can be promised to succeed.")
        _check_wanted(spec, cohort.classifies)
        self.cohort, self.spec = cohort, spec
        self.low = -np.inf if spec.at_least is None else spec.at_least
        self.high = np.inf if spec.at_most is None else spec.at_most
        # Building the levers takes longer than one row's search, and the next row shares them.
        asked, built = _LAST_LEVERS.get(cohort, (None, None))
        if built is None or asked != (spec, {*static}):
            levers, notes = build_levers(cohort, spec.mutable, static)
            built = [self._shortlisted(lever) for lever in levers], notes
            _LAST_LEVERS[cohort] = (spec, {*static}), built
        self.levers, self.notes = built[0], [*built[1]]
        if cohort.decider.randomizes:
            self.notes.append(_RANDOMIZED)

    def is_wanted(self, decisions: Floats) -> Bools:
        if self.cohort.classifies:
            return np.asarray(decisions == 1)
        return (decisions >= self.low) & (decisions <= self.high)

    def for_places(self, places: Ints) -> Recourse:
        """For rows of the problem, which are named by where they stand in its table."""
        found = self._plan(self.cohort.rows(places), self.cohort.problem.positions[places])
        return Recourse(rows=found, notes=self.notes)

    def for_table(self, table: Given | Table) -> Recourse:
        """A row that gets no decision is not rejected, and so gets no options."""
        new, rows, unseen_cells = self.cohort.pipeline.admit(table)
        found = self._plan(rows, new.positions) if len(rows) else []
        unseen = [
            f"In {n_rows(count)}, {quote(name)} has a category that was absent or too rare in "
            "training, which is read as missing."
            for name, count in unseen_cells.items()
        ]
        return Recourse(rows=found, notes=[*new.notes, *unseen, *self.notes])

    def _shortlisted(self, lever: Lever) -> Lever:
        """Of many categories, such as postal codes, a search starts with the most helpful.

        Training rows decide which, so that no row's options depend on its batch.
        """
        if type(lever) is not Lever or lever.deviation or len(lever.ladder) <= _MANY_CATEGORIES:
            return lever
        cohort, steps = self.cohort, len(lever.ladder)
        judges = np.random.default_rng(cohort.seed).permutation(cohort.train)[:_JUDGES]
        variants = Variants(cohort.decider, cohort.rows(judges))
        ranks = []
        for owner, row in enumerate(variants.values):
            values = np.tile(row, (steps, 1))
            lever.move(values, np.ones(steps, bool), lever.ladder)
            nearness, _ = self._answer(variants.of(np.full(steps, owner), values))
            ranks.append(pd.Series(nearness).rank(ascending=False))
        best = np.lexsort((np.mean(ranks, axis=0), np.min(ranks, axis=0)))[:_SHORTLIST]
        return replace(lever, landmarks=lever.ladder[np.sort(best)])

    def _plan(self, prepared: Rows, names: Ints) -> list[RowRecourse]:
        decider = self.cohort.decider
        variants = Variants(decider, prepared)
        rejected = np.flatnonzero(~self.is_wanted(decider.decide_rows(variants.rows)))
        size = int(np.clip(_FEATURES_AT_ONCE // len(variants.names), 1, _MOST_ROWS_AT_ONCE))
        rows = []
        for start in range(0, len(rejected), size):
            report_progress(start / len(rejected), "Searching for changes")
            owners = rejected[start : start + size]
            rows += self._searched(variants, owners, names[owners])
        return rows

    def _searched(self, variants: Variants, owners: Ints, names: Ints) -> list[RowRecourse]:
        def answer(rows: Ints, features: Floats, draws: Floats) -> tuple[Floats, Bools]:
            return self._answer(variants.of(owners[rows], features, draws))

        deadline = time.monotonic() + self.spec.seconds * len(owners)
        space, draws = Space(variants.values[owners], self.levers), variants.rows.draws[owners]
        trials = Trials(space, answer, draws, self.cohort.decider.randomizes, deadline)
        found = Search(trials, self.cohort.seed).run()
        options: list[list[RecourseOption]] = [[] for _ in owners]
        for row, option in self._confirmed(variants, owners[found.rows], space, found):
            options[row].append(option)
        return [
            RowRecourse(row=name, options=own, cut_short=hurried)
            for name, own, hurried in zip(names, options, trials.cut_short, strict=True)
        ]

    def _answer(self, rows: Rows) -> tuple[Floats, Bools]:
        scores, decisions = self.cohort.decider.scores_and_decisions(rows)
        if not self.cohort.classifies:
            scores = np.minimum(scores - self.low, self.high - scores)
        return np.array(scores, float), self.is_wanted(decisions)

    def _confirmed(
        self, variants: Variants, owners: Ints, space: Space, found: States
    ) -> Iterator[tuple[int, RecourseOption]]:
        if not len(found):
            return
        decider, own = self.cohort.decider, variants.rows
        after = space.features(found.rows, found.values)
        shown = _shown(variants, after)
        coded, _ = decider.schema_.code_new(self.cohort.pipeline.reader.features(shown))
        rows = CodedRows(coded, own.groups[owners], own.draws[owners])
        scores, decisions = decider.scores_and_decisions(rows)
        changed = (after != variants.values[owners]) & ~np.isnan(after)
        efforts = space.efforts(found.rows, found.values)
        for at in np.flatnonzero(self.is_wanted(decisions)).tolist():
            changes = dict(compress(shown[at].items(), changed[at].tolist()))
            option = RecourseOption(changes=changes, effort=efforts[at], score=scores[at])
            yield found.rows[at], option


def _shown(variants: Variants, rows: Floats) -> list[dict[str, Value]]:
    columns = []
    for texts, values in zip(variants.decider.schema_.categories.values(), rows.T, strict=True):
        if texts is None:
            columns.append([plain(value) for value in values.tolist()])
        else:
            columns.append([texts[int(code)] if code >= 0 else None for code in values.tolist()])
    return [dict(zip(variants.names, cells, strict=True)) for cells in zip(*columns, strict=True)]


def _check_wanted(spec: RecourseSpec, classifies: bool) -> None:
    ends = [end for end in (spec.at_least, spec.at_most) if end is not None]
    if classifies and ends:
        raise InputError("A wanted value applies only to regression.", "at_least")
    if not classifies and not ends:
        raise InputError(
            "A regression has no favorable decision. Give the wanted prediction: at least one "
            "value, at most another, or both.",
            "at_least",
        )
    if ends != sorted(ends):
        raise InputError("The wanted prediction's lower end lies above its upper end.", "at_least")
