"""A folder's table of counts, with how it was made, and the audit's settings for each table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

from forsetiml.analyses.audit.cutoff import Cutoff
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.schema import Result
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.non_answers import holding
from forsetiml.tables.roles.spec import DateOrder
from forsetiml.tables.rows import take_rows
from forsetiml.tables.table import ReadOptions, Table

Coarse = Literal["weights", "people", "legitimate", "scores", "challenger", "amounts", "stages"]
REPEATS = "(rows counted)"

_LISTS = ("static", "changeable", "legitimate", "categorical", "ignore", "keep")


class CountingPlan(Result):
    parts: int
    complete: bool
    """Whether the sample holds every selected row."""
    reading: ReadOptions
    person: str | None
    date_order: DateOrder | None
    cutoff: Cutoff | None
    """The sample's."""
    coarse: list[Coarse] = []  # noqa: RUF012
    """What the counts do not hold value by value."""
    bundles: int | None = None


@dataclass(frozen=True)
class Counted:
    plan: CountingPlan
    parquet: bytes

    @classmethod
    def among(cls, files: Mapping[str, bytes]) -> Self | None:
        if "counts" not in files:
            return None
        return cls(CountingPlan.model_validate_json(files["plan"]), files["counts"])

    def files(self) -> dict[str, bytes]:
        return {"plan": self.plan.model_dump_json().encode(), "counts": self.parquet}

    @cached_property
    def table(self) -> Table:
        table = read_table(self.parquet, self.plan.reading)[0]
        keys = take_rows(table, table.values.index.to_numpy(), list(table.values.columns[:-1]))
        return replace(keys, repeats=table.values[REPEATS].to_numpy())

    def spec_for(self, spec: AuditSpec, sample: Table) -> AuditSpec:
        """Without the columns that were not counted, and with what the sample has settled."""
        plan, roles, columns = self.plan, spec.roles, self.table.values.columns
        own: dict[str, Any] = {
            role: [name for name in getattr(roles, role) if name in columns] for role in _LISTS
        }
        own |= {
            "person": plan.person,
            "no_person": plan.person is None,
            "date_order": roles.date_order or plan.date_order,
            # One that is in neither table stays, to be refused.
            "unknown": [e for e in roles.unknown if _holds(self.table, e) or not _holds(sample, e)],
        }
        changes: dict[str, Any] = {}
        if "legitimate" in plan.coarse:
            own["legitimate"] = []
        if "challenger" in plan.coarse:
            changes["challenger"] = None
        if "scores" in plan.coarse and plan.cutoff:
            changes["cutoff"] = plan.cutoff.value
        return spec.model_copy(update=changes | {"roles": roles.model_copy(update=own)})


def _holds(table: Table, value: str) -> bool:
    few = (name for name in table.cells.columns if table.cells.at_most(name, 10 * MAX_GROUPS))
    return any(holding(table, name, [value]).any() for name in few)


def without_rare_values(sample: Table, spec: AuditSpec) -> AuditSpec:
    """A value that the sample lacks is no typing error. The counts tell whether it is one."""

    def held(name: str | None) -> Callable[[str], bool]:
        return lambda value: name is None or bool(holding(sample, name, [value]).any())

    def some(name: str | None, values: list[str]) -> list[str]:
        return list(filter(held(name), values)) or values

    roles, impact = spec.roles, spec.adverse_impact
    own: dict[str, Any] = {
        role: {name: list(filter(held(name), values)) for name, values in by_column.items()}
        for role, by_column in (("no_answer", roles.no_answer), ("answer", roles.answer))
    }
    own |= {
        "where": {name: some(name, values) for name, values in roles.where.items()},
        "favorable": some(roles.target, roles.favorable),
        "favorable_decision": some(roles.decision, roles.favorable_decision),
        "unknown": [value for value in roles.unknown if _holds(sample, value)],
    }
    if impact:
        unknown = [value for value in impact.unknown if _holds(sample, value)]
        impact = impact.model_copy(update={"unknown": unknown})
    changes = {"order": some(roles.decision or roles.target, spec.order), "adverse_impact": impact}
    return spec.model_copy(update=changes | {"roles": roles.model_copy(update=own)})


def as_sampled(sample: Table, spec: AuditSpec, complete: bool) -> tuple[Table, AuditSpec]:
    """A sampled row of a table of counts is one draw, so its count becomes a weight."""
    spec = without_rare_values(sample, spec)
    roles = spec.roles
    if complete or not (count := roles.count):
        return sample, spec
    own: dict[str, Any] = {"count": None, "weight": roles.weight or count}
    if roles.weight:
        own["ignore"] = [*roles.ignore, count]
        if sample.kind(count) == sample.kind(roles.weight) == "numeric":
            mass = {roles.weight: sample.values[roles.weight] * sample.values[count]}
            sample = replace(sample, values=sample.values.assign(**mass))
    return sample, spec.model_copy(update={"roles": roles.model_copy(update=own)})
