"""What to count a folder's rows by: all that the roles name, as finely as fits."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from forsetiml.analyses.audit.auditor import Auditor
from forsetiml.analyses.audit.folder.counted import Coarse, CountingPlan
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.schema import DecimalMark
from forsetiml.tables.folders.counts import Counting
from forsetiml.tables.folders.folder import Batch
from forsetiml.tables.folders.keys import Bundles, Key, Named, Periods, Sides, Summed, Values
from forsetiml.tables.folders.sample import Sample
from forsetiml.tables.folders.texts import TEXT, as_numbers, people_in
from forsetiml.tables.roles.screening import holds_dates

MOST_COMBINATIONS = 1_000_000
_MOST_SAMPLED_SHARE = 0.25
"""Where more of the sampled rows differ, all the rows would make too many combinations."""
_BUNDLES = (1024, 512, 256, 128, 64)
_BUNDLED_SHARE = 0.25
_SHORT_SCALE = 20


def counted_columns(spec: AuditSpec) -> list[str]:
    named = [*(spec.needed_columns() or ()), *spec.slicing_columns(), *spec.roles.answer]
    only_kept = set(spec.roles.keep) - {spec.roles.person, *spec.roles.sensitive}
    return [name for name in dict.fromkeys(named) if name not in only_kept]


@dataclass(frozen=True)
class Planner:
    spec: AuditSpec
    sample: Sample
    auditor: Auditor
    """Of the sample."""
    decimal: DecimalMark | None
    """As the sample shows it."""

    def plans(self, finest: CountingPlan) -> Iterator[tuple[CountingPlan, Counting]]:
        """Those that the sample lets one hope will fit, each coarser than the last."""
        steps = [] if finest.complete else self._steps(finest)
        if finest.person and self._some_are_nameless(finest.person):
            finest = finest.model_copy(update={"coarse": [*finest.coarse, "people"]})
        for taken in range(len(steps) + 1):
            coarse = [*finest.coarse, *(each for step in steps[:taken] for each in step)]
            plan = finest.model_copy(update={"coarse": list(dict.fromkeys(coarse))})
            # A single bundle shows how many combinations the other keys make.
            cells = len(self._counting(plan).reduce([self._batch]))
            fits = cells <= _MOST_SAMPLED_SHARE * len(self.sample.texts)
            if "people" in plan.coarse:
                room = [n for n in _BUNDLES if n * cells <= _BUNDLED_SHARE * MOST_COMBINATIONS]
                plan = plan.model_copy(update={"bundles": max(room, default=_BUNDLES[-1])})
                fits &= bool(room)
            if fits or taken == len(steps):
                yield plan, self._counting(plan)

    def _steps(self, plan: CountingPlan) -> list[list[Coarse]]:
        """What can be given up, first that which has the most values."""
        roles, challenger, rivals = self.spec.roles, self.spec.challenger, self.auditor.rivals
        rival: list[Coarse] = ["challenger"] if rivals and rivals.cutoff else []
        options: list[tuple[list[Coarse], list[str | None], int]] = [
            (["weights"], [roles.weight], _SHORT_SCALE),
            (["people"], [plan.person], _BUNDLES[-1]),
            (["legitimate"], [*roles.legitimate], 0),
        ]
        if roles.problem == "regression":
            amounts = [roles.target, roles.decision, roles.score]
            options.append((["amounts", "legitimate", "challenger"], [*amounts], _SHORT_SCALE))
            options.append((["challenger"], [challenger], 0))
        else:
            options.append((["scores", *rival], [roles.score], _SHORT_SCALE))
            options.append((rival, [challenger] * len(rival), _SHORT_SCALE))
        sized = [
            (distinct, step)
            for step, names, least in options
            if (columns := list(filter(None, names)))
            and (distinct := len(self.sample.texts[columns].drop_duplicates())) > least
        ]
        return [step for _, step in sorted(sized, key=lambda each: -each[0])]

    def _some_are_nameless(self, person: str) -> bool:
        """Counted by name, they would all become one person."""
        return bool(people_in(self._batch.columns[person])[1].any())

    @cached_property
    def _batch(self) -> Batch:
        texts = self.sample.texts
        return Batch({str(name): _whole(texts[name]) for name in texts}, self.sample.positions)

    def _counting(self, plan: CountingPlan) -> Counting:
        roles, uses = self.spec.roles, defaultdict(list)
        for name, key in self._uses(plan):
            uses[name].append(key)
        # A column with two uses is counted value by value, which serves both.
        keys = {
            name: first if all(first == each for each in others) else Values()
            for name, (first, *others) in uses.items()
        }
        if roles.count:  # it is added up whatever else it is used for
            keys[roles.count] = uses[roles.count][0]
        named = [*roles.no_answer, *roles.answer]
        keys |= {name: Named(self._named(name)) for name in named if name not in keys}
        checked = [*roles.where, *named, *roles.sensitive * bool(roles.unknown)]
        return Counting(keys, MOST_COMBINATIONS, roles.where, checked)

    def _uses(self, plan: CountingPlan) -> Iterator[tuple[str, Key]]:
        spec, roles, coarse = self.spec, self.spec.roles, plan.coarse
        if name := roles.count:
            yield name, Summed(True, self._named(name), self._mark(name))
        if name := roles.weight:
            # With people, a variance needs only the total weight of each.
            mean = Summed(False, self._named(name), self._mark(name), banded=not plan.person)
            yield name, mean if "weights" in coarse else Values()
        if name := plan.person:
            yield name, Bundles(plan.bundles or 1, spec.seed) if "people" in coarse else Values()
        for name in roles.sensitive:
            yield name, self._sides(name, roles.cuts[name]) if name in roles.cuts else Values()
        for name in filter(None, (roles.target, roles.decision, roles.score)):
            if "amounts" in coarse or (name == roles.score and "scores" in coarse):
                yield name, self._sides(name, [plan.cutoff.value] if plan.cutoff else [])
            else:
                yield name, Values()
        for name in spec.slicing_columns():
            if name == spec.time or (name != spec.stage and self._holds_dates(name)):
                yield name, Periods(spec.every, plan.date_order, self._named(name))
            else:
                yield name, Values()
        plain = [
            *roles.where,
            *(spec.adverse_impact.columns().values() if spec.adverse_impact else ()),
        ]
        plain += roles.legitimate * ("legitimate" not in coarse)
        plain += [spec.challenger] if spec.challenger and "challenger" not in coarse else []
        yield from ((name, Values()) for name in plain)

    def _holds_dates(self, name: str) -> bool:
        return holds_dates(self.auditor.problem.scope.table.values[name])

    def _named(self, name: str) -> list[str]:
        roles = self.spec.roles
        return [*roles.named_non_answers().get(name, ()), *roles.answer.get(name, ())]

    def _sides(self, name: str, cuts: list[float]) -> Sides:
        return Sides.of(self._batch.columns[name], cuts, self._named(name), self._mark(name))

    def _mark(self, name: str) -> DecimalMark:
        """The one by which the sample's column was read."""
        scope, usual = self.auditor.problem.scope, self.decimal or "."
        if scope.table.kind(name) != "numeric":
            return usual
        read = scope.table.values[name].to_numpy()
        again = as_numbers(self._batch.columns[name].take(scope.positions), usual)
        if ((again == read) | np.isnan(read)).all():
            return usual
        return "," if usual == "." else "."


def _whole(column: object) -> pa.Array:
    return pa.chunked_array(pa.array(column, TEXT)).combine_chunks()
