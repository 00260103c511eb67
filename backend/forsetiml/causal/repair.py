"""What is left of the user's statements about causes once the roles have changed."""

from collections.abc import Iterator
from typing import Any

from forsetiml.causal.layout import Layout, lay_out
from forsetiml.causal.rules import Rules
from forsetiml.causal.spec import CausalSpec
from forsetiml.errors import InputError
from forsetiml.schema import Result
from forsetiml.tables.roles.problem import Problem

_STATEMENTS = {
    "forbidden": "the forbidden edge {}",
    "tiers": "the tier of {}",
    "required": "the required edge {}",
    "removed": "the removal of {}",
    "added": "the added edge {}",
    "proxies": "the proxy mark on {}",
    "resolving": "the resolving mark on {}",
    "effort": "{} as the measure of effort",
}


class Repair(Result):
    spec: CausalSpec
    """All that still fits."""
    dropped: list[str]
    """The rest, in words."""


def repaired(problem: Problem, spec: CausalSpec) -> Repair:
    asked = spec.constraints.omitted
    omitted = [n for n in asked if n in problem.columns and n not in problem.roles.sensitive]
    dropped = [f"leaving out {name!r}" for name in asked if name not in omitted]
    layout = lay_out(problem, omitted)
    kept: list[tuple[str, Any]] = []
    for field, item in _statements(spec):
        if _fits(layout, _spec_of([*kept, (field, item)], spec, omitted)):
            kept.append((field, item))
        else:
            named = item[1] if field == "tiers" else item
            dropped.append(
                _STATEMENTS[field].format(repr(named) if isinstance(named, str) else named)
            )
    return Repair(spec=_spec_of(kept, spec, omitted), dropped=dropped)


def _statements(spec: CausalSpec) -> Iterator[tuple[str, Any]]:
    tiers = [(at, name) for at, tier in enumerate(spec.constraints.tiers) for name in tier]
    effort = [spec.effort] if spec.effort else []
    stated: dict[str, Any] = {**dict(spec), **dict(spec.constraints)}
    stated.update(tiers=tiers, effort=effort)
    return ((field, item) for field in _STATEMENTS for item in stated[field])


def _spec_of(statements: list[tuple[str, Any]], spec: CausalSpec, omitted: list[str]) -> CausalSpec:
    stated: dict[str, Any] = {
        name: [item for field, item in statements if field == name] for name in _STATEMENTS
    }
    tiers: dict[int, list[str]] = {}
    for at, name in stated.pop("tiers"):
        tiers.setdefault(at, []).append(name)
    known = {name: stated.pop(name) for name in ("forbidden", "required")}
    known |= {"tiers": list(tiers.values()), "omitted": omitted}
    stated["effort"] = next(iter(stated["effort"]), None)
    return spec.model_copy(
        update={**stated, "constraints": spec.constraints.model_copy(update=known)}
    )


def _fits(layout: Layout, spec: CausalSpec) -> bool:
    try:
        Rules(layout, spec)
        effort = layout.resolve([spec.effort] if spec.effort else [], "effort")
    except InputError:
        return False
    return set(effort) <= set(layout.changeable)
