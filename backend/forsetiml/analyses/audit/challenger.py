"""A second column of decisions or scores, read for the rows of an audit."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from forsetiml.analyses.audit.cutoff import Cutoff, direction, passes, selecting, settle_cutoff
from forsetiml.analyses.audit.spec import AuditSpec
from forsetiml.errors import InputError
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.problems import as_given
from forsetiml.metrics.wording import percent
from forsetiml.schema import Floats
from forsetiml.tables.roles.preparation import read_existing
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.spelling import fold, quote
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class Rivals:
    """Both sides, on the rows that both have decided."""

    current: Observations
    challenger: Observations
    cutoff: Cutoff | None
    """The challenger's, where it is a score."""


def read_rivals(
    table: Table, spec: AuditSpec, problem: Problem, audited: GroupedRows, cutoff: Cutoff | None
) -> Rivals:
    name, roles = str(spec.challenger), _roles(table, spec)
    try:
        decisions, scores = read_existing(table, replace(problem, roles=roles))
    except InputError as error:
        field = "challenger_favorable" if error.field == "favorable_decision" else "challenger"
        raise InputError(error.message, field) from None
    given = as_given(replace(problem, roles=roles, decisions=decisions, scores=scores))
    values = decisions if scores is None else scores
    assert values is not None
    rows = np.flatnonzero(~np.isnan(values))
    if lacking := set(audited.names) - set(problem.groups[rows]):
        raise InputError(f"{quote(name)} is blank for all of {quote(min(lacking))}.", "challenger")
    # Where the outcomes are what is audited, they are no truth to judge the challenger by.
    outcome = None if audited.outcomes_are_decisions else problem.outcome
    current = replace(audited.given, outcome=outcome, decisions=audited.decisions).take(rows)
    challenger = replace(given, outcome=outcome).take(rows)
    if scores is None:
        if spec.challenger_cutoff is not None:
            raise InputError(f"{quote(name)} holds no scores to cut.", "challenger_cutoff")
        return Rivals(current, challenger, None)
    probabilities = challenger.scores_are_probabilities and spec.probabilities
    challenger = replace(challenger, scores_are_probabilities=probabilities)
    own = _cutoff(spec, roles, scores[rows], current, cutoff, probabilities)
    decided = passes(scores[rows], own.value, roles).astype(float)
    return Rivals(current, replace(challenger, decisions=decided), own)


def _roles(table: Table, spec: AuditSpec) -> Roles:
    """The audit's, with the challenger as the only decision or score."""
    roles, name, favorable = spec.roles, str(spec.challenger), spec.challenger_favorable
    values, ends = table.values[name], [fold(word) for word in favorable]
    current = roles.decision or roles.score or roles.target
    own: dict[str, Any] = {"decision": name, "score": None}
    if roles.problem == "regression":
        return roles.model_copy(update=own)
    like_current = (
        current != roles.score and values.dropna().isin(table.values[current].unique()).all()
    )
    is_score = table.kind(name) == "numeric" and values.nunique() > 2 and not like_current
    if ends in (["high"], ["low"]) and table.kind(name) == "numeric":
        own = {"decision": None, "score": name, "favorable_score": ends[0]}
    elif is_score and not favorable:
        if roles.favorable_score is None:
            message = f"Say whether a high or a low {quote(name)} is favorable."
            raise InputError(message, "challenger_favorable")
        own = {"decision": None, "score": name}
    else:
        inherited = roles.favorable if current == roles.target else roles.favorable_decision
        own["favorable_decision"] = favorable or inherited
    return roles.model_copy(update=own)


def _cutoff(
    spec: AuditSpec,
    roles: Roles,
    scores: Floats,
    current: Observations,
    theirs: Cutoff | None,
    probabilities: bool,
) -> Cutoff:
    """Its own; else the current one, on the same scale; else one that favors as many."""
    wanted, same_end = spec.challenger_cutoff, roles.favorable_score == spec.roles.favorable_score
    alike = same_end and probabilities == current.scores_are_probabilities
    shared = theirs and theirs.origin in ("set", "even_odds") and alike
    if wanted is None and theirs and shared and scores.min() <= theirs.value <= scores.max():
        wanted = theirs.value
    share = current.design.mean(np.asarray(current.decisions))
    value = selecting(scores, share, direction(roles), current.design) if wanted is None else wanted
    try:
        found = settle_cutoff(roles, scores, None, current.design, value, probabilities)
    except InputError as error:
        raise InputError(error.message, "challenger_cutoff") from None
    if spec.challenger_cutoff is not None:
        return found
    why = "is the current one" if wanted is not None else f"favors about {percent(share)}, as now"
    statement = f"{found.statement} That cutoff was taken because it {why}."
    origin = theirs.origin if theirs and wanted is not None else "base_rate"
    return found.model_copy(update={"statement": statement, "origin": origin})
